package axtree

import "slices"

// CommonEnds returns how many lines two outlines start with and end with alike.
func CommonEnds(before, after *Outline) (leading, trailing int) {
	shorter := min(before.count, after.count)
	for leading < shorter && before.at(leading).equals(after.at(leading)) {
		leading++
	}
	for leading+trailing < shorter && before.at(before.count-1-trailing).equals(after.at(after.count-1-trailing)) {
		trailing++
	}
	return leading, trailing
}

// Ancestors returns the last of the lines from one index up to another, and those among them that it is under.
func (o *Outline) Ancestors(from, to int) (nodes []Node) {
	for i := to - 1; i >= from; i-- {
		if l := o.at(i); len(nodes) == 0 || int(l.depth) < nodes[len(nodes)-1].Depth {
			nodes = append(nodes, l.node())
		}
	}
	slices.Reverse(nodes)
	return nodes
}

// Differences returns two outlines without the long runs that they share. Of each such run it keeps margin
// lines at both ends, and the lines that what follows is under. It is false if that leaves over most lines.
func Differences(before, after *Outline, margin, most int) (was, is []Node, ok bool) {
	for i, j := 0, 0; i < before.count || j < after.count; {
		same := 0
		for i+same < before.count && j+same < after.count && before.at(i+same).equals(after.at(j+same)) {
			same++
		}
		head := min(margin, same)
		tail := max(head, same-margin)
		shared := slices.Concat(before.Nodes(i, i+head), before.Ancestors(i+head, i+tail), before.Nodes(i+tail, i+same))
		was, is, i, j = append(was, shared...), append(is, shared...), i+same, j+same
		gone, come, found := nextAgreement(before, after, i, j, most-max(len(was), len(is)))
		if !found {
			return nil, nil, false
		}
		was, is = append(was, before.Nodes(i, i+gone)...), append(is, after.Nodes(j, j+come)...)
		i, j = i+gone, j+come
	}
	return was, is, true
}

// nextAgreement returns how many lines to pass in each outline until both go on alike, or end.
func nextAgreement(before, after *Outline, i, j, most int) (gone, come int, found bool) {
	const run = 4 // lines that must be alike, since one alone may be in every row
	type start [run]struct{ role, name string }
	startAt := func(o *Outline, at int) (s start) {
		for n := range s {
			if at+n < o.count {
				s[n].role, s[n].name = o.at(at+n).role, o.at(at+n).name
			}
		}
		return s
	}
	agree := func(gone, come int) bool {
		if i+gone == before.count || j+come == after.count {
			return i+gone == before.count && j+come == after.count
		}
		return before.at(i + gone).equals(after.at(j + come))
	}
	inBefore, inAfter := map[start]int{}, map[start]int{}
	for step := 0; step <= most && (i+step <= before.count || j+step <= after.count); step++ {
		gone, come = min(step, before.count-i), min(step, after.count-j)
		old, now := startAt(before, i+gone), startAt(after, j+come)
		inBefore[old], inAfter[now] = gone, come
		if other, seen := inAfter[old]; seen && agree(gone, other) {
			return gone, other, true
		}
		if other, seen := inBefore[now]; seen && agree(other, come) {
			return other, come, true
		}
	}
	return 0, 0, false
}
