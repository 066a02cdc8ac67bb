package present

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/sandbox/host/safetext"
)

// Extent bounds what an action tells of its changes.
type Extent struct {
	Changes, Removals int // how many in all, and of those how many removed nodes
	Text              int // the length of each name and value
	Bytes             int // of all the nodes together, roughly
	Ancestors         bool
}

// Digest returns the most telling changes of a delta, in their order, and how many it left out.
// What is in a dialog or an alert comes first, and what was removed last.
func Digest(delta []Node, extent Extent) (shown []Node, omitted int) {
	delta = slices.Clone(delta)
	parent, urgent := parents(delta), make([]bool, len(delta))
	var changes []int
	for i, n := range delta {
		urgent[i] = slices.Contains([]string{"alert", "alertdialog", "dialog", "status"}, n.Role) || parent[i] >= 0 && urgent[parent[i]]
		if n.Change != "" {
			changes = append(changes, i)
		}
	}
	rank := func(i int) int {
		switch {
		case delta[i].Change == Removed:
			return 2
		case urgent[i]:
			return 0
		}
		return 1
	}
	slices.SortStableFunc(changes, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	wanted := make([]bool, len(delta))
	for _, change := range changes[:min(len(changes), extent.Changes)] {
		if delta[change].Change == Removed {
			extent.Removals--
		}
		if extent.Removals < 0 || extent.Bytes <= 0 {
			break
		}
		for i := change; i >= 0 && !wanted[i] && extent.Bytes > 0; i = parent[i] {
			if i != change && !extent.Ancestors && !holdsOnlyText(delta[i:]) {
				break
			}
			delta[i] = delta[i].Clipped(extent.Text)
			wanted[i] = true
			extent.Bytes -= delta[i].size()
		}
	}
	omitted, at := len(changes), -1
	shown = new(Depths).closeGaps(delta, func(n Node) bool {
		at++
		if wanted[at] && n.Change != "" {
			omitted--
		}
		return wanted[at]
	})
	return shown, omitted
}

// Clipped returns the node with each of its texts cut to a length.
func (n Node) Clipped(length int) Node {
	for _, text := range []*string{&n.Role, &n.Name, &n.Placeholder, &n.Hint, &n.Was} {
		*text = safetext.Clip(*text, length)
	}
	if len(n.Href) > 500 { // a part of an address would lead astray
		n.Href = ""
	}
	if n.Value != nil {
		n.Value = new(safetext.Clip(*n.Value, length))
	}
	return n
}

// size is about what a node takes in JSON.
func (n Node) size() int {
	const keys = 70
	return keys + len(n.Role) + len(n.Name) + len(n.value()) + len(n.Placeholder) + len(n.Hint) + len(n.Was) + len(n.Href)
}

// WithoutTheObvious returns an earlier snapshot in which an action's target, and whatever
// has lost the focus, are already as in the later one. Their changes need no line.
func WithoutTheObvious(before, after []Node, target string) []Node {
	now := map[string]Node{}
	for _, n := range after {
		if n.Ref != "" {
			now[n.Ref] = n
		}
	}
	before = slices.Clone(before)
	for i, n := range before {
		later, stays := now[n.Ref]
		before[i].Focused = n.Focused && later.Focused
		if stays && n.Ref == target {
			later.Depth = n.Depth
			before[i] = later
		}
	}
	return before
}
