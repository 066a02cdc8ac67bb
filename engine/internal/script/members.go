package script

import (
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
)

// members is where an interface's members are being defined.
type members struct {
	r          *realm
	definition *definition
	home       *goja.Object
	bound      *boundClass
}

// class defines members whose this is implemented by a T. A nil setter makes
// an attribute read-only.
type class[T any] struct{ members }

// nodes is the class of every kind of node.
type nodes = class[*dom.Node]

// of adapts a realm's method that defines an interface.
func of[T any](define func(*realm, class[T])) func(members) {
	return func(m members) { define(m.r, class[T]{m}) }
}

func (c class[T]) self(this Value) T {
	if this == nil || isNullish(this) {
		this = c.r.object
	}
	h := handleOf(this)
	if h == nil || !h.definition.inherits(c.definition) {
		c.r.throwType("Illegal invocation")
	}
	self, ok := h.self.(T)
	if n, isNode := h.self.(*dom.Node); !ok && isNode {
		self, _ = implementation(c.r.engine.bind(n)).(T)
	}
	return self
}

func (c class[T]) constructor(required int, construct func(a args) T) {
	c.r.describe(c.bound.constructor, c.definition.name, required)
	c.bound.construct = func(call goja.ConstructorCall) *goja.Object {
		c.r.require(c.definition.name, required, call.Arguments)
		self := construct(call.Arguments)
		if n, isNode := implementation(self).(*dom.Node); isNode && c.r.isolation != nil {
			return c.r.isolateAs(n, call.This, c.definition)
		} else if isNode {
			return c.r.bindAs(n, call.This, c.definition).object
		}
		return c.r.attach(call.This, c.definition, self)
	}
}

func (m members) put(name string, value Value) { put(m.home, name, value) }

func (m members) static(name string, required int, body func(a args) Value) {
	put(m.bound.constructor, name, m.r.function(name, required, func(_ Value, a args) Value { return body(a) }))
}

func (m members) constant(name string, value int) {
	for _, object := range [...]*goja.Object{m.home, m.bound.constructor} {
		ignore(object.DefineDataProperty(name, integer(value), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE))
	}
}

// constants numbers names from first.
func (m members) constants(first int, names string) {
	for i, name := range strings.Fields(names) {
		m.constant(name, first+i)
	}
}

// makeUnforgeable is https://webidl.spec.whatwg.org/#LegacyUnforgeable, for members that an object already has.
func makeUnforgeable(object *goja.Object, names ...string) {
	for _, name := range names {
		ignore(object.DefineAccessorProperty(name, nil, nil, goja.FLAG_FALSE, goja.FLAG_NOT_SET))
	}
}

// alias gives a member a second name.
func (m members) alias(name, existing string) { m.put(name, m.home.Get(existing)) }

func (c class[T]) method(name string, required int, body func(T, args) Value) {
	c.put(name, c.r.function(name, required, func(this Value, a args) Value { return body(c.self(this), a) }))
}

// action is a method that returns nothing.
func (c class[T]) action(name string, required int, body func(T, args)) {
	c.put(name, c.r.function(name, required, func(this Value, a args) Value { body(c.self(this), a); return nil }))
}

// async is a method whose result or exception goes into a promise.
func (c class[T]) async(name string, required int, body func(T, args) Value) {
	c.put(name, c.r.function(name, 0, func(this Value, a args) Value {
		return c.r.promised(func() Value {
			c.r.require(name, required, a)
			return body(c.self(this), a)
		})
	}))
}

