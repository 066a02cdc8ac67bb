package script

import (
	"cmp"
	"strings"
)

// eventKind is an interface of events that only carries data.
type eventKind struct {
	name, parent string
	// members are written name:type, or name:type=default. The types are b(oolean),
	// i(nteger), u(nsigned), d(ouble), s(tring), o(bject or anything), a(nything, and undefined by default), l(ist)
	// and t(ouch list).
	members string
	// legacy lists what its init method takes after type, bubbles and cancelable.
	legacy string
}

const modifierMembers = "ctrlKey:b shiftKey:b altKey:b metaKey:b "

var eventKinds = [...]eventKind{
	{"CustomEvent", "Event", "detail:o", "detail"},
	{"UIEvent", "Event", "view:o detail:i which:u", "view detail"},
	{"FocusEvent", "UIEvent", "relatedTarget:o", ""},
	{"MouseEvent", "UIEvent", modifierMembers + "screenX:d screenY:d clientX:d clientY:d button:i buttons:u relatedTarget:o movementX:d movementY:d",
		"view detail screenX screenY clientX clientY ctrlKey altKey shiftKey metaKey button relatedTarget"},
	{"PointerEvent", "MouseEvent", "pointerId:i width:d=1 height:d=1 pressure:d tangentialPressure:d tiltX:i tiltY:i twist:i " +
		"altitudeAngle:d=1.5707963267948966 azimuthAngle:d pointerType:s isPrimary:b persistentDeviceId:i", ""},
	{"WheelEvent", "MouseEvent", "deltaX:d deltaY:d deltaZ:d deltaMode:u", ""},
	{"TouchEvent", "UIEvent", modifierMembers + "touches:t targetTouches:t changedTouches:t", ""},
	{"DragEvent", "MouseEvent", "dataTransfer:o", ""},
	{"KeyboardEvent", "UIEvent", modifierMembers + "key:s code:s location:u repeat:b isComposing:b charCode:u keyCode:u",
		"view key location ctrlKey altKey shiftKey metaKey"},
	{"InputEvent", "UIEvent", "data:o inputType:s isComposing:b dataTransfer:o", ""},
	{"CompositionEvent", "UIEvent", "data:s", "view data"},
	{"TextEvent", "UIEvent", "data:s", "view data"},
	{"ClipboardEvent", "Event", "clipboardData:o", ""},
	{"ErrorEvent", "Event", "message:s filename:s lineno:u colno:u error:a", ""},
	{"PromiseRejectionEvent", "Event", "promise:o reason:o", ""},
	{"MessageEvent", "Event", "data:o origin:s lastEventId:s source:o ports:l", "data origin lastEventId source ports"},
	{"CloseEvent", "Event", "wasClean:b code:u reason:s", ""},
	{"ProgressEvent", "Event", "lengthComputable:b loaded:d total:d", ""},
	{"PopStateEvent", "Event", "state:o hasUAVisualTransition:b", ""},
	{"HashChangeEvent", "Event", "oldURL:s newURL:s", ""},
	{"NavigateEvent", "Event", "navigationType:s=push destination:o canIntercept:b userInitiated:b hashChange:b signal:o formData:o " +
		"downloadRequest:o info:a hasUAVisualTransition:b sourceElement:o", ""},
	{"NavigationCurrentEntryChangeEvent", "Event", "navigationType:o from:o", ""},
	{"PageTransitionEvent", "Event", "persisted:b", ""},
	{"BeforeUnloadEvent", "Event", "", ""},
	{"StorageEvent", "Event", "key:o oldValue:o newValue:o url:s storageArea:o", "key oldValue newValue url storageArea"},
	{"SubmitEvent", "Event", "submitter:o", ""},
	{"FormDataEvent", "Event", "formData:o", ""},
	{"ToggleEvent", "Event", "oldState:s newState:s source:o", ""},
	{"CommandEvent", "Event", "command:s source:o", ""},
	{"AnimationEvent", "Event", "animationName:s elapsedTime:d pseudoElement:s", ""},
	{"TransitionEvent", "Event", "propertyName:s elapsedTime:d pseudoElement:s", ""},
	{"IDBVersionChangeEvent", "Event", "oldVersion:d newVersion:o", ""},
	{"MediaQueryListEvent", "Event", "media:s matches:b", ""},
}

// eachMember calls do for the members that an interface adds.
func eachMember(class string, do func(name, kind, fallback string)) (legacy string) {
	for _, k := range eventKinds {
		if k.name != class {
			continue
		}
		for member := range strings.FieldsSeq(k.members) {
			name, kind, _ := strings.Cut(member, ":")
			kind, fallback, _ := strings.Cut(kind, "=")
			do(name, kind, fallback)
		}
		return k.legacy
	}
	return ""
}

