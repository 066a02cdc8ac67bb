package devtools

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
)

// target is a tab, for as long as it has one top document. The host sets it up again for the next.
type target struct {
	in        *Inspector
	page      *page.Page
	places    map[*dom.Node]*place // by frame element; nil is the top
	isLeaving bool
	isClosed  bool

	initScripts []initScript
	bindings    []binding
	contexts    map[int64]*context
	nodes       nodeTable

	interceptsDrags bool
	density         float64
	background      *color.NRGBA
	screencast      *screencast
}

// place is what the protocol calls a frame. It stays as its documents come and go.
type place struct {
	id         string
	nextLoader string // of the document that is being fetched for it
}

// frame is one document in a place.
type frame struct {
	*page.Frame
	*place
	target   *target
	loader   string
	isShown  bool
	steps    []string // of loading, so far
	contexts []*context
	requests int // begun so far
}

func (in *Inspector) targetOf(p *page.Page) *target {
	if in.targets[p] == nil {
		top := &place{id: fmt.Sprintf("%s%08X", in.prefix, p.Tab)}
		in.targets[p] = &target{in: in, page: p, places: map[*dom.Node]*place{nil: top}, contexts: map[int64]*context{}, density: 1}
	}
	return in.targets[p]
}

func (in *Inspector) newName() string { return fmt.Sprintf("%.16s%016X", in.prefix, in.nextID()) }

func (t *target) frameOf(f *page.Frame) *frame {
	if known := t.in.frames[f]; known != nil {
		return known
	}
	if t.places[f.Doc.FrameElement] == nil {
		t.places[f.Doc.FrameElement] = &place{id: t.in.newName()}
	}
	at := t.places[f.Doc.FrameElement]
	made := &frame{Frame: f, place: at, target: t, loader: cmp.Or(at.nextLoader, t.in.newName())}
	at.nextLoader = ""
	t.in.frames[f] = made
	return made
}

// allFrames returns the target's, each before those inside it.
func (t *target) allFrames() []*frame {
	all := []*frame{t.frameOf(t.page.Top)}
	for i := 0; i < len(all); i++ {
		for _, child := range all[i].Children() {
			all = append(all, t.frameOf(child))
		}
	}
	return all
}

// frameByID takes "" for the top one.
func (t *target) frameByID(id string) (*frame, error) {
	if top := t.frameOf(t.page.Top); id == "" || id == top.id {
		return top, nil
	}
	for _, f := range t.allFrames() {
		if f.id == id {
			return f, nil
		}
	}
	return nil, refusal("Frame with the given id was not found.")
}

func (f *frame) describe() fields {
	url, fragment, hasFragment := strings.Cut(f.Doc.URL, "#")
	described := fields{
		"id": f.id, "loaderId": f.loader, "url": url, "securityOrigin": f.Doc.Origin, "mimeType": cmp.Or(f.Doc.ContentType, "text/html"),
	}
	if hasFragment {
		described["urlFragment"] = "#" + fragment
	}
	if f.Parent != nil {
		described["parentId"], described["name"] = f.target.frameOf(f.Parent).id, cmp.Or(f.Name, f.Doc.FrameElement.Attr("id"))
	} else if !f.isShown {
		described["url"] = ":" // by which clients know a new window whose first document is on its way
	}
	return described
}

// show tells of a new document, and gives it its worlds.
func (f *frame) show() {
	if f.isShown || f.Discarded {
		return
	}
	f.isShown = true
	t := f.target
	t.emit("Page.frameStartedLoading", fields{"frameId": f.id})
	f.reach("init")
	t.emit("Page.frameNavigated", fields{"frame": f.describe(), "type": "Navigation"})
	if f.Parent == nil {
		t.emit("DOM.documentUpdated", fields{})
	}
	f.prepareWorlds()
	if f.ReadyState == page.Complete {
		f.reach("DOMContentLoaded")
		f.reach("load")
	}
}

