package script

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/page"
)

// crossOriginObject is https://html.spec.whatwg.org/#cross-origin-objects: what any origin may see of a window or of its location.
// Its functions belong to the viewer's realm.
type crossOriginObject struct {
	r       *realm
	frame   func() *page.Frame
	members []crossOriginMember
	// isWindow is true if the frames inside are its properties too.
	isWindow bool
	location *goja.Object // of a window, once it has been asked for
}

type crossOriginMember struct {
	name             string
	method, get, set Value
}

func (o *crossOriginObject) addMethod(name string, required int, body func(args)) {
	method := o.r.function(name, required, func(_ Value, a args) Value { body(a); return nil })
	o.members = append(o.members, crossOriginMember{name: name, method: method})
}

// addAttribute takes nil for what cannot be read, and navigates on assignment if told to.
func (o *crossOriginObject) addAttribute(name string, get func(*page.Frame) Value, navigates bool) {
	member := crossOriginMember{name: name, get: undefined, set: undefined}
	if get != nil {
		member.get = o.r.function("get "+name, 0, func(Value, args) Value { return get(o.frame()) })
	}
	if navigates {
		member.set = o.r.function("set "+name, 1, func(_ Value, a args) Value { o.r.navigate(o.frame(), a.str(0), false); return nil })
	}
	o.members = append(o.members, member)
}

func (r *realm) crossOriginWindow(frame func() *page.Frame) *crossOriginObject {
	o := &crossOriginObject{r: r, frame: frame, isWindow: true}
	o.addAttribute("location", func(*page.Frame) Value {
		if o.location == nil {
			o.location = r.crossOriginLocation(frame)
		}
		return o.location
	}, true)
	for _, name := range [...]string{"window", "self", "frames"} {
		o.addAttribute(name, r.windowFor, false)
	}
	o.addAttribute("parent", func(f *page.Frame) Value { return r.relative(f, cmp.Or(f.Parent, f)) }, false)
	o.addAttribute("top", func(f *page.Frame) Value { return r.relative(f, f.Page.Top) }, false)
	o.addAttribute("opener", func(f *page.Frame) Value { return r.windowFor(f.Opener()) }, false)
	o.addAttribute("closed", func(f *page.Frame) Value { return boolean(f.IsClosed()) }, false)
	o.addAttribute("length", func(f *page.Frame) Value { return integer(len(f.Children())) }, false)
	o.addMethod("postMessage", 1, func(a args) { r.postToWindow(frame(), a) })
	o.addMethod("close", 0, func(args) { r.tell(frame(), page.CloseWindow) })
	o.addMethod("focus", 0, func(args) { r.tell(frame(), page.FocusWindow) })
	o.addMethod("blur", 0, func(args) {})
	return o
}

// relative returns the window of a frame's parent or top, which it no longer has once it has been removed.
func (r *realm) relative(f, other *page.Frame) Value {
	return r.windowFor(either(f.Latest().Discarded, nil, other))
}

func (r *realm) crossOriginLocation(frame func() *page.Frame) *goja.Object {
	o := &crossOriginObject{r: r, frame: frame}
	o.addAttribute("href", nil, true)
	o.addMethod("replace", 1, func(a args) { r.navigate(frame(), a.str(0), true) })
	return r.vm.ToValue(r.vm.NewProxy(r.vm.CreateObject(nil), &goja.ProxyTrapConfig{
		Get:                         func(_ *goja.Object, name string, _ Value) Value { return o.get(name) },
		Set:                         func(_ *goja.Object, name string, value, _ Value) bool { return o.set(name, value) },
		Has:                         func(_ *goja.Object, name string) bool { return o.has(name) },
		GetOwnPropertyDescriptor:    func(_ *goja.Object, name string) goja.PropertyDescriptor { return o.describe(name) },
		GetOwnPropertyDescriptorSym: o.describeSymbol,
		OwnKeys:                     func(*goja.Object) *goja.Object { return o.keys() },
		DefineProperty:              func(*goja.Object, string, goja.PropertyDescriptor) bool { return o.refuse() },
		DeleteProperty:              func(*goja.Object, string) bool { return o.refuse() },
		SetPrototypeOf:              func(_, prototype *goja.Object) bool { return prototype == nil },
		PreventExtensions:           func(*goja.Object) bool { return false },
	})).ToObject(r.vm)
}

func (o *crossOriginObject) refuse() bool {
	panic(o.r.exception("SecurityError", "a frame from "+o.r.doc.Origin+" cannot reach into one from "+o.frame().Doc.Origin))
}

// describe throws for a name that is not to be seen.
func (o *crossOriginObject) describe(name string) goja.PropertyDescriptor {
	own := goja.PropertyDescriptor{Enumerable: goja.FLAG_FALSE, Configurable: goja.FLAG_TRUE}
	if i := slices.IndexFunc(o.members, func(m crossOriginMember) bool { return m.name == name }); i >= 0 {
		own.Value, own.Getter, own.Setter = o.members[i].method, o.members[i].get, o.members[i].set
	} else if child := childFrame(o.frame(), name); o.isWindow && child != nil && name != "" {
		own.Value, own.Enumerable = o.r.windowFor(child), goja.ToFlag(child.Name != name)
	} else if name == "then" { // so that a promise can resolve to it
		own.Value = undefined
	} else {
		o.refuse()
	}
	if own.Value != nil {
		own.Writable = goja.FLAG_FALSE
	}
	return own
}

// crossOriginSymbols are those that the language itself looks up, and so must find to be undefined.
func crossOriginSymbols() []Value {
	return []Value{goja.SymToStringTag, goja.SymHasInstance, goja.SymIsConcatSpreadable}
}

func (o *crossOriginObject) describeSymbol(_ *goja.Object, symbol *goja.Symbol) goja.PropertyDescriptor {
	if !slices.Contains(crossOriginSymbols(), Value(symbol)) {
		return goja.PropertyDescriptor{}
	}
	return goja.PropertyDescriptor{Value: undefined, Writable: goja.FLAG_FALSE, Enumerable: goja.FLAG_FALSE, Configurable: goja.FLAG_TRUE}
}

func (o *crossOriginObject) has(name string) bool {
	own := o.describe(name)
	return !own.Empty()
}

func (o *crossOriginObject) get(name string) Value {
	own := o.describe(name)
	if own.Value != nil {
		return own.Value
	}
	if own.Getter == undefined {
		o.refuse()
	}
	return o.r.call(own.Getter, undefined)
}

func (o *crossOriginObject) set(name string, value Value) bool {
	own := o.describe(name)
	if own.Setter == nil || own.Setter == undefined {
		return o.refuse()
	}
	o.r.call(own.Setter, undefined, value)
	return true
}

func (o *crossOriginObject) keys() *goja.Object {
	var keys []Value
	if o.isWindow {
		for i := range o.frame().Children() {
			keys = append(keys, str(strconv.Itoa(i)))
		}
	}
	for _, member := range o.members {
		keys = append(keys, str(member.name))
	}
	keys = append(keys, str("then"))
	return o.r.array(append(keys, crossOriginSymbols()...)...)
}
