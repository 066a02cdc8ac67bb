package axtree

import (
	"fmt"
	"testing"
)

// list returns the outline of a list with so many numbered items, less one, and with one renamed.
func list(count, without, renamed int) *Outline {
	o := new(Outline)
	o.append(Node{Role: "list"})
	for i := range count {
		name := fmt.Sprint(i)
		if i == renamed {
			name = "new"
		}
		if i != without {
			o.append(Node{Depth: 1, Role: "item", Name: name})
		}
	}
	return o
}

func TestDifferencesLeaveOutLongRuns(t *testing.T) {
	was, is, ok := Differences(list(1000, -1, -1), list(1000, 300, 700), 1, 20)
	wantWas := "list|.item 298|.item 299|.item 300|.item 301|.item 698|.item 699|.item 700|.item 701|.item 998|.item 999"
	wantIs := "list|.item 298|.item 299|.item 301|.item 698|.item 699|.item new|.item 701|.item 998|.item 999"
	if !ok || brief(was) != wantWas || brief(is) != wantIs {
		t.Errorf("%t\n%s\n%s", ok, brief(was), brief(is))
	}
	if _, _, ok := Differences(list(1000, -1, -1), list(900, -1, -1), 1, 20); ok {
		t.Error("100 lines that went fit in 20")
	}
}