func (f *frame) lifecycle(step string) fields {
	return fields{"frameId": f.id, "loaderId": f.loader, "name": step, "timestamp": f.target.in.seconds()}
}

func (f *frame) reach(step string) {
	t := f.target
	if step == "init" {
		f.steps = nil
	}
	f.steps = append(f.steps, step)
	if event := map[string]string{"DOMContentLoaded": "domContentEventFired", "load": "loadEventFired"}[step]; event != "" && f.Parent == nil {
		t.emit("Page."+event, fields{"timestamp": t.in.seconds()})
	}
	t.emit("Page.lifecycleEvent", f.lifecycle(step))
	if step == "load" {
		t.emit("Page.frameStoppedLoading", fields{"frameId": f.id})
		f.awaitQuiet("networkAlmostIdle", 2)
		f.awaitQuiet("networkIdle", 0)
	}
}

// awaitQuiet reaches a step once the document has had at most so many requests open for half a second.
func (f *frame) awaitQuiet(step string, most int) {
	const interval, needed = 100 * time.Millisecond, 5
	quiet, begun := 0, f.requests
	var look func()
	look = func() {
		quiet++
		if f.OpenRequests() > most || most == 0 && f.requests != begun {
			quiet, begun = 0, f.requests
		}
		if quiet < needed {
			f.After(interval, look)
		} else if !slices.Contains(f.steps, step) {
			f.reach(step)
		}
	}
	f.After(interval, look)
}

// commit follows the commands with which the host has set up a new top document.
func (c *call) commit(params struct{ LoaderID string }) (fields, error) {
	top := c.frameOf(c.page.Top)
	top.loader = params.LoaderID
	top.show()
	return nil, nil
}

func (c *call) enableLifecycle(params struct{ Enabled bool }) (fields, error) {
	for _, f := range c.allFrames() {
		for _, step := range f.steps {
			if params.Enabled && step != "init" {
				c.tell("Page.lifecycleEvent", f.lifecycle(step))
			}
		}
	}
	return nil, nil
}

func (c *call) frameTree() (fields, error) {
	return fields{"frameTree": c.frameOf(c.page.Top).tree()}, nil
}

func (f *frame) tree() fields {
	tree := fields{"frame": f.describe()}
	var children []fields
	for _, child := range f.Children() {
		children = append(children, f.target.frameOf(child).tree())
	}
	if children != nil {
		tree["childFrames"] = children
	}
	return tree
}

// navigateFrame is for any frame but the top one.
func (c *call) navigateFrame(params struct{ FrameID, URL, Referrer string }) (fields, error) {
	f, err := c.frameByID(params.FrameID)
	if err != nil {
		return nil, err
	}
	url, isValid := f.Doc.ResolveURL(params.URL)
	if !isValid {
		return nil, refusal("Cannot navigate to invalid URL")
	}
	f.nextLoader = ""
	f.Navigate(f.Frame, page.Navigation{Request: resource.Request{URL: url, Referrer: params.Referrer}})
	if f.nextLoader == "" {
		return fields{"frameId": f.id}, nil
	}
	return fields{"frameId": f.id, "loaderId": f.nextLoader}, nil
}

func (c *call) setContent(params struct{ FrameID, HTML string }) (fields, error) {
	f, err := c.frameByID(params.FrameID)
	if err == nil {
		c.in.script.SetContent(f.Frame, params.HTML)
	}
	return nil, err
}

func (c *call) answerDialog(params struct {
	Accept     bool
	PromptText *string
}) (fields, error) {
	if !c.in.group.IsAsking() {
		return nil, refusal("No dialog is showing")
	}
	answer := page.Answer{Accept: params.Accept, Text: *cmp.Or(params.PromptText, new(""))}
	c.finish(nil, nil)
	c.page.Respond(c.in.dialog, answer)
	return nil, nil
}
