package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
)

// customDefinition is https://html.spec.whatwg.org/#custom-element-definition.
type customDefinition struct {
	r                  *realm
	registry           *customRegistry
	name, localName    string
	constructor        *goja.Object
	callbacks          map[string]Value
	observed, disabled []string
	formAssociated     bool
	upgrading          []*dom.Node // nil once the constructor has taken it
}

func (r *realm) customName(name string) string {
	if !dom.IsCustomElementName(name) {
		r.throw("SyntaxError", "'%s' is not a valid custom element name", name)
	}
	return name
}

func (r *realm) defineCustomElementRegistry(c class[*customRegistry]) {
	c.constructor(0, func(args) *customRegistry { return newRegistry(true) })
	c.action("define", 2, r.defineCustom)
	c.action("initialize", 1, func(registry *customRegistry, a args) { registry.initialize(r.expectNode(a.at(0))) })
	c.method("get", 1, func(registry *customRegistry, a args) Value {
		if d := registry.byName[a.str(0)]; d != nil {
			return d.constructor
		}
		return undefined
	})
	c.method("getName", 1, func(registry *customRegistry, a args) Value {
		if d := registry.byConstructor[r.callable(a.at(0)).ToObject(r.vm)]; d != nil {
			return str(d.name)
		}
		return null
	})
	c.method("whenDefined", 1, func(registry *customRegistry, a args) Value {
		name := a.str(0)
		if d := registry.byName[name]; d != nil || !dom.IsCustomElementName(name) {
			return r.promised(func() Value { r.customName(name); return d.constructor })
		}
		if _, found := registry.awaited[name]; !found {
			registry.awaited[name] = r.newPromise()
		}
		return registry.awaited[name].value()
	})
	c.action("upgrade", 1, func(registry *customRegistry, a args) { registry.upgradeAll(r.expectNode(a.at(0)), "") })
}

// defineCustom is https://html.spec.whatwg.org/#dom-customelementregistry-define.
func (r *realm) defineCustom(registry *customRegistry, a args) {
	if _, ok := goja.AssertConstructor(a.at(1)); !ok {
		r.throwType("the second argument is not a constructor")
	}
	d := &customDefinition{r: r, registry: registry, name: r.customName(a.str(0)), constructor: a.at(1).ToObject(r.vm), callbacks: map[string]Value{}}
	d.localName = a.options(2).strOr("extends", d.name)
	switch {
	case registry.byName[d.name] != nil || registry.byConstructor[d.constructor] != nil:
		r.throw("NotSupportedError", "the name '%s' or its constructor has already been used with this registry", d.name)
	case a.options(2).has("extends") && (registry.scoped || dom.IsCustomElementName(d.localName) || elementInterface(dom.HTML, d.localName) == "HTMLUnknownElement"):
		r.throw("NotSupportedError", "'%s' cannot be extended", d.localName)
	case registry.defining:
		r.throw("NotSupportedError", "another element is being defined")
	}
	registry.readDefinition(d)
	registry.byName[d.name], registry.byConstructor[d.constructor], r.engine.hasCustomElements = d, d, true
	for _, doc := range registry.documents {
		registry.upgradeAll(doc.Node, d.localName)
	}
	if awaited, found := registry.awaited[d.name]; found {
		delete(registry.awaited, d.name)
		awaited.resolve(d.constructor)
	}
}

func (registry *customRegistry) readDefinition(d *customDefinition) {
	registry.defining = true
	defer func() { registry.defining = false }()
	r, statics := d.r, dictionary{d.constructor}
	prototype := dictionary{r.expectObject(statics.get("prototype"))}
	readCallbacks := func(names string) {
		for name := range strings.FieldsSeq(names) {
			if callback := prototype.get(name + "Callback"); callback != undefined {
				d.callbacks[name+"Callback"] = r.callable(callback)
			}
		}
	}
	readList := func(name string) []string {
		if list := statics.get(name); list != undefined {
			return sequence(r, list, toString)
		}
		return nil
	}
	if readCallbacks("connected disconnected adopted attributeChanged"); d.callbacks["attributeChangedCallback"] != nil {
		d.observed = readList("observedAttributes")
	}
	d.disabled = readList("disabledFeatures")
	if d.formAssociated = statics.bool("formAssociated"); d.formAssociated {
		readCallbacks("formAssociated formReset formDisabled formStateRestore")
	}
}

