package script

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/resource"
)

// body is the bytes of a request or response, which may still be arriving.
// It becomes a ReadableStream only if script asks for one.
type body struct {
	data     []byte
	arriving bool
	failure  Value
	watchers []func()
	cancel   func()
	stream   *goja.Object
	used     bool
}

func (b *body) update() {
	for _, watcher := range slices.Clone(b.watchers) {
		watcher()
	}
}

func (b *body) end(failure Value) {
	if b.arriving {
		b.arriving, b.failure = false, failure
		b.update()
	}
}

// fail spoils a body even if all of it has arrived, as aborting its request does.
func (b *body) fail(reason Value) {
	b.arriving, b.failure = false, reason
	b.update()
}

// watch calls a function now, and whenever more has arrived.
func (b *body) watch(watcher func()) {
	b.watchers = append(b.watchers, watcher)
	watcher()
}

//go:embed js/streams.js
var streamsSource string

func (r *realm) streams() dictionary {
	return dictionary{r.library("streams", streamsSource, r.class("AbortController").constructor, r.class("TextEncoder").constructor, r.class("TextDecoder").constructor,
		r.function("", 0, r.codec))}
}

func (r *realm) defineStreams() {
	for name := range strings.FieldsSeq(`ReadableStream ReadableStreamDefaultReader ReadableStreamDefaultController WritableStream
		WritableStreamDefaultWriter TransformStream CountQueuingStrategy ByteLengthQueuingStrategy TextEncoderStream TextDecoderStream
		CompressionStream DecompressionStream`) {
		r.lazyGlobal(name, func() Value { return r.streams().get(name) })
	}
}

func (r *realm) bodyStream(b *body) *goja.Object {
	if b.stream != nil {
		return b.stream
	}
	open := true
	feed := optionsOf(r.call(r.streams().get("feed"), nil, r.function("", 0, func(Value, args) Value {
		if open = false; b.cancel != nil {
			b.cancel()
		}
		return nil
	})))
	b.stream = feed.get("stream").ToObject(r.vm)
	if b.used { // its bytes are another's
		r.call(r.streams().get("spend"), nil, b.stream)
		return b.stream
	}
	b.watch(func() {
		// The stream takes the bytes over, so that an endless response does not pile up here.
		if open && len(b.data) > 0 {
			r.call(feed.get("write"), nil, r.byteArray(b.data))
		}
		if b.data = nil; open && !b.arriving || b.failure != nil {
			open = false
			r.call(feed.get("end"), nil, orUndefined(b.failure))
		}
	})
	return b.stream
}

func (r *realm) isUsed(b *body) bool {
	return b != nil && (b.used || b.stream != nil && r.call(r.streams().get("isDisturbed"), nil, b.stream).ToBoolean())
}

func (r *realm) requireUnused(b *body) {
	if r.isUsed(b) || b != nil && b.stream != nil && b.stream.Get("locked").ToBoolean() {
		r.throwType("the body has already been read")
	}
}

// readAll consumes a body, which may be nil.
func (r *realm) readAll(b *body, done func([]byte), failed func(Value)) {
	if r.requireUnused(b); b == nil {
		done(nil)
		return
	}
	if b.used = true; b.stream != nil {
		r.then(r.call(r.streams().get("readAll"), nil, b.stream), func(all Value) { done(r.expectBytes(all)) }, failed)
		return
	}
	b.watch(func() {
		if b.failure != nil {
			failed(b.failure)
		} else if !b.arriving {
			done(b.data)
		}
	})
}

func (r *realm) cloneBody(b *body) *body {
	if r.requireUnused(b); b == nil {
		return nil
	}
	clone := new(body)
	if b.stream != nil {
		branches := sequence(r, r.call(b.stream.Get("tee"), b.stream), r.expectObject)
		b.stream, clone.stream = branches[0], branches[1]
		return clone
	}
	// The transfer is needed until both have given it up.
	if cancel, wanted := b.cancel, 2; cancel != nil {
		b.cancel = func() {
			if wanted--; wanted == 0 {
				cancel()
			}
		}
		clone.cancel = b.cancel
	}
	copied := 0
	b.watch(func() {
		clone.data, clone.arriving, clone.failure = append(clone.data, b.data[copied:]...), b.arriving, b.failure
		if copied = len(b.data); b.stream != nil {
			copied = 0
		}
		clone.update()
	})
	return clone
}

// takeBody moves a body, which may be nil, to another request.
func (r *realm) takeBody(b *body) *body {
	if r.requireUnused(b); b == nil {
		return nil
	}
	if b.used = true; b.stream == nil {
		return &body{data: b.data}
	}
	return &body{stream: r.call(r.streams().get("proxy"), nil, b.stream).ToObject(r.vm)}
}

