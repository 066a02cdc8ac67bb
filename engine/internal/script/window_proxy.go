package script

import (
	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

// canAccess is the same-origin rule.
func (r *realm) canAccess(f *page.Frame) bool {
	return f == r.frame || f.Doc.IsSameOriginDomain(r.doc)
}

// windowFor returns a frame's window as this realm sees it, or null. Another
// frame's is a proxy, which follows that frame's navigations.
func (r *realm) windowFor(f *page.Frame) Value {
	switch f {
	case nil:
		return null
	case r.frame:
		return r.object
	}
	return r.proxyFor(f).object
}

func (r *realm) proxyFor(f *page.Frame) *windowProxy {
	key := windowKey{tab: f.Page.Tab, element: f.Doc.FrameElement}
	if f.IsElsewhere() {
		key.number = f.Address().Frame
	}
	if r.windows[key] == nil {
		latest := func() *page.Frame {
			f = f.Latest()
			return f
		}
		outside := r.crossOriginWindow(latest)
		r.windows[key] = &windowProxy{object: r.newWindowProxy(latest, outside), frame: latest, outside: outside}
	}
	return r.windows[key]
}

// windowProxy is another frame's window.
type windowProxy struct {
	object  *goja.Object
	frame   func() *page.Frame
	outside *crossOriginObject
}

// ownWindowFor returns what stands in r for another realm's view of a window, or of its location from outside, or nil.
func (r *realm) ownWindowFor(value Value, home *realm) Value {
	object, ok := value.(*goja.Object)
	if !ok || home.worker != nil {
		return nil
	}
	if f := home.frameBehind(object); f != nil {
		return r.windowFor(f)
	}
	for _, proxy := range home.windows {
		if proxy.outside.location == object {
			return r.proxyFor(proxy.frame()).outside.get("location")
		}
	}
	return nil
}

// frameBehind returns the frame whose window an object of this realm is, or nil.
func (r *realm) frameBehind(object *goja.Object) *page.Frame {
	if object == r.object {
		return r.frame
	}
	for _, proxy := range r.windows {
		if proxy.object == object {
			return proxy.frame()
		}
	}
	return nil
}

// windowKey is the place of a frame, which stays as its documents come and go.
type windowKey struct {
	tab     int
	element *dom.Node // nil for a top frame, and for one in another renderer
	number  int       // of the latter
}

// windowTraps pass what is done to another frame's window on to its global, or to what any origin may see of it.
type windowTraps struct {
	r       *realm // the viewer
	frame   func() *page.Frame
	outside *crossOriginObject
	home    *realm // of the frame, when it was last reached
}

func (t *windowTraps) isOpen() bool { return t.r.canAccess(t.frame()) }

func (t *windowTraps) global() *goja.Object {
	f := t.frame()
	if !t.isOpen() {
		t.outside.refuse()
	}
	if t.home == nil || t.home.frame != f {
		t.home = t.r.engine.realmOf(f)
	}
	return t.home.object
}

func (t *windowTraps) get(_ *goja.Object, name string, _ Value) Value {
	if !t.isOpen() {
		return t.outside.get(name)
	}
	value := orUndefined(t.global().Get(name))
	// A built-in that must know its caller is the viewer's own.
	if builtIn := t.home.callerAware[name]; builtIn != nil && builtIn.SameAs(value) {
		return t.outside.get(name)
	}
	if window := t.r.ownWindowFor(value, t.home); window != nil {
		return window
	}
	// Built-in classes and functions work from any realm, and must keep their identity. But two of them make script.
	own := t.home.ownDescriptor(t.home.object, name)
	if name != "Function" && name != "eval" && (own.Value == nil || own.Enumerable != goja.FLAG_TRUE) {
		return value
	}
	return t.r.acrossMembrane(value, t.home)
}

func (t *windowTraps) set(_ *goja.Object, name string, value, _ Value) bool {
	if name == "location" || !t.isOpen() {
		return t.outside.set(name, value)
	}
	global := t.global()
	t.r.set(global, name, t.home.acrossMembrane(value, t.r))
	return true
}

func (t *windowTraps) describe(target *goja.Object, name string) goja.PropertyDescriptor {
	if !t.isOpen() {
		return t.outside.describe(name)
	}
	if pinned := t.r.ownDescriptor(target, name); !pinned.Empty() {
		return pinned
	}
	global := t.global()
	own := t.home.ownDescriptor(global, name)
	if own.Empty() {
		return own
	}
	if own.Value != nil || own.Enumerable != goja.FLAG_TRUE {
		own = goja.PropertyDescriptor{Value: t.get(nil, name, nil), Writable: goja.FLAG_TRUE, Enumerable: own.Enumerable}
	}
	own.Configurable = goja.FLAG_TRUE // as a proxy must say of what its target lacks
	return own
}

func (t *windowTraps) define(target *goja.Object, name string, given goja.PropertyDescriptor) bool {
	global := t.global()
	inward := func(v Value) Value {
		if v == nil {
			return nil
		}
		return t.home.acrossMembrane(v, t.r)
	}
	defineOn := func(object *goja.Object, convert func(Value) Value) error {
		if given.IsAccessor() {
			return object.DefineAccessorProperty(name, convert(given.Getter), convert(given.Setter), given.Configurable, given.Enumerable)
		}
		return object.DefineDataProperty(name, convert(given.Value), given.Writable, given.Configurable, given.Enumerable)
	}
	// A proxy may only call a property fixed if its target has it so.
	return defineOn(global, inward) == nil && (given.Configurable != goja.FLAG_FALSE || defineOn(target, itself) == nil)
}

func (t *windowTraps) prototype(*goja.Object) *goja.Object {
	if !t.isOpen() {
		return nil
	}
	return t.global().Prototype()
}

func (r *realm) newWindowProxy(frame func() *page.Frame, outside *crossOriginObject) *goja.Object {
	t := &windowTraps{r: r, frame: frame, outside: outside}
	return r.vm.ToValue(r.vm.NewProxy(r.vm.NewObject(), &goja.ProxyTrapConfig{
		Get: t.get, Set: t.set, GetOwnPropertyDescriptor: t.describe, DefineProperty: t.define, GetPrototypeOf: t.prototype,
		GetSym: func(_ *goja.Object, symbol *goja.Symbol, _ Value) Value {
			if !t.isOpen() {
				return undefined
			}
			return orUndefined(t.global().GetSymbol(symbol))
		},
		GetOwnPropertyDescriptorSym: func(target *goja.Object, symbol *goja.Symbol) goja.PropertyDescriptor {
			if !t.isOpen() {
				return t.outside.describeSymbol(target, symbol)
			}
			return goja.PropertyDescriptor{}
		},
		Has: func(_ *goja.Object, name string) bool {
			return !t.isOpen() && t.outside.has(name) || t.global().Get(name) != nil
		},
		OwnKeys: func(*goja.Object) *goja.Object {
			if !t.isOpen() {
				return t.outside.keys()
			}
			return arrayOf(r, t.global().GetOwnPropertyNames(), str)
		},
		DeleteProperty:    func(_ *goja.Object, name string) bool { return t.global().Delete(name) == nil },
		SetPrototypeOf:    func(_, prototype *goja.Object) bool { return prototype == t.prototype(nil) },
		PreventExtensions: func(*goja.Object) bool { return false },
	})).ToObject(r.vm)
}

// acrossMembrane wraps what another realm's script has made. goja would run
// such a function with the globals of its caller; through here it gets its own.
func (r *realm) acrossMembrane(value Value, home *realm) Value {
	if window := r.ownWindowFor(value, home); window != nil {
		return window
	}
	object, ok := value.(*goja.Object)
	if !ok || handleOf(object) != nil || !isFunction(object) && object.ClassName() != "Object" {
		return value
	}
	if known := r.membrane[object]; known != nil {
		return known
	}
	target := r.vm.NewObject()
	if isFunction(object) {
		target = r.helper("blankFunction").ToObject(r.vm)
	}
	inward := func(values []Value) (wrapped args) {
		for _, v := range values {
			wrapped = append(wrapped, home.acrossMembrane(v, r))
		}
		return wrapped
	}
	inside := func(run func() (Value, error)) (result Value) {
		if thrown := home.enter(func() (err error) { result, err = run(); return err }); thrown != nil {
			panic(thrown)
		}
		return r.acrossMembrane(result, home)
	}
	proxy := r.vm.ToValue(r.vm.NewProxy(target, &goja.ProxyTrapConfig{
		Get: func(_ *goja.Object, name string, _ Value) Value {
			if name == "prototype" {
				return orUndefined(object.Get(name))
			}
			return r.acrossMembrane(orUndefined(object.Get(name)), home)
		},
		GetSym: func(_ *goja.Object, symbol *goja.Symbol, _ Value) Value {
			if symbol == goja.SymHasInstance && isFunction(object) {
				return r.function("", 1, func(_ Value, a args) Value {
					return boolean(home.vm.InstanceOf(home.acrossMembrane(a.at(0), r), object))
				})
			}
			return orUndefined(object.GetSymbol(symbol))
		},
		Set: func(_ *goja.Object, name string, v, _ Value) bool {
			home.set(object, name, home.acrossMembrane(v, r))
			return true
		},
		Has:            func(_ *goja.Object, name string) bool { return object.Get(name) != nil },
		DeleteProperty: func(_ *goja.Object, name string) bool { return object.Delete(name) == nil },
		GetPrototypeOf: func(*goja.Object) *goja.Object { return object.Prototype() },
		OwnKeys:        func(*goja.Object) *goja.Object { return arrayOf(r, object.Keys(), str) },
		GetOwnPropertyDescriptor: func(_ *goja.Object, name string) goja.PropertyDescriptor {
			own := home.ownDescriptor(object, name)
			if own.Configurable == goja.FLAG_FALSE {
				own.Configurable = goja.FLAG_TRUE
			}
			return own
		},
		Apply: func(_ *goja.Object, this Value, arguments []Value) Value {
			call, _ := goja.AssertFunction(object)
			return inside(func() (Value, error) { return call(home.acrossMembrane(this, r), inward(arguments)...) })
		},
		Construct: func(_ *goja.Object, arguments []Value, _ *goja.Object) *goja.Object {
			return inside(func() (Value, error) { return home.vm.New(object, inward(arguments)...) }).ToObject(r.vm)
		},
	})).ToObject(r.vm)
	r.membrane[object], home.membrane[proxy] = proxy, object
	return proxy
}
