package devtools

import (
	"cmp"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
)

// axNode is the protocol's Accessibility.AXNode.
type axNode struct {
	ID         string   `json:"nodeId"`
	Ignored    bool     `json:"ignored"`
	Role       fields   `json:"role"`
	Name       fields   `json:"name"`
	Value      fields   `json:"value,omitempty"`
	Properties []fields `json:"properties"`
	Parent     string   `json:"parentId,omitempty"`
	Children   []string `json:"childIds"`
	DOMNode    int64    `json:"backendDOMNodeId,omitempty"`
}

// anyRef stands in for the refs of a snapshot, which mark what can be acted on.
func anyRef(*dom.Node) int { return 1 }

// protocolRole returns Chromium's name for a role.
func protocolRole(role string) string {
	return cmp.Or(map[string]string{"text": "StaticText", "img": "image", "iframe": "Iframe"}[role], role)
}

func (t *target) axNode(line axtree.Node) *axNode {
	node := &axNode{
		ID: strconv.FormatInt(t.in.nextID(), 10), Properties: []fields{}, Children: []string{},
		Role: fields{"type": "role", "value": protocolRole(line.Role)}, Name: fields{"type": "computedString", "value": line.Name},
	}
	if element := axtree.ElementOf(line); element != nil {
		node.DOMNode = t.idOf(element)
	}
	if line.HasValue && line.Value != "" {
		node.Value = fields{"type": "string", "value": line.Value}
	}
	add := func(name string, value fields, applies bool) {
		if applies {
			node.Properties = append(node.Properties, fields{"name": name, "value": value})
		}
	}
	yes := fields{"type": "boolean", "value": true}
	add("focusable", yes, line.Ref != 0 && !line.Disabled)
	add("focused", yes, line.Focused)
	add("disabled", yes, line.Disabled)
	add("required", yes, line.Required)
	add("readonly", yes, line.ReadOnly)
	add("selected", yes, line.Selected)
	add("level", fields{"type": "integer", "value": line.Level}, line.Level > 0)
	add("url", fields{"type": "string", "value": line.Href}, line.Href != "")
	add("expanded", fields{"type": "booleanOrUndefined", "value": line.Expanded == axtree.True}, line.Expanded != axtree.Absent)
	states := map[axtree.State]string{axtree.False: "false", axtree.True: "true", axtree.Mixed: "mixed"}
	add("checked", fields{"type": "tristate", "value": states[line.Checked]}, line.Checked != axtree.Absent)
	add("pressed", fields{"type": "tristate", "value": states[line.Pressed]}, line.Pressed != axtree.Absent)
	if element := axtree.ElementOf(line); element != nil {
		node.Properties = append(node.Properties, declaredProperties(element)...)
	}
	return node
}

// declaredProperties are those that a snapshot leaves out, and that an element's ARIA attributes or defaults give as they stand.
func declaredProperties(element *dom.Node) (properties []fields) {
	for _, p := range [...]struct{ name, kind string }{
		{"autocomplete", "token"}, {"hasPopup", "token"}, {"invalid", "token"}, {"orientation", "token"},
		{"keyshortcuts", "string"}, {"roledescription", "string"}, {"valuetext", "string"},
		{"modal", "boolean"}, {"multiline", "boolean"}, {"multiselectable", "boolean"},
	} {
		text := element.ARIA("aria-" + strings.ToLower(p.name))
		value := fields{"type": p.kind, "value": text}
		if p.kind == "boolean" {
			value["value"] = strings.EqualFold(text, "true")
		}
		if text != "" {
			properties = append(properties, fields{"name": p.name, "value": value})
		}
	}
	return properties
}

// accessibilityTree is h5i's snapshot of one frame, which leaves out what only wraps other nodes.
func (c *call) accessibilityTree(params struct {
	FrameID string
	Depth   *int
}) (fields, error) {
	f, err := c.frameByID(params.FrameID)
	if err != nil {
		return nil, err
	}
	root := c.axNode(axtree.Node{Role: "RootWebArea", Name: f.Doc.Title(), Ref: 1, Href: f.Doc.URL})
	root.DOMNode = c.idOf(f.Doc.Node)
	all, path := []*axNode{root}, []*axNode{root}
	for _, line := range axtree.Snapshot(f.Doc.Node, anyRef) {
		if line.Depth >= len(path) || params.Depth != nil && *params.Depth >= 0 && line.Depth >= *params.Depth {
			continue
		}
		node, parent := c.axNode(line), path[line.Depth]
		node.Parent, parent.Children = parent.ID, append(parent.Children, node.ID)
		all, path = append(all, node), path[:line.Depth+1]
		if element := axtree.ElementOf(line); element == nil || element.ContentDocument() == nil { // a frame has a tree of its own
			path = append(path, node)
		}
	}
	return fields{"nodes": all}, nil
}

func (c *call) queryAccessibility(params struct {
	nodeName
	AccessibleName, Role *string
}) (fields, error) {
	root, err := c.node(params.nodeName)
	if err != nil {
		return nil, err
	}
	found := []*axNode{}
	for n := range root.ShadowIncluding() {
		if !n.IsElement() || !axtree.IsExposed(n) || params.Role != nil && protocolRole(axtree.Role(n)) != protocolRole(*params.Role) {
			continue
		}
		if params.AccessibleName == nil || axtree.Name(n) == *params.AccessibleName {
			node := c.axNode(axtree.Describe(n, anyRef))
			node.DOMNode = c.idOf(n)
			found = append(found, node)
		}
	}
	return fields{"nodes": found}, nil
}