func (r *realm) convertMember(kind string, value Value) Value {
	switch kind {
	case "b":
		return boolean(value.ToBoolean())
	case "i":
		return integer(toInt32(value))
	case "u":
		return integer(toUint32(value))
	case "d":
		return number(value.ToFloat())
	case "s":
		return str(toString(value))
	case "l":
		return r.array(sequence(r, value, itself)...)
	case "t":
		return r.touchListOf(value)
	}
	return value
}

// readMembers sets an event's members from options.
func (r *realm) readMembers(ev *event, d *definition, options dictionary) {
	for ; d != nil; d = d.parent {
		eachMember(d.name, func(name, kind, _ string) {
			switch value := options.get(name); {
			case value == undefined:
			case name == "view" && value != null && !isObject(value):
				r.throwType("the view is not a window")
			case name == "relatedTarget" && value != null:
				ev.related = r.expectTarget(value)
			default:
				ev.fields = append(ev.fields, field{name, r.convertMember(kind, value)})
			}
		})
	}
}

func (r *realm) defineEventKind(c class[*event]) {
	c.constructor(1, func(a args) *event {
		if c.definition.name == "BeforeUnloadEvent" || c.definition.name == "TextEvent" {
			r.throwType("Illegal constructor")
		}
		ev, options := &event{class: c.definition.name, kind: a.str(0), time: r.now()}, a.options(1)
		ev.set(bubbles, options.bool("bubbles"))
		ev.set(cancelable, options.bool("cancelable"))
		ev.set(composed, options.bool("composed"))
		r.readMembers(ev, c.definition, options)
		if ev.class == "PointerEvent" {
			r.completePointerEvent(ev, options)
		}
		return ev
	})
	legacy := eachMember(c.definition.name, func(name, kind, fallback string) {
		c.attribute(name, func(ev *event) Value {
			switch value := ev.field(name); {
			case name == "relatedTarget":
				return ev.related.value()
			case value != nil:
				return value
			case name == "which" && ev.class == "KeyboardEvent":
				return cmp.Or(ev.field("keyCode"), integer(0))
			case name == "which" && r.engine.definitions[ev.class].inherits(r.engine.definitions["MouseEvent"]):
				return integer(toInt32(orUndefined(ev.field("button"))) + 1)
			case kind == "o":
				return null
			case kind == "a":
				return undefined
			case kind == "l":
				return r.array()
			case kind == "t":
				return r.fixedList("TouchList")
			}
			return r.convertMember(kind, str(fallback))
		}, nil)
	})
	if legacy != "" {
		c.action("init"+c.definition.name, 1, func(ev *event, a args) {
			if ev.initialize(a) {
				options := r.record()
				for i, name := range strings.Fields(legacy) {
					put(options, name, a.at(3+i))
				}
				ev.fields, ev.related = nil, nil
				r.readMembers(ev, c.definition, dictionary{options})
			}
		})
	}
	r.defineEventExtras(c)
}

func (r *realm) defineEventExtras(c class[*event]) {
	switch c.definition.name {
	case "MouseEvent":
		r.definePointerPosition(c)
		defineCrossedElements(c)
		defineModifierState(c)
	case "PointerEvent":
		r.defineMergedEvents(c)
	case "KeyboardEvent":
		c.constants(0, "DOM_KEY_LOCATION_STANDARD DOM_KEY_LOCATION_LEFT DOM_KEY_LOCATION_RIGHT DOM_KEY_LOCATION_NUMPAD")
		defineModifierState(c)
	case "WheelEvent":
		c.constants(0, "DOM_DELTA_PIXEL DOM_DELTA_LINE DOM_DELTA_PAGE")
		for name, source := range map[string]string{"wheelDelta": "deltaY", "wheelDeltaY": "deltaY", "wheelDeltaX": "deltaX"} {
			c.integer(name, func(ev *event) int { return -toInt32(orUndefined(ev.field(source))) }, nil)
		}
	case "BeforeUnloadEvent":
		c.text("returnValue", func(ev *event) string { return cmp.Or(ev.field("returnValue"), str("")).String() }, func(ev *event, text string) {
			ev.fields = append(ev.fields, field{"returnValue", str(text)})
		})
	case "NavigateEvent":
		r.defineNavigateEvent(c)
	case "InputEvent":
		c.method("getTargetRanges", 0, func(ev *event, _ args) Value {
			if ranges := ev.field("targetRanges"); ranges != nil && ev.phase != 0 {
				return r.array(sequence(r, ranges, itself)...)
			}
			return r.array()
		})
	}
}

func defineModifierState(c class[*event]) {
	c.method("getModifierState", 1, func(ev *event, a args) Value {
		held := ev.field(strings.Replace(strings.ToLower(a.str(0)), "control", "ctrl", 1) + "Key")
		return boolean(held != nil && held.ToBoolean())
	})
}
