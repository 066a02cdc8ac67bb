package renderer

import (
	"context"
	"time"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
)

// rehearsalPage asks for nothing, and has a little of what most pages have.
const rehearsalPage = `<!doctype html><meta charset=utf-8><title>a</title>
<style>@media (min-width: 1px) { .a > b[c="d"], #e:not(.f)::before { display: none; content: "g" } }</style>
<h1 class=a style="color: red">a &amp; b</h1><!-- c --><ul><li><a href="a?b=1"><img alt=a></a></ul>
<table><tr><td>1<sup>2</sup></table><form><label>a <input></label><button>b</button></form><svg><path/></svg>`

// rehearse reads a small page while the broker is still fetching the first real one, which
// then finds the engine's code mapped and its tables built.
func rehearse(conn *wire.Conn[wire.Down, wire.Up]) {
	idle := newHost(conn)
	idle.call = context.Background()
	page := engine.Open(engine.Config{Width: 1, Height: 1}, tabHost{host: idle}, engine.Document{Response: &engine.Response{
		URL: "http://localhost/", Headers: []engine.Header{{Name: "content-type", Value: "text/html"}}, Body: []byte(rehearsalPage),
	}})
	page.Begin(time.Second)
	page.Settle()
	_, _ = page.Snapshot("") // nothing depends on it
}
