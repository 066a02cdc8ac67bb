package engine_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/engine/note"
)

// twoTabs is a site whose second tab stays while the first goes from page to page.
type twoTabs struct {
	*engine.Site
	host engine.Host
}

func openTwoTabs(host engine.Host, second string) twoTabs {
	config := engine.Config{Script: true, ScriptTimeout: time.Minute, Width: 1280, Height: 720, Language: "en-US", TimeZone: "UTC"}
	site := twoTabs{engine.NewSite(config), host}
	site.SetWindows([]engine.Window{{Tab: 1, Family: 1, Here: true}, {Tab: 2, Family: 2, Here: true}}, 1)
	site.load(2, "http://localhost:2/", second)
	return site
}

func (s twoTabs) load(tab int, url, html string) *engine.Page {
	page := s.Load(tab, s.host, engine.Document{Response: &engine.Response{URL: url, Status: 200,
		Headers: []engine.Header{{Name: "content-type", Value: "text/html"}}, Body: []byte(html)}})
	page.Begin(time.Minute)
	page.Settle()
	return page
}

func (s twoTabs) eval(t *testing.T, tab int, source string) string {
	t.Helper()
	page := s.Page(tab)
	page.Begin(time.Minute)
	value, err := page.Eval(source)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAnotherTabKeepsNoPageThatHasGone(t *testing.T) {
	const pages, weight = 16, 4 << 20
	const heavy = `<p onclick="">text</p><script>
		kept = new Uint8Array(4 << 20); document.querySelector('p').kept = kept
		URL.createObjectURL(new Blob([kept]))
		setInterval(() => kept, 5000); new BroadcastChannel('c').onmessage = () => kept
		new MutationObserver(() => kept).observe(document, {childList: true})
		sessionStorage.a = localStorage.a = 1; throw new Error</script>`
	site := openTwoTabs(&host{}, "<p>stays")
	site.load(1, "http://localhost/", heavy)
	before := liveBytes()
	for range pages {
		site.load(1, "http://localhost/", heavy)
		site.End()
	}
	if grown := liveBytes() - before; grown > pages*weight/2 {
		t.Errorf("%d pages that have gone still hold %d MB", pages, grown>>20)
	}
	runtime.KeepAlive(site)
}

func TestADialogsAnswerIsForItsOwnPage(t *testing.T) {
	site := openTwoTabs(&host{}, "")
	site.load(1, "http://localhost/", "").AnswerNextDialog(true, "")
	if got := site.eval(t, 2, "confirm('Delete all?')"); got != "false" {
		t.Errorf("another tab's confirm gave %s", got)
	}
	if got := site.eval(t, 1, "confirm('Save?')"); got != "true" {
		t.Errorf("its own confirm gave %s", got)
	}
	site.Page(1).AnswerNextDialog(true, "")
	site.load(1, "http://localhost/next", "")
	if got := site.eval(t, 1, "confirm('Delete all?')"); got != "false" {
		t.Errorf("the next page's confirm gave %s", got)
	}
}

func TestErrorsAreToldOfTheTabThatHadThem(t *testing.T) {
	site := openTwoTabs(&host{}, `<script>new BroadcastChannel('c').onmessage = () => { throw new Error }</script>`)
	site.load(1, "http://localhost:2/", `<script>new BroadcastChannel('c').postMessage(1)</script>`)
	reports, _ := site.End()
	if told := reports[0].Told; len(told) != 0 {
		t.Errorf("the first tab was told %v", told)
	}
	if told := reports[1].Told; len(told) != 1 || told[0].Kind != note.UncaughtErrors {
		t.Errorf("the second tab was told %v", told)
	}
}

// storingHost has one item in every area.
type storingHost struct {
	host
	value string
}

func (h *storingHost) Storage(engine.StorageArea) []engine.StorageItem {
	return []engine.StorageItem{{Key: "cart", Value: h.value}}
}

func TestStorageIsReadAgainWhenItsOriginReturns(t *testing.T) {
	host := &storingHost{value: "tea"}
	site := openTwoTabs(host, "")
	site.load(1, "http://localhost/", "<script>localStorage.cart</script>")
	site.load(1, "http://localhost:3/", "")
	host.value = "coffee"
	site.load(1, "http://localhost/", "")
	if got := site.eval(t, 1, "localStorage.cart"); !strings.Contains(got, "coffee") {
		t.Errorf("the page found %s", got)
	}
}
