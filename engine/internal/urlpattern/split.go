package urlpattern

import "slices"

// The states of a splitter, besides the components themselves.
const (
	atStart Component = iota + Hash + 1
	inAuthority
	atEnd
)

// splitter is https://urlpattern.spec.whatwg.org/#parse-a-constructor-string.
type splitter struct {
	input   string
	tokens  []token
	compile Compiler
	found   map[Component]string

	state            Component
	start, at        int // tokens: the first of the component, and the present one
	groups, brackets int // how many are open
	isSpecial        bool
}

// Split finds the components of a pattern that is written as a whole URL.
func Split(pattern string, compile Compiler) (map[Component]string, error) {
	s := &splitter{input: pattern, tokens: tokenize(pattern), compile: compile, found: map[Component]string{}, state: atStart}
	for s.state != atEnd {
		switch kind := s.tokens[s.at].kind; {
		case kind == endToken:
			s.finish()
			continue
		case kind == openToken:
			s.groups++
		case s.groups > 0 && kind == closeToken:
			s.groups--
		case s.groups == 0:
			moved, err := s.step()
			if err != nil {
				return nil, err
			}
			if moved {
				continue
			}
		}
		s.at++
	}
	if _, hasHost := s.found[Hostname]; hasHost {
		s.fillIn(Port, "")
	}
	return s.found, nil
}

// finish acts on the end of the input, which may show that a part has to be read again as another.
func (s *splitter) finish() {
	switch s.state {
	case atStart:
		if s.at = s.start; !s.enterTail(Search) {
			s.enter(Pathname, 0)
		}
	case inAuthority:
		s.rewind(Hostname)
	default:
		s.enter(atEnd, 0)
	}
}

// step looks at one token, and reports whether that led to another state.
func (s *splitter) step() (moved bool, _ error) {
	before := s.state
	switch s.state {
	case atStart:
		if s.is(0, ":") {
			s.rewind(Protocol)
		}
	case Protocol:
		if s.is(0, ":") {
			return true, s.leaveProtocol()
		}
	case inAuthority:
		if s.is(0, "@") {
			s.rewind(Username)
		} else if s.is(0, "/") || s.startsSearch() || s.is(0, "#") {
			s.rewind(Hostname)
		}
	case Username, Password:
		if s.is(0, "@") {
			s.enter(Hostname, 1)
		} else if s.state == Username && s.is(0, ":") {
			s.enter(Password, 1)
		}
	case Hostname:
		s.stepInHostname()
	default:
		s.enterTail(s.state + 1)
	}
	return s.state != before, nil
}

func (s *splitter) stepInHostname() {
	switch {
	case s.is(0, "["):
		s.brackets++
	case s.is(0, "]"):
		s.brackets--
	case s.is(0, ":") && s.brackets == 0:
		s.enter(Port, 1)
	default:
		s.enterTail(Pathname)
	}
}

func (s *splitter) leaveProtocol() error {
	protocol, err := newMatcher(s.text(), syntaxOf(Protocol), false, s.compile)
	if err != nil {
		return err
	}
	switch s.isSpecial = protocol.matchesSpecialScheme(); {
	case s.is(1, "/") && s.is(2, "/"):
		s.enter(inAuthority, 3)
	case s.isSpecial:
		s.enter(inAuthority, 1)
	default:
		s.enter(Pathname, 1)
	}
	return nil
}

// enterTail goes on to the pathname, search or hash, if one starts here and is not before first.
func (s *splitter) enterTail(first Component) bool {
	switch {
	case first <= Pathname && s.is(0, "/"):
		s.enter(Pathname, 0)
	case first <= Search && s.startsSearch():
		s.enter(Search, 1)
	case first <= Hash && s.is(0, "#"):
		s.enter(Hash, 1)
	default:
		return false
	}
	return true
}

// enter is "change state". The components that it passes over are empty, and no longer any.
func (s *splitter) enter(next Component, skip int) {
	if s.state <= Hash {
		s.found[s.state] = s.text()
	}
	if s.state != atStart && next != atEnd && next != inAuthority {
		from := s.state
		if from == inAuthority {
			from = Protocol
		}
		for _, passed := range []Component{Hostname, Pathname, Search} {
			if from < passed && passed < next && passed == Pathname && s.isSpecial {
				s.fillIn(passed, "/")
			} else if from < passed && passed < next {
				s.fillIn(passed, "")
			}
		}
	}
	s.state, s.at = next, s.at+skip
	s.start = s.at
}

func (s *splitter) fillIn(c Component, value string) {
	if _, isSet := s.found[c]; !isSet {
		s.found[c] = value
	}
}

func (s *splitter) rewind(state Component) { s.state, s.at = state, s.start }

func (s *splitter) text() string { return s.input[s.tokens[s.start].start:s.tokens[s.at].start] }

// is reports whether a token, counted from the present one, is a character that means nothing to a pattern.
func (s *splitter) is(ahead int, char string) bool {
	t := s.tokens[min(s.at+ahead, len(s.tokens)-1)]
	return t.value == char && (t.kind == charToken || t.kind == escapedToken || t.kind == invalidToken)
}

// startsSearch tells the ? before a query from the one that makes a group optional.
func (s *splitter) startsSearch() bool {
	followsGroup := s.at > 0 && slices.Contains([]tokenKind{nameToken, regexpToken, closeToken, asteriskToken}, s.tokens[s.at-1].kind)
	return s.is(0, "?") || s.tokens[s.at].value == "?" && !followsGroup
}
