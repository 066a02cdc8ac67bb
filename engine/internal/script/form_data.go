package script

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/dom"
)

// formData is a list of entries: a FormData, or the inside of a URLSearchParams.
type formData struct {
	entries []dom.Entry
	changed func() // may be nil
}

func (d *formData) list() *formData { return d }

func (d *formData) store(entries []dom.Entry) {
	if d.entries = entries; d.changed != nil {
		d.changed()
	}
}

func (r *realm) entryOf(a args) dom.Entry {
	b, isBlob := unwrap[*blob](a.at(1))
	if !isBlob && len(a) > 2 {
		r.throwType("only a Blob can be given a file name")
	}
	if !isBlob {
		return dom.Entry{Name: a.str(0), Value: a.str(1)}
	}
	file := b.File
	if !b.isFile || a.has(2) {
		file = &dom.File{Name: a.strOr(2, "blob"), Type: b.Type, Data: b.Data, Modified: r.page.Loop.Now().UnixMilli()}
		file.Modified = either(b.isFile, b.Modified, file.Modified)
	}
	return dom.Entry{Name: a.str(0), File: file}
}

func (r *realm) entryValue(entry dom.Entry) Value {
	if entry.File != nil {
		return r.file(entry.File)
	}
	return str(entry.Value)
}

// defineEntryList is what FormData and URLSearchParams share.
func defineEntryList[T interface{ list() *formData }](c class[T], entryOf func(args) dom.Entry) {
	r := c.r
	matching := func(a args) func(dom.Entry) bool {
		name, value, anyValue := a.str(0), a.strOr(1, ""), !a.has(1)
		return func(entry dom.Entry) bool { return entry.Name == name && (anyValue || entry.Value == value) }
	}
	c.action("append", 2, func(self T, a args) { self.list().store(append(self.list().entries, entryOf(a))) })
	c.action("delete", 1, func(self T, a args) { self.list().store(slices.DeleteFunc(self.list().entries, matching(a))) })
	c.method("has", 1, func(self T, a args) Value { return boolean(slices.ContainsFunc(self.list().entries, matching(a))) })
	c.method("get", 1, func(self T, a args) Value {
		if i := slices.IndexFunc(self.list().entries, matching(a[:1])); i >= 0 {
			return r.entryValue(self.list().entries[i])
		}
		return null
	})
	c.method("getAll", 1, func(self T, a args) Value {
		matches := matching(a[:1])
		return arrayOf(r, slices.DeleteFunc(slices.Clone(self.list().entries), func(entry dom.Entry) bool { return !matches(entry) }), r.entryValue)
	})
	c.action("set", 2, func(self T, a args) {
		entry, entries := entryOf(a), self.list().entries
		at := slices.IndexFunc(entries, matching(a[:1]))
		if at < 0 {
			at = len(entries)
		}
		self.list().store(slices.Insert(slices.DeleteFunc(entries, matching(a[:1])), at, entry))
	})
	pairLike(c, func(self T, i int) (name, value Value) {
		if entries := self.list().entries; i < len(entries) {
			return str(entries[i].Name), r.entryValue(entries[i])
		}
		return nil, nil
	})
}

func (r *realm) defineFormData(c class[*formData]) {
	defineEntryList(c, r.entryOf)
	c.constructor(0, func(a args) *formData {
		if !a.has(0) {
			return new(formData)
		}
		form := r.expectNode(a.at(0))
		if form.Tag() != atom.Form {
			r.throwType("the argument is not a form")
		}
		entries, ok := r.page.FormEntries(form, r.submitterFor(form, a.at(1)), charset.UTF8)
		if !ok {
			r.throw("InvalidStateError", "the form's entries are already being listed")
		}
		return &formData{entries: entries}
	})
}

// AmendEntries fires formdata, and returns the entries as its listeners left them.
func (e *Engine) AmendEntries(form *dom.Node, entries []dom.Entry) []dom.Entry {
	r, data := e.realmFor(form.Doc), &formData{entries: entries}
	e.dispatchAt(form, r.newEvent("FormDataEvent", "formdata", bubbles, field{"formData", r.wrap("FormData", data)}))
	return slices.Clone(data.entries)
}
