package script

import (
	"math"
	"slices"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/note"
)

func (r *realm) defineTextControl(c nodes) {
	r.defineControl(c)
	c.textOrEmpty("value", forms.Value, func(n *dom.Node, value string) { r.check(forms.SetValue(n, value)) })
	r.defineTextSelection(c)
}

func (r *realm) defineTextArea(c nodes) {
	r.defineTextControl(c)
	c.fixed("type", str("textarea"))
	c.text("defaultValue", (*dom.Node).ChildText, (*dom.Node).SetTextContent)
	c.integer("textLength", func(n *dom.Node) int { return infra.Length16(forms.Value(n)) }, nil)
}

func (r *realm) defineInput(c nodes) {
	r.defineTextControl(c)
	r.defineInputNumbers(c)
	c.text("type", forms.InputType, attributeSetter("type"))
	c.flag("checked", forms.Checked, forms.SetChecked)
	c.flag("indeterminate", func(n *dom.Node) bool { return n.Control().Indeterminate }, func(n *dom.Node, on bool) {
		n.Control().Indeterminate = on
		n.Touch()
	})
	c.node("list", func(n *dom.Node) *dom.Node {
		if list := n.Referent("list"); list.Tag() == atom.Datalist && (forms.IsTextField(n) || forms.IsPicker(n)) {
			return retarget(list, n)
		}
		return nil
	})
	c.action("showPicker", 0, r.showPicker)
	files := r.part("files", func(n *dom.Node) *goja.Object { return r.fileList(&n.Control().Files) })
	c.attribute("files", func(n *dom.Node) Value {
		if forms.InputType(n) != "file" {
			return null
		}
		return files(n)
	}, func(n *dom.Node, value Value) {
		if forms.InputType(n) == "file" && !isNullish(value) {
			n.Control().Files = sequence(r, value, func(item Value) *dom.File { return expect[*blob](r, item, "File").File })
			n.Touch()
		}
	})
}

// showPicker is https://html.spec.whatwg.org/#dom-input-showpicker.
func (r *realm) showPicker(n *dom.Node, _ args) {
	kind := forms.InputType(n)
	switch {
	case forms.Disabled(n) || forms.IsTextField(n) && n.HasAttr("readonly"):
		r.throw("InvalidStateError", "a disabled or read-only field has no picker")
	case !n.Doc.IsSameOrigin(r.page.Top.Doc) && kind != "file" && kind != "color":
		r.throw("SecurityError", "a frame of another origin cannot show a picker")
	case !r.page.ConsumeActivation():
		r.throw("NotAllowedError", "showPicker() requires a user gesture")
	case kind == "file":
		r.page.OpenChooser(n)
	default:
		r.page.Note(note.Note{Kind: note.Picker})
	}
}

func (r *realm) defineInputNumbers(c nodes) {
	// A month's number counts months, and its date milliseconds.
	const types, dateTypes = "number range date month week time datetime-local", "date month week time"
	setNumber := func(n *dom.Node, applicable, kind string, value float64) {
		if !infra.HasToken(applicable, forms.InputType(n)) {
			r.throw("InvalidStateError", "an input of this type has no such value")
		}
		text := ""
		if !math.IsNaN(value) {
			text = forms.FromNumber(kind, r.finite(value))
		}
		r.check(forms.SetValue(n, either(kind != forms.InputType(n) && text != "", text[:max(0, len(text)-len("-01"))], text)))
	}
	dateKind := func(n *dom.Node) string { return either(forms.InputType(n) == "month", "date", forms.InputType(n)) }
	c.number("valueAsNumber", func(n *dom.Node) float64 {
		if value, ok := forms.ToNumber(forms.InputType(n), forms.Value(n)); ok {
			return value
		}
		return math.NaN()
	}, func(n *dom.Node, value float64) { setNumber(n, types, forms.InputType(n), value) })
	c.attribute("valueAsDate", func(n *dom.Node) Value {
		value, ok := forms.ToNumber(dateKind(n), forms.Value(n)+either(forms.InputType(n) == "month", "-01", ""))
		if !ok || !infra.HasToken(dateTypes, forms.InputType(n)) {
			return null
		}
		return r.construct("Date", number(value))
	}, func(n *dom.Node, date Value) {
		if isNullish(date) {
			date = goja.NaN()
		} else if r.expectObject(date).ClassName() != "Date" {
			r.throwType("the value is not a Date")
		}
		setNumber(n, dateTypes, dateKind(n), date.ToFloat())
	})
	for name, sign := range map[string]int{"stepUp": 1, "stepDown": -1} {
		c.action(name, 0, func(n *dom.Node, a args) { r.check(forms.Step(n, sign*toInt32(str(a.strOr(0, "1"))))) })
	}
}

