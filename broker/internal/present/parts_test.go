package present

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// randomPage returns sections, each a heading and a table or some paragraphs.
func randomPage(random *rand.Rand) []Node {
	var lines []string
	word := func() string { return fmt.Sprint("w", random.IntN(400), ".") }
	for range 6 {
		lines = append(lines, "region|"+word(), " heading|"+word(), " table")
		for range random.IntN(200) {
			lines = append(lines, "  row", "   cell|"+word(), "   cell", "    link|"+word()+"|1")
		}
		for range random.IntN(50) {
			lines = append(lines, " paragraph", "  text|"+word())
		}
	}
	return tree(lines...)
}

func inRandomParts(random *rand.Rand, nodes []Node, add func(part []Node, isLast bool)) {
	for len(nodes) > 0 {
		count := min(len(nodes), random.IntN(500))
		add(nodes[:count:count], count == len(nodes))
		nodes = nodes[count:]
	}
}

func TestFindingInPartsFindsTheSame(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		page := randomPage(random)
		at := random.IntN(len(page) - 3)
		across := page[at].Name + page[at+1].Name + page[at+2].Name + page[at+3].Name
		for _, sought := range []string{"w7.", across} {
			finder := NewFinder(sought)
			inRandomParts(random, page, finder.Add)
			if got, want := finder.Found(), Find(page, sought); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %q: got\n%swant\n%s", seed, sought, Style{}.Write(got).Text, Style{}.Write(want).Text)
			}
		}
	}
}

func TestAWriterKeepsTheWantedLinesOfTheWholeOutline(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		page := randomPage(random)
		whole := Style{}.Write(page).Text
		w := Writer{From: random.IntN(len(whole))}
		w.Until = w.From + 1 + random.IntN(len(whole)/2)
		inRandomParts(random, page, func(part []Node, isLast bool) { w.Add(part, isLast) })
		kept := w.Outline(1)
		end := kept.Skipped + len(kept.Text)
		if !strings.HasPrefix(whole[kept.Skipped:], kept.Text) || kept.Skipped > w.From || end < min(w.Until, len(whole)) {
			t.Fatalf("seed %d: for %d to %d, it kept %d to %d:\n%s", seed, w.From, w.Until, kept.Skipped, end, kept.Text)
		}
		if end < len(whole) && kept.Expected != len(whole) {
			t.Errorf("seed %d: it expects %d bytes of %d", seed, kept.Expected, len(whole))
		}
	}
}
