package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
)

// dataTransfer is that of a clipboard or drag event, or one that script makes, as it must to give a file input its files.
type dataTransfer struct {
	texts []dom.Entry // by type
	files []*dom.File

	allowed, effect string // "" is none
	access          transferAccess
	filesRead       bool
}

// transferAccess is https://html.spec.whatwg.org/#drag-data-store-mode.
type transferAccess uint8

const (
	readWrite transferAccess = iota
	readOnly
	typesOnly
)

// lendDragged gives an event a DataTransfer for a drag. takeBack puts in the drag what listeners were allowed to change.
func (r *realm) lendDragged(ev *event, dragged *page.Dragged) (takeBack func()) {
	lent := &dataTransfer{texts: slices.Clone(dragged.Texts), files: slices.Clone(dragged.Files),
		allowed: dragged.Allowed, effect: dragged.Effect, access: typesOnly}
	switch ev.kind {
	case "dragstart":
		lent.access = readWrite
	case "drop":
		lent.access = readOnly
	}
	ev.fields = append(ev.fields, field{"dataTransfer", r.wrap("DataTransfer", lent)})
	return func() {
		dragged.Clipping = page.Clipping{Texts: slices.Clone(lent.texts), Files: slices.Clone(lent.files)}
		dragged.Allowed, dragged.Effect, dragged.FilesRead = lent.allowed, lent.effect, lent.filesRead
	}
}

func transferType(name string) string {
	switch name = infra.Lower(name); name {
	case "text":
		return "text/plain"
	case "url":
		return "text/uri-list"
	}
	return name
}

func (t *dataTransfer) remove(kind string) {
	if t.access != readWrite {
		return
	}
	t.texts = slices.DeleteFunc(t.texts, func(text dom.Entry) bool { return kind == "" || text.Name == transferType(kind) })
}

func (t *dataTransfer) set(kind, text string) {
	if t.access != readWrite {
		return
	}
	t.remove(kind)
	t.texts = append(t.texts, dom.Entry{Name: transferType(kind), Value: text})
}

func (t *dataTransfer) get(kind string) string {
	i := slices.IndexFunc(t.texts, func(text dom.Entry) bool { return text.Name == transferType(kind) })
	if i < 0 || t.access == typesOnly {
		return ""
	}
	if !infra.EqualFold(kind, "url") {
		return t.texts[i].Value
	}
	for line := range strings.Lines(t.texts[i].Value) {
		if !strings.HasPrefix(line, "#") {
			return infra.Trim(line)
		}
	}
	return ""
}

func (r *realm) defineDataTransfer(c class[*dataTransfer]) {
	c.constructor(0, func(args) *dataTransfer { return new(dataTransfer) })
	c.attribute("files", func(t *dataTransfer) Value {
		if t.access == typesOnly {
			return r.fileList(new([]*dom.File))
		}
		t.filesRead = true
		return r.fileList(&t.files)
	}, nil)
	c.text("dropEffect", func(t *dataTransfer) string { return cmp.Or(t.effect, "none") }, func(t *dataTransfer, effect string) {
		if slices.Contains([]string{"none", "copy", "link", "move"}, effect) {
			t.effect = effect
		}
	})
	c.text("effectAllowed", func(t *dataTransfer) string { return cmp.Or(t.allowed, "none") }, func(t *dataTransfer, allowed string) {
		known := []string{"none", "copy", "copyLink", "copyMove", "link", "linkMove", "move", "all", "uninitialized"}
		if t.access == readWrite && slices.Contains(known, allowed) {
			t.allowed = allowed
		}
	})
	c.action("setDragImage", 3, func(_ *dataTransfer, a args) { r.expectElement(a.at(0)) }) // nothing is drawn under the pointer
	c.attribute("types", func(t *dataTransfer) Value {
		types := arrayOf(r, t.texts, func(text dom.Entry) Value { return str(text.Name) })
		if len(t.files) > 0 {
			put(types, strconv.Itoa(len(t.texts)), str("Files"))
		}
		return types
	}, nil)
	c.action("setData", 2, func(t *dataTransfer, a args) { t.set(a.str(0), a.str(1)) })
	c.action("clearData", 0, func(t *dataTransfer, a args) { t.remove(a.strOr(0, "")) })
	c.method("getData", 1, func(t *dataTransfer, a args) Value { return str(t.get(a.str(0))) })
	c.attribute("items", func(t *dataTransfer) Value { return r.wrap("DataTransferItemList", &transferItems{r, t}) }, nil)
}

// transferItems lists the texts, and then the files.
type transferItems struct {
	r *realm
	*dataTransfer
}

func (l *transferItems) length() int { return len(l.texts) + len(l.files) }

func (l *transferItems) item(i int) Value {
	if i < len(l.texts) {
		return l.r.wrap("DataTransferItem", &transferItem{l.texts[i], l.dataTransfer})
	}
	file := l.files[i-len(l.texts)]
	return l.r.wrap("DataTransferItem", &transferItem{dom.Entry{Name: file.Type, File: file}, l.dataTransfer})
}

type transferItem struct {
	dom.Entry
	of *dataTransfer
}

func (r *realm) defineTransferItems(c class[*transferItems]) {
	listLike(c, false)
	c.method("add", 1, func(l *transferItems, a args) Value {
		if l.access != readWrite {
			return null
		}
		if file, ok := unwrap[*blob](a.at(0)); ok {
			l.files = append(l.files, file.File)
			return l.item(l.length() - 1)
		}
		l.set(a.str(1), a.str(0))
		return l.item(len(l.texts) - 1)
	})
	c.action("remove", 1, func(l *transferItems, a args) {
		if l.access != readWrite {
			r.throw("InvalidStateError", "the list can no longer be changed")
		}
		if i := a.uint(0); i < len(l.texts) {
			l.texts = slices.Delete(l.texts, i, i+1)
		} else if i -= len(l.texts); i < len(l.files) {
			l.files = slices.Delete(l.files, i, i+1)
		}
	})
	c.action("clear", 0, func(l *transferItems, _ args) {
		if l.access == readWrite {
			l.texts, l.files = nil, nil
		}
	})
}

func (r *realm) defineTransferItem(c class[*transferItem]) {
	c.text("kind", func(item *transferItem) string { return either(item.File != nil, "file", "string") }, nil)
	c.text("type", func(item *transferItem) string { return item.Name }, nil)
	c.method("getAsFile", 0, func(item *transferItem, _ args) Value {
		if item.File == nil || item.of.access == typesOnly {
			return null
		}
		item.of.filesRead = true
		return r.file(item.File)
	})
	c.action("getAsString", 1, func(item *transferItem, a args) {
		if callback := a.at(0); item.File == nil && item.of.access != typesOnly {
			r.post(func() { r.callback(callback, nil, str(item.Value)) })
		}
	})
}