type textSelection = editing.FieldSelection

func (r *realm) selectable(n *dom.Node) textSelection {
	if !forms.HasSelection(n) {
		r.throw("InvalidStateError", "an input of type '%s' has no selection", forms.InputType(n))
	}
	return editing.FieldSelectionOf(n)
}

func (r *realm) defineTextSelection(c nodes) {
	part := func(name string, get func(textSelection) Value, set func(*textSelection, Value)) {
		c.attribute(name, func(n *dom.Node) Value {
			if !forms.HasSelection(n) {
				return null
			}
			return get(editing.FieldSelectionOf(n))
		}, func(n *dom.Node, value Value) {
			wanted := r.selectable(n)
			set(&wanted, value)
			r.page.SelectInField(n, wanted)
		})
	}
	part("selectionStart", func(s textSelection) Value { return integer(s.Start) }, func(s *textSelection, v Value) {
		s.Start = toUint32(v)
		s.End = max(s.End, s.Start)
	})
	part("selectionEnd", func(s textSelection) Value { return integer(s.End) }, func(s *textSelection, v Value) { s.End = toUint32(v) })
	part("selectionDirection", func(s textSelection) Value { return str(s.Direction) }, func(s *textSelection, v Value) { s.Direction = toString(v) })
	c.action("select", 0, func(n *dom.Node, _ args) {
		if forms.IsTextField(n) {
			r.page.SelectInField(n, textSelection{End: math.MaxInt32})
			r.page.Focus(n)
		}
	})
	c.action("setSelectionRange", 2, func(n *dom.Node, a args) {
		r.selectable(n)
		r.page.SelectInField(n, textSelection{Start: a.uint(0), End: a.uint(1), Direction: a.strOr(2, "")})
	})
	c.action("setRangeText", 1, r.setRangeText)
}

// setRangeText is https://html.spec.whatwg.org/#dom-textarea/input-setrangetext.
func (r *realm) setRangeText(n *dom.Node, a args) {
	kept, text, value := r.selectable(n), a.str(0), forms.Value(n)
	start, end := kept.Start, kept.End
	if len(a) > 1 {
		r.require("setRangeText", 3, a)
		start, end = a.uint(1), a.uint(2)
	}
	if start > end {
		r.throw("IndexSizeError", "the start is after the end")
	}
	start, end = min(start, infra.Length16(value)), min(end, infra.Length16(value))
	newEnd := start + infra.Length16(text)
	shifted := func(offset, inside int) int {
		if offset > end {
			return offset + newEnd - end
		} else if offset > start {
			return inside
		}
		return offset
	}
	mode := slices.Index([]string{"preserve", "select", "start", "end"}, a.strOr(3, "preserve"))
	if mode < 0 {
		r.throwType("'%s' is not a selection mode", a.str(3))
	}
	r.check(forms.SetValue(n, value[:infra.Offset16(value, start)]+text+value[infra.Offset16(value, end):]))
	r.page.SelectInField(n, [...]textSelection{{Start: shifted(kept.Start, start), End: shifted(kept.End, newEnd)},
		{Start: start, End: newEnd}, {Start: start, End: start}, {Start: newEnd, End: newEnd}}[mode])
}
