package script

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"
)

// The kinds of https://webidl.spec.whatwg.org/#es-legacy-platform-objects, which are proxies here.
type (
	indexed interface {
		length() int
		item(i int) Value
	}
	indexSetter interface{ setItem(i int, value Value) }

	// named properties are hidden by those of the prototype, unless the object is an overrider.
	named interface {
		names() []string
		namedItem(name string) Value // nil if there is none
	}
	overrider interface{ overridesBuiltIns() }
	// nameSetter's properties are enumerable. It reports whether it took the assignment.
	nameSetter interface {
		setNamed(name string, value Value) bool
		deleteNamed(name string)
	}
)

// exoticProperty returns an indexed or named property of a proxy's target, or nil.
func exoticProperty(target *goja.Object, name string, index int) Value {
	self := handleOf(target).exotic
	if list, ok := self.(indexed); ok && index >= 0 {
		if index < list.length() {
			return list.item(index)
		}
		return nil
	}
	properties, ok := self.(named)
	if !ok {
		return nil
	}
	if _, overrides := self.(overrider); !overrides && target.Get(name) != nil {
		return nil
	}
	return properties.namedItem(name)
}

func (r *realm) exoticTraps() *goja.ProxyTrapConfig {
	inherited := func(target *goja.Object, name string, receiver Value) Value {
		return r.reflectGet(goja.FunctionCall{Arguments: args{target, str(name), receiver}})
	}
	get := func(target *goja.Object, name string, receiver Value) Value {
		self := handleOf(target).exotic
		if list, ok := self.(*nodeList); ok && name == "length" {
			return integer(list.length())
		}
		// A member comes first, and asking whether there is one would run its getter a second time.
		if _, overrides := self.(overrider); !overrides {
			if value := orUndefined(inherited(target, name, receiver)); value != undefined {
				return value
			}
			return orUndefined(exoticProperty(target, name, -1))
		}
		if value := exoticProperty(target, name, -1); value != nil {
			return value
		}
		return inherited(target, name, receiver)
	}
	getItem := func(target *goja.Object, index int, receiver Value) Value {
		list, isList := handleOf(target).exotic.(indexed)
		switch {
		case !isList || index < 0:
			return get(target, strconv.Itoa(index), receiver)
		case index < list.length():
			return list.item(index)
		}
		return inherited(target, strconv.Itoa(index), receiver)
	}
	has := func(target *goja.Object, name string, index int) bool {
		return exoticProperty(target, name, index) != nil || r.helper("has", target, str(name)).ToBoolean()
	}
	return &goja.ProxyTrapConfig{
		Get:    get,
		GetIdx: getItem,
		Has:    func(t *goja.Object, name string) bool { return has(t, name, -1) },
		HasIdx: func(t *goja.Object, i int) bool { return has(t, strconv.Itoa(i), i) },
		Set: func(t *goja.Object, name string, value, receiver Value) bool {
			return r.setExotic(t, name, -1, value, receiver)
		},
		SetIdx: func(t *goja.Object, i int, value, receiver Value) bool {
			return r.setExotic(t, strconv.Itoa(i), i, value, receiver)
		},
		DeleteProperty:              func(t *goja.Object, name string) bool { return deleteExotic(t, name, -1) },
		DeletePropertyIdx:           func(t *goja.Object, i int) bool { return deleteExotic(t, strconv.Itoa(i), i) },
		GetOwnPropertyDescriptor:    func(t *goja.Object, name string) goja.PropertyDescriptor { return r.describeExotic(t, name, -1) },
		GetOwnPropertyDescriptorIdx: func(t *goja.Object, i int) goja.PropertyDescriptor { return r.describeExotic(t, strconv.Itoa(i), i) },
		OwnKeys:                     r.exoticKeys,
		PreventExtensions:           func(*goja.Object) bool { return false },
	}
}

func (r *realm) setExotic(target *goja.Object, name string, index int, value, receiver Value) bool {
	self := handleOf(target).exotic
	defer r.engine.react(len(r.engine.reactions))
	if _, isList := self.(indexed); isList && index >= 0 {
		setter, ok := self.(indexSetter)
		if ok {
			setter.setItem(index, value)
		}
		return ok
	}
	if setter, ok := self.(nameSetter); ok && setter.setNamed(name, value) {
		return true
	}
	return r.reflectSet(goja.FunctionCall{Arguments: args{target, str(name), value, receiver}}).ToBoolean()
}

func deleteExotic(target *goja.Object, name string, index int) bool {
	if exoticProperty(target, name, index) == nil {
		return target.Delete(name) == nil
	}
	setter, ok := handleOf(target).exotic.(nameSetter)
	if ok {
		setter.deleteNamed(name)
	}
	return ok
}

func (r *realm) describeExotic(target *goja.Object, name string, index int) goja.PropertyDescriptor {
	if value := exoticProperty(target, name, index); value != nil {
		_, settable := handleOf(target).exotic.(nameSetter)
		return goja.PropertyDescriptor{Value: value, Writable: goja.ToFlag(settable), Enumerable: goja.ToFlag(settable || index >= 0), Configurable: goja.FLAG_TRUE}
	}
	return r.ownDescriptor(target, name)
}

func (r *realm) ownDescriptor(object *goja.Object, name string) goja.PropertyDescriptor {
	own := optionsOf(r.helper("describe", object, str(name)))
	if own.object == nil {
		return goja.PropertyDescriptor{}
	}
	descriptor := goja.PropertyDescriptor{Value: own.object.Get("value"), Getter: own.object.Get("get"), Setter: own.object.Get("set"),
		Enumerable: goja.ToFlag(own.bool("enumerable")), Configurable: goja.ToFlag(own.bool("configurable"))}
	if descriptor.Value != nil {
		descriptor.Writable = goja.ToFlag(own.bool("writable"))
	}
	return descriptor
}

func (r *realm) exoticKeys(target *goja.Object) *goja.Object {
	var names []string
	self := handleOf(target).exotic
	if list, ok := self.(indexed); ok {
		for i := range list.length() {
			names = append(names, strconv.Itoa(i))
		}
	}
	if properties, ok := self.(named); ok {
		names = append(names, properties.names()...)
	}
	var keys []Value
	seen := map[string]bool{}
	for _, name := range append(names, target.GetOwnPropertyNames()...) {
		if !seen[name] {
			seen[name], keys = true, append(keys, str(name))
		}
	}
	return r.array(slices.Concat(keys, sequence(r, r.helper("symbols", target), itself))...)
}
