package script

import (
	"cmp"
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/serialize"
	"h5i.dev/h5i/engine/internal/xmlparse"
)

const (
	xhrUnsent = iota
	xhrOpened
	xhrHeadersReceived
	xhrLoading
	xhrDone
)

// xhr follows https://xhr.spec.whatwg.org.
type xhr struct {
	eventTarget
	xhrCall
	upload                     eventTarget
	state, timeout             int
	withCredentials            bool
	responseType, overrideType string
}

// xhrCall is what open starts afresh.
type xhrCall struct {
	request    resource.Request
	response   resource.Response
	sync, sent bool
	transfer   *page.Transfer
	timer      *loop.Timer
	parsed     Value
}

func (r *realm) defineXHREventTarget(c services) {
	c.handlers("loadstart progress abort error load timeout loadend")
}

func (r *realm) defineXHR(c class[*xhr]) {
	c.constructor(0, func(args) *xhr {
		x := new(xhr)
		r.wrap("XMLHttpRequestUpload", &x.upload)
		return x
	})
	c.constants(0, "UNSENT OPENED HEADERS_RECEIVED LOADING DONE")
	c.handlers("readystatechange")
	c.integer("readyState", func(x *xhr) int { return x.state }, nil)
	c.integer("timeout", func(x *xhr) int { return x.timeout }, func(x *xhr, timeout int) { x.timeout = timeout })
	c.flag("withCredentials", func(x *xhr) bool { return x.withCredentials }, func(x *xhr, on bool) { x.withCredentials = on })
	c.attribute("upload", func(x *xhr) Value { return x.upload.object }, nil)
	c.action("open", 2, func(x *xhr, a args) {
		wanted := resource.Request{Method: r.validMethod(a.str(0), "SyntaxError", "SecurityError"), URL: r.resolve(a.str(1), "SyntaxError"), Mode: "cors"}
		if user := a.nullable(3); user != "" {
			wanted.Headers = resource.Headers{{Name: "authorization", Value: "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+a.nullable(4)))}}
		}
		x.stop()
		if x.xhrCall = (xhrCall{request: wanted, sync: len(a) > 2 && !a.bool(2)}); x.state != xhrOpened {
			x.setState(xhrOpened)
		}
	})
	c.action("setRequestHeader", 2, func(x *xhr, a args) {
		x.requireOpened()
		x.request.Headers = append(x.request.Headers, r.validHeader(a.str(0), a.str(1), "SyntaxError"))
	})
	c.action("send", 0, (*xhr).send)
	c.action("abort", 0, func(x *xhr, _ args) {
		if x.sent {
			x.fail("abort")
		}
		if x.state == xhrDone {
			x.state, x.response = xhrUnsent, resource.Response{}
		}
	})
	r.defineXHRResponse(c)
}

func (x *xhr) requireOpened() {
	if x.state != xhrOpened || x.sent {
		x.r.throw("InvalidStateError", "the request must be opened and not yet sent")
	}
}

func (x *xhr) setState(state int) {
	x.state = state
	x.fire("readystatechange")
}

func (x *xhr) stop() {
	x.transfer.Abort()
	x.r.page.Loop.Stop(x.timer)
	x.sent = false
}

func (x *xhr) send(a args) {
	x.requireOpened()
	r, q := x.r, &x.request
	if content := a.at(0); !isNullish(content) && q.Method != "GET" && q.Method != "HEAD" {
		var contentType string
		if n, isNode := unwrap[*dom.Node](content); isNode {
			q.Body, contentType = []byte(serialize.XML(n)), "application/xml;charset=UTF-8"
		} else {
			q.Body, contentType = r.extractBody(content)
		}
		q.Headers = withDefaultType(q.Headers, contentType)
	}
	q.Credentials, q.Headers = either(x.withCredentials, "include", "same-origin"), sortedAndCombined(q.Headers)
	if x.sent, q.Stream = true, !x.sync; x.sync {
		if x.response = *r.frame.FetchNow(*q); x.response.Error != "" {
			x.state, x.sent = xhrDone, false
			r.throw("NetworkError", "Failed to load %s", q.URL)
		}
		x.finish()
		return
	}
	if x.progress("loadstart", 0, 0); q.Body != nil {
		x.upload.progress("loadstart", 0, len(q.Body))
	}
	if !x.sent {
		return
	}
	x.transfer = r.frame.Fetch(*q, x.receiveHead, x.receive)
	if x.timeout > 0 {
		x.timer = r.frame.After(time.Duration(x.timeout)*time.Millisecond, func() { x.fail("timeout") })
	}
}

func (x *xhr) receiveHead(head *resource.Response) {
	if head.Error != "" {
		x.receive(&resource.Chunk{Error: head.Error})
		return
	}
	transfer, size := x.transfer, len(x.request.Body)
	for _, kind := range [...]string{"progress", "load", "loadend"} {
		if size > 0 {
			x.upload.progress(kind, size, size)
		}
	}
	x.response, x.response.Body = *head, nil
	if x.setState(xhrHeadersReceived); !head.Streaming && x.transfer == transfer && x.sent {
		x.receive(&resource.Chunk{Data: head.Body, Last: true})
	}
}

func (x *xhr) total() int {
	total, _ := strconv.Atoi(x.response.Headers.Get("content-length")) // 0 is unknown
	return total
}

func (x *xhr) receive(chunk *resource.Chunk) {
	if chunk.Error != "" {
		x.r.logFailure(x.request.URL, chunk.Error)
		x.fail("error")
		return
	}
	transfer := x.transfer
	if x.response.Body = append(x.response.Body, chunk.Data...); len(chunk.Data) > 0 {
		x.setState(xhrLoading)
		x.progress("progress", len(x.response.Body), x.total())
	}
	if chunk.Last && x.transfer == transfer && x.sent {
		x.finish()
	}
}

func (x *xhr) finish() {
	loaded, total := len(x.response.Body), x.total()
	x.stop()
	x.setState(xhrDone)
	x.progress("load", loaded, total)
	x.progress("loadend", loaded, total)
}

func (x *xhr) fail(kind string) {
	uploading := x.state == xhrOpened && x.request.Body != nil
	x.stop()
	x.response = resource.Response{}
	if x.setState(xhrDone); uploading {
		x.upload.progress(kind, 0, 0)
		x.upload.progress("loadend", 0, 0)
	}
	x.progress(kind, 0, 0)
	x.progress("loadend", 0, 0)
}

func (r *realm) defineXHRResponse(c class[*xhr]) {
	c.integer("status", func(x *xhr) int { return x.response.Status }, nil)
	c.text("statusText", func(x *xhr) string { return x.response.StatusText }, nil)
	c.text("responseURL", func(x *xhr) string { return withoutFragment(x.response.URL) }, nil)
	c.method("getResponseHeader", 1, func(x *xhr, a args) Value {
		name := infra.Lower(a.str(0))
		return optional(x.response.Headers.Get(name), hasHeader(x.response.Headers, name))
	})
	c.method("getAllResponseHeaders", 0, func(x *xhr, _ args) Value {
		var lines strings.Builder
		for _, header := range sortedAndCombined(x.response.Headers) {
			lines.WriteString(header.Name + ": " + header.Value + "\r\n")
		}
		return str(lines.String())
	})
	c.action("overrideMimeType", 1, func(x *xhr, a args) { x.overrideType = a.str(0) })
	c.text("responseType", func(x *xhr) string { return x.responseType }, func(x *xhr, kind string) {
		if kind == "" || infra.HasToken("arraybuffer blob document json text", kind) {
			x.responseType = kind
		}
	})
	requireType := func(x *xhr, kind string) {
		if x.responseType != "" && x.responseType != kind {
			r.throw("InvalidStateError", "responseType must be '' or '%s'", kind)
		}
	}
	c.text("responseText", func(x *xhr) string { requireType(x, "text"); return x.text() }, nil)
	c.attribute("responseXML", func(x *xhr) Value { requireType(x, "document"); return x.parsedResponse() }, nil)
	c.attribute("response", func(x *xhr) Value {
		if x.responseType == "" || x.responseType == "text" {
			return str(x.text())
		}
		return x.parsedResponse()
	}, nil)
}

func (x *xhr) finalType() mimetype.Type {
	kind, _ := mimetype.Parse(cmp.Or(x.overrideType, x.response.Headers.Get("content-type"), "text/xml"))
	return kind
}

func (x *xhr) text() string {
	text, _ := charset.Decode(x.response.Body, x.finalType().Parameter("charset"), charset.UTF8)
	return text
}

func (x *xhr) parsedResponse() Value {
	if x.state != xhrDone || x.response.Status == 0 {
		return null
	} else if x.parsed != nil {
		return x.parsed
	}
	r, kind := x.r, x.finalType()
	switch x.parsed = null; {
	case x.responseType == "arraybuffer":
		x.parsed = r.arrayBuffer(x.response.Body)
	case x.responseType == "blob":
		x.parsed = r.blob(x.response.Body, kind.Essence)
	case x.responseType == "json":
		_ = r.vm.Try(func() { x.parsed = r.parseJSON(decodeUTF8(x.response.Body)) }) // bad JSON is null
	case kind.Essence == "text/html" && x.responseType == "document":
		doc := r.parseHTML(x.text(), false)
		doc.URL, x.parsed = x.response.URL, r.node(doc.Node)
	case kind.IsXML():
		if doc := r.newDocument(kind.Essence); xmlparse.ParseDocument(doc, x.text()) == nil {
			doc.URL, x.parsed = x.response.URL, r.node(doc.Node)
		}
	}
	return x.parsed
}
