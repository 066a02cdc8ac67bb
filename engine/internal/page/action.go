package page

import (
	"fmt"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
)

// inputState is what the page keeps of a person's use of it.
type inputState struct {
	acting  bool     // an action's own events are being dispatched
	byHand  bool     // and it is a person's
	failure *Failure // what made the action come to nothing

	edited        *dom.Node // a field that owes a change event
	valueBefore   string
	typing        *typing            // nil unless text is being entered
	grip          *editing.Grip      // where the pointer last went down in text
	commanding    map[*dom.Node]bool // documents inside execCommand
	reselected    map[*dom.Node]bool // documents and fields that owe a selectionchange event
	chooser       *dom.Node          // the file input whose chooser is open
	chooserID     int
	focusMoves    int
	activation    userActivation
	pointer       pointer  // the mouse
	devices       devices  // the other pointers
	mouseIsIn     presence // as mouse events have it, which every pointer but a second finger causes
	keyboardFrame *dom.Document
	clicking      map[*dom.Node]bool // elements inside their own click
	submitting    map[*dom.Node]bool // forms inside their own submit event
	listing       map[*dom.Node]bool // forms inside their own formdata event
	scrolling     map[*dom.Node]bool // scrollers that owe a scroll event
	toggling      map[*dom.Node]*Event
	focusBefore   map[*dom.Node]*dom.Node // by dialog or popover

	keyIsCancelled bool // the latest keydown was
}

// Act does an action and lets the page settle. It fails if the action came to nothing.
func (p *Page) Act(action func() error) error {
	p.input.acting, p.input.failure = true, nil
	err := action()
	p.input.acting = false
	if err != nil {
		return err
	}
	p.Settle()
	if failure := p.input.failure; failure != nil && !p.isLeaving() {
		return failure
	}
	return nil
}

// IsActing reports whether a person's own input is being handled.
func (p *Page) IsActing() bool { return p.input.acting }

// failAction fails the action that is under way. What script did alone gets a note.
func (p *Page) failAction(code Code, format string, args ...any) {
	p.failActionWith(&Failure{Code: code, Message: fmt.Sprintf(format, args...)})
}

// failForScript is failAction for what only script could do.
func (p *Page) failForScript(doc *dom.Document, message string) {
	why, _ := p.ExplainNoScript(doc, message)
	p.failActionWith(&Failure{Code: NotActionable, Message: why.Detail, Cause: why.Kind})
}

// noteIdle tells of an action on an element that only script could have answered, if its document has none.
func (p *Page) noteIdle(element *dom.Node, action string) {
	if !element.Doc.Scripting {
		if why, hasNone := p.ExplainNoScript(element.Doc, action+describe(element)+" does nothing without script"); hasNone {
			p.Note(why)
		}
	}
}

func (p *Page) failActionWith(failure *Failure) {
	if !p.input.acting {
		p.Note(failure.asNote())
	} else if p.input.failure == nil {
		p.input.failure = failure
	}
}

// checkReachable fails unless a person could get at the element.
func checkReachable(n *dom.Node) error {
	shown := n
	if n.Tag() == atom.Area && n.Parent != nil {
		shown = n.Parent
	}
	switch {
	case !shown.IsVisible():
		return Fail(NotActionable, "%s is hidden; take a snapshot to see what can be used", describe(n))
	case n.IsInert() && n.Doc.ModalDialog() != nil:
		return Fail(NotActionable, "%s is behind a modal dialog; deal with the dialog first, or press Escape", describe(n))
	case n.IsInert():
		return Fail(NotActionable, "%s is inert; take a snapshot to see what can be used", describe(n))
	}
	return nil
}

// checkUsable is checkReachable for an element that must also be enabled.
func checkUsable(n *dom.Node) error {
	if err := checkReachable(n); err != nil {
		return err
	}
	if disabled := disabledAround(n); disabled != nil {
		return Fail(NotActionable, "%s is disabled", describe(disabled))
	}
	return nil
}

// controlFor lets a label stand for its control.
func controlFor(n *dom.Node) *dom.Node {
	if n.Tag() == atom.Label {
		if control := forms.LabeledControl(n); control != nil {
			return control
		}
	}
	return n
}

// describe names an element in a message. It gives no text of a hidden one.
func describe(n *dom.Node) string {
	kind := "<" + n.LocalName() + ">"
	if !n.IsVisible() {
		return kind
	}
	if role := axtree.Role(n); role != "" && role != "generic" {
		kind = role
	}
	if name := axtree.Name(n); name != "" {
		return fmt.Sprintf("%s %q", kind, bounded(name))
	}
	return kind
}

// enter marks n as being inside some algorithm, unless it already is.
func enter(set *map[*dom.Node]bool, n *dom.Node) (leave func(), entered bool) {
	if (*set)[n] {
		return nil, false
	}
	if *set == nil {
		*set = map[*dom.Node]bool{}
	}
	(*set)[n] = true
	return func() { delete(*set, n) }, true
}
