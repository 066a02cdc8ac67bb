package cdp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/renderer/wire"
)

// exchange is one fetch with its redirects, as the client hears of it. It is a fetch.Tap.
type exchange struct {
	target            *target
	id, frame, loader string
	kind              string // the protocol's ResourceType
	referrerPolicy    string

	request  fetch.Outgoing  // of the latest hop, as the client has left it
	shownURL string          // as the page asked
	response *fetch.Incoming // likewise, once there is one
	pausedAs string          // the ID under which the client last had it paused

	body       []byte
	size       int
	isKept     bool
	isComplete bool

	errorText                     string
	isRefused, isDownload, isOver bool
}

// Tap is part of tab.Inspector.
func (x *browserContext) Tap(number int, request *wire.Request) fetch.Tap {
	const longestID = 64
	x.mu.Lock()
	defer x.mu.Unlock()
	t, label := x.targetOf(number), request.Label
	if len(label.Frame) > longestID || len(label.Loader) > longestID {
		label = wire.Label{}
	}
	e := &exchange{
		target: t, id: "h5i." + strconv.FormatUint(x.nextSerial(), 10), frame: cmp.Or(label.Frame, t.id), loader: label.Loader,
		kind: resourceType(request), referrerPolicy: cmp.Or(request.ReferrerPolicy, "strict-origin-when-cross-origin"),
	}
	if request.Destination == wire.ForDocument {
		e.frame, e.loader, t.leaving = t.id, newID(), e
	}
	if e.kind == "Document" && e.loader != "" { // by which clients know a navigation's request
		e.id = e.loader
	}
	return e
}

func resourceType(request *wire.Request) string {
	switch request.Destination {
	case wire.ForDocument, wire.ForFrame:
		return "Document"
	case wire.ForStyle:
		return "Stylesheet"
	case wire.ForScript:
		return "Script"
	case wire.ForImage:
		return "Image"
	case wire.ForFont:
		return "Font"
	}
	if kind := request.Label.Type; kind == "XHR" || kind == "EventSource" {
		return kind
	}
	return "Fetch"
}

func now() float64 { return float64(time.Now().UnixMicro()) / 1e6 }

// headerObject has a header's values on lines of their own, as the protocol does.
func headerObject(header http.Header, without string) map[string]string {
	object := map[string]string{}
	for name, values := range header {
		if name != without {
			object[name] = strings.Join(values, "\n")
		}
	}
	return object
}

// describeRequest leaves out one header.
func (e *exchange) describeRequest(without string) fields {
	r := e.request
	described := fields{
		"url": e.shownURL, "method": r.Method, "headers": headerObject(r.Header, without),
		"initialPriority": "High", "referrerPolicy": e.referrerPolicy,
	}
	if r.URL != nil && r.URL.Fragment() != "" {
		described["urlFragment"] = r.URL.Fragment()
	}
	if len(r.Body) > 0 {
		described["hasPostData"], described["postDataEntries"] = true, []fields{{"bytes": r.Body}}
	}
	if len(r.Body) > 0 && utf8.Valid(r.Body) {
		described["postData"] = string(r.Body)
	}
	return described
}

func (e *exchange) describeResponse() fields {
	r := e.response
	kind, _ := web.ExtractMediaType(r.Header.Values("Content-Type")...)
	security := "insecure"
	if strings.HasPrefix(e.shownURL, "https:") {
		security = "secure"
	}
	return fields{
		"url": e.shownURL, "status": r.Status, "statusText": r.StatusText, "headers": headerObject(r.Header, "Set-Cookie"),
		"mimeType": kind.Essence, "charset": kind.Parameter("charset"), "fromDiskCache": r.IsCached, "fromServiceWorker": false,
		"connectionReused": false, "connectionId": 0, "encodedDataLength": 0, "securityState": security,
		"protocol": strings.Replace(strings.ToLower(r.Protocol), "http/2.0", "h2", 1),
	}
}

// Asking is part of fetch.Tap.
func (e *exchange) Asking(ctx context.Context, hop fetch.Outgoing) fetch.Ruling {
	t := e.target
	select {
	case <-t.running:
	case <-ctx.Done():
		return fetch.Ruling{}
	}
	var ruling fetch.Ruling
	var attachments []*attachment
	t.context.locked(func() {
		attachments = t.pageAttachments()
		ruling = e.announce(hop, attachments)
	})
	for _, a := range attachments {
		if !hop.IsFaulty && ruling.Refusal == nil && ruling.Answer == nil {
			e.offer(ctx, a, &ruling)
		}
	}
	return ruling
}

// announce tells of a hop, and returns what the client's settings make of it.
func (e *exchange) announce(hop fetch.Outgoing, attachments []*attachment) (ruling fetch.Ruling) {
	event := fields{
		"requestId": e.id, "loaderId": e.loader, "frameId": e.frame, "type": e.kind, "timestamp": now(), "wallTime": now(),
		"initiator": fields{"type": "other"}, "documentURL": e.target.URL, "redirectHasExtraInfo": false,
	}
	if e.response != nil {
		event["redirectResponse"], event["redirectHasExtraInfo"] = e.describeResponse(), e.response.Protocol != ""
	}
	if hop.URL != nil {
		e.shownURL = hop.URL.WithoutFragment()
	}
	e.response, e.request = nil, hop
	if !hop.IsFaulty {
		ruling = e.applySettings(attachments)
	}
	event["request"] = e.describeRequest("Cookie")
	e.target.emit("Network.requestWillBeSent", event)
	return ruling
}

