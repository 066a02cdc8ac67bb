package urlpattern

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

type partKind uint8

const (
	fixedText partKind = iota
	customRegexp
	segmentWildcard
	fullWildcard
)

const fullWildcardRegexp = ".*"

// part is https://urlpattern.spec.whatwg.org/#part.
type part struct {
	kind           partKind
	value          string // fixed text, or a regular expression
	modifier       string // ?, * or +, if any
	name           string
	prefix, suffix string
}

// syntax is what differs between the components of a URL.
type syntax struct {
	delimiter, prefix string
	encode            func(string) (string, error)
}

func (s syntax) segmentRegexp() string { return "[^" + escapeRegexp(s.delimiter) + "]+?" }

// parser is https://urlpattern.spec.whatwg.org/#parse-a-pattern-string. It keeps its first error.
type parser struct {
	syntax
	tokens  []token
	parts   []part
	pending strings.Builder // fixed text that is not a part yet
	names   map[string]bool
	unnamed int
	err     error
}

func (s syntax) parse(pattern string) ([]part, error) {
	p := &parser{syntax: s, tokens: tokenize(pattern), names: map[string]bool{}}
	for p.err == nil && len(p.tokens) > 0 {
		p.step()
	}
	return p.parts, p.err
}

func (p *parser) step() {
	char := p.take(charToken)
	name, matcher := p.takeGroup()
	if name != "" || matcher != "" {
		if char != p.prefix {
			p.pending.WriteString(char)
			char = ""
		}
		p.add(char, name, matcher, "")
		return
	}
	if char == "" {
		char = p.take(escapedToken)
	}
	switch {
	case char != "":
		p.pending.WriteString(char)
	case p.take(openToken) != "":
		prefix := p.takeText()
		name, matcher := p.takeGroup()
		suffix := p.takeText()
		p.require(closeToken)
		p.add(prefix, name, matcher, suffix)
	default:
		p.flush()
		p.require(endToken)
	}
}

// take returns the next token's value if it is of a kind, and else "".
func (p *parser) take(kind tokenKind) (value string) {
	if p.tokens[0].kind == kind {
		value, p.tokens = p.tokens[0].value, p.tokens[1:]
	}
	return value
}

func (p *parser) require(kind tokenKind) {
	if p.tokens[0].kind != kind {
		p.err = cmp.Or(p.err, p.tokens[0].unexpected())
	}
	p.take(kind)
}

func (p *parser) takeGroup() (name, regexp string) {
	name, regexp = p.take(nameToken), p.take(regexpToken)
	if name == "" && regexp == "" && p.take(asteriskToken) != "" {
		regexp = fullWildcardRegexp
	}
	return name, regexp
}

func (p *parser) takeText() string {
	var text strings.Builder
	for kind := p.tokens[0].kind; kind == charToken || kind == escapedToken; kind = p.tokens[0].kind {
		text.WriteString(p.take(kind))
	}
	return text.String()
}

func (p *parser) encoded(text string) string {
	if text == "" {
		return ""
	}
	text, err := p.encode(text)
	p.err = cmp.Or(p.err, err)
	return text
}

func (p *parser) flush() {
	if p.pending.Len() > 0 {
		p.parts = append(p.parts, part{value: p.encoded(p.pending.String())})
		p.pending.Reset()
	}
}

// add is "add a part", and takes the modifier that follows it.
func (p *parser) add(prefix, name, regexp, suffix string) {
	modifier := p.take(modifierToken)
	if modifier == "" {
		modifier = p.take(asteriskToken)
	}
	isText := name == "" && regexp == ""
	if isText && modifier == "" {
		p.pending.WriteString(prefix)
		return
	}
	p.flush()
	if isText {
		if prefix != "" {
			p.parts = append(p.parts, part{value: p.encoded(prefix), modifier: modifier})
		}
		return
	}
	added := part{kind: customRegexp, value: cmp.Or(regexp, p.segmentRegexp()), modifier: modifier, name: name}
	added.prefix, added.suffix = p.encoded(prefix), p.encoded(suffix)
	switch added.value {
	case p.segmentRegexp():
		added.kind = segmentWildcard
	case fullWildcardRegexp:
		added.kind = fullWildcard
	}
	if name == "" {
		added.name = strconv.Itoa(p.unnamed)
		p.unnamed++
	}
	if p.names[added.name] {
		p.err = cmp.Or(p.err, fmt.Errorf("two groups are named %s", added.name))
	}
	p.names[added.name] = true
	p.parts = append(p.parts, added)
}

