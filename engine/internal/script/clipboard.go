package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

func isClipboardType(kind string) bool {
	return kind == "text/plain" || kind == "text/html" || kind == "image/png" || kind == "image/svg+xml" ||
		strings.HasPrefix(kind, "web ") && strings.Contains(kind, "/")
}

func (r *realm) readClipboard() page.Clipping {
	clipping, isAllowed := r.page.ReadClipboard(r.doc)
	if !isAllowed {
		r.throw("NotAllowedError", "what is on the clipboard came from another origin")
	}
	return clipping
}

func (r *realm) defineClipboard(c services) {
	c.async("readText", 0, func(*eventTarget, args) Value { return str(r.readClipboard().Text("text/plain")) })
	c.async("writeText", 1, func(_ *eventTarget, a args) Value {
		r.page.WriteClipboard(r.doc, page.Clipping{Texts: []dom.Entry{{Name: "text/plain", Value: a.str(0)}}})
		return undefined
	})
	c.async("read", 0, func(*eventTarget, args) Value { return r.array(r.wrap("ClipboardItem", r.itemOf(r.readClipboard()))) })
	c.async("write", 1, func(_ *eventTarget, a args) Value {
		items := sequence(r, a.at(0), func(item Value) *clipboardItem { return expect[*clipboardItem](r, item, "ClipboardItem") })
		if len(items) != 1 || slices.ContainsFunc(items[0].types, func(kind string) bool { return !isClipboardType(kind) }) {
			r.throw("NotAllowedError", "the clipboard takes one item, of text, markup or a PNG or SVG image")
		}
		return r.writeItem(items[0], items[0].types, page.Clipping{})
	})
}

// writeItem waits for an item's contents, type by type, and then puts them all on the clipboard.
func (r *realm) writeItem(item *clipboardItem, types []string, gathered page.Clipping) Value {
	if len(types) == 0 {
		r.page.WriteClipboard(r.doc, gathered)
		return undefined
	}
	return r.mapped(item.contents[types[0]], func(content Value) Value {
		data, _ := r.extractBody(content)
		if types[0] == "image/png" {
			gathered.Files = append(gathered.Files, &dom.File{Name: "image.png", Type: types[0], Data: data})
		} else {
			gathered.Texts = append(gathered.Texts, dom.Entry{Name: types[0], Value: string(data)})
		}
		return r.writeItem(item, types[1:], gathered)
	})
}

func (r *realm) itemOf(clipping page.Clipping) *clipboardItem {
	item := &clipboardItem{contents: map[string]Value{}}
	add := func(kind string, content Value) {
		if isClipboardType(kind) {
			item.types, item.contents[kind] = append(item.types, kind), content
		}
	}
	for _, text := range clipping.Texts {
		add(text.Name, str(text.Value))
	}
	for _, file := range clipping.Files {
		add(file.Type, r.arrayBuffer(file.Data))
	}
	return item
}

// lendClipping gives an event a DataTransfer with a copy of a clipping. takeBack puts in the clipping what listeners left there.
func (r *realm) lendClipping(ev *event, clipping *page.Clipping) (takeBack func()) {
	lent := &dataTransfer{texts: slices.Clone(clipping.Texts), files: slices.Clone(clipping.Files)}
	member := either(ev.class == "ClipboardEvent", "clipboardData", "dataTransfer")
	ev.fields = append(ev.fields, field{member, r.wrap("DataTransfer", lent)})
	return func() {
		if ev.kind == "copy" || ev.kind == "cut" {
			*clipping = page.Clipping{Texts: slices.Clone(lent.texts), Files: slices.Clone(lent.files)}
		}
	}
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
	c.static("supports", 1, func(a args) Value { return boolean(isClipboardType(a.str(0))) })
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
