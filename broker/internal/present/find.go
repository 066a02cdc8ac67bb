package present

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxGroup is the most nodes that are shown because they share a row or a paragraph with a match.
const maxGroup = 24

// Find returns the nodes that hold some text, with what a reader needs to place
// and use them: their ancestors, the heading before, and the rest of their row,
// item or paragraph. It returns none if nothing matches.
func Find(nodes []Node, sought string) []Node {
	f := NewFinder(sought)
	f.Add(nodes, true)
	return f.Found()
}

// Finder is Find for nodes that come in parts. It holds what it has found, and of the rest only the latest few.
type Finder struct {
	sought string
	window []Node
	places []int // of those among all the nodes
	done   int   // how many of those have been searched

	// A phrase that runs through several nodes counts only if none holds it whole.
	whole, across map[int]Node // by place
}

// NewFinder returns a finder of some text.
func NewFinder(sought string) *Finder {
	return &Finder{sought: sought, whole: map[int]Node{}, across: map[int]Node{}}
}

// Size returns how many nodes it has found, with those around them.
func (f *Finder) Size() int { return max(len(f.whole), len(f.across)) }

// Add searches the next nodes, but for those at the end whose surroundings are still to come.
func (f *Finder) Add(nodes []Node, isLast bool) {
	const overlap = 8 * maxGroup
	next := 0
	if len(f.places) > 0 {
		next = f.places[len(f.places)-1] + 1
	}
	for i := range nodes {
		f.places = append(f.places, next+i)
	}
	f.window = append(f.window, nodes...)
	end := len(f.window)
	if !isLast {
		end = max(f.done, end-overlap)
	}
	sought, parent, matches := fold(f.sought, " "), parents(f.window), make([]bool, len(f.window))
	for i := f.done; i < end; i++ {
		n := &f.window[i]
		matches[i] = strings.Contains(fold(n.Name+"\x00"+n.value()+"\x00"+n.Placeholder+"\x00"+n.Hint, " "), sought)
	}
	f.collect(f.whole, matches, parent, end)
	if len(f.whole) == 0 {
		markAcross(matches, f.window, fold(f.sought, ""))
		f.collect(f.across, matches, parent, end)
	}
	f.forgetBefore(max(0, end-overlap), end, parent)
}

// collect adds to found the matches up to end that it has not had, and what goes with them.
func (f *Finder) collect(found map[int]Node, matches []bool, parent []int, end int) {
	wanted, heading := make([]bool, len(f.window)), -1
	for i := range end {
		if f.window[i].Role == "heading" {
			heading = i
		}
		if !matches[i] || i < f.done {
			continue
		}
		for from, to := surroundings(f.window, parent, i); from < to; from++ {
			wanted[from] = true
		}
		if heading >= 0 {
			wanted[heading] = true
		}
	}
	wantAncestors(wanted, parent)
	for i, n := range f.window {
		if wanted[i] {
			n.Match = found[f.places[i]].Match || matches[i] && f.done <= i && i < end
			found[f.places[i]] = n
		}
	}
}

// forgetBefore keeps, of the nodes before start, the last heading and what it and later nodes are under.
func (f *Finder) forgetBefore(start, end int, parent []int) {
	wanted := make([]bool, len(f.window))
	for i := len(f.window) - 1; i >= 0; i-- {
		if wanted[i] = i >= start || f.window[i].Role == "heading"; wanted[i] && i < start {
			break
		}
	}
	wantAncestors(wanted, parent)
	kept := 0
	for i := range f.window {
		if wanted[i] {
			f.window[kept], f.places[kept] = f.window[i], f.places[i]
			kept++
		}
	}
	f.done, f.window, f.places = kept-(len(f.window)-end), f.window[:kept], f.places[:kept]
}

// Found returns what Find would of the nodes so far.
func (f *Finder) Found() []Node {
	found, sought := f.whole, fold(f.sought, " ")
	if len(found) == 0 {
		found = f.across
	}
	nodes := make([]Node, 0, len(found))
	for _, place := range slices.Sorted(maps.Keys(found)) {
		n := found[place]
		if !n.Match {
			n.Name = safetext.Clip(n.Name, contextLength)
		} else if len(f.whole) > 0 {
			n.Name = excerpt(n.Name, sought)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// excerpt cuts a text of many lines, such as a log or a listing, down to those
// that match and their neighbours.
func excerpt(text, sought string) string {
	if strings.Count(text, "\n") < maxGroup {
		return text
	}
	lines, kept, done := strings.Split(text, "\n"), []string{}, 0
	for i, line := range lines {
		if strings.Contains(fold(line, " "), sought) {
			if i-1 > done {
				kept = append(kept, "…")
			}
			end := min(i+2, len(lines))
			kept, done = append(kept, lines[max(done, i-1):end]...), end
		}
	}
	switch {
	case done == 0: // the match spans lines
		return text
	case done < len(lines):
		kept = append(kept, "…")
	}
	return strings.Join(kept, "\n")
}

// fold lets text match whatever its letter case, white space, and form of accents and quotes.
func fold(text, space string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		case '\u00ad', '\u200b':
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFC.String(text))), space)
}

// markAcross finds a phrase that runs through several nodes, as one with a link
// in it does. The spaces between nodes are not known, so it ignores all.
func markAcross(matches []bool, nodes []Node, sought string) {
	var joined strings.Builder
	ends := make([]int, len(nodes))
	for i, n := range nodes {
		joined.WriteString(fold(n.Name, ""))
		ends[i] = joined.Len()
	}
	for text, from := joined.String(), 0; sought != ""; {
		at := strings.Index(text[from:], sought)
		if at < 0 {
			return
		}
		first, _ := slices.BinarySearch(ends, from+at+1)
		from += at + len(sought)
		last, _ := slices.BinarySearch(ends, from)
		for i := first; i <= last && first < last; i++ {
			matches[i] = nodes[i].Name != ""
		}
	}
}

// surroundings returns the range of nodes to show for a match.
func surroundings(nodes []Node, parent []int, match int) (from, to int) {
	end := func(root int) int {
		at := root + 1
		for at < len(nodes) && at <= root+maxGroup && nodes[at].Depth > nodes[root].Depth {
			at++
		}
		return at
	}
	for group := match; group >= 0 && match-group < maxGroup; group = parent[group] {
		if slices.Contains([]string{"row", "listitem", "paragraph"}, nodes[group].Role) && end(group) <= group+maxGroup {
			return group, end(group)
		}
	}
	from, to = match, end(match)
	if from > 0 && nodes[from-1].Depth == nodes[match].Depth {
		from--
	}
	if to < len(nodes) && nodes[to].Depth == nodes[match].Depth {
		if to++; holdsOnlyText(nodes[to-1:]) {
			to++
		}
	}
	return from, to
}
