// Package css is the cascade: it loads a page's style sheets and works out
// which declarations apply to an element.
//
// It computes only what decides visibility and text, and looks only at the
// rules that set those properties. Layout asks for the rest through Declared.
//
// What it computes is kept. A change is noted (changes.go, rulechange.go), and when style is next
// asked for, the elements that it can affect are marked (invalidate.go, dependents.go).
package css

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/selector"
	"h5i.dev/h5i/engine/internal/style"
)

// Viewport is the size that media queries see, in CSS pixels.
type Viewport struct{ Width, Height float64 }

// Engine styles the documents of one page.
type Engine struct {
	dom.Unobservant
	// OnLoad, if set, is told when a link or style element has all its sheets, or cannot get them.
	OnLoad func(owner *dom.Node, ok bool)

	loader resource.Loader
}

// New returns an engine that follows the changes to a world's documents.
func New(world *dom.World, loader resource.Loader) *Engine {
	e := &Engine{loader: loader}
	world.Observe(e)
	return e
}

// Styles is the style of one document.
type Styles struct {
	engine   *Engine
	doc      *dom.Document
	viewport Viewport
	media    Media

	sheets  map[*dom.Node]*Sheet // by owner
	scopes  map[*dom.Node]*scope // by document node or shadow root
	parsed  map[string]*Sheet    // by text: components repeat theirs in each shadow tree
	agent   *scope
	rules   map[string]*styleRule // by selector, for the same reason
	loading int

	containers        map[*dom.Node]Container // as of the last layout
	askedOfContainers bool

	fullAgent *scope // agent, with the rules for boxes and looks

	// The generation rises with each round of changes. What was computed before the floor no longer holds.
	generation, floor uint32
	version           uint64 // of the document, as of this generation; 0 if there is a change to follow up
	watcher           Watcher
	dependents
	interaction [numInteractions][]*dom.Node // the elements in each of those states, as of this generation
	tiersUsed   [numTiers]bool

	cache
	contexts map[*dom.Node]*selector.Context // by shadow host, for this generation
	path     []ancestor                      // of the element last matched in this generation
	inline   inlineStyle
	interned map[style.Computed]*style.Computed
	keys     []selector.Key
}

// cache is what holds until all is styled afresh, and is kept up to date meanwhile.
type cache struct {
	styled    int // how many elements have been
	variables map[*dom.Node]*Variables
	shared    map[variableSource]*Variables
	pseudos   map[generated]*style.Computed
	counters  map[generated][]counter
	tracker   selector.Tracker
	named     *nameIndex
	pending

	countsItems bool // the list-item counter has been asked for
}

// Attach starts to style an empty document.
func (e *Engine) Attach(doc *dom.Document, viewport Viewport) {
	doc.Styler = &Styles{engine: e, doc: doc, viewport: viewport, sheets: map[*dom.Node]*Sheet{}, floor: 1, watcher: nobody{},
		scopes: map[*dom.Node]*scope{}, parsed: map[string]*Sheet{}, interned: map[style.Computed]*style.Computed{}}
}

// Detach stops styling a document.
func (e *Engine) Detach(doc *dom.Document) { doc.Styler = nil }

// Of returns a document's styles, or nil if it is not shown.
func Of(doc *dom.Document) *Styles {
	styles, _ := doc.Styler.(*Styles)
	return styles
}

// Viewport returns the size that the document is shown at.
func (s *Styles) Viewport() Viewport { return s.viewport }

// SetViewport changes the size that the document is shown at.
func (s *Styles) SetViewport(viewport Viewport) {
	if s.viewport != viewport {
		s.viewport = viewport
		s.SheetsChanged()
		s.reset()
	}
}

// Media is what a debugger has put in place of the screen's own type and keyword features. What is empty changes nothing.
type Media struct {
	Type     string
	Features map[string]string
	// IsTouchScreen makes the pointer coarse, and unable to hover.
	IsTouchScreen bool
}

// SetMedia changes what media queries match.
func (s *Styles) SetMedia(media Media) {
	s.media = media
	s.SheetsChanged()
	s.reset()
}

// IsLoading reports whether a sheet is still to come.
func (s *Styles) IsLoading() bool { return s.loading > 0 }

func ownsSheet(n *dom.Node) bool {
	return n.Tag() == atom.Style || n.Tag() == atom.Link || n.IsSVG("style")
}

// ChildrenChanged follows the coming and going of style and link elements.
func (e *Engine) ChildrenChanged(change dom.ChildChange) {
	s := Of(change.Parent.Doc)
	if s == nil || !change.Parent.IsConnected() {
		return
	}
	if ownsSheet(change.Parent) && change.Parent.Tag() != atom.Link {
		s.update(change.Parent)
	}
	for _, added := range change.Added {
		for n := range added.ShadowIncluding() {
			if ownsSheet(n) {
				s.update(n)
			} else if n.Tag() == atom.Base {
				s.reset()
			}
		}
	}
}

// Inserted outdates what a new node can affect.
func (e *Engine) Inserted(n *dom.Node) {
	if s := Of(n.Doc); s != nil && n.IsConnected() {
		s.childChanging(n, false)
	}
}

// Adopted keeps what one document has computed from being taken for another's.
func (e *Engine) Adopted(root *dom.Node, _ *dom.Document) {
	for n := range root.ShadowIncluding() {
		n.Cache, n.Marks = style.Cache{}, 0
	}
}

// Removing outdates what a node has affected, and drops the sheets that leave with it.
func (e *Engine) Removing(removed *dom.Node) {
	s := Of(removed.Doc)
	if s == nil || !removed.IsConnected() {
		return
	}
	s.childChanging(removed, true)
	for n := range removed.ShadowIncluding() {
		s.forget(n)
		if ownsSheet(n) {
			s.drop(n)
		} else if sc := s.scopes[n]; n.Type == dom.FragmentNode && sc != nil {
			delete(s.scopes, n)
		}
	}
}

// DataChanged follows text, that of a style element included.
func (e *Engine) DataChanged(change dom.DataChange) {
	if s := Of(change.Node.Doc); s != nil && change.Node.IsConnected() && change.Node.IsText() {
		s.textChanged(change.Node)
	}
	if parent := change.Node.Parent; parent != nil && ownsSheet(parent) {
		e.ChildrenChanged(dom.ChildChange{Parent: parent})
	}
}

// AttrChanged follows the attributes of style and link elements.
func (e *Engine) AttrChanged(change dom.AttrChange) {
	owner, s := change.Element, Of(change.Element.Doc)
	if s == nil || !ownsSheet(owner) || !owner.IsConnected() {
		return
	}
	switch sheet := s.sheets[owner]; change.Name {
	case "media":
		if sheet != nil {
			sheet.Media = change.New
			s.outdateScope(s.scopeOf(owner.Root()))
		}
	case "href", "rel", "type", "disabled":
		if change.Old != change.New || change.Had != change.Has {
			s.updateAs(owner, change.Name == "disabled")
		}
	}
}
