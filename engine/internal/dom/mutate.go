package dom

import "slices"

// The methods here trust their arguments, as the parser can. Script goes
// through CheckInsert or CheckReplace first.

// Append inserts node as n's last child.
func (n *Node) Append(node *Node) { n.InsertBefore(node, nil) }

// InsertBefore is https://dom.spec.whatwg.org/#concept-node-insert. A nil
// child is the end. A fragment gives up its children.
func (n *Node) InsertBefore(node, child *Node) {
	if child == node {
		child = node.NextSibling
	}
	added := node.takeForInsertion()
	if len(added) == 0 {
		return
	}
	n.linkAll(added, child)
	n.childrenChanged(ChildChange{Added: added, Prev: added[0].PrevSibling, Next: child})
}

// ReplaceChild is https://dom.spec.whatwg.org/#concept-node-replace.
func (n *Node) ReplaceChild(node, child *Node) {
	change := ChildChange{Prev: child.PrevSibling, Next: child.NextSibling}
	if change.Next == node {
		change.Next = node.NextSibling
	}
	change.Added = node.takeForInsertion()
	if child.Parent == n {
		change.Removed = []*Node{child}
		child.unlink()
	}
	n.linkAll(change.Added, change.Next)
	n.childrenChanged(change)
}

// ReplaceAll is https://dom.spec.whatwg.org/#concept-node-replace-all. A nil
// node leaves n empty.
func (n *Node) ReplaceAll(node *Node) {
	change := ChildChange{Removed: n.unlinkChildren()}
	if node != nil {
		change.Added = node.takeForInsertion()
		n.linkAll(change.Added, nil)
	}
	if len(change.Added)+len(change.Removed) > 0 {
		n.childrenChanged(change)
	}
}

// Remove is https://dom.spec.whatwg.org/#concept-node-remove. It does nothing
// to a node that has no parent.
func (n *Node) Remove() {
	if parent := n.Parent; parent != nil {
		change := ChildChange{Removed: []*Node{n}, Prev: n.PrevSibling, Next: n.NextSibling}
		n.unlink()
		parent.childrenChanged(change)
	}
}

// Adopt is https://dom.spec.whatwg.org/#concept-node-adopt.
func (d *Document) Adopt(node *Node) {
	node.Remove()
	oldDoc := node.Doc
	if oldDoc == d {
		return
	}
	for n := range node.ShadowIncluding() {
		n.Doc = d
		d.hasBase = d.hasBase || oldDoc.hasBase
		for _, attr := range n.readRare().attrNodes {
			attr.Doc = d
		}
		if content := n.readRare().content; content != nil {
			d.templateDocument().Adopt(content)
		}
	}
	node.touch()
	for _, o := range d.World.observers {
		o.Adopted(node, oldDoc)
	}
}

func (n *Node) takeForInsertion() []*Node {
	if n.Type != FragmentNode {
		n.Remove()
		return []*Node{n}
	}
	children := n.unlinkChildren()
	if len(children) > 0 {
		n.childrenChanged(ChildChange{Removed: children})
	}
	return children
}

func (n *Node) unlinkChildren() []*Node {
	children := slices.Collect(n.Children())
	for _, child := range children {
		child.unlink()
	}
	return children
}

func (n *Node) linkAll(nodes []*Node, next *Node) {
	// An observer of the removal may have moved the reference child away.
	if next != nil && next.Parent != n {
		next = nil
	}
	for _, node := range nodes {
		n.Doc.Adopt(node)
		n.link(node, next)
	}
}

func (n *Node) link(node, next *Node) {
	prev := n.LastChild
	if next != nil {
		prev, next.PrevSibling = next.PrevSibling, node
	} else {
		n.LastChild = node
	}
	if prev != nil {
		prev.NextSibling = node
	} else {
		n.FirstChild = node
	}
	node.Parent, node.PrevSibling, node.NextSibling = n, prev, next
	if n.connected {
		node.setConnected(true)
	}
	n.touch()
	n.Doc.World.rangesInserted(node)
	for _, o := range n.Doc.World.observers {
		o.Inserted(node)
	}
}

func (n *Node) unlink() {
	parent := n.Parent
	n.Doc.World.rangesRemoving(n)
	n.Doc.World.iteratorsRemoving(n)
	for _, o := range n.Doc.World.observers {
		o.Removing(n)
	}
	if n.connected {
		n.setConnected(false)
		n.Doc.forgetDisconnected()
	}
	if n.PrevSibling != nil {
		n.PrevSibling.NextSibling = n.NextSibling
	} else {
		parent.FirstChild = n.NextSibling
	}
	if n.NextSibling != nil {
		n.NextSibling.PrevSibling = n.PrevSibling
	} else {
		parent.LastChild = n.PrevSibling
	}
	n.Parent, n.PrevSibling, n.NextSibling = nil, nil, nil
	parent.touch()
	for _, o := range n.Doc.World.observers {
		o.Removed(n, parent)
	}
}

// setConnected marks n's subtree, and keeps the index of ids in step.
func (n *Node) setConnected(connected bool) {
	var scope *Node
	for node := n; node != nil; node = node.Next(n) {
		node.connected = connected
		if node.Type != ElementNode {
			continue
		}
		if id := node.Attr("id"); id != "" {
			if scope == nil {
				scope = n.Root()
			}
			if connected {
				scope.readRare().ids.add(id, node)
			} else {
				scope.readRare().ids.remove(id, node)
			}
		}
		if shadow := node.ShadowRoot(); shadow != nil {
			shadow.Node.rare.ids = nil
			shadow.Node.setConnected(connected)
		}
	}
}

// forgetDisconnected drops interaction state that points at removed nodes.
func (d *Document) forgetDisconnected() {
	for _, held := range [...]**Node{&d.Focused, &d.Hovered, &d.Active} {
		if *held != nil && !(*held).connected {
			*held = nil
		}
	}
	d.TopLayer = slices.DeleteFunc(d.TopLayer, func(n *Node) bool {
		if !n.connected {
			n.flags &^= Modal | PopoverOpen
		}
		return !n.connected
	})
}

func (n *Node) childrenChanged(change ChildChange) {
	change.Parent = n
	for _, o := range n.Doc.World.observers {
		o.ChildrenChanged(change)
	}
}