func (c class[T]) attribute(name string, get func(T) Value, set func(T, Value)) {
	var setter Value
	if set != nil {
		setter = c.r.function("set "+name, 1, func(this Value, a args) Value { set(c.self(this), a[0]); return nil })
	}
	getter := c.r.vm.ToValue(func(call goja.FunctionCall) Value { return get(c.self(call.This)) }).ToObject(c.r.vm)
	c.r.describe(getter, "get "+name, 0)
	ignore(c.home.DefineAccessorProperty(name, getter, setter, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func typed[T, V any](c class[T], name string, get func(T) V, set func(T, V), to func(V) Value, from func(Value) V) {
	var setter func(T, Value)
	if set != nil {
		setter = func(self T, value Value) { set(self, from(value)) }
	}
	c.attribute(name, func(self T) Value { return to(get(self)) }, setter)
}

func (c class[T]) text(name string, get func(T) string, set func(T, string)) {
	typed(c, name, get, set, str, toString)
}

// textOrEmpty is text for which null is the empty string.
func (c class[T]) textOrEmpty(name string, get func(T) string, set func(T, string)) {
	typed(c, name, get, set, str, nullToEmpty)
}

func (c class[T]) flag(name string, get func(T) bool, set func(T, bool)) {
	typed(c, name, get, set, boolean, Value.ToBoolean)
}

func (c class[T]) integer(name string, get func(T) int, set func(T, int)) {
	typed(c, name, get, set, integer, toInt32)
}

func (c class[T]) number(name string, get func(T) float64, set func(T, float64)) {
	typed(c, name, get, set, number, Value.ToFloat)
}

func (c class[T]) node(name string, get func(T) *dom.Node) {
	c.attribute(name, func(self T) Value { return c.r.node(get(self)) }, nil)
}

// fixed is an attribute with one value for all objects.
func (c class[T]) fixed(name string, value Value) {
	c.attribute(name, func(T) Value { return value }, nil)
}

// forwards returns a setter that passes its value on to a property of the attribute.
func forwards[T any](r *realm, get func(T) Value, property string) func(T, Value) {
	return func(self T, value Value) { r.set(get(self).ToObject(r.vm), property, value) }
}

// listLike gives an interface with indexed properties its length, item and iterator.
func listLike[T indexed](c class[T], iterable bool) {
	c.integer("length", func(list T) int { return list.length() }, nil)
	c.method("item", 1, func(list T, a args) Value {
		if i := a.uint(0); i < list.length() {
			return list.item(i)
		}
		return null
	})
	c.iterateAsArray(iterable)
}

func (m members) iterateAsArray(withMethods bool) {
	array := m.r.original.Get("arrayPrototype").ToObject(m.r.vm)
	ignore(m.home.DefineDataPropertySymbol(goja.SymIterator, array.Get("values"), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	if withMethods {
		for name := range strings.FieldsSeq("keys values entries forEach") {
			m.put(name, array.Get(name))
		}
	}
}

// pairLike gives an interface the iterators of a list of names and values, which may change meanwhile.
func pairLike[T any](c class[T], pairAt func(self T, i int) (name, value Value)) {
	r := c.r
	for kind, method := range [...]string{"keys", "values", "entries"} {
		c.method(method, 0, func(self T, _ args) Value {
			next := 0
			return r.iterator(func() Value {
				name, value := pairAt(self, next)
				if name == nil {
					return nil
				}
				next++
				return [...]Value{name, value, r.array(name, value)}[kind]
			})
		})
	}
	ignore(c.home.DefineDataPropertySymbol(goja.SymIterator, c.home.Get("entries"), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	c.put("forEach", r.function("forEach", 1, func(this Value, a args) Value {
		self, each, receiver := c.self(this), r.callable(a.at(0)), a.at(1)
		for i := 0; ; i++ {
			name, value := pairAt(self, i)
			if name == nil {
				return nil
			}
			r.call(each, receiver, value, name, this)
		}
	}))
}

// iterator returns an iterator that ends when next returns nil.
func (r *realm) iterator(next func() Value) *goja.Object {
	iterator := r.vm.CreateObject(r.original.Get("iteratorPrototype").ToObject(r.vm))
	put(iterator, "next", r.function("next", 0, func(Value, args) Value {
		value := next()
		if value == nil {
			return r.record(field{"value", undefined}, field{"done", boolean(true)})
		}
		return r.record(field{"value", value}, field{"done", boolean(false)})
	}))
	return iterator
}
