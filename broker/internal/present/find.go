package present

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxGroup is the most nodes that are shown because they share a row or a paragraph with a match.
const maxGroup = 24

// Find returns the nodes that hold some text, with what a reader needs to place
// and use them: their ancestors, the heading before, and the rest of their row,
// item or paragraph. It returns none if nothing matches.
func Find(nodes []Node, sought string) []Node {
	nodes = slices.Clone(nodes)
	sought = fold(sought, " ")
	found := false
	for i, n := range nodes {
		if strings.Contains(fold(n.Name+"\x00"+n.value()+"\x00"+n.Placeholder+"\x00"+n.Hint, " "), sought) {
			nodes[i].Match, nodes[i].Name, found = true, excerpt(n.Name, sought), true
		}
	}
	if !found {
		markAcross(nodes, fold(sought, ""))
	}
	wanted, parent, heading := make([]bool, len(nodes)), parents(nodes), -1
	for i, n := range nodes {
		if n.Role == "heading" {
			heading = i
		}
		if !n.Match {
			continue
		}
		from, to := surroundings(nodes, parent, i)
		for ; from < to; from++ {
			wanted[from] = true
		}
		if heading >= 0 {
			wanted[heading] = true
		}
	}
	return inContext(nodes, wanted)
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
func markAcross(nodes []Node, sought string) {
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
			nodes[i].Match = nodes[i].Name != ""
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
