package script

import "h5i.dev/h5i/engine/note"

// The clipboard is the page's own, and holds only text.

// writeClipboard tells the agent what was copied.
func (r *realm) writeClipboard(text string) {
	r.clipboard = text
	r.page.Note(note.Note{Kind: note.Copied, Subject: text})
}

func (r *realm) defineClipboard(c services) {
	c.async("readText", 0, func(*eventTarget, args) Value { return str(r.clipboard) })
	c.async("writeText", 1, func(_ *eventTarget, a args) Value { r.writeClipboard(a.str(0)); return undefined })
	c.async("write", 1, func(_ *eventTarget, a args) Value {
		items := sequence(r, a.at(0), func(item Value) *clipboardItem { return expect[*clipboardItem](r, item, "ClipboardItem") })
		if len(items) != 1 || items[0].contents["text/plain"] == nil {
			r.throw("NotAllowedError", "the clipboard takes one item, which must have text/plain")
		}
		return r.mapped(items[0].contents["text/plain"], func(content Value) Value {
			data, _ := r.extractBody(content)
			r.writeClipboard(string(data))
			return undefined
		})
	})
}

// mapped returns a promise of what convert makes of a value, which may itself be a promise.
func (r *realm) mapped(value Value, convert func(Value) Value) Value {
	p := r.newPromise()
	r.then(value, func(result Value) { p.settle(func() Value { return convert(result) }) }, p.reject)
	return p.value()
}

// clipboardItem has a string, a Blob or a promise of either for each type.
type clipboardItem struct {
	types    []string
	contents map[string]Value
}

func (r *realm) defineClipboardItem(c class[*clipboardItem]) {
	c.constructor(1, func(a args) *clipboardItem {
		item := &clipboardItem{types: r.expectObject(a.at(0)).Keys(), contents: map[string]Value{}}
		for _, kind := range item.types {
			item.contents[kind] = a.options(0).get(kind)
		}
		return item
	})
	c.static("supports", 1, func(a args) Value { return boolean(a.str(0) == "text/plain") })
	c.attribute("types", func(item *clipboardItem) Value { return arrayOf(r, item.types, str) }, nil)
	c.async("getType", 1, func(item *clipboardItem, a args) Value {
		kind := a.str(0)
		if item.contents[kind] == nil {
			r.throw("NotFoundError", "the item has no %s", kind)
		}
		return r.mapped(item.contents[kind], func(content Value) Value {
			return must(r.vm.New(r.class("Blob").constructor, r.array(content), r.record(field{"type", str(kind)})))
		})
	})
}
