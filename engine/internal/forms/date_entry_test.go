package forms_test

import (
	"testing"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/htmlparse"
)

func TestADateIsTypedAsItIsShown(t *testing.T) {
	for _, c := range []struct{ kind, keys, value, shown string }{
		{"date", "", "", "mm/dd/yyyy"},
		{"date", "122", "", "12/2/yyyy"},
		{"date", "12252026", "2026-12-25", "12/25/2026"},
		{"date", "1/2/2026", "2026-01-02", "01/02/2026"},
		{"date", "03/09/2027", "2027-03-09", "03/09/2027"},
		{"date", "02312026", "", "02/31/2026"},
		{"time", "0930", "", "09:30 --"},
		{"time", "9:30 PM", "21:30", "09:30 PM"},
		{"time", "1200a", "00:00", "12:00 AM"},
		{"time", "17:45", "17:45", "05:45 PM"},
		{"datetime-local", "12/25/2026, 08:15 AM", "2026-12-25T08:15", "12/25/2026, 08:15 AM"},
		{"month", "72026", "2026-07", "July 2026"},
		{"week", "Week 05, 2026", "2026-W05", "Week 05, 2026"},
	} {
		doc := dom.NewWorld().NewDocument("about:blank")
		htmlparse.ParseDocument(doc, "<input type="+c.kind+">")
		field := doc.Body().FirstChild
		for _, key := range c.keys {
			forms.TypeDate(field, string(key))
		}
		if value, shown := forms.Value(field), forms.ShownDate(field); value != c.value || shown != c.shown {
			t.Errorf("%q in a %s gives %q, shown as %q; want %q and %q", c.keys, c.kind, value, shown, c.value, c.shown)
		}
	}
}
