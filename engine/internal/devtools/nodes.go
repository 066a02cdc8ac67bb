package devtools

import (
	"cmp"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/script"
	"h5i.dev/h5i/engine/internal/selector"
	"h5i.dev/h5i/engine/internal/serialize"
)

// nodeTable numbers the nodes that a client has been told of. One number is both a nodeId and a backendNodeId.
type nodeTable struct {
	ids      map[*dom.Node]int64
	byID     map[int64]*dom.Node
	searches map[string][]*dom.Node
}

func (t *target) idOf(n *dom.Node) int64 {
	table := &t.nodes
	if table.ids == nil {
		table.ids, table.byID, table.searches = map[*dom.Node]int64{}, map[int64]*dom.Node{}, map[string][]*dom.Node{}
	}
	if table.ids[n] == 0 {
		table.ids[n] = t.in.nextID()
		table.byID[table.ids[n]] = n
	}
	return table.ids[n]
}

// nodeName is the three ways in which a command can name a node.
type nodeName struct {
	NodeID, BackendNodeID int64
	ObjectID              string
}

func (t *target) node(name nodeName) (*dom.Node, error) {
	if name.ObjectID == "" {
		if n := t.nodes.byID[cmp.Or(name.NodeID, name.BackendNodeID)]; n != nil {
			return n, nil
		}
		return nil, refusal("Could not find node with given id")
	}
	_, object, err := t.object(name.ObjectID)
	if err != nil {
		return nil, err
	}
	if n := script.NodeOf(object.value); n != nil {
		return n, nil
	}
	return nil, refusal("Object id doesn't reference a Node")
}

// extent is how much of a tree is wanted. A depth of -1 is all of it.
type extent struct {
	Depth  *int
	Pierce bool
}

// shownChildren leaves out the text between elements that is only white space, as the protocol does.
func shownChildren(n *dom.Node) []*dom.Node {
	return slices.DeleteFunc(slices.Collect(n.Children()), func(child *dom.Node) bool {
		return child.IsText() && strings.TrimSpace(child.Data()) == ""
	})
}

func attributeList(n *dom.Node) []string {
	list := []string{}
	for _, a := range n.Attrs() {
		list = append(list, a.Key, a.Val)
	}
	return list
}

func (t *target) describe(n *dom.Node, depth int, pierce bool) fields {
	id, children := t.idOf(n), shownChildren(n)
	described := fields{
		"nodeId": id, "backendNodeId": id, "nodeType": int(n.Type), "nodeName": script.NodeName(n), "localName": "", "nodeValue": "",
		"childNodeCount": len(children),
	}
	if n.Parent != nil {
		described["parentId"] = t.idOf(n.Parent)
	}
	switch shadow := n.AsShadowRoot(); {
	case n.IsCharacterData():
		described["nodeValue"] = n.Data()
	case n.Type == dom.DocumentNode:
		described["documentURL"], described["baseURL"] = n.Doc.URL, n.Doc.BaseURL()
	case shadow != nil:
		described["shadowRootType"] = map[bool]string{false: "open", true: "closed"}[shadow.Closed]
	case n.IsElement():
		t.describeElement(n, described, depth, pierce)
	}
	if depth != 0 || len(children) == 1 && children[0].IsText() {
		described["children"] = t.describeAll(children, max(depth-1, min(depth, 0)), pierce)
	}
	return described
}

func (t *target) describeElement(n *dom.Node, described fields, depth int, pierce bool) {
	described["localName"], described["attributes"] = n.LocalName(), attributeList(n)
	if !pierce {
		depth = 0
	}
	if shadow := n.ShadowRoot(); shadow != nil {
		described["shadowRoots"] = []fields{t.describe(shadow.Node, depth, pierce)}
	}
	if inner := t.in.frames[t.in.group.FrameOf(n.ContentDocument())]; inner != nil {
		described["frameId"], described["contentDocument"] = inner.id, t.describe(inner.Doc.Node, depth, pierce)
	} else if own := t.in.group.FrameOf(n.Doc); own != nil && n == n.Doc.Root() {
		described["frameId"] = t.in.targetOf(own.Page).frameOf(own).id
	}
}

