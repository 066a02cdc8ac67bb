package page

import (
	"time"

	"h5i.dev/h5i/engine/internal/dom"
)

// userActivation is https://html.spec.whatwg.org/#tracking-user-activation, for all of a page's frames as one.
type userActivation struct {
	top   *dom.Document // what the page showed
	until time.Time
}

// activate records a press of a button or key.
func (p *Page) activate() {
	const transient = 5 * time.Second
	p.input.activation = userActivation{p.Top.Doc, p.Loop.Now().Add(transient)}
}

// activateBy is activate for a key. Escape is how a person turns a page down, so it does not count.
func (p *Page) activateBy(key Key) {
	if key.Name != "Escape" {
		p.activate()
	}
}

// HasBeenActive reports whether a button or key has been pressed in the present document.
func (p *Page) HasBeenActive() bool { return p.input.activation.top == p.Top.Doc }

// IsActive reports whether that was a moment ago, and nothing has used it up.
func (p *Page) IsActive() bool {
	return p.HasBeenActive() && p.Loop.Now().Before(p.input.activation.until)
}

// ConsumeActivation uses the activation up, and reports whether there was one.
func (p *Page) ConsumeActivation() bool {
	wasActive := p.IsActive()
	p.input.activation.until = time.Time{}
	return wasActive
}
