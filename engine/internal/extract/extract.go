// Package extract fills in a JSON schema of CSS selectors from a page.
package extract

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/innertext"
	"h5i.dev/h5i/engine/internal/visible"
)

// ErrNoMatch says that the schema is sound but none of its selectors matched.
var ErrNoMatch = errors.New("no selector in the schema matches this page")

// Run returns a JSON object with the schema's keys, in the schema's order. A
// single value that is missing is null. Any error but ErrNoMatch is the schema's.
//
// Text comes only from elements that are shown, and from the title and JSON
// data blocks, which never are. An attribute comes from any element.
func Run(root *dom.Node, schema string) (string, error) {
	fields, err := parseSchema(schema)
	if err != nil {
		return "", err
	}
	var w writer
	w.object(root, fields)
	if !w.matched {
		return "", ErrNoMatch
	}
	return w.String(), nil
}

type writer struct {
	bytes.Buffer
	matched bool
}

func (w *writer) object(scope *dom.Node, fields []field) {
	w.WriteByte('{')
	for i, f := range fields {
		if i > 0 {
			w.WriteByte(',')
		}
		w.quote(f.name)
		w.WriteByte(':')
		switch found := f.find(scope); {
		case f.many:
			w.list(found, f)
		case len(found) == 0:
			w.WriteString("null")
		default:
			w.value(found[0], f)
		}
	}
	w.WriteByte('}')
}

func (w *writer) list(found []*dom.Node, f field) {
	w.WriteByte('[')
	for i, n := range found {
		if i > 0 {
			w.WriteByte(',')
		}
		w.value(n, f)
	}
	w.WriteByte(']')
}

func (w *writer) value(n *dom.Node, f field) {
	w.matched = true
	if f.fields != nil {
		w.object(n, f.fields)
	} else if f.attr == "" {
		w.quote(text(n))
	} else if value, present := attribute(n, f.attr); present {
		w.quote(value)
	} else {
		w.WriteString("null")
	}
}

func (w *writer) quote(text string) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	w.Truncate(w.Len() - len("\n"))
}

func (f field) find(scope *dom.Node) (found []*dom.Node) {
	if f.self {
		return []*dom.Node{scope}
	}
	for _, n := range f.selector.All(scope) {
		if f.attr == "" && !isData(n) && !isShown(n) && (f.fields == nil || n.Ancestor(atom.Head) == nil) {
			continue
		}
		if found = append(found, n); !f.many || len(found) == f.limit {
			break
		}
	}
	return found
}

// isShown is true of an option in a closed select, which one click would show.
func isShown(n *dom.Node) bool {
	if n.Tag() == atom.Option && forms.SelectOf(n) != nil {
		n = forms.SelectOf(n)
	}
	return n.IsRendered()
}

func isData(n *dom.Node) bool {
	return n.Tag() == atom.Title || n.Tag() == atom.Script && strings.HasSuffix(infra.Lower(n.Attr("type")), "json")
}

func text(n *dom.Node) string {
	switch {
	case isData(n):
		return infra.Trim(n.ChildText())
	case n.Tag() == atom.Option:
		return forms.OptionLabel(n)
	}
	return strings.TrimSpace(innertext.Page(n))
}

func attribute(n *dom.Node, name string) (value string, present bool) {
	if n.IsHTML() {
		name = infra.Lower(name)
	}
	if name == "value" && forms.IsTextField(n) {
		return visible.FieldText(n), true
	}
	value, present = n.LookupAttr(name)
	switch name {
	case "href", "src", "action", "formaction", "poster", "cite", "data", "data-src", "data-href", "data-original", "data-lazy-src":
		if href, ok := n.Doc.ResolveURL(value); ok && (value != "" || name == "href" || strings.HasSuffix(name, "action")) {
			value = href
		}
	}
	return value, present
}
