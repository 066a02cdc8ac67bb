package css

import (
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/selector"
	"h5i.dev/h5i/engine/internal/style"
)

// Watcher is told what a change can have affected, so that layout can keep the rest. It must not ask for a style meanwhile.
type Watcher interface {
	// Outdated tells that the rules that apply to an element may have changed, or its variables.
	Outdated(element *dom.Node)
	// Altered tells of a change to an element's state, or to an attribute that is not only there to be selected.
	Altered(element *dom.Node)
	// ContentChanged tells of a change among an element's flat children, past one of them or, for nil, anywhere.
	ContentChanged(element, past *dom.Node)
	// Forget tells that a node leaves its place in the flat tree.
	Forget(n *dom.Node)
	// AtRulesChanged tells that AtRules has another answer.
	AtRulesChanged()
	// Reset tells that anything may have changed.
	Reset()
}

type nobody struct{}

func (nobody) Outdated(*dom.Node)            {}
func (nobody) Altered(*dom.Node)             {}
func (nobody) ContentChanged(_, _ *dom.Node) {}
func (nobody) Forget(*dom.Node)              {}
func (nobody) AtRulesChanged()               {}
func (nobody) Reset()                        {}

// Watch sets the one watcher.
func (s *Styles) Watch(w Watcher) { s.watcher = w }

// pending is what has happened since style was last asked for.
type pending struct {
	changes        []change
	changedBlocks  []blockChange
	outdatedScopes []*scope
	mayCount       []*dom.Node // new or outdated elements, while counters are in use
	mustRecount    bool
}

// change is one thing to follow up. Many changes between two questions share the work.
type change struct {
	kind    changeKind
	feature selector.Key
	node    *dom.Node
}

type changeKind uint8

const (
	ofElement     changeKind = iota // a feature of the element
	fromHereOn                      // of it and the siblings after it
	upToHere                        // of it and those before it
	ofSubtree                       // of it and all in it
	allInside                       // anything about it and its flat descendants
	ofDescendants                   // what :has finds in it
	ofSlotted                       // which nodes the slots of a host show
)

func (s *Styles) note(c change) {
	if s.version = 0; s.styled == 0 || c.node == nil {
		return
	}
	s.changes = append(s.changes, c)
	s.boundPending()
}

// boundPending starts afresh once that costs less than following up.
func (s *Styles) boundPending() {
	if len(s.changes)+len(s.changedBlocks)+len(s.mayCount) > 1024+2*s.styled {
		s.reset()
	}
}

// reset drops all that has been computed.
func (s *Styles) reset() {
	s.cache, s.version, s.floor = cache{}, 0, s.generation+1
	s.watcher.Reset()
}

// forget drops all that is known of a node that leaves the tree.
func (s *Styles) forget(n *dom.Node) {
	if s.styled > 0 {
		s.unstyle(n)
		s.tracker.Forget(n)
		n.Marks = 0
	}
}

// unstyle drops the style of a node that moves in the flat tree. What selectors have found of it still holds.
func (s *Styles) unstyle(n *dom.Node) {
	s.watcher.Forget(n)
	s.mustRecount = s.mustRecount || n.Marks&style.Numbered != 0
	if s.isStyled(n) {
		delete(s.variables, n)
		s.forgetPseudos(n)
	}
	n.Cache = style.Cache{}
}

// StateChanged implements dom.Styler.
func (s *Styles) StateChanged(n *dom.Node) {
	if n.Type == dom.DocumentNode {
		s.reset()
	} else if s.styled > 0 && n.IsElement() {
		s.watcher.Altered(n)
		s.note(change{ofElement, selector.State, n})
	}
}

// AttrChanged implements dom.Styler.
func (s *Styles) AttrChanged(c dom.AttrChange) {
	element := c.Element
	if s.styled == 0 || c.Old == c.New && c.Had == c.Has {
		return
	}
	s.nameChanged(element, selector.AttributeKey(c.Name))
	if s.isStyled(element) && (!c.Had || c.Name == "class" || c.Name == "id") {
		s.named = s.named.with(element)
	}
	switch {
	case c.Name == "class":
		s.classesChanged(element, c.Old, c.New)
		s.classesChanged(element, c.New, c.Old)
	case c.Name == "id":
		s.nameChanged(element, selector.IDKey(c.Old))
		s.nameChanged(element, selector.IDKey(c.New))
	case c.Name == "style":
		s.Outdate(element)
	case !strings.HasPrefix(c.Name, "data-") && !strings.HasPrefix(c.Name, "aria-"):
		s.Outdate(element)
		s.StateChanged(element)
		s.passDown(element, c.Name)
	}
	if element.Marks&style.ReadsAttributes != 0 {
		s.Outdate(element)
	}
}

// classesChanged notes the classes that one list has and the other lacks.
func (s *Styles) classesChanged(element *dom.Node, list, other string) {
	for class := range infra.Tokens(list) {
		if key := selector.ClassKey(class); s.isDependedOn(key) && !hasClass(other, class) {
			s.note(change{ofElement, key, element})
		}
	}
}

func hasClass(list, class string) bool {
	for other := range infra.Tokens(list) {
		if other == class {
			return true
		}
	}
	return false
}

func (s *Styles) nameChanged(element *dom.Node, key selector.Key) {
	if s.isDependedOn(key) {
		s.note(change{ofElement, key, element})
	}
}

