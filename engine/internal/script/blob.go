package script

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/mimetype"
)

// blob is a Blob or a File. Its bytes never change.
type blob struct {
	*dom.File
	isFile bool
}

func (b *blob) bindTo(object *goja.Object, r *realm) {
	if b.isFile {
		r.files[b.File] = object
	}
}

func (r *realm) blob(data []byte, kind string) *goja.Object {
	return r.wrap("Blob", &blob{File: &dom.File{Data: data, Type: blobType(kind)}})
}

func (r *realm) file(file *dom.File) Value {
	if known := r.files[file]; known != nil {
		return known
	}
	return r.wrap("File", &blob{file, true})
}

func (r *realm) fileList(files *[]*dom.File) *goja.Object {
	return r.wrap("FileList", &valueList{func() (items []Value) {
		for _, file := range *files {
			items = append(items, r.file(file))
		}
		return items
	}})
}

func blobType(kind string) string {
	return either(strings.ContainsFunc(kind, func(c rune) bool { return c < ' ' || c > '~' }), "", infra.Lower(kind))
}

func (r *realm) joinParts(parts Value, options dictionary) *dom.File {
	file := &dom.File{}
	if parts != undefined {
		for _, part := range sequence(r, parts, itself) {
			if b, ok := unwrap[*blob](part); ok {
				file.Data = append(file.Data, b.Data...)
			} else if data, ok := r.bytesOf(part); ok {
				file.Data = append(file.Data, data...)
			} else {
				file.Data = append(file.Data, toString(part)...)
			}
		}
	}
	file.Type = blobType(options.strOr("type", ""))
	return file
}

func decodeUTF8(data []byte) string {
	return strings.TrimPrefix(charset.DecodeAs(data, charset.UTF8), "\ufeff")
}

func (r *realm) defineBlob(c class[*blob]) {
	c.constructor(0, func(a args) *blob { return &blob{File: r.joinParts(a.at(0), a.options(1))} })
	c.integer("size", func(b *blob) int { return len(b.Data) }, nil)
	c.text("type", func(b *blob) string { return b.Type }, nil)
	c.method("slice", 0, func(b *blob, a args) Value {
		size := int64(len(b.Data))
		offset := func(i int, fallback int64) int64 {
			if a.has(i) {
				if fallback = a.at(i).ToInteger(); fallback < 0 {
					fallback += size
				}
			}
			return min(max(fallback, 0), size)
		}
		start := offset(0, 0)
		return r.blob(b.Data[start:max(start, offset(1, size))], a.strOr(2, ""))
	})
	c.async("text", 0, func(b *blob, _ args) Value { return str(decodeUTF8(b.Data)) })
	c.async("arrayBuffer", 0, func(b *blob, _ args) Value { return r.arrayBuffer(b.Data) })
	c.async("bytes", 0, func(b *blob, _ args) Value { return r.byteArray(b.Data) })
	c.method("stream", 0, func(b *blob, _ args) Value { return r.bodyStream(&body{data: b.Data}) })
}

func (r *realm) defineFile(c class[*blob]) {
	c.constructor(2, func(a args) *blob {
		file := r.joinParts(a.at(0), a.options(2))
		file.Name, file.Modified = a.str(1), int64(a.options(2).floatOr("lastModified", float64(r.page.Loop.Now().UnixMilli())))
		return &blob{file, true}
	})
	c.text("name", func(b *blob) string { return b.Name }, nil)
	c.number("lastModified", func(b *blob) float64 { return float64(b.Modified) }, nil)
	c.fixed("webkitRelativePath", str(""))
}

type fileReader struct {
	eventTarget
	state, serial int
	result        Value
}

func (t *eventTarget) progress(kind string, loaded, total int) {
	t.dispatch(t.r.newEvent("ProgressEvent", kind, 0, field{"lengthComputable", boolean(total > 0)}, field{"loaded", integer(loaded)}, field{"total", integer(total)}))
}

func (r *realm) defineFileReader(c class[*fileReader]) {
	const loading, done = 1, 2
	c.constructor(0, func(args) *fileReader { return &fileReader{result: null} })
	c.constants(0, "EMPTY LOADING DONE")
	c.handlers("loadstart progress load abort error loadend")
	c.integer("readyState", func(f *fileReader) int { return f.state }, nil)
	c.attribute("result", func(f *fileReader) Value { return f.result }, nil)
	c.fixed("error", null)
	c.action("abort", 0, func(f *fileReader, _ args) {
		if f.result = null; f.state == loading {
			f.state, f.serial = done, f.serial+1
			f.progress("abort", 0, 0)
			f.progress("loadend", 0, 0)
		}
	})
	reads := func(name string, convert func(*blob, args) Value) {
		c.action("readAs"+name, 1, func(f *fileReader, a args) {
			b := expect[*blob](r, a.at(0), "Blob")
			if f.state == loading {
				r.throw("InvalidStateError", "the reader is busy")
			}
			f.state, f.result, f.serial = loading, null, f.serial+1
			result, serial := convert(b, a), f.serial
			r.frame.Post(func() {
				for _, kind := range [...]string{"loadstart", "progress", "load", "loadend"} {
					if f.serial != serial {
						return
					} else if kind == "load" {
						f.state, f.result = done, result
					}
					f.progress(kind, len(b.Data), len(b.Data))
				}
			})
		})
	}
	reads("ArrayBuffer", func(b *blob, _ args) Value { return r.arrayBuffer(b.Data) })
	reads("BinaryString", func(b *blob, _ args) Value { return str(binaryString(b.Data)) })
	reads("DataURL", func(b *blob, _ args) Value {
		return str("data:" + cmp.Or(b.Type, "application/octet-stream") + ";base64," + base64.StdEncoding.EncodeToString(b.Data))
	})
	reads("Text", func(b *blob, a args) Value {
		kind, _ := mimetype.Parse(b.Type)
		text, _ := charset.Decode(b.Data, a.strOr(1, kind.Parameter("charset")), charset.UTF8)
		return str(text)
	})
}
