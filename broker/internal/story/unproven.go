package story

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// unproven is what a receipt claims from its first bad line on. It is a story of its
// own, so that none of its records can change how an earlier one is told.
type unproven struct {
	Story
	unreadable int // lines that are no record, or are out of order
}

func readUnproven(file io.Reader, firstLine uint64) *unproven {
	const longestLine = 16 << 20
	rest := &unproven{}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, longestLine)
	last := firstLine - 1
	for number := uint64(1); lines.Scan(); number++ {
		if number < firstLine {
			continue
		}
		var r receipt.Record
		if json.Unmarshal(lines.Bytes(), &r) != nil || r.Seq <= last {
			rest.unreadable++
			continue
		}
		last = r.Seq
		cleanRecord(&r)
		r.Type, r.Prev = safetext.Line(r.Type), safetext.Line(r.Prev)
		rest.Events = append(rest.Events, r)
		rest.track(r)
	}
	if lines.Err() != nil {
		rest.unreadable++
	}
	return rest
}

// Unproven returns the records from the first bad line on, as far as they can be read.
func (s *Story) Unproven() []receipt.Record {
	if s.rest == nil {
		return nil
	}
	return s.rest.Events
}

func (u *unproven) isEmpty() bool { return u == nil || len(u.Events)+u.unreadable == 0 }

func (u *unproven) warning(firstLine uint64) string {
	warning := fmt.Sprintf("From line %d on, the receipt claims what follows, which no count above includes.", firstLine)
	if u.unreadable > 0 {
		warning += " Left out as unreadable or out of order: " + counted(u.unreadable, "line") + "."
	}
	return warning
}

// UnprovenText marks every line, since a reader may see only a part.
func (s *Story) UnprovenText() string {
	if s.rest.isEmpty() {
		return ""
	}
	var text strings.Builder
	for line := range strings.Lines(s.rest.warning(s.Invalid.Line) + "\n" + s.rest.entries()) {
		text.WriteString("UNPROVEN " + line)
	}
	return text.String()
}

func (s *Story) unprovenSection() markup {
	if s.rest.isEmpty() {
		return ""
	}
	return el("section id=unproven class=bad",
		el("h2", "Unproven"), el("p", s.rest.warning(s.Invalid.Line)), el("ol class=timeline", s.rest.steps()...))
}
