package page

import (
	"context"
	"time"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/resource"
)

// Group is what the pages of one site share, so that their script can reach from one into
// another at once: a tree of nodes, an event loop and a script engine. They all run when one does.
type Group struct {
	Config Config
	World  *dom.World
	Loop   *loop.Loop
	Styles *css.Engine
	Script Scripting // nil with script off
	// Observer is never nil.
	Observer Observer
	// Blobs holds what blob: URLs stand for.
	Blobs map[string]Blob
	// Current is the page that the present verb is for.
	Current *Page

	frames      map[*dom.Document]*Frame
	originKeyed map[familyOrigin]bool
	unloads     int // how many documents are firing the events of their end
	network     network
	windows     windows
	clipboard   clipboard
	person      attendance
	nextRef     int
	deadline    time.Time       // on the loop's Clock
	cutOff      time.Time       // the same on the machine's, for work that the loop does not see
	verb        context.Context // ends if the present verb is cancelled
}

// Blob is what a blob: URL stands for, until the page that made it goes.
type Blob struct {
	*dom.File
	Maker *Page
}

// NewGroup returns a group with no pages. It takes every page's responses from host.
func NewGroup(config Config, host Host) *Group {
	g := &Group{Config: config, World: dom.NewWorld(), frames: map[*dom.Document]*Frame{}, nextRef: 1, verb: context.Background()}
	g.Observer = unobserved{}
	g.Loop = loop.New(&g.network, sourcesOf(host))
	g.network = network{host: host, loop: g.Loop, open: map[uint64]*Transfer{}}
	g.Loop.Cancelled = func() bool { return g.verb.Err() != nil }
	g.World.OnSelectionChange = func(n *dom.Node) { g.PageOf(n.Doc).selectionChanged(n) }
	forms.Watch(g.World)
	forms.WriteColorsWith(g.World, cssvalue.InputColor)
	g.Styles = css.New(g.World, g)
	g.World.Observe(&treeWatcher{Group: g})
	return g
}

func sourcesOf(host Host) loop.Sources {
	if own, has := host.(interface{ Sources() loop.Sources }); has && own.Sources() != nil {
		return own.Sources()
	}
	return loop.System{}
}

// NewPage returns a page with no document yet, in place of whatever a window showed.
func (g *Group) NewPage(tab int, host Host) *Page {
	p := &Page{Group: g, Tab: tab, Host: host}
	w := g.window(tab)
	if w.isHere() && w.page.Top.isInitial {
		p.initial = w.page.Top
	}
	w.show(p)
	if g.Current == nil || g.Current.Tab == tab {
		g.Current = p
	}
	return p
}

// SkipRefs leaves the refs below a number to the pages of other groups.
func (g *Group) SkipRefs(next int) { g.nextRef = max(g.nextRef, next) }

// FrameOf returns the frame that shows a document, or nil.
func (g *Group) FrameOf(doc *dom.Document) *Frame { return g.frames[doc] }

// PageOf returns the page that shows a document, or else the current one.
func (g *Group) PageOf(doc *dom.Document) *Page {
	if f := g.frames[doc]; f != nil {
		return f.Page
	}
	return g.Current
}

// Load fetches a subresource, and holds up its document's load until done has run.
func (g *Group) Load(doc *dom.Document, request resource.Request, done func(*resource.Response)) {
	if f := g.frames[doc]; f != nil {
		release := f.DelayLoad()
		f.Fetch(request, func(response *resource.Response) {
			done(response)
			release()
		}, nil)
	}
}
