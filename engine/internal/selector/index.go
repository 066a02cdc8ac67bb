package selector

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Key is a hash of a name that an element has. It ignores case, which quirks
// mode and HTML's names may.
type Key uint32

func keyOf(kind byte, name string) Key {
	hash := uint32(kind)
	for i := range len(name) {
		hash = (hash ^ uint32(name[i]|0x20)) * 16777619
	}
	return Key(hash)
}

// IDKey returns the key of an id.
func IDKey(id string) Key { return keyOf('#', id) }

// ClassKey returns the key of a class.
func ClassKey(class string) Key { return keyOf('.', class) }

// AttributeKey returns the key of an attribute's name.
func AttributeKey(name string) Key { return keyOf('[', name) }

// Key returns the rarest name that a matching element must have, or 0.
func (s *Complex) Key() Key { return s.subject.key() }

func (step *compound) key() Key {
	switch {
	case step.id != "":
		return keyOf('#', step.id)
	case step.class != "":
		return keyOf('.', step.class)
	case step.tag != "":
		return keyOf('<', step.tag)
	case step.attribute != "":
		return keyOf('[', step.attribute)
	}
	return 0
}

// AppendKeys appends the keys of all an element's names.
func AppendKeys(keys []Key, element *dom.Node) []Key {
	keys = append(keys, keyOf('<', element.LocalName()))
	for _, a := range element.Attrs() {
		switch keys = append(keys, keyOf('[', a.Key)); a.Key {
		case "id":
			keys = append(keys, keyOf('#', a.Val))
		case "class":
			for class := range infra.Tokens(a.Val) {
				keys = append(keys, keyOf('.', class))
			}
		}
	}
	return keys
}

// AncestorKey returns the key of an id or class that some ancestor of a matching element must have, or 0.
func (s *Complex) AncestorKey() Key {
	for step := s.subject; step.left != nil; step = step.left {
		if (step.combinator == ' ' || step.combinator == '>') && step.left.id+step.left.class != "" {
			return step.left.key()
		}
	}
	return 0
}

// Ancestry returns the names that the ancestors of a matching element must have.
func (s *Complex) Ancestry() (required style.NameSet) {
	for step := s.subject; step.left != nil; step = step.left {
		if key := step.left.key(); key != 0 && (step.combinator == ' ' || step.combinator == '>') {
			required.Add(uint32(key))
		}
	}
	return required
}
