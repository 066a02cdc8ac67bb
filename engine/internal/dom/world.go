package dom

import "weak"

// World is what all the documents of one page share.
type World struct {
	// OnSelectionChange, if set, is given the document node or text field whose selection has changed.
	// It must not change a tree.
	OnSelectionChange func(*Node)

	ranges     []weak.Pointer[Range]
	iterators  []weak.Pointer[NodeIterator]
	observers  []Observer
	version    uint64
	hasShadows bool
}

// NewWorld returns a world with no documents.
func NewWorld() *World { return &World{version: 1} }

// Version rises with every change to any tree or state, so that a cache can
// tell when it is out of date. It is never 0.
func (w *World) Version() uint64 { return w.version }

// Observe adds an observer, which is told of changes after those added before it.
func (w *World) Observe(o Observer) { w.observers = append(w.observers, o) }

// Observer is told of every change, the parser's included. Only
// ChildrenChanged and AttrChanged may change a tree in turn.
type Observer interface {
	// Inserted follows the linking of n, whose descendants come with it.
	Inserted(n *Node)
	// Removing precedes the unlinking of n, and Removed follows it.
	Removing(n *Node)
	Removed(n, oldParent *Node)
	// ChildrenChanged ends a whole operation, as a mutation record does.
	ChildrenChanged(change ChildChange)
	AttrChanged(change AttrChange)
	DataChanged(change DataChange)
	// Adopted follows the move of n and its descendants to another document.
	Adopted(n *Node, oldDoc *Document)
	// Cloned follows the copying of one node, before its children are copied.
	Cloned(original, clone *Node)
}

// ChildChange describes a change to a list of children.
type ChildChange struct {
	Parent         *Node
	Added, Removed []*Node
	Prev, Next     *Node
}

// AttrChange describes an attribute that was added, set or removed.
type AttrChange struct {
	Element         *Node
	Namespace, Name string // Name is the local name
	Old, New        string
	Had, Has        bool
}

// DataChange describes the replacement of the bytes Old[Start:End] by Inserted.
type DataChange struct {
	Node          *Node
	Old, Inserted string
	Start, End    int
}

// Unobservant is embedded by an Observer that needs only some of the calls.
type Unobservant struct{}

// Inserted does nothing.
func (Unobservant) Inserted(*Node) {}

// Removing does nothing.
func (Unobservant) Removing(*Node) {}

// Removed does nothing.
func (Unobservant) Removed(_, _ *Node) {}

// ChildrenChanged does nothing.
func (Unobservant) ChildrenChanged(ChildChange) {}

// AttrChanged does nothing.
func (Unobservant) AttrChanged(AttrChange) {}

// DataChanged does nothing.
func (Unobservant) DataChanged(DataChange) {}

// Adopted does nothing.
func (Unobservant) Adopted(*Node, *Document) {}

// Cloned does nothing.
func (Unobservant) Cloned(_, _ *Node) {}

// Exception is a DOMException.
type Exception struct {
	Name, Message string
}

func (e *Exception) Error() string { return e.Name + ": " + e.Message }

// FindObserver returns the world's observer of type T, so that a package can
// keep its state for a page there.
func FindObserver[T Observer](w *World) (observer T, found bool) {
	for _, o := range w.observers {
		if observer, found = o.(T); found {
			break
		}
	}
	return observer, found
}
