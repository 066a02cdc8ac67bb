package css

import (
	"maps"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Variables is the custom properties of an element. They are resolved when asked for.
type Variables struct {
	parent     *Variables
	registered map[string]registration
	declared   map[string]string
	resolved   map[string]resolution
}

type resolution struct {
	value string
	ok    bool
}

// registration is an @property rule.
type registration struct {
	initial     resolution
	uninherited bool
}

func register(descriptors []syntax.Declaration) (r registration) {
	for _, d := range descriptors {
		switch d.Name {
		case "initial-value":
			r.initial = resolution{d.Value, true}
		case "inherits":
			r.uninherited = infra.EqualFold(d.Value, "false")
		}
	}
	return r
}

// Variables returns the custom properties of an element or one of its pseudo-elements.
func (s *Styles) Variables(element *dom.Node, pseudo style.Pseudo) *Variables {
	if s.Style(element) == nil {
		return new(Variables)
	}
	return s.variablesOf(element, pseudo)
}

// variablesOf is Variables for an element whose ancestors are up to date.
func (s *Styles) variablesOf(element *dom.Node, pseudo style.Pseudo) *Variables {
	if pseudo != style.NoPseudo {
		return s.declareVariables(s.variablesOf(element, style.NoPseudo), element, pseudo)
	}
	if !element.IsElement() {
		return nil
	}
	if s.variables == nil {
		s.variables = map[*dom.Node]*Variables{}
	}
	if s.variables[element] == nil {
		s.variables[element] = s.declareVariables(s.variablesOf(element.FlatParent(), pseudo), element, pseudo)
	}
	return s.variables[element]
}

// renewVariables cascades an element's variables again, if it has had them, and reports whether they may differ.
func (s *Styles) renewVariables(element *dom.Node) (changed bool) {
	before := s.variables[element]
	if before == nil {
		return false
	}
	delete(s.variables, element)
	now := s.variablesOf(element, style.NoPseudo)
	if now.parent != before.parent || !maps.Equal(now.declared, before.declared) {
		return true
	}
	s.variables[element] = before
	return false
}

// maxShared bounds the sets of variables that are kept for sharing, which script can multiply.
const maxShared = 4096

func (s *Styles) declareVariables(parent *Variables, element *dom.Node, pseudo style.Pseudo) *Variables {
	source := variableSource{parent: parent}
	matches := s.matches(source.matches[:0], element, pseudo, custom)
	if len(matches) > len(source.matches) {
		return s.cascadeVariables(parent, matches)
	}
	if s.shared == nil || len(s.shared) > maxShared {
		s.shared = map[variableSource]*Variables{}
	}
	if s.shared[source] == nil {
		s.shared[source] = s.cascadeVariables(parent, matches)
	}
	return s.shared[source]
}

// variableSource is all that an element's variables depend on. The rows of a list have
// the same, and by sharing their Variables they resolve each var() once.
type variableSource struct {
	parent  *Variables
	matches [4]match
}

func (s *Styles) cascadeVariables(parent *Variables, matches []match) *Variables {
	v := &Variables{parent: parent, registered: s.compiledOf(s.scopeOf(s.doc.Node)).registered}
	for d := range inCascadeOrder(matches, custom) {
		if v.declared == nil {
			v.declared = map[string]string{}
		}
		v.declared[d.Name] = d.Value
	}
	if v.declared == nil && parent != nil && (parent.declared == nil || len(v.registered) == 0) {
		return parent
	}
	return v
}

// Get returns the value of a custom property.
func (v *Variables) Get(name string) (value string, ok bool) {
	if known, found := v.resolved[name]; found {
		return known.value, known.ok
	}
	if v.resolved == nil {
		v.resolved = map[string]resolution{}
	}
	v.resolved[name] = resolution{} // what a cycle finds
	registration := v.registered[name]
	result := registration.initial
	switch declared, found := v.declared[name]; {
	case declared == "initial":
	case found && !IsWideKeyword(declared):
		if value, ok := v.Substitute(declared); ok {
			result = resolution{value, true}
		}
	case v.parent != nil && (declared == "inherit" || !registration.uninherited):
		result.value, result.ok = v.parent.Get(name)
	}
	v.resolved[name] = result
	return result.value, result.ok
}

// IsWideKeyword reports whether a value is one that every property takes.
func IsWideKeyword(value string) bool {
	switch infra.Lower(value) {
	case "inherit", "initial", "unset", "revert", "revert-layer":
		return true
	}
	return false
}

// NeedsSubstitution reports whether a value may call var() or env().
func NeedsSubstitution(value string) bool {
	for at := 0; ; at++ {
		next := strings.IndexByte(value[at:], '(')
		if next < 0 {
			return false
		}
		if at += next; at >= 3 && (strings.EqualFold(value[at-3:at], "var") || strings.EqualFold(value[at-3:at], "env")) {
			return true
		}
	}
}

// maxSubstituted stops variables that double each other.
const maxSubstituted = 1 << 20

// Substitute replaces the calls of var() and env() in a value. It fails if one has no value.
func (v *Variables) Substitute(value string) (substituted string, ok bool) {
	if !NeedsSubstitution(value) {
		return value, true
	}
	var text strings.Builder
	ok = v.write(&text, syntax.Parse(value))
	return infra.Trim(text.String()), ok
}

func (v *Variables) write(text *strings.Builder, values []syntax.Value) bool {
	for i, value := range values {
		switch {
		case value.IsFunction("var") || value.IsFunction("env"):
			// The spaces keep a substituted token from joining its neighbours.
			if i > 0 && values[i-1].Kind != syntax.Space {
				text.WriteByte(' ')
			}
			if !v.writeCall(text, syntax.Trim(value.Inside)) || text.Len() > maxSubstituted {
				return false
			}
			if i+1 < len(values) && values[i+1].Kind != syntax.Space && !values[i+1].IsDelim(",") {
				text.WriteByte(' ')
			}
		case (value.Kind == syntax.Function || value.Kind == syntax.Block) && NeedsSubstitution(value.Source):
			opening := strings.IndexAny(value.Source, "([{")
			text.WriteString(value.Source[:opening+1])
			if !v.write(text, value.Inside) {
				return false
			}
			text.WriteByte(")]}"[strings.IndexByte("([{", value.Source[opening])])
		default:
			text.WriteString(value.Source)
		}
	}
	return true
}

func (v *Variables) writeCall(text *strings.Builder, arguments []syntax.Value) bool {
	if len(arguments) == 0 {
		return false
	}
	value, ok := v.Get(arguments[0].Text)
	if strings.HasPrefix(arguments[0].Text, "safe-area-inset-") {
		value, ok = "0px", true
	}
	if ok {
		text.WriteString(value)
		return true
	}
	rest := syntax.Trim(arguments[1:])
	return len(rest) > 0 && rest[0].IsDelim(",") && v.write(text, syntax.Trim(rest[1:]))
}
