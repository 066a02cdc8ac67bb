package script

import (
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
)

// Fire dispatches one of the page's own events at a node.
func (e *Engine) Fire(target *dom.Node, described page.Event) bool {
	// Without a realm nothing listens, unless by an attribute.
	if e.realms[e.group.FrameOf(target.Doc)] == nil && target.Binding == nil && !anyAncestor(target, hasHandlerAttribute) {
		return true
	}
	e.afterTask()
	r := e.realmFor(target.Doc)
	if described.Type == "pointerrawupdate" && !r.hearsRawUpdates(target) {
		return true
	}
	ev := r.eventFor(described)
	if described.Touches != nil {
		r.describeTouches(ev, target, described)
	}
	if ev.kind == "DOMContentLoaded" {
		defer r.timeLoading(ev.kind)()
	}
	if target.Type == dom.DocumentNode && strings.HasPrefix(ev.kind, "scroll") {
		ev.flags |= bubbles
	}
	if target.Type == dom.DocumentNode && ev.kind == "selectionchange" {
		ev.flags &^= bubbles
	}
	if described.Clipping != nil {
		defer r.lendClipping(ev, described.Clipping)()
	}
	if described.Dragged != nil {
		defer r.lendDragged(ev, described.Dragged)()
	}
	return e.dispatchAt(target, ev)
}

func anyAncestor(n *dom.Node, matches func(*dom.Node) bool) bool {
	for n != nil && !matches(n) {
		n = n.ParentOrHost()
	}
	return n != nil
}

// FireAtWindow dispatches one of the page's own events at a window.
func (e *Engine) FireAtWindow(f *page.Frame, described page.Event) {
	r := e.realms[f]
	if r == nil {
		return
	}
	ev := r.eventFor(described)
	if ev.kind == "resize" {
		defer r.announceResize()
	}
	if !infra.HasToken("load pageshow beforeunload pagehide unload", ev.kind) {
		r.dispatch(ev)
		return
	}
	if ev.kind == "load" {
		defer r.timeLoading(ev.kind)()
	}
	ev.target = &e.bind(f.Doc.Node).eventTarget
	e.walk(ev, []pathStep{{other: &r.eventTarget}})
}

func (r *realm) eventFor(d page.Event) *event {
	ev := r.newEvent("Event", d.Type, 0)
	as := func(class string, flags eventFlags, fields ...field) {
		ev.class, ev.flags, ev.fields = class, ev.flags|flags, fields
	}
	switch d.Type {
	case "focus", "blur":
		as("FocusEvent", composed, field{"view", r.object})
	case "focusin", "focusout":
		as("FocusEvent", composed|bubbles, field{"view", r.object})
	case "keydown", "keypress", "keyup":
		as("KeyboardEvent", composed|bubbles|cancelable, r.keyFields(d)...)
	case "beforeinput", "input":
		ev.flags |= composed | bubbles
		if d.IsEdit {
			as("InputEvent", 0, field{"inputType", str(d.InputType)}, field{"data", strOrNull(d.Data)}, field{"view", r.object},
				field{"targetRanges", arrayOf(r, d.Affected, r.newStaticRange)})
		}
		ev.set(cancelable, d.Type == "beforeinput")
	case "copy", "cut", "paste":
		as("ClipboardEvent", composed|bubbles|cancelable)
	case "textInput":
		as("TextEvent", composed|bubbles|cancelable, field{"data", str(d.Data)}, field{"view", r.object})
	case "change", "DOMContentLoaded", "select", "selectionchange", "slotchange", "visibilitychange":
		ev.flags |= bubbles
	case "reset", "selectstart":
		ev.flags |= bubbles | cancelable
	case "invalid", "cancel":
		ev.flags |= cancelable
	case "submit":
		as("SubmitEvent", bubbles|cancelable, field{"submitter", r.node(d.Related)})
	case "beforetoggle", "toggle":
		as("ToggleEvent", 0, field{"oldState", str(d.Old)}, field{"newState", str(d.New)}, field{"source", r.node(d.Related)})
		ev.set(cancelable, d.Type == "beforetoggle")
	case "command":
		as("CommandEvent", cancelable, field{"command", str(d.Data)}, field{"source", r.node(d.Related)})
	case "hashchange":
		as("HashChangeEvent", 0, field{"oldURL", str(d.Old)}, field{"newURL", str(d.New)})
	case "popstate":
		r.run(func() { as("PopStateEvent", 0, field{"state", r.currentState()}) })
	case "beforeunload":
		as("BeforeUnloadEvent", cancelable)
	case "pageshow", "pagehide":
		as("PageTransitionEvent", 0)
	default:
		r.describePointer(ev, d)
	}
	if d.Related != nil && infra.HasToken("FocusEvent MouseEvent PointerEvent DragEvent", ev.class) {
		ev.related = &r.engine.bind(d.Related).eventTarget
	}
	ev.set(trusted, !d.Untrusted)
	ev.set(cancelable, ev.is(cancelable) && !d.Uncancelable)
	return ev
}

func modifierFields(key page.Key) []field {
	return []field{{"ctrlKey", boolean(key.Ctrl)}, {"shiftKey", boolean(key.Shift)}, {"altKey", boolean(key.Alt)}, {"metaKey", boolean(key.Meta)}}
}

func (r *realm) keyFields(d page.Event) []field {
	keyCode, charCode := d.Key.KeyCode, 0
	if d.Type == "keypress" {
		if first, _ := utf8.DecodeRuneInString(d.Key.Text()); d.Key.Text() != "" {
			keyCode = int(first)
		}
		charCode = keyCode
	}
	return append(modifierFields(d.Key), field{"view", r.object}, field{"key", str(d.Key.Name)}, field{"code", str(d.Key.Code)},
		field{"keyCode", integer(keyCode)}, field{"which", integer(keyCode)}, field{"charCode", integer(charCode)},
		field{"location", integer(d.Key.Location)}, field{"repeat", boolean(d.Key.Repeat)})
}
