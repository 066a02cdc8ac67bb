package script

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

// ConsoleEntry is a console call or an uncaught error.
type ConsoleEntry struct {
	Level  string // debug, log, info, warn or error
	Text   string
	Source string // URL:line:column, if known
	Failed string // the URL, if the entry tells of a request that failed
}

// The console keeps the latest entries, and the start of each.
const (
	maxConsoleEntries = 1000
	maxConsoleText    = 8000 // of which the broker shows half, once it has looked for secrets in all
	maxConsolePart    = 1000 // a longer part of an entry is left out whole, as a cut could halve a secret
)

func (e *Engine) log(level, text string, at place) {
	e.keep(e.runningPage(), ConsoleEntry{Level: level, Text: clip(text, maxConsoleText), Source: at.String()})
}

func (e *Engine) keep(p *page.Page, entry ConsoleEntry) {
	earlier := e.consoles[p]
	e.consoles[p] = append(earlier[max(0, len(earlier)+1-maxConsoleEntries):], entry)
}

// Console returns what the current page has logged.
func (e *Engine) Console(thenClear bool) []ConsoleEntry {
	entries := e.consoles[e.group.Current]
	if thenClear {
		delete(e.consoles, e.group.Current)
	}
	return entries
}

func (r *realm) newConsole() Value {
	console, counts, starts := r.record(), map[string]int{}, map[string]float64{}
	define := func(names string, body func(name string, a args)) {
		for name := range strings.FieldsSeq(names) {
			put(console, name, r.function(name, 0, func(_ Value, a args) Value { body(name, a); return nil }))
		}
	}
	write := func(level, text string) { r.engine.log(level, text, placeOf(r.vm.CaptureCallStack(3, nil))) }
	define("debug log info warn error", func(level string, a args) {
		write(level, r.format(a))
		r.tellConsole(level, a)
	})
	define("dir dirxml table trace group groupCollapsed", func(name string, a args) {
		write("log", r.format(a))
		r.tellConsole(name, a)
	})
	define("groupEnd profile profileEnd timeStamp clear", r.tellConsole)
	define("assert", func(_ string, a args) {
		if !a.bool(0) {
			write("error", "Assertion failed: "+r.format(a.from(1)))
			r.tellConsole("assert", a.from(1))
		}
	})
	define("countReset", func(_ string, a args) { delete(counts, a.strOr(0, "default")) })
	define("count", func(_ string, a args) {
		label := a.strOr(0, "default")
		counts[label]++
		text := fmt.Sprintf("%s: %d", label, counts[label])
		write("log", text)
		r.tellConsole("count", args{str(text)})
	})
	define("time", func(_ string, a args) { starts[a.strOr(0, "default")] = r.now() })
	define("timeLog timeEnd", func(_ string, a args) {
		label := a.strOr(0, "default")
		text := fmt.Sprintf("%s: %.1f ms", label, r.now()-starts[label])
		write("log", text)
		r.tellConsole("timeEnd", args{str(text)})
	})
	return console
}

// format is https://console.spec.whatwg.org/#formatter.
func (r *realm) format(a args) string {
	var parts []string
	if len(a) > 0 && goja.IsString(a[0]) {
		var text strings.Builder
		template := a.str(0)
		for a = a[1:]; template != ""; template = template[1:] {
			if len(a) == 0 || len(template) < 2 || template[0] != '%' || !strings.Contains("sdifoOc", template[1:2]) {
				text.WriteByte(template[0])
				continue
			}
			if template = template[1:]; template[0] != 'c' {
				text.WriteString(r.inspect(a[0], 0))
			}
			a = a[1:]
		}
		parts = append(parts, text.String())
	}
	for _, value := range a {
		parts = append(parts, r.inspect(value, 0))
	}
	return strings.Join(parts, " ")
}

// inspect describes a value briefly, and throws nothing.
func (r *realm) inspect(value Value, depth int) (text string) {
	object, ok := value.(*goja.Object)
	switch {
	case !ok && depth > 0 && goja.IsString(value):
		return quoteWhole(value.String())
	case !ok:
		return value.String()
	}
	if r.vm.Try(func() { text = r.inspectObject(object, depth) }) != nil {
		return "[object]"
	}
	return text
}

func quoteWhole(text string) string {
	if len(text) > maxConsolePart {
		return fmt.Sprintf("[a string of %d bytes]", len(text))
	}
	return fmt.Sprintf("%q", text)
}

// wholeAddress leaves out the query of a long URL, or else all of it.
func wholeAddress(url string) string {
	if len(url) <= maxConsolePart {
		return url
	}
	if path, _, _ := strings.Cut(url, "?"); len(path) <= maxConsolePart {
		return path + "?…"
	}
	return fmt.Sprintf("[an address of %d bytes]", len(url))
}

func (r *realm) inspectObject(object *goja.Object, depth int) string {
	const mostItems, deepest = 20, 2
	members := dictionary{object}
	if n, isNode := unwrap[*dom.Node](object); isNode {
		return either(n.IsElement(), "<"+n.LocalName()+">", nodeName(n))
	}
	switch {
	case isFunction(object):
		return "function " + members.strOr("name", "")
	case members.has("stack") && members.has("message"):
		return members.strOr("name", "Error") + ": " + members.strOr("message", "")
	case handleOf(object) != nil || object.ClassName() == "Date" || object.ClassName() == "RegExp":
		return object.String()
	case depth >= deepest:
		return "{…}"
	}
	var items []string
	isArray := object.ClassName() == "Array"
	for i, key := range object.Keys() {
		if i == mostItems {
			items = append(items, "…")
			break
		}
		items = append(items, either(isArray, "", key+": ")+r.inspect(members.get(key), depth+1))
	}
	return either(isArray, "[", "{") + strings.Join(items, ", ") + either(isArray, "]", "}")
}