func (t *target) describeAll(nodes []*dom.Node, depth int, pierce bool) []fields {
	all := make([]fields, len(nodes))
	for i, n := range nodes {
		all[i] = t.describe(n, depth, pierce)
	}
	return all
}

func (c *call) document(params extent) (fields, error) {
	return fields{"root": c.describe(c.page.Top.Doc.Node, *cmp.Or(params.Depth, new(2)), params.Pierce)}, nil
}

type subtree struct {
	nodeName
	extent
}

func (c *call) describeNode(params subtree) (fields, error) {
	n, err := c.node(params.nodeName)
	if err != nil {
		return nil, err
	}
	return fields{"node": c.describe(n, *cmp.Or(params.Depth, new(0)), params.Pierce)}, nil
}

func (c *call) requestChildren(params subtree) (fields, error) {
	n, err := c.node(params.nodeName)
	if err == nil {
		depth := *cmp.Or(params.Depth, new(1))
		c.tell("DOM.setChildNodes", fields{"parentId": c.idOf(n), "nodes": c.describeAll(shownChildren(n), depth-1, params.Pierce)})
	}
	return nil, err
}

// push tells the client of the way down to some nodes, as it now is, and returns their IDs.
// There are no events for changes, so each query brings its part of the client's tree up to date.
func (c *call) push(nodes ...*dom.Node) []int64 {
	told, ids := map[*dom.Node]bool{}, []int64{}
	var tellOf func(n *dom.Node)
	tellOf = func(n *dom.Node) {
		if n == nil || told[n] {
			return
		}
		told[n] = true
		if n.Type == dom.DocumentNode {
			tellOf(parentOfFrame(n))
		} else {
			tellOf(n.ParentOrHost())
		}
		c.tell("DOM.setChildNodes", fields{"parentId": c.idOf(n), "nodes": c.describeAll(shownChildren(n), 0, false)})
	}
	for _, n := range nodes {
		tellOf(n.Parent)
		ids = append(ids, c.idOf(n))
	}
	return ids
}

func parentOfFrame(document *dom.Node) *dom.Node {
	if element := document.Doc.FrameElement; element != nil {
		return element.Parent
	}
	return nil
}

func (c *call) requestNode(name nodeName) (fields, error) {
	n, err := c.node(name)
	if err != nil {
		return nil, err
	}
	return fields{"nodeId": c.push(n)[0]}, nil
}

func (c *call) pushNodes(params struct{ BackendNodeIDs []int64 }) (fields, error) {
	ids := make([]int64, len(params.BackendNodeIDs))
	for i, id := range params.BackendNodeIDs {
		if n := c.nodes.byID[id]; n != nil {
			ids[i] = c.push(n)[0]
		}
	}
	return fields{"nodeIds": ids}, nil
}

func (c *call) resolveNode(params struct {
	nodeName
	ExecutionContextID int64
	ObjectGroup        string
}) (result fields, err error) {
	n, err := c.node(params.nodeName)
	if err != nil {
		return nil, err
	}
	x, err := c.contextByID(params.ExecutionContextID)
	if err != nil {
		return nil, err
	}
	if own := c.in.frames[c.in.group.FrameOf(n.Doc)]; own != nil && params.ExecutionContextID == 0 {
		x = own.context("")
	}
	if !n.Doc.IsSameOrigin(x.frame.Doc) && c.in.group.FrameOf(n.Doc) != nil {
		return nil, refusal("Node with given id does not belong to the document")
	}
	x.world().Do(func() { result = fields{"object": x.remote(x.world().Node(n), params.ObjectGroup)} })
	return result, nil
}

func (c *call) frameOwner(params struct{ FrameID string }) (fields, error) {
	f, err := c.frameByID(params.FrameID)
	if err != nil || f.Parent == nil {
		return nil, cmp.Or(err, error(refusal("Frame with the given id does not belong to the target.")))
	}
	return fields{"backendNodeId": c.idOf(f.Doc.FrameElement), "nodeId": c.idOf(f.Doc.FrameElement)}, nil
}

