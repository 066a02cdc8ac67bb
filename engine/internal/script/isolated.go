package script

import (
	"maps"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

// isolation is what a realm has that shares a frame with the page's own. It has its own globals and
// its own objects for the same nodes and events, so neither sees what the other adds or replaces.
type isolation struct {
	main  *realm
	nodes map[*dom.Node]*goja.Object
	parts map[partKey]*goja.Object
}

type partKey struct {
	node *dom.Node
	name string
}

// newIsolated returns a further realm for a frame. It is listed under a key of its own, so that
// all that is done for every realm is done for it, and nothing that looks up the frame's finds it.
func (e *Engine) newIsolated(f *page.Frame) *realm {
	main := e.realmOf(f)
	r := newRealm(e, f, nil)
	r.isolation = &isolation{main: main, nodes: map[*dom.Node]*goja.Object{}, parts: map[partKey]*goja.Object{}}
	r.born = main.born
	e.realms[f], e.realms[new(page.Frame)] = main, r
	return r
}

func (e *Engine) discardIsolated(f *page.Frame) {
	maps.DeleteFunc(e.realms, func(_ *page.Frame, r *realm) bool {
		if r.isolation == nil || r.frame != f {
			return false
		}
		for _, timer := range r.timers {
			e.group.Loop.Stop(timer)
		}
		return true
	})
}

// asTarget gives every realm of a frame the same listeners.
func (r *realm) asTarget() *eventTarget {
	if r.isolation != nil {
		return &r.isolation.main.eventTarget
	}
	return &r.eventTarget
}

func (r *realm) isolatedNode(n *dom.Node) *goja.Object {
	if object := r.isolation.nodes[n]; object != nil {
		return object
	}
	c := r.class(interfaceOf(n))
	return r.isolateAs(n, r.vm.CreateObject(c.prototype), c.definition)
}

func (r *realm) isolateAs(n *dom.Node, object *goja.Object, d *definition) *goja.Object {
	if n.Type == dom.DocumentNode {
		r.defineDocumentLocation(object, n.Doc)
	}
	r.isolation.nodes[n] = r.attach(object, d, n)
	return r.isolation.nodes[n]
}

func (r *realm) isolatedPart(n *dom.Node, name string, build func(*dom.Node) *goja.Object) *goja.Object {
	key := partKey{n, name}
	if r.isolation.parts[key] == nil {
		r.isolation.parts[key] = build(n)
	}
	return r.isolation.parts[key]
}

// isolatedChildLists are collected afresh after a change, where the page's own are kept in step.
func (r *realm) isolatedChildLists(n *dom.Node) *childLists {
	nodes := r.liveList(func() (children []*dom.Node) {
		for child := range n.Children() {
			children = append(children, child)
		}
		return children
	})
	return &childLists{nodes, r.liveList(func() []*dom.Node { return elementChildren(n) })}
}

// eventAsSeen returns r's object for an event, which another realm of the frame may have made.
func (r *realm) eventAsSeen(ev *event) *goja.Object {
	if ev.r == r || ev.r.isolation == nil && r.isolation == nil {
		return ev.value()
	}
	if ev.views[r] == nil {
		own, home := ev.object, ev.r
		view := r.wrap(ev.class, ev)
		ev.object, ev.r = own, home
		if ev.views == nil {
			ev.views = map[*realm]*goja.Object{}
		}
		ev.views[r] = view
	}
	return ev.views[r]
}

// targetAsSeen returns r's object for a target.
func (r *realm) targetAsSeen(t *eventTarget) Value {
	switch {
	case r.isolation == nil:
	case t.node != nil:
		return r.isolatedNode(t.node)
	case t == r.asTarget():
		return r.object
	}
	return t.object
}
