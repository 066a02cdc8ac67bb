package page

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

// editDateByKey does what a key does in a field for a date or a time, and reports whether it is such a key.
func (p *Page) editDateByKey(field *dom.Node, key Key) bool {
	switch {
	case key.Text() != "":
		p.changeDate(field, func() { forms.TypeDate(field, key.Text()) })
	case key.Name == "Backspace" || key.Name == "Delete":
		p.changeDate(field, func() { forms.EraseDate(field) })
	default:
		return false
	}
	return true
}

func (p *Page) changeDate(field *dom.Node, change func()) {
	// A secret's keys may stray here if a listener moves the focus, and a draft is not masked.
	if forms.ReadOnly(field) || p.input.typing.isSecret() {
		return
	}
	before := forms.Value(field)
	change()
	if forms.Value(field) != before {
		p.firePlain(field, "input", "change")
	}
}