// regexp is the part's share of "generate a regular expression and name list".
func (p part) regexp() string {
	prefix, suffix, repeats := escapeRegexp(p.prefix), escapeRegexp(p.suffix), p.modifier == "*" || p.modifier == "+"
	switch {
	case p.kind == fixedText && p.modifier == "":
		return escapeRegexp(p.value)
	case p.kind == fixedText:
		return "(?:" + escapeRegexp(p.value) + ")" + p.modifier
	case prefix+suffix == "" && repeats:
		return "((?:" + p.value + ")" + p.modifier + ")"
	case prefix+suffix == "":
		return "(" + p.value + ")" + p.modifier
	case !repeats:
		return "(?:" + prefix + "(" + p.value + ")" + suffix + ")" + p.modifier
	}
	group := fmt.Sprintf("(?:%[1]s((?:%[2]s)(?:%[3]s%[1]s(?:%[2]s))*)%[3]s)", prefix, p.value, suffix)
	if p.modifier == "*" {
		group += "?"
	}
	return group
}

func (p part) isNamed() bool { return p.name != "" && (p.name[0] < '0' || p.name[0] > '9') }

func startsAsName(text string) bool {
	char, size := utf8.DecodeRuneInString(text)
	return size > 0 && isNameChar(char, false)
}

// write is https://urlpattern.spec.whatwg.org/#generate-a-pattern-string.
func (s syntax) write(parts []part) string {
	var out strings.Builder
	for i, p := range parts {
		var before, after *part
		if i > 0 {
			before = &parts[i-1]
		}
		if i+1 < len(parts) {
			after = &parts[i+1]
		}
		text, grouped := escapePattern(p.value), p.modifier != ""
		if p.kind != fixedText {
			grouped = s.needsBraces(before, p, after)
			text = s.writeGroup(p, before == nil || before.kind == fixedText || before.modifier != "" || grouped || p.prefix != "")
		}
		if grouped {
			text = "{" + text + "}"
		}
		out.WriteString(text + p.modifier)
	}
	return out.String()
}

// needsBraces reports whether a group would be read otherwise without them.
func (s syntax) needsBraces(before *part, p part, after *part) bool {
	if p.suffix != "" || p.prefix != "" && p.prefix != s.prefix {
		return true
	}
	if p.isNamed() && p.kind == segmentWildcard && p.modifier == "" && after != nil && after.prefix+after.suffix == "" {
		if after.kind == fixedText && startsAsName(after.value) || after.kind != fixedText && !after.isNamed() {
			return true
		}
	}
	return p.prefix == "" && s.prefix != "" && before != nil && before.kind == fixedText && strings.HasSuffix(before.value, s.prefix)
}

// writeGroup writes a part that is no fixed text. With standsAlone, an asterisk would not be taken for the previous part's modifier.
func (s syntax) writeGroup(p part, standsAlone bool) string {
	text := escapePattern(p.prefix)
	if p.isNamed() {
		text += ":" + p.name
	}
	switch {
	case p.kind == segmentWildcard && p.isNamed():
		if startsAsName(p.suffix) {
			text += `\`
		}
	case p.kind == fullWildcard && !p.isNamed() && standsAlone:
		text += "*"
	default:
		text += "(" + p.value + ")"
	}
	return text + escapePattern(p.suffix)
}

func escapeRegexp(text string) string  { return escape(text, `.+*?^${}()[]|/\`) }
func escapePattern(text string) string { return escape(text, `+*?:{}()\`) }

func escape(text, special string) string {
	var out strings.Builder
	for _, char := range text {
		if strings.ContainsRune(special, char) {
			out.WriteByte('\\')
		}
		out.WriteRune(char)
	}
	return out.String()
}
