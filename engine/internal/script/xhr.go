package script

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/serialize"
	"h5i.dev/h5i/engine/internal/weburl"
	"h5i.dev/h5i/engine/web"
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
	upload          eventTarget
	state, timeout  int
	withCredentials bool
	responseType    string
	overrideType    mimetype.Type
	attempt         int // rises when a request ends, so that a step can tell whether a listener has ended its own
}

// xhrCall is what open starts afresh.
type xhrCall struct {
	request    resource.Request
	login      string // for Authorization, unless the page sets that
	response   resource.Response
	sync, sent bool
	uploading  bool // the upload has listeners, and its last event is still to come
	began      time.Time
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
	c.attribute("timeout", func(x *xhr) Value { return integer(x.timeout) }, func(x *xhr, timeout Value) {
		x.forbidIfBlocking(x.sync, "a timeout")
		if x.timeout = toUint32(timeout); x.sent && x.transfer != nil {
			x.armTimeout()
		}
	})
	c.flag("withCredentials", func(x *xhr) bool { return x.withCredentials }, func(x *xhr, on bool) {
		if x.state > xhrOpened || x.sent {
			r.throw("InvalidStateError", "the request has been sent")
		}
		x.withCredentials = on
	})
	c.attribute("upload", func(x *xhr) Value { return x.upload.object }, nil)
	c.action("open", 2, (*xhr).open)
	c.action("setRequestHeader", 2, func(x *xhr, a args) {
		name, value := a.str(0), a.str(1)
		x.requireOpened()
		if header := r.validHeader(name, value, "SyntaxError"); requestGuard.admits(header) {
			x.request.Headers, x.request.Spellings = append(x.request.Headers, header), spelled(x.request.Spellings, name)
		}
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

func (x *xhr) open(a args) {
	r := x.r
	method := string(r.bytesOfBinary(a.str(0), "TypeError"))
	if r.frame.Discarded {
		r.throw("InvalidStateError", "the request's document is no longer shown")
	}
	call := xhrCall{sync: len(a) > 2 && !a.bool(2)}
	call.request = resource.Request{Method: r.validMethod(method, "SyntaxError", "SecurityError"), Mode: "cors"}
	call.request.URL, call.login = splitLogin(r.resolve(a.str(1), "SyntaxError"), a.nullable(3), a.nullable(4))
	x.forbidIfBlocking(call.sync && (x.timeout != 0 || x.responseType != ""), "a timeout or a responseType")
	x.stop()
	if x.xhrCall = call; x.state != xhrOpened {
		x.setState(xhrOpened)
	}
}

// splitLogin takes any user name and password out of a URL, and returns them, or those given, as Basic has them.
func splitLogin(address, user, password string) (url, login string) {
	if strings.Contains(address, "@") {
		if parsed, ok := weburl.Parse("", address, ""); ok {
			user, password = cmp.Or(user, weburl.PercentDecode(parsed.Username())), cmp.Or(password, weburl.PercentDecode(parsed.Password()))
			parsed.SetUsername("")
			parsed.SetPassword("")
			address = parsed.Href()
		}
	}
	if user+password == "" {
		return address, ""
	}
	return address, "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// forbidIfBlocking refuses what the standard withholds from a request that would freeze a window.
func (x *xhr) forbidIfBlocking(blocks bool, what string) {
	if blocks && x.r.worker == nil {
		x.r.throw("InvalidAccessError", "a synchronous request of a window cannot have %s", what)
	}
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
	x.attempt++
}

func (x *xhr) send(a args) {
	x.requireOpened()
	q := &x.request
	if content := a.at(0); !isNullish(content) && q.Method != "GET" && q.Method != "HEAD" {
		x.setBody(content)
	}
	if x.login != "" && !hasHeader(q.Headers, "authorization") {
		q.Headers = append(q.Headers, resource.Header{Name: "authorization", Value: x.login})
	}
	q.Credentials, q.Headers = either(x.withCredentials, "include", "same-origin"), sortedAndCombined(q.Headers)
	q.Label.Type = "XHR"
	if x.sent, q.Stream = true, !x.sync; x.sync {
		x.sendNow()
		return
	}
	attempt := x.attempt
	x.uploading = q.Body != nil && x.upload.listensTo("loadstart", "progress", "abort", "error", "load", "timeout", "loadend")
	if x.progress("loadstart", 0, 0); x.uploading && x.attempt == attempt {
		x.upload.progress("loadstart", 0, len(q.Body))
	}
	if x.attempt == attempt {
		x.began, x.transfer = x.r.page.Loop.Now(), x.r.frame.Fetch(*q, x.receiveHead, x.receive)
		x.armTimeout()
	}
}

func (x *xhr) setBody(content Value) {
	q := &x.request
	var contentType string
	n, isNode := unwrap[*dom.Node](content)
	switch {
	case !isNode || n != n.Doc.Node:
		q.Body, contentType = x.r.extractBody(content)
	case n.Doc.IsXML:
		q.Body, contentType = []byte(serialize.XML(n)), "application/xml;charset=UTF-8"
	default:
		q.Body, contentType = []byte(serialize.Inner(n)), "text/html;charset=UTF-8"
	}
	// Text has just been made UTF-8, whatever the page meant it to be.
	_, isBlob := unwrap[*blob](content)
	given, _ := web.ParseMediaType(q.Headers.Get("content-type"))
	if label := given.Parameter("charset"); label != "" && !infra.EqualFold(label, "utf-8") && !isBlob && strings.HasSuffix(contentType, "=UTF-8") {
		q.Headers = slices.DeleteFunc(q.Headers, func(header resource.Header) bool { return header.Name == "content-type" })
		contentType = given.WithParameter("charset", "UTF-8").String()
	}
	q.Headers = withDefaultType(q.Headers, contentType)
}

func (x *xhr) sendNow() {
	began := x.r.page.Loop.Now()
	response := x.r.frame.FetchNow(x.request)
	isLate := x.timeout > 0 && x.r.page.Loop.Now().Sub(began) > time.Duration(x.timeout)*time.Millisecond
	if isLate || response.Error != "" {
		x.stop()
		x.state = xhrDone
		x.r.throw(either(isLate, "TimeoutError", "NetworkError"), "Failed to load %s", x.request.URL)
	}
	x.response = *response
	x.finish()
}

// armTimeout counts from when the request was sent, also if the timeout has been changed since.
func (x *xhr) armTimeout() {
	clock := x.r.page.Loop
	if clock.Stop(x.timer); x.timeout > 0 {
		left := time.Duration(x.timeout)*time.Millisecond - clock.Now().Sub(x.began)
		x.timer = x.r.frame.After(max(0, left), func() { x.fail("timeout") })
	}
}

func (x *xhr) receiveHead(head *resource.Response) {
	if head.Error != "" {
		x.receive(&resource.Chunk{Error: head.Error})
		return
	}
	attempt, size := x.attempt, len(x.request.Body)
	if x.uploading {
		x.uploading = false
		for _, kind := range [...]string{"progress", "load", "loadend"} {
			x.upload.progress(kind, size, size)
		}
	}
	if x.attempt != attempt {
		return
	}
	x.response, x.response.Body = *head, nil
	if x.setState(xhrHeadersReceived); !head.Streaming && x.attempt == attempt {
		x.receive(&resource.Chunk{Data: head.Body, Last: true})
	}
}

// total is 0 if the length is not known, as it is not of a body that was compressed.
func (x *xhr) total() int {
	total, _ := strconv.Atoi(x.response.Headers.Get("content-length"))
	return either(hasHeader(x.response.Headers, "content-encoding"), 0, total)
}

func (x *xhr) receive(chunk *resource.Chunk) {
	if chunk.Error != "" {
		x.r.logFailure(x.request.URL, chunk.Error)
		x.fail("error")
		return
	}
	attempt := x.attempt
	if x.response.Body = append(x.response.Body, chunk.Data...); len(chunk.Data) > 0 {
		x.setState(xhrLoading)
	}
	if x.attempt == attempt && (len(chunk.Data) > 0 || chunk.Last && len(x.response.Body) == 0) {
		x.progress("progress", len(x.response.Body), x.total())
	}
	if chunk.Last && x.attempt == attempt {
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
	uploading := x.uploading
	x.stop()
	x.response, x.uploading = resource.Response{}, false
	if x.setState(xhrDone); uploading {
		x.upload.progress(kind, 0, 0)
		x.upload.progress("loadend", 0, 0)
	}
	x.progress(kind, 0, 0)
	x.progress("loadend", 0, 0)
}
