package present

import (
	"strconv"

	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Node is a node of a snapshot, with its text cleaned.
type Node struct {
	Depth       int     `json:"depth"`
	Role        string  `json:"role"`
	Name        string  `json:"name"`
	Ref         string  `json:"ref,omitempty"`
	Value       *string `json:"value,omitempty"`
	Placeholder string  `json:"placeholder,omitempty"`
	Hint        string  `json:"hint,omitempty"`
	Href        string  `json:"href,omitempty"`
	Level       int     `json:"level,omitempty"`
	Checked     State   `json:"checked,omitempty"`
	Pressed     State   `json:"pressed,omitempty"`
	Expanded    State   `json:"expanded,omitempty"`
	Selected    bool    `json:"selected,omitempty"`
	Disabled    bool    `json:"disabled,omitempty"`
	Required    bool    `json:"required,omitempty"`
	ReadOnly    bool    `json:"readonly,omitempty"`
	Focused     bool    `json:"focused,omitempty"`
	Box         *Box    `json:"box,omitempty"`

	// In a delta, Change is set on all but the context, and Was is a changed node's earlier text.
	Change Change `json:"change,omitempty"`
	Was    string `json:"was,omitempty"`
	// Match tells what Find found from its surroundings.
	Match bool `json:"match,omitempty"`
}

// Box is where an element is, in CSS pixels from the corner of the viewport.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// State is true, false or "mixed" in JSON, and left out where it does not apply.
type State wire.State

// MarshalJSON implements json.Marshaler.
func (s State) MarshalJSON() ([]byte, error) {
	if wire.State(s) == wire.Mixed {
		return []byte(`"mixed"`), nil
	}
	return strconv.AppendBool(nil, wire.State(s) == wire.True), nil
}

const textRole = "text"

// Nodes takes a renderer's nodes. Whatever it sent, each is at most one level
// below the one before. scrub masks secrets in cleaned text.
func Nodes(sent []wire.Node, scrub func(string) string) []Node { return new(Depths).Nodes(sent, scrub) }

// Depths renumbers the depths of nodes that come in parts. Its zero value is at the start.
type Depths struct {
	open []int // the earlier depths of the kept ancestors
}

// Nodes is the function of that name for the next part.
func (d *Depths) Nodes(sent []wire.Node, scrub func(string) string) []Node {
	nodes := make([]Node, len(sent))
	for i, n := range sent {
		nodes[i] = Node{
			Depth: n.Depth, Role: scrub(safetext.Line(n.Role)), Name: scrub(safetext.Clean(n.Name)),
			Placeholder: scrub(safetext.Clean(n.Placeholder)), Href: scrub(safetext.Line(n.Href)), Level: n.Level,
			Checked: State(n.Checked), Pressed: State(n.Pressed), Expanded: State(n.Expanded),
			Selected: n.Selected, Disabled: n.Disabled, Required: n.Required, ReadOnly: n.ReadOnly, Focused: n.Focused,
			Box: (*Box)(n.Box), Hint: scrub(safetext.Line(n.Hint)),
		}
		if n.Ref > 0 {
			nodes[i].Ref = "e" + strconv.Itoa(n.Ref)
		}
		if n.HasValue {
			nodes[i].Value = new(scrub(safetext.Clean(n.Value)))
		}
	}
	return d.closeGaps(nodes, nil)
}

// closeGaps sets each node's depth to the number of its ancestors that are kept.
// With no keep, all are.
func (d *Depths) closeGaps(nodes []Node, keep func(Node) bool) []Node {
	kept, open := nodes[:0], d.open
	for _, n := range nodes {
		for len(open) > 0 && open[len(open)-1] >= n.Depth {
			open = open[:len(open)-1]
		}
		if keep == nil || keep(n) {
			open = append(open, n.Depth)
			n.Depth = len(open) - 1
			kept = append(kept, n)
		}
	}
	d.open = open
	return kept
}

// Interactive returns what can be acted on, and the options that it offers.
func Interactive(nodes []Node) []Node { return new(Depths).Interactive(nodes) }

// Interactive is the function of that name for the next part.
func (d *Depths) Interactive(nodes []Node) []Node {
	return d.closeGaps(append([]Node{}, nodes...), func(n Node) bool { return n.Ref != "" || n.Role == "option" })
}

func (n Node) value() string {
	if n.Value == nil {
		return ""
	}
	return *n.Value
}

// parents returns the index of each node's parent, or -1.
func parents(nodes []Node) []int {
	parent := make([]int, len(nodes))
	for i, n := range nodes {
		p := i - 1
		for p >= 0 && nodes[p].Depth >= n.Depth {
			p = parent[p]
		}
		parent[i] = p
	}
	return parent
}

// contextLength is how much of its name a node shows when it is only context.
const contextLength = 160

func wantAncestors(wanted []bool, parent []int) {
	for i := len(wanted) - 1; i >= 0; i-- {
		if wanted[i] && parent[i] >= 0 {
			wanted[parent[i]] = true
		}
	}
}

// inContext returns the wanted nodes under their ancestors.
func inContext(nodes []Node, wanted []bool) []Node {
	wantAncestors(wanted, parents(nodes))
	shown := []Node{}
	for i, n := range nodes {
		if !wanted[i] {
			continue
		}
		if !n.Match && (n.Change == "" || n.Change == Removed) {
			n.Name = safetext.Clip(n.Name, contextLength)
		}
		shown = append(shown, n)
	}
	return shown
}
