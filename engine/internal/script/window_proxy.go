package script

import (
	"cmp"
	"strconv"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

// canAccess is the same-origin rule.
func (r *realm) canAccess(f *page.Frame) bool {
	return f == r.frame || f.Doc.Origin == r.doc.Origin && f.Doc.Origin != "null"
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
	key := windowKey{tab: f.Page.Tab, element: f.Doc.FrameElement}
	if f.IsElsewhere() {
		key.number = f.Address().Frame
	}
	if r.windows[key] == nil {
		latest := func() *page.Frame {
			f = f.Latest()
			return f
		}
		r.windows[key] = &windowProxy{r.newWindowProxy(latest), latest}
	}
	return r.windows[key].object
}

// windowProxy is another frame's window.
type windowProxy struct {
	object *goja.Object
	frame  func() *page.Frame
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

func (r *realm) newWindowProxy(frame func() *page.Frame) *goja.Object {
	var last *realm
	global := func() *goja.Object {
		f := frame()
		if !r.canAccess(f) {
			r.throw("SecurityError", "a frame from %s cannot reach into one from %s", r.doc.Origin, f.Doc.Origin)
		}
		if last == nil || last.frame != f {
			last = r.engine.realmOf(f)
		}
		return last.object
	}
	crossOrigin := r.crossOriginMembers(frame)
	get := func(_ *goja.Object, name string, _ Value) Value {
		f := frame()
		if name == "postMessage" || name == "close" || name == "focus" || !r.canAccess(f) {
			if value := crossOrigin(name); value != nil {
				return value
			}
		}
		value := orUndefined(global().Get(name))
		if value == global() {
			return r.windowFor(f)
		}
		// Built-in classes and functions work from any realm, and must keep their identity. But two of them make script.
		if own := last.ownDescriptor(last.object, name); name != "Function" && name != "eval" && (own.Value == nil || own.Enumerable != goja.FLAG_TRUE) {
			return value
		}
		return r.acrossMembrane(value, last)
	}
	return r.vm.ToValue(r.vm.NewProxy(r.vm.NewObject(), &goja.ProxyTrapConfig{
		Get:    get,
		GetIdx: func(t *goja.Object, i int, _ Value) Value { return get(t, strconv.Itoa(i), nil) },
		GetSym: func(_ *goja.Object, symbol *goja.Symbol, _ Value) Value {
			if !r.canAccess(frame()) {
				return undefined
			}
			return orUndefined(global().GetSymbol(symbol))
		},
		Set: func(_ *goja.Object, name string, value, _ Value) bool {
			if name == "location" {
				r.navigate(frame(), toString(value), false)
			} else {
				home := global()
				r.set(home, name, last.acrossMembrane(value, r))
			}
			return true
		},
		Has:            func(_ *goja.Object, name string) bool { return crossOrigin(name) != nil || global().Get(name) != nil },
		DeleteProperty: func(_ *goja.Object, name string) bool { return global().Delete(name) == nil },
		GetPrototypeOf: func(*goja.Object) *goja.Object {
			if !r.canAccess(frame()) {
				return nil
			}
			return global().Prototype()
		},
	})).ToObject(r.vm)
}

// crossOriginMembers is https://html.spec.whatwg.org/#crossoriginproperties-(-o-). They belong to the viewer's realm.
func (r *realm) crossOriginMembers(frame func() *page.Frame) func(name string) Value {
	navigates := func(replace bool) Value {
		return r.function("", 1, func(_ Value, a args) Value { r.navigate(frame(), a.str(0), replace); return nil })
	}
	return func(name string) Value {
		switch f := frame(); name {
		case "window", "self", "frames":
			return r.windowFor(f)
		case "parent":
			return r.windowFor(cmp.Or(f.Parent, f))
		case "top":
			return r.windowFor(f.Page.Top)
		case "opener":
			return r.windowFor(f.Opener())
		case "then":
			return undefined
		case "closed":
			return boolean(f.IsClosed())
		case "length":
			return integer(len(f.Children()))
		case "postMessage":
			return r.function(name, 1, func(_ Value, a args) Value { r.postToWindow(frame(), a); return nil })
		case "close", "focus":
			return r.function(name, 0, func(Value, args) Value { r.tell(frame(), page.WindowEventKind(name)); return nil })
		case "blur":
			return r.function(name, 0, func(Value, args) Value { return nil })
		case "location":
			location := r.record(field{"replace", navigates(true)})
			ignore(location.DefineAccessorProperty("href", r.function("", 0, func(Value, args) Value {
				panic(r.exception("SecurityError", "the location of a frame from another origin cannot be read"))
			}), navigates(false), goja.FLAG_FALSE, goja.FLAG_FALSE))
			return location
		default:
			if child := childFrame(f, name); child != nil {
				return r.windowFor(child)
			}
			return nil
		}
	}
}

// acrossMembrane wraps what another realm's script has made. goja would run
// such a function with the globals of its caller; through here it gets its own.
func (r *realm) acrossMembrane(value Value, home *realm) Value {
	object, ok := value.(*goja.Object)
	if f := home.frameBehind(object); f != nil && home.worker == nil {
		return r.windowFor(f)
	}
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