func (e *Engine) definitionFor(n *dom.Node) *customDefinition {
	if !e.hasCustomElements || !n.IsHTML() {
		return nil
	}
	registry := e.registryAround(n)
	if registry == nil {
		return nil
	}
	for _, name := range [...]string{n.LocalName(), n.Attr("is")} {
		if d := registry.byName[name]; d != nil && d.localName == n.LocalName() && !awaitsRegistry(n) {
			return d
		}
	}
	return nil
}

// construct runs the constructor, which may be in several registries, as this definition's.
func (d *customDefinition) construct() *goja.Object {
	active := d.r.engine.constructing
	outer := active[d.constructor]
	active[d.constructor] = d
	defer func() {
		if active[d.constructor] = outer; outer == nil {
			delete(active, d.constructor)
		}
	}()
	return must(d.r.vm.New(d.constructor))
}

// createElement is https://dom.spec.whatwg.org/#concept-create-element. The is value is kept as an attribute.
func (r *realm) createElement(doc *dom.Document, namespace, prefix, localName string, options dictionary) *dom.Node {
	is, registry := options.strOr("is", ""), r.registryOption(options, doc)
	if is != "" && registry != nil {
		r.throw("NotSupportedError", "an element cannot have both an is value and a registry")
	}
	n := doc.NewElement(namespace, localName)
	if n.SetPrefix(prefix); is != "" {
		n.SetAttr("is", is)
	}
	registry.claim(n)
	d := r.engine.definitionFor(n)
	if d == nil || d.name != localName {
		r.engine.tryUpgrade(n)
		return n
	}
	made := n
	d.r.run(func() {
		result, ok := unwrap[*dom.Node](d.construct())
		switch {
		case !ok || !result.IsHTML():
			d.r.throwType("the constructor did not return an HTMLElement")
		case len(result.Attrs()) > 0 || result.FirstChild != nil || result.Parent != nil || result.Doc != doc || result.LocalName() != localName:
			d.r.throw("NotSupportedError", "the constructor must return a new element without attributes or children")
		}
		made = result
	})
	if made.SetPrefix(prefix); made == n {
		unknown := r.class("HTMLUnknownElement")
		r.bindAs(n, r.vm.CreateObject(unknown.prototype), unknown.definition).custom = &customElement{failed: true}
	}
	registry.claim(made)
	return made
}

// htmlConstructor is https://html.spec.whatwg.org/#html-element-constructors.
func (r *realm) htmlConstructor(c nodes) {
	c.bound.construct = func(call goja.ConstructorCall) *goja.Object {
		d := cmp.Or(r.engine.constructing[call.NewTarget], r.customElements().byConstructor[call.NewTarget])
		if d == nil || call.NewTarget == c.bound.constructor || elementInterface(dom.HTML, d.localName) != c.definition.name {
			r.throwType("Illegal constructor")
		}
		if len(d.upgrading) == 0 {
			n := r.doc.NewElement(dom.HTML, d.localName)
			if d.name != d.localName {
				n.SetAttr("is", d.name)
			}
			b := r.bindAs(n, call.This, c.definition)
			b.custom = &customElement{binding: b, definition: d}
			d.registry.claim(n)
			b.custom.becomeDefined()
			return b.object
		}
		top := &d.upgrading[len(d.upgrading)-1]
		if *top == nil {
			r.throwType("the element has already been constructed")
		}
		object := r.engine.bind(*top).object
		*top = nil
		ignore(object.SetPrototype(call.This.Prototype()))
		return object
	}
}

func (d *customDefinition) observes(attribute string) bool {
	return slices.Contains(d.observed, attribute)
}
