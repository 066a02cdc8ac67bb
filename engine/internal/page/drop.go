package page

import (
	"cmp"
	"math"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/serialize"
	"h5i.dev/h5i/engine/note"
)

// This file is https://html.spec.whatwg.org/#drag-and-drop-processing-model.

// dragThreshold is how many pixels the pointer moves on a draggable element before that is a drag.
const dragThreshold = 4

// Dragged is the drag data store, which the listeners of drag events read and change.
type Dragged struct {
	Clipping
	Allowed   string // effectAllowed
	Effect    string // dropEffect
	FilesRead bool   // a listener of drop has asked for them
}

// drag is a drag and drop that is under way.
type drag struct {
	Dragged
	source    *dom.Node // nil for files, which come from outside
	over      *dom.Node
	operation string // what a drop would do; "none" if nothing takes it
}

// IsDraggable is an element's draggable property.
func IsDraggable(n *dom.Node) bool {
	_, isLink := n.Href()
	stated := infra.Lower(n.Attr("draggable"))
	return stated == "true" || stated != "false" && (isLink || n.Tag() == atom.Img)
}

func draggableAround(element *dom.Node) *dom.Node {
	for _, n := range flatAncestors(element) {
		// In an editor, the text of a link is selected like any other.
		if IsDraggable(n) && (n.Tag() != atom.A || !n.IsEditable()) {
			return n
		}
	}
	return nil
}

// addressClipping returns what a link or an image gives to a drag by itself.
func addressClipping(source *dom.Node) Clipping {
	address, hasAddress := source.Href()
	if source.Tag() == atom.Img {
		address, hasAddress = source.LookupAttr("src")
	}
	url, ok := source.Doc.ResolveURL(address)
	if !hasAddress || !ok {
		return Clipping{}
	}
	return Clipping{Texts: []dom.Entry{
		{Name: plainText, Value: url}, {Name: "text/uri-list", Value: url}, {Name: markupText, Value: serialize.Outer(source)},
	}}
}

func (p *Page) maybeStartDrag() {
	m := p.inHand()
	moved := m.point.Minus(m.press.point)
	if max(math.Abs(moved.X), math.Abs(moved.Y)) < dragThreshold {
		return
	}
	// A listener of the press may have changed what is draggable.
	source := draggableAround(m.press.element)
	m.press.draggable = nil
	if source == nil || !p.Holds(source) || p.Script == nil || m.Type != Mouse {
		return
	}
	d := &drag{source: source, operation: "none"}
	d.Dragged = Dragged{Clipping: addressClipping(source), Allowed: "uninitialized", Effect: "none"}
	start := p.pointerEvent(source, "dragstart", LeftButton, 0)
	at := intoFrame(source.Doc, m.press.point)
	start.X, start.Y, start.Screen, start.Dragged = at.X, at.Y, p.onScreen(m.press.point), &d.Dragged
	if !p.Fire(source, start) {
		return
	}
	cancelled := cmp.Or(m.captor, m.element)
	m.drag, m.press.spent, m.mouseIsMuted, m.nextCaptor = d, true, false, nil
	setActive(m.press.element, false)
	p.firePointer(cancelled, "pointercancel", NoButton, 0)
	p.settleCapture()
	p.crossTo(nil, asPointer)
	p.lookAgain()
	p.carry()
}

func (p *Page) fireDrag(target *dom.Node, kind, effect string, related *dom.Node) (proceed bool) {
	d := p.inHand().drag
	event := p.pointerEvent(target, kind, LeftButton, 0)
	event.Dragged, d.Effect = &d.Dragged, effect
	if related != nil && related.Doc == target.Doc {
		event.Related = related
	}
	return p.Fire(target, event)
}

