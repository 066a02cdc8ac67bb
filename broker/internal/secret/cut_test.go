package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestTheStartOfATextHasNoPartOfASecret(t *testing.T) {
	v := vaultOf(t, "hunter2")
	text := strings.Repeat(strings.Repeat(".", 300)+" hun**ter**2 ", v.Reach()/100)
	whole := v.Scrub(text)
	for cut := len(text) - 20; cut < len(text); cut++ {
		if start := v.ScrubStart(text[:cut]); start == "" || !strings.HasPrefix(whole, start) {
			t.Fatalf("cut at %d, it ends in %q", cut, start[max(0, len(start)-30):])
		}
	}
}

func TestARowInPartsIsScrubbedAsAWholeOne(t *testing.T) {
	v := vaultOf(t, "hunter2")
	row := slices.Repeat([]string{strings.Repeat(".", 300) + " hun", "te", "r2 and"}, v.Reach()/50)
	want := v.ScrubRow(row)
	for _, size := range []int{31, 50, len(row) - 1} {
		var got []string
		stream := v.Stream()
		for part := range slices.Chunk(row, size) {
			got = append(got, stream.Add(part, false)...)
		}
		if len(got) == 0 {
			t.Errorf("in parts of %d, all was held back", size)
		}
		if got = append(got, stream.Add(nil, true)...); !slices.Equal(got, want) {
			t.Errorf("in parts of %d, the row differs", size)
		}
	}
}
