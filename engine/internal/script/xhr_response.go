package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/xmlparse"
	"h5i.dev/h5i/engine/web"
)

func (r *realm) defineXHRResponse(c class[*xhr]) {
	c.integer("status", func(x *xhr) int { return x.response.Status }, nil)
	c.attribute("statusText", func(x *xhr) Value { return headerText(x.response.StatusText) }, nil)
	c.text("responseURL", func(x *xhr) string { return withoutFragment(x.response.URL) }, nil)
	c.method("getResponseHeader", 1, func(x *xhr, a args) Value {
		return headerValue(x.response.Headers, infra.Lower(string(r.bytesOfBinary(a.str(0), "TypeError"))))
	})
	c.method("getAllResponseHeaders", 0, func(x *xhr, _ args) Value {
		list := sortedAndCombined(x.response.Headers)
		slices.SortStableFunc(list, func(a, b resource.Header) int { return strings.Compare(infra.Upper(a.Name), infra.Upper(b.Name)) })
		var lines strings.Builder
		for _, header := range list {
			lines.WriteString(header.Name + ": " + header.Value + "\r\n")
		}
		return headerText(lines.String())
	})
	c.action("overrideMimeType", 1, func(x *xhr, a args) {
		x.requireNoBodyYet()
		var ok bool
		if x.overrideType, ok = web.ParseMediaType(a.str(0)); !ok {
			x.overrideType = mimetype.Type{Essence: "application/octet-stream"}
		}
	})
	c.text("responseType", func(x *xhr) string { return x.responseType }, func(x *xhr, kind string) {
		if slices.Contains([]string{"", "arraybuffer", "blob", "json", "text"}, kind) || kind == "document" && r.worker == nil {
			x.requireNoBodyYet()
			x.forbidIfBlocking(x.sync, "a responseType")
			x.responseType = kind
		}
	})
	requireType := func(x *xhr, kind string) {
		if x.responseType != "" && x.responseType != kind {
			r.throw("InvalidStateError", "responseType must be '' or '%s'", kind)
		}
	}
	c.text("responseText", func(x *xhr) string { requireType(x, "text"); return x.text() }, nil)
	if r.worker == nil {
		c.attribute("responseXML", func(x *xhr) Value { requireType(x, "document"); return x.parsedResponse() }, nil)
	}
	c.attribute("response", func(x *xhr) Value {
		if x.responseType == "" || x.responseType == "text" {
			return str(x.text())
		}
		return x.parsedResponse()
	}, nil)
}

func (x *xhr) requireNoBodyYet() {
	if x.state >= xhrLoading {
		x.r.throw("InvalidStateError", "the response is already being read")
	}
}

func (x *xhr) responseMediaType() mimetype.Type {
	if kind, ok := mimetype.Parse(x.response.Headers.Get("content-type")); ok {
		return kind
	}
	return mimetype.Type{Essence: "text/xml"}
}

func (x *xhr) finalType() mimetype.Type {
	return either(x.overrideType.Essence != "", x.overrideType, x.responseMediaType())
}

func (x *xhr) finalCharset() string {
	if label := x.overrideType.Parameter("charset"); label != "" {
		return label
	}
	return x.responseMediaType().Parameter("charset")
}

// decoded is https://xhr.spec.whatwg.org/#text-response.
func (x *xhr) decoded() (text, encoding string) {
	label := x.finalCharset()
	if _, isKnown := charset.Lookup(label); !isKnown && x.responseType != "text" && x.finalType().IsXML() {
		label = declaredInXML(x.response.Body)
	}
	return charset.Decode(x.response.Body, label, charset.UTF8)
}

func (x *xhr) text() string {
	text, _ := x.decoded()
	return text
}

// declaredInXML returns the encoding that an XML declaration names, or "".
func declaredInXML(body []byte) string {
	declaration, _, _ := strings.Cut(string(body[:min(len(body), 1024)]), "?>")
	_, rest, _ := strings.Cut(declaration, "encoding")
	if quoted := strings.FieldsFunc(rest, func(char rune) bool { return char == '"' || char == '\'' }); len(quoted) > 1 && strings.HasPrefix(declaration, "<?xml") {
		return quoted[1]
	}
	return ""
}

func (x *xhr) parsedResponse() Value {
	if x.state != xhrDone || x.response.Status == 0 {
		return null
	} else if x.parsed != nil {
		return x.parsed
	}
	r := x.r
	switch x.parsed = null; x.responseType {
	case "arraybuffer":
		x.parsed = r.arrayBuffer(x.response.Body)
	case "blob":
		x.parsed = r.typedBlob(x.response.Body, x.finalType())
	case "json":
		_ = r.vm.Try(func() { x.parsed = r.parseJSON(decodeUTF8(x.response.Body)) }) // bad JSON is null
	default:
		if doc := x.document(); doc != nil {
			doc.URL, x.parsed = withoutFragment(x.response.URL), r.node(doc.Node)
		}
	}
	return x.parsed
}

// document is https://xhr.spec.whatwg.org/#document-response.
func (x *xhr) document() (doc *dom.Document) {
	switch kind := x.finalType(); {
	case kind.Essence == "text/html" && x.responseType == "document":
		text, encoding := charset.DecodeHTML(x.response.Body, x.finalCharset(), charset.UTF8)
		doc = x.r.parseHTML(text, false)
		doc.Encoding = encoding
	case kind.IsXML():
		text, encoding := x.decoded()
		doc = x.r.newDocument(kind.Essence)
		if doc.Encoding = encoding; xmlparse.ParseDocument(doc, text) != nil {
			return nil
		}
	}
	return doc
}
