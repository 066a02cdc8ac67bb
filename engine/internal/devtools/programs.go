package devtools

import (
	"strings"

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
