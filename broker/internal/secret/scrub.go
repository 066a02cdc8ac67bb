package secret

import (
	"cmp"
	"slices"
	"strings"
)

// span is a part of a text that a mask replaces.
type span struct {
	start, end int
	mask       string
}

// Scrub replaces each secret in text, plain or encoded, with [secret:NAME].
// Call it after invisible characters are stripped and before text is cut, or a
// value could be joined or halved behind its back. With no secret it is free.
func (v *Vault) Scrub(text string) string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return replace(text, v.secretSpans(text))
}

func (v *Vault) secretSpans(text string) (spans []span) {
	for _, s := range v.secrets {
		for start, end := range s.matcher.find(text) {
			spans = append(spans, span{start, end, s.mask()})
		}
	}
	for _, password := range v.concealed {
		for start, end := range password.find(text) {
			spans = append(spans, span{start, end, "[password]"})
		}
	}
	for from := 0; v.marker != ""; {
		at := strings.Index(text[from:], v.marker)
		if at < 0 {
			break
		}
		start := from + at
		from = start + len(v.marker)
		end := min(from+standInSuffix, len(text))
		if standIn := v.standIns[text[start:end]]; standIn != nil {
			spans = append(spans, span{start, end, standIn.secret.mask()})
		}
	}
	return spans
}

// KeepOutOfRecords registers a literal that was typed into a password field.
// A form with method=get would otherwise put it in a recorded URL.
func (v *Vault) KeepOutOfRecords(password string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if strings.TrimSpace(password) != "" && !slices.ContainsFunc(v.literals, func(m *matcher) bool { return m.value == password }) {
		v.literals = append(v.literals, newMatcher(password))
	}
}

// shortPassword is the length below which a password turns up inside other
// words by chance, where a mask would give it away.
const shortPassword = 6

// ScrubRecord is Scrub for a URL, or a message that holds one, on its way to
// the receipt. It also masks registered passwords, but only from the query on:
// the agent chooses them, and must not be able to blot out where it went.
func (v *Vault) ScrubRecord(text string) string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	spans := v.secretSpans(text)
	if at := strings.IndexAny(text, "?#"); at >= 0 && v.private {
		spans = append(spans, span{at + 1, len(text), "[withheld]"})
	} else if at >= 0 {
		spans = append(spans, literalSpans(v.literals, text, at+1, "[password]")...)
	}
	return replace(text, spans)
}

// literalSpans finds literals from a place in a text on. A short one counts only as a whole word.
func literalSpans(literals []*matcher, text string, from int, mask string) (spans []span) {
	inWord := func(i int) bool { return 0 <= i && i < len(text) && strings.IndexByte(nameCharacters, text[i]) >= 0 }
	for _, literal := range literals {
		for start, end := range literal.find(text[from:]) {
			start, end = start+from, end+from
			if len(literal.value) >= shortPassword || !inWord(start-1) && !inWord(end) {
				spans = append(spans, span{start, end, mask})
			}
		}
	}
	return spans
}

// replace masks the spans, of which those that overlap get one mask.
func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(s.mask)
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String()
}