// carry tells the page where a drag has got to, and learns what a drop there would do.
func (p *Page) carry() {
	m := p.inHand()
	d, target := m.drag, m.element
	if d.source != nil {
		p.fireDrag(d.source, "drag", "none", nil)
		// A frame of another origin must not be handed what a page drags.
		if !target.Doc.IsSameOrigin(d.source.Doc) {
			target = nil
		}
	}
	offered := d.usualEffect(m.keys)
	if left := d.over; target != left {
		d.over = target
		if target != nil {
			p.fireDrag(target, "dragenter", offered, left)
		}
		if left != nil {
			p.fireDrag(left, "dragleave", "none", target)
		}
	}
	d.operation = "none"
	switch {
	case target == nil:
	case !p.fireDrag(target, "dragover", offered, nil):
		if d.allows(d.Effect) {
			d.operation = d.Effect
		}
	case d.isTakenBy(target):
		d.operation = offered
	}
}

// isTakenBy reports whether an element takes a drop with no help from script.
func (d *drag) isTakenBy(target *dom.Node) bool {
	if len(d.Files) > 0 {
		return target.IsEditable() || forms.InputType(target) == "file" && !forms.Disabled(target)
	}
	return d.Text(plainText) != "" && forms.ReadWrite(target) && !d.source.FlatContains(target)
}

func (d *drag) allows(effect string) bool {
	return effect != "none" && (d.Allowed == "all" || d.Allowed == "uninitialized" || strings.Contains(infra.Lower(d.Allowed), effect))
}

// usualEffect returns the dropEffect that a target is offered.
func (d *drag) usualEffect(held Key) string {
	if d.Allowed == "all" || d.Allowed == "uninitialized" || held.Ctrl && d.allows("copy") {
		return "copy"
	}
	for _, effect := range [...]string{"move", "link", "copy"} {
		if d.allows(effect) {
			return effect
		}
	}
	return "none"
}

// endDrag drops what is dragged, if that is wanted and the target has agreed. It reports whether the page took it.
func (p *Page) endDrag(wantsDrop bool) (taken bool) {
	m := p.inHand()
	d := m.drag
	if wantsDrop && d.over != m.element {
		p.carry()
	}
	switch {
	case d.over == nil:
	case !wantsDrop || d.operation == "none":
		p.fireDrag(d.over, "dragleave", "none", nil)
	case !p.fireDrag(d.over, "drop", d.operation, nil):
		taken = len(d.Files) == 0 || d.FilesRead
	case d.isTakenBy(d.over):
		taken = p.dropInto(d.over, d.Clipping)
	default:
		taken = len(d.Files) == 0
	}
	if d.source != nil {
		if !taken {
			d.operation = "none"
		}
		p.fireDrag(d.source, "dragend", d.operation, nil)
		if !taken && wantsDrop {
			p.tellAgent(note.Note{Kind: note.DropRefused, Subject: describe(d.source)})
		}
	}
	m.drag = nil
	return taken
}

// dropInto does what a drop does by default to a field or an editable region.
func (p *Page) dropInto(target *dom.Node, dropped Clipping) (taken bool) {
	if len(dropped.Files) > 0 {
		return forms.InputType(target) == "file" && p.giveFiles(target, dropped.Files) == nil
	}
	p.focusByPointer(target)
	p.pressCaret(target, p.pointerEvent(target, "drop", LeftButton, 1))
	host := editTarget(target)
	if host == nil {
		return false
	}
	p.edit(host, editing.Edit{Kind: editing.InsertFromDrop, Text: dropped.Text(plainText)}, &dropped)
	return true
}

// dropFiles brings files in from outside the window, and reports whether the page took them.
func (p *Page) dropFiles(over spot, files []*dom.File) (taken bool) {
	m := p.inHand()
	p.LetGo()
	m.drag = &drag{Dragged: Dragged{Clipping: Clipping{Files: files}, Allowed: "all"}}
	p.movePointer(over)
	// A page may put up its drop zone only now.
	for range 2 {
		p.linger(3 * keyInterval)
		p.lookAgain()
		p.carry()
	}
	return p.endDrag(true)
}
