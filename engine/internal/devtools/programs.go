package devtools

import (
	"encoding/json"
	"strings"

	"h5i.dev/h5i/engine/internal/script"
	"h5i.dev/h5i/engine/internal/script/lower"
)

// maxSource bytes of a client's source stay compiled. Clients send the same few scripts to every document.
const maxSource = 4 << 20

type programs struct {
	bySource map[string]*lower.Program
	size     int
}

func (p *programs) script(source string) (*lower.Program, error) {
	if known := p.bySource[source]; known != nil {
		return known, nil
	}
	program, err := lower.Script(sourceURL(source), source)
	if err != nil || len(source) > maxSource {
		return program, err
	}
	if p.bySource == nil || p.size+len(source) > maxSource {
		p.bySource, p.size = map[string]*lower.Program{}, 0
	}
	p.bySource[source] = program
	p.size += len(source)
	return program, nil
}

// evaluate runs a script. Playwright's injected one ends in options that differ from document to
// document, so it is compiled as a function of them.
func (p *programs) evaluate(w script.World, source string) script.Value {
	const opening, call, closing = "(() => {", "(module.exports.InjectedScript())(globalThis, ", "})();"
	trimmed := strings.TrimSpace(source)
	if at := strings.LastIndex(trimmed, call); at >= 0 && strings.HasPrefix(trimmed, opening) {
		head := trimmed[:at+len(call)]
		options, isCall := strings.CutSuffix(strings.TrimSpace(strings.TrimSuffix(trimmed[len(head):], closing)), ");")
		if isCall && json.Valid([]byte(options)) {
			function := w.Execute(p.script("(__options) => " + head + "__options);\n" + closing))
			return w.Call(function, nil, w.ParseJSON(options))
		}
	}
	return w.Execute(p.script(source))
}

// sourceURL returns the name that a script gives itself in its last line.
func sourceURL(source string) string {
	source = strings.TrimRight(source, " \n)")
	if name, isNamed := strings.CutPrefix(strings.TrimSpace(source[strings.LastIndexByte(source, '\n')+1:]), "//# sourceURL="); isNamed {
		return name
	}
	return "<anonymous>"
}

func isOnlyComment(source string) bool {
	source = strings.TrimSpace(source)
	return source == "" || strings.HasPrefix(source, "//") && !strings.ContainsAny(source, "\n\r\u2028\u2029")
}