func (c *call) outerHTML(name nodeName) (fields, error) {
	n, err := c.node(name)
	switch {
	case err != nil:
		return nil, err
	case n.Type == dom.DocumentNode:
		return fields{"outerHTML": serialize.Inner(n)}, nil
	}
	return fields{"outerHTML": serialize.Outer(n)}, nil
}

func (c *call) attributes(name nodeName) (fields, error) {
	n, err := c.node(name)
	if err != nil {
		return nil, err
	}
	return fields{"attributes": attributeList(n)}, nil
}

// changeAttribute removes one that is given no value.
func (c *call) changeAttribute(params struct {
	nodeName
	Name  string
	Value *string
}) (fields, error) {
	n, err := c.node(params.nodeName)
	if err != nil {
		return nil, err
	}
	if !n.IsElement() || params.Name == "" || strings.ContainsAny(params.Name, " \t\n\f\r\x00/=>") {
		return nil, refusal("Node is not an Element, or the name is not that of an attribute")
	}
	if params.Value == nil {
		c.in.script.Uninterrupted(n.Doc, func() { n.RemoveAttr(params.Name) })
		c.tell("DOM.attributeRemoved", fields{"nodeId": c.idOf(n), "name": params.Name})
	} else {
		c.in.script.Uninterrupted(n.Doc, func() { n.SetAttr(params.Name, *params.Value) })
		c.tell("DOM.attributeModified", fields{"nodeId": c.idOf(n), "name": params.Name, "value": *params.Value})
	}
	return nil, nil
}

type query struct {
	nodeName
	Selector string
}

func (c *call) matches(q query) ([]*dom.Node, error) {
	root, err := c.node(q.nodeName)
	if err != nil {
		return nil, err
	}
	list, err := selector.Parse(q.Selector)
	if err != nil {
		return nil, refusal("DOM Error while querying")
	}
	return list.All(root), nil
}

func (c *call) queryFirst(q query) (fields, error) {
	found, err := c.matches(q)
	if len(found) == 0 {
		return fields{"nodeId": 0}, err
	}
	return fields{"nodeId": c.push(found[0])[0]}, nil
}

func (c *call) queryAll(q query) (fields, error) {
	found, err := c.matches(q)
	return fields{"nodeIds": c.push(found...)}, err
}

// search takes a selector, an XPath or else a piece of text, and looks in every frame.
func (c *call) search(params struct{ Query string }) (fields, error) {
	var found []*dom.Node
	list, notSelector := selector.Parse(params.Query)
	for _, f := range c.allFrames() {
		var own []*dom.Node
		if notSelector == nil {
			own = list.All(f.Doc.Node)
		} else {
			w := c.in.script.MainWorld(f.Frame)
			w.Do(func() { own = w.Select(params.Query) })
		}
		found = append(found, own...)
		for n := range f.Doc.Node.Descendants() {
			if len(own) == 0 && n.IsText() && n.Parent.IsVisible() && strings.Contains(n.Data(), params.Query) {
				found = append(found, n)
			}
		}
	}
	c.idOf(c.page.Top.Doc.Node)
	name := c.in.newName()
	if len(found) > 0 {
		c.nodes.searches[name] = found
	}
	return fields{"searchId": name, "resultCount": len(found)}, nil
}

func (c *call) searchResults(params struct {
	SearchID           string
	FromIndex, ToIndex int
}) (fields, error) {
	found := c.nodes.searches[params.SearchID]
	if params.FromIndex < 0 || params.FromIndex >= params.ToIndex || params.ToIndex > len(found) {
		return nil, refusal("Invalid search result range")
	}
	return fields{"nodeIds": c.push(found[params.FromIndex:params.ToIndex]...)}, nil
}

func (c *call) discardSearch(params struct{ SearchID string }) (fields, error) {
	delete(c.nodes.searches, params.SearchID)
	return nil, nil
}
