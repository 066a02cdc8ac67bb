package script

import "github.com/dop251/goja"

// fortifyLocation keeps a page from disguising its Location: https://html.spec.whatwg.org/#the-location-interface.
func (r *realm) fortifyLocation(location *goja.Object) *goja.Object {
	makeUnforgeable(location, location.Keys()...)
	for _, method := range [...]string{"toString", "assign", "replace", "reload"} {
		ignore(location.DefineDataProperty(method, location.Get(method), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE))
	}
	ignore(location.DefineDataProperty("valueOf", r.objectPrototype.Get("valueOf"), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	ignore(location.DefineDataPropertySymbol(goja.SymToPrimitive, undefined, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	prototype := func(*goja.Object) *goja.Object { return either(r.estrangedView() == nil, location.Prototype(), nil) }
	return r.vm.ToValue(r.vm.NewProxy(location, &goja.ProxyTrapConfig{
		Get: func(_ *goja.Object, name string, receiver Value) Value {
			if outside := r.estrangedView(); outside != nil && name != "replace" && name != "then" {
				outside.refuse()
			}
			return r.reflectGet(goja.FunctionCall{Arguments: args{location, str(name), receiver}})
		},
		Set: func(_ *goja.Object, name string, value, receiver Value) bool {
			if outside := r.estrangedView(); outside != nil && name != "href" {
				outside.refuse()
			}
			return r.reflectSet(goja.FunctionCall{Arguments: args{location, str(name), value, receiver}}).ToBoolean()
		},
		GetPrototypeOf:    prototype,
		SetPrototypeOf:    func(_, wanted *goja.Object) bool { return wanted == prototype(nil) },
		PreventExtensions: func(*goja.Object) bool { return false },
	})).ToObject(r.vm)
}

// estrangedView returns the running script's view of r's window if document.domain has come between the two, or else nil.
// In no other way can script hold the Location of a window that it may not reach.
func (r *realm) estrangedView() *crossOriginObject {
	if len(r.engine.running) == 0 {
		return nil
	}
	caller := r.engine.caller()
	if caller.doc.Domain() == "" && r.doc.Domain() == "" || caller.canAccess(r.frame) {
		return nil
	}
	return caller.proxyFor(r.frame).outside
}