// passDown notes what an attribute means to other elements than its own.
func (s *Styles) passDown(element *dom.Node, name string) {
	switch tag := element.Tag(); {
	case name == "disabled" || name == "lang":
		s.note(change{ofSubtree, selector.State, element})
	case name == "contenteditable":
		s.note(change{ofSubtree, selector.State, element})
		s.alterEditorsIn(element)
	case name == "dir" || name == "exportparts" || tag == atom.Table && (name == "border" || name == "cellpadding"):
		s.note(change{kind: allInside, node: element})
	case name == "slot" && element.Parent.ShadowRoot() != nil:
		s.unstyleSubtree(element)
		s.note(change{kind: ofSlotted, node: element.Parent})
	case name == "name" && tag == atom.Slot:
		s.SlotsChanged(element.Root().ParentOrHost())
	case tag == atom.Base:
		s.reset()
	}
}

// alterEditorsIn tells of the elements that may have become, or ceased to be, the top of an editable region.
func (s *Styles) alterEditorsIn(root *dom.Node) {
	for n := range root.ShadowIncluding() {
		if n.IsElement() && n.HasAttr("contenteditable") {
			s.watcher.Altered(n)
		}
	}
}

func (s *Styles) unstyleSubtree(root *dom.Node) {
	for n := range root.ShadowIncluding() {
		s.unstyle(n)
	}
}

// SlotsChanged implements dom.Styler.
func (s *Styles) SlotsChanged(host *dom.Node) {
	if host == nil || !s.isStyled(host) {
		return
	}
	for child := range host.Children() {
		s.unstyleSubtree(child)
	}
	s.Outdate(host)
	s.watcher.ContentChanged(host, nil)
	s.note(change{kind: ofSlotted, node: host})
}

func (s *Styles) textChanged(text *dom.Node) {
	if s.styled > 0 {
		s.contentChanged(text)
	}
}

// childChanging notes the coming of a node that has just been linked, or the going of one that is about to be unlinked.
func (s *Styles) childChanging(n *dom.Node, leaves bool) {
	parent := n.Parent
	if parent.Type == dom.DocumentNode {
		s.reset()
	}
	if s.styled == 0 {
		return
	}
	if n.IsElement() {
		if s.tracker.WatchesDescendants() && (leaves && len(s.changes) > 0 || s.isSought(n)) {
			s.note(change{kind: ofDescendants, node: parent})
		}
		s.siblingsChanged(n, leaves)
		s.noteSlotsIn(n)
		if s.counters != nil && !leaves {
			s.mayCount = append(s.mayCount, n)
		}
		if n.Tag() == atom.Legend && parent.HasAttr("disabled") {
			s.note(change{ofSubtree, selector.State, parent})
		}
	}
	s.contentChanged(n)
}

func (s *Styles) siblingsChanged(n *dom.Node, leaves bool) {
	parent, before, after := n.Parent, n.PrevElementSibling(), n.NextElementSibling()
	if leaves || after != nil {
		s.tracker.Reordered(parent)
	}
	s.note(change{ofElement, selector.Neighbour, after})
	if after == nil && before != nil && (s.isStyled(before) || s.tracker.WatchesDescendants()) {
		s.note(change{ofElement, selector.LastChild, before})
	}
	if parent.Marks&style.CountedForward != 0 {
		s.note(change{fromHereOn, selector.Earlier, after})
	}
	if parent.Marks&style.CountedBackward != 0 {
		s.note(change{upToHere, selector.Later, before})
	}
	if parent.Marks&style.SearchedByType != 0 {
		s.note(change{ofElement, selector.NeighbourOfType, selector.NearestOfType(n, false)})
		s.note(change{ofElement, selector.NeighbourOfType, selector.NearestOfType(n, true)})
	}
}

func (s *Styles) noteSlotsIn(root *dom.Node) {
	if !s.doc.HasShadowTrees() {
		return
	}
	isSlot := func(n *dom.Node) bool { return n.Tag() == atom.Slot }
	if shadow := root.Root().AsShadowRoot(); shadow != nil && (isSlot(root) || root.Find(isSlot) != nil) {
		s.SlotsChanged(shadow.Host)
	}
}

// contentChanged notes what a child that comes, goes or has other text means to its parent.
func (s *Styles) contentChanged(child *dom.Node) {
	parent := child.Parent
	s.version = 0
	if parent.IsElement() && !hasContentBeside(child) {
		s.note(change{ofElement, selector.Emptiness, parent})
	}
	if parent.Tag() == atom.Textarea {
		s.StateChanged(parent)
	}
	if parent.ShadowRoot() != nil {
		s.note(change{kind: ofSlotted, node: parent})
		s.watcher.ContentChanged(parent, nil) // a select or dir=auto reads the text whether or not a slot shows it
	} else if parent.IsElement() {
		s.watcher.ContentChanged(parent, child.PrevSibling)
	} else if shadow := parent.AsShadowRoot(); shadow != nil {
		s.watcher.ContentChanged(shadow.Host, child.PrevSibling)
	}
}

// hasContentBeside looks no further than a few siblings each way, and is false if those do not tell.
func hasContentBeside(child *dom.Node) bool {
	const few = 4
	isContent := func(n *dom.Node) bool { return n.IsElement() || n.IsText() && n.Data() != "" }
	before, after := child.PrevSibling, child.NextSibling
	for range few {
		if isContent(before) || isContent(after) {
			return true
		}
		if before != nil {
			before = before.PrevSibling
		}
		if after != nil {
			after = after.NextSibling
		}
	}
	return false
}
