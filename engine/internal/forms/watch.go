package forms

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// watcher keeps the state of controls in step with changes to the tree.
type watcher struct {
	dom.Unobservant
	checkedByName map[string][]*dom.Node
	radios        radioIndex
	writeColor    ColorWriter
}

// Watch makes the controls of a world follow its changes. Call it before parsing.
func Watch(world *dom.World) { watcherOf(world) }

func watcherOf(world *dom.World) *watcher {
	w, found := dom.FindObserver[*watcher](world)
	if !found {
		w = &watcher{checkedByName: map[string][]*dom.Node{}}
		world.Observe(w)
	}
	return w
}

func (w *watcher) Inserted(root *dom.Node) {
	for n := root; n != nil; n = n.Next(root) {
		switch {
		case n.Tag() == atom.Option:
			optionInserted(n, root)
		case InputType(n) == "radio" && checkedness(n):
			uncheckOthers(n)
		}
	}
}

func (w *watcher) Removed(n, oldParent *dom.Node) {
	if IsListed(n) {
		n.Control().ParserForm = nil
	}
	if n.Tag() == atom.Option || n.Tag() == atom.Optgroup {
		if oldParent.Tag() != atom.Select {
			oldParent = oldParent.Ancestor(atom.Select)
		}
		unsettle(oldParent)
	}
}

func (w *watcher) AttrChanged(change dom.AttrChange) {
	n := change.Element
	switch tag, name := n.Tag(), change.Name; {
	case change.Namespace != "":
	case (tag == atom.Input || tag == atom.Option) && name == checkedAttribute(n):
		if !n.Control().DirtyChecked {
			n.Control().Initialized, n.Control().Checked = true, false
			if tag == atom.Option {
				selectOption(n, change.Has)
			} else {
				setCheckedness(n, change.Has)
			}
		}
	case tag == atom.Select && (name == "multiple" || name == "size"):
		unsettle(n)
	case tag == atom.Input && (name == "type" || name == "name" || name == "form"):
		if old := knownType(change.Old); name == "type" && old != InputType(n) {
			typeChanged(n, old)
		}
		if InputType(n) == "radio" && checkedness(n) {
			uncheckOthers(n)
		}
	}
}

func (w *watcher) Cloned(original, clone *dom.Node) {
	if original.Tag() == atom.Input || original.Tag() == atom.Textarea {
		from, to := original.Control(), clone.Control()
		to.Value, to.DirtyValue, to.Secret, to.Indeterminate = from.Value, from.DirtyValue, from.Secret, from.Indeterminate
		to.Checked, to.DirtyChecked, to.Initialized = from.Checked, from.DirtyChecked, from.Initialized
	}
}