func (r *realm) cancelBody(b *body, reason Value) {
	if b != nil && b.stream != nil {
		r.then(r.call(b.stream.Get("cancel"), b.stream, reason), func(Value) {}, func(Value) {})
	}
}

// extractBody is https://fetch.spec.whatwg.org/#concept-bodyinit-extract, for all but a stream.
func (r *realm) extractBody(value Value) (data []byte, contentType string) {
	if h := handleOf(value); h != nil {
		switch self := h.self.(type) {
		case *blob:
			return self.Data, self.Type
		case *formData:
			return forms.Encode(self.entries, forms.Multipart, charset.UTF8)
		case *searchParams:
			return []byte(self.String()), forms.URLEncoded + ";charset=UTF-8"
		}
	}
	if data, ok := r.bytesOf(value); ok {
		return slices.Clone(data), ""
	}
	return []byte(toString(value)), "text/plain;charset=UTF-8"
}

// message is what a Request and a Response share.
type message struct {
	headers *headers
	body    *body
}

func (m *message) contents() *message { return m }

func (r *realm) setBody(m *message, value Value) {
	if r.singletons["streams"] != nil && r.vm.InstanceOf(value, r.streams().get("ReadableStream").ToObject(r.vm)) {
		m.body = &body{stream: value.ToObject(r.vm)}
		r.requireUnused(m.body)
		return
	}
	data, contentType := r.extractBody(value)
	if m.body = (&body{data: data}); contentType != "" && !hasHeader(m.headers.list, "content-type") {
		m.headers.append(resource.Header{Name: "content-type", Value: contentType})
	}
}

func (r *realm) cloneMessage(m message) message {
	return message{m.headers.clone(), r.cloneBody(m.body)}
}

func defineMessage[T interface{ contents() *message }](c class[T]) {
	r := c.r
	c.attribute("headers", func(self T) Value { return self.contents().headers.valueIn(r) }, nil)
	c.flag("bodyUsed", func(self T) bool { return r.isUsed(self.contents().body) }, nil)
	c.attribute("body", func(self T) Value {
		if b := self.contents().body; b != nil {
			return r.bodyStream(b)
		}
		return null
	}, nil)
	reads := func(name string, convert func(data []byte, contentType string) Value) {
		c.async(name, 0, func(self T, _ args) Value {
			p, m := r.newPromise(), self.contents()
			r.readAll(m.body, func(data []byte) { p.settle(func() Value { return convert(data, m.headers.list.Get("content-type")) }) }, p.reject)
			return p.value()
		})
	}
	reads("text", func(data []byte, _ string) Value { return str(decodeUTF8(data)) })
	reads("json", func(data []byte, _ string) Value { return r.parseJSON(decodeUTF8(data)) })
	reads("arrayBuffer", func(data []byte, _ string) Value { return r.arrayBuffer(data) })
	reads("bytes", func(data []byte, _ string) Value { return r.byteArray(data) })
	reads("blob", func(data []byte, contentType string) Value {
		kind, _ := mimetype.Parse(contentType)
		return r.typedBlob(data, kind)
	})
	reads("formData", func(data []byte, contentType string) Value {
		entries, err := parseFormBody(data, contentType)
		if err != nil {
			r.throwType("the body is not a form: %v", err)
		}
		return r.wrap("FormData", &formData{entries: entries})
	})
}

// typedBlob keeps the case of a type's parameters, such as a boundary, which Blob's constructor would not.
func (r *realm) typedBlob(data []byte, kind mimetype.Type) Value {
	return r.wrap("Blob", &blob{File: &dom.File{Data: data, Type: kind.String()}})
}

func parseFormBody(data []byte, contentType string) (entries []dom.Entry, err error) {
	kind, _ := mimetype.Parse(contentType)
	if kind.Essence == forms.URLEncoded {
		return parseQuery(string(data)), nil
	}
	if kind.Essence != "multipart/form-data" {
		return nil, fmt.Errorf("its type is %q", contentType)
	}
	for reader := multipart.NewReader(bytes.NewReader(data), kind.Parameter("boundary")); ; {
		part, err := reader.NextRawPart()
		if errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		content, _ := io.ReadAll(part) // the next part reports a cut
		entry := dom.Entry{Name: part.FormName(), Value: string(content)}
		if part.FileName() != "" {
			entry.File = &dom.File{Name: part.FileName(), Type: cmp.Or(part.Header.Get("Content-Type"), "text/plain"), Data: content}
		}
		entries = append(entries, entry)
	}
}