func (e *exchange) applySettings(attachments []*attachment) fetch.Ruling {
	header, emulation := e.request.Header, e.target.context.emulation
	ruling := fetch.Ruling{Header: header}
	if emulation.UserAgent != "" {
		header.Set("User-Agent", emulation.UserAgent)
	}
	if emulation.Language != "" {
		header.Set("Accept-Language", emulation.Language)
	}
	for _, a := range attachments {
		maps.Copy(header, a.network.extraHeaders)
		ruling.SkipsCache = ruling.SkipsCache || a.network.skipsCache
		if a.network.isOffline {
			ruling.Refusal, e.errorText = errors.New("the client has set the page offline"), "net::ERR_INTERNET_DISCONNECTED"
		}
	}
	return ruling
}

// Answered is part of fetch.Tap.
func (e *exchange) Answered(head fetch.Incoming) {
	e.target.context.locked(func() {
		e.response = &head
		if head.IsCached {
			e.target.emit("Network.requestServedFromCache", fields{"requestId": e.id})
		}
		if head.Protocol == "" {
			return
		}
		e.target.emit("Network.requestWillBeSentExtraInfo", fields{
			"requestId": e.id, "headers": headerObject(head.Sent, ""), "associatedCookies": []fields{}, "connectTiming": fields{"requestTime": now()},
		})
		e.target.emit("Network.responseReceivedExtraInfo", fields{
			"requestId": e.id, "headers": headerObject(head.Header, ""), "statusCode": head.NetworkStatus,
			"blockedCookies": []fields{}, "resourceIPAddressSpace": "Unknown",
		})
	})
}

// Delivered is part of fetch.Tap.
func (e *exchange) Delivered() {
	t := e.target
	t.context.locked(func() {
		for _, a := range t.pageAttachments() {
			if a.enabled["Network"] && !e.isKept {
				t.context.bodies.keep(e)
			}
		}
		t.emit("Network.responseReceived", fields{
			"requestId": e.id, "loaderId": e.loader, "frameId": e.frame, "type": e.kind, "timestamp": now(),
			"response": e.describeResponse(), "hasExtraInfo": e.response.Protocol != "",
		})
	})
}

// Read is part of fetch.Tap.
func (e *exchange) Read(piece []byte) {
	x := e.target.context
	x.locked(func() {
		e.size += len(piece)
		x.bodies.add(e, piece)
	})
}

// Ended is part of fetch.Tap.
func (e *exchange) Ended(failure *fetch.Error) {
	t := e.target
	t.context.locked(func() {
		switch {
		case failure != nil:
			e.isRefused = failure.Kind == fetch.Refused && e.errorText == ""
			e.fail(cmp.Or(e.errorText, netError(failure)))
			e.log(failure)
		case t.leaving != e: // or else it remains to be seen whether it comes to a page
			e.finish()
		}
	})
}

func (e *exchange) finish() {
	if !e.isOver {
		e.isOver, e.isComplete = true, true
		e.target.emit("Network.loadingFinished", fields{"requestId": e.id, "timestamp": now(), "encodedDataLength": e.size})
	}
}

func (e *exchange) fail(text string) {
	if !e.isOver {
		e.isOver, e.errorText = true, text
		e.target.emit("Network.loadingFailed",
			fields{"requestId": e.id, "timestamp": now(), "type": e.kind, "errorText": text, "canceled": text == netAborted})
	}
}

// log puts h5i's own account of a failure on the console, since an error's name has no room for it.
func (e *exchange) log(failure *fetch.Error) {
	if e.errorText != netAborted {
		e.target.log("network", e.shownURL, "Failed to load resource: "+e.errorText+" (h5i: "+failure.Message+")")
	}
}

func (t *target) log(source, url, text string) {
	t.emit("Log.entryAdded", fields{"entry": fields{"source": source, "level": "error", "text": text, "url": url, "timestamp": now() * 1000}})
}

// netError returns Chromium's name for a failure, which clients match.
func netError(failure *fetch.Error) string {
	_, isLookUp := errors.AsType[*net.DNSError](failure)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](failure)
	switch {
	case failure.Kind == fetch.Refused || failure.Kind == fetch.ReceiptUnwritable:
		return "net::ERR_BLOCKED_BY_CLIENT"
	case failure.Kind == fetch.Timeout:
		return "net::ERR_TIMED_OUT"
	case errors.Is(failure, context.Canceled):
		return netAborted
	case isLookUp:
		return "net::ERR_NAME_NOT_RESOLVED"
	case isCertificate:
		return "net::ERR_CERT_AUTHORITY_INVALID"
	case errors.Is(failure, syscall.ECONNREFUSED):
		return "net::ERR_CONNECTION_REFUSED"
	case errors.Is(failure, syscall.ECONNRESET):
		return "net::ERR_CONNECTION_RESET"
	case errors.Is(failure, io.EOF), errors.Is(failure, io.ErrUnexpectedEOF):
		return "net::ERR_EMPTY_RESPONSE"
	}
	return "net::ERR_FAILED"
}
