package forms

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
)

// A field for a date or a time shows its value as Chromium does in the United States, and takes keys in that order.

// datePart is one piece of such a field.
type datePart struct {
	before, blank string
	digits        int // 0 for AM or PM
	most          int
}

func datePartsOf(kind string) []datePart {
	date := []datePart{{"", "mm", 2, 12}, {"/", "dd", 2, 31}, {"/", "yyyy", 4, 9999}}
	clock := []datePart{{"", "--", 2, 23}, {":", "--", 2, 59}, {" ", "--", 0, 0}}
	switch kind {
	case "date":
		return date
	case "time":
		return clock
	case "datetime-local":
		clock[0].before = ", "
		return append(date, clock...)
	case "month":
		return []datePart{{"", "---------", 2, 12}, {" ", "----", 4, 9999}}
	case "week":
		return []datePart{{"Week ", "--", 2, 53}, {", ", "----", 4, 9999}}
	}
	return nil
}

// IsDateField reports whether n takes a date, a time or both.
func IsDateField(n *dom.Node) bool { return isDateType(InputType(n)) }

// DatePattern returns what an empty field of a type shows, or "" if that takes no date.
func DatePattern(kind string) string { return showParts(datePartsOf(kind), nil) }

func showParts(parts []datePart, typed []string) string {
	var shown strings.Builder
	for i, part := range parts {
		shown.WriteString(part.before)
		if i < len(typed) && typed[i] != "" {
			shown.WriteString(typed[i])
		} else {
			shown.WriteString(part.blank)
		}
	}
	return shown.String()
}

// ShownDate returns what a date field shows: what is being typed, or else its value.
func ShownDate(n *dom.Node) string {
	kind, value := InputType(n), Value(n)
	if draft := n.Control().Draft; draft != "" || value == "" {
		typed, _ := splitDraft(datePartsOf(kind), draft)
		return showParts(datePartsOf(kind), typed)
	}
	if year, week, isWeek := strings.Cut(value, "-W"); isWeek {
		return "Week " + week + ", " + year
	}
	for _, layouts := range [...][2]string{
		{"2006-01-02", "01/02/2006"}, {"2006-01", "January 2006"}, {"15:04", "03:04 PM"}, {"15:04:05", "03:04:05.999 PM"},
		{"2006-01-02T15:04", "01/02/2006, 03:04 PM"}, {"2006-01-02T15:04:05", "01/02/2006, 03:04:05.999 PM"},
	} {
		if moment, err := time.Parse(layouts[0], value); err == nil {
			return moment.Format(layouts[1])
		}
	}
	return value
}

// splitDraft deals keys out to the parts. One is finished when it is full, when no digit more could fit, or at a separator.
func splitDraft(parts []datePart, draft string) (typed []string, isWhole bool) {
	current := ""
	for _, key := range strings.ToUpper(draft) {
		if len(typed) == len(parts) {
			break
		}
		part, isDigit := parts[len(typed)], '0' <= key && key <= '9'
		if part.digits == 0 {
			if key == 'A' || key == 'P' {
				typed = append(typed, string(key)+"M")
			}
			continue
		}
		if isDigit {
			current += string(key)
		}
		number, _ := strconv.Atoi(current)
		if current != "" && (!isDigit || len(current) == part.digits || number*10 > part.most) {
			typed, current = append(typed, fmt.Sprintf("%0*d", part.digits, number)), ""
		}
	}
	// An hour of the 24-hour clock says by itself which half of the day it is in.
	if last := len(parts) - 1; len(typed) == last && parts[last].digits == 0 && (typed[last-2] > "12" || typed[last-2] == "00") {
		return typed, true
	}
	return append(typed, current), len(typed) == len(parts)
}

// valueOfParts writes what was typed as a value, which may still be no valid one.
func valueOfParts(kind string, typed []string) string {
	switch kind {
	case "date":
		return typed[2] + "-" + typed[0] + "-" + typed[1]
	case "month":
		return typed[1] + "-" + typed[0]
	case "week":
		return typed[1] + "-W" + typed[0]
	case "datetime-local":
		return valueOfParts("date", typed) + "T" + valueOfParts("time", typed[3:])
	}
	hour, _ := strconv.Atoi(typed[0])
	if len(typed) > 2 {
		hour = hour%12 + map[string]int{"PM": 12}[typed[2]]
	}
	return fmt.Sprintf("%02d:%s", hour, typed[1])
}

// TypeDate adds keys to what is being typed in a date field. Its value changes once every part is there.
// A date that does not exist stays in sight, and empties the value.
func TypeDate(n *dom.Node, keys string) {
	const longestDraft = 64
	kind, state := InputType(n), n.Control()
	parts := datePartsOf(kind)
	if _, wasWhole := splitDraft(parts, state.Draft); wasWhole || len(state.Draft) > longestDraft {
		state.Draft = ""
	}
	if state.Draft == "" && !strings.ContainsAny(keys, "0123456789") {
		return
	}
	state.Draft += keys
	typed, isWhole := splitDraft(parts, state.Draft)
	value := sanitize(n, kind, keys) // a whole value may be pasted
	if isWhole {
		value = cmp.Or(value, sanitize(n, kind, valueOfParts(kind, typed)))
	}
	if value != "" {
		state.Draft = ""
	}
	if value != "" || isWhole {
		Edit(n, value)
	}
	n.Touch()
}

// EraseDate takes back the last key that was typed in a date field, or else empties it.
func EraseDate(n *dom.Node) {
	state := n.Control()
	if keys := []rune(state.Draft); len(keys) > 0 {
		state.Draft = string(keys[:len(keys)-1])
		n.Touch()
	} else {
		Edit(n, "")
	}
}

// DropDraft forgets a date that was only partly typed. n may be any element.
func DropDraft(n *dom.Node) {
	if IsDateField(n) && n.Control().Draft != "" {
		n.Control().Draft = ""
		n.Touch()
	}
}
