package script

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
)

// Which registry of custom elements a node has: one that has claimed it, or else its document's.

type customRegistry struct {
	platform
	byName        map[string]*customDefinition
	byConstructor map[*goja.Object]*customDefinition
	awaited       map[string]promise
	defining      bool
	scoped        bool            // script made it, so it is no window's
	documents     []*dom.Document // those in which it has nodes
}

func newRegistry(scoped bool) *customRegistry {
	return &customRegistry{scoped: scoped, byName: map[string]*customDefinition{},
		byConstructor: map[*goja.Object]*customDefinition{}, awaited: map[string]promise{}}
}

func (r *realm) customElements() *customRegistry {
	if r.registry == nil {
		r.registry = newRegistry(false)
		r.registry.documents = []*dom.Document{r.doc}
		r.wrap("CustomElementRegistry", r.registry)
	}
	return r.registry
}

// claim gives a node a registry for good, if that is a scoped one. It may be nil.
func (registry *customRegistry) claim(n *dom.Node) {
	if registry == nil || !registry.scoped {
		return
	}
	registry.r.stateOf(n).registry = registry
	if !slices.Contains(registry.documents, n.Doc) {
		registry.documents = append(registry.documents, n.Doc)
	}
}

// claimAll is claim for the elements under a root, but not those in its shadow trees.
func (registry *customRegistry) claimAll(root *dom.Node) {
	for n := root; n != nil && registry != nil; n = n.Next(root) {
		if n.IsElement() {
			registry.claim(n)
		}
	}
}

// claimOn returns the scoped registry that has claimed a node, or nil.
func claimOn(n *dom.Node) *customRegistry {
	if b := boundTo(n); b != nil && b.extra != nil {
		return b.extra.registry
	}
	return nil
}

// awaitsRegistry is true in a shadow tree that was declared without one.
func awaitsRegistry(n *dom.Node) bool {
	if !n.Doc.HasShadowTrees() || claimOn(n) != nil {
		return false
	}
	shadow := n.Root().AsShadowRoot()
	return shadow != nil && shadow.NoRegistry
}

// registryAround returns a node's registry, unless it awaits one. It is nil too for a window's that script has not used.
func (e *Engine) registryAround(n *dom.Node) *customRegistry {
	registry := cmp.Or(claimOn(n), claimOn(n.Doc.Node))
	if r := e.realms[e.group.FrameOf(n.Doc)]; registry == nil && r != nil {
		return r.registry
	}
	return registry
}

func (e *Engine) registryOf(n *dom.Node) *customRegistry {
	if awaitsRegistry(n) {
		return nil
	}
	if f := e.group.FrameOf(n.Doc); f != nil {
		e.realmOf(f).customElements()
	}
	return e.registryAround(n)
}

func (r *realm) defineRegistryOf(c nodes) {
	c.attribute("customElementRegistry", func(n *dom.Node) Value {
		if registry := r.engine.registryOf(n); registry != nil {
			return registry.object
		}
		return null
	}, nil)
}

// registryOption reads the registry for a new node of a document, or nil.
func (r *realm) registryOption(options dictionary, doc *dom.Document) *customRegistry {
	value := options.get("customElementRegistry")
	if isNullish(value) {
		return nil
	}
	registry := expect[*customRegistry](r, value, "CustomElementRegistry")
	registry.checkServes(doc)
	return registry
}

func (registry *customRegistry) checkServes(doc *dom.Document) {
	if !registry.scoped && registry.r.doc != doc {
		registry.r.throw("NotSupportedError", "a window's registry serves only its own document")
	}
}

// initialize is https://html.spec.whatwg.org/#dom-customelementregistry-initialize.
func (registry *customRegistry) initialize(root *dom.Node) {
	e, shadow := registry.r.engine, root.AsShadowRoot()
	registry.checkServes(root.Doc)
	var waiting []*dom.Node
	for n := root; n != nil; n = n.Next(root) {
		if (n.IsElement() || n.Type == dom.DocumentNode || n.AsShadowRoot() != nil) && e.registryOf(n) == nil {
			waiting = append(waiting, n)
		}
	}
	for _, n := range waiting {
		registry.claim(n)
	}
	if shadow != nil {
		shadow.NoRegistry = false
	}
	registry.upgradeAll(root, "")
}

// upgradeAll upgrades its own elements under a root: those of one name, or with "" all.
func (registry *customRegistry) upgradeAll(root *dom.Node, localName string) {
	e := registry.r.engine
	for n := range root.ShadowIncluding() {
		if n.IsHTML() && (localName == "" || n.LocalName() == localName) && e.registryAround(n) == registry {
			e.tryUpgrade(n)
		}
	}
}

// importNode is https://dom.spec.whatwg.org/#dom-document-importnode.
func (r *realm) importNode(doc *dom.Document, a args) *dom.Node {
	n, deep := r.movable(a.at(0), "NotSupportedError"), a.bool(1) && !a.options(1).bool("selfOnly")
	r.engine.importingInto = r.registryOption(a.options(1), doc)
	defer func() { r.engine.importingInto = nil }()
	return n.Clone(doc, deep)
}
