package secret

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

// A text that comes in parts is scrubbed as a whole one is, by holding back the end of each part for as far as
// a secret could reach. How far that is depends on nothing that is in a secret, or a renderer that watched
// what it was asked for could guess one letter by letter.

// Reach returns the most bytes that a secret can be spread over, tags and links aside. It is 0 if there is none.
func (v *Vault) Reach() int {
	const (
		longestSpelling = 40
		perLetter       = (maxFillers + 1) * longestSpelling
		perSpace        = maxSpaceRun * longestSpelling
	)
	v.mu.RLock()
	defer v.mu.RUnlock()
	matchers, reach := slices.Clone(v.concealed), 0
	for _, s := range v.secrets {
		matchers = append(matchers, s.matcher)
	}
	for _, m := range matchers {
		for _, text := range transcriptions(m.value) {
			spaces := len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) }))
			reach = max(reach, maxTagLength+len(text)*perLetter+spaces*perSpace)
		}
	}
	if reach == 0 {
		return 0
	}
	return 1 << bits.Len(uint(reach)) //nolint:gosec // it is positive
}

// Settled returns how many of a row of texts are too far from its end for a secret to run from them past it.
func Settled(texts []string, reach int) int {
	const mostForTags = 64 // times the reach, which is if every filler were the longest tag
	needed, passed := reach, 0
	for i, text := range slices.Backward(texts) {
		if passed >= min(needed, mostForTags*reach) {
			return i + 1
		}
		passed += len(text)
		needed += maxTagLength * (strings.Count(text, "<") + strings.Count(text, "]"))
	}
	return 0
}

// ScrubStart is Scrub for the start of a longer text. It leaves out the end, where a secret may have been cut.
func (v *Vault) ScrubStart(text string) string {
	const piece = 1024
	var pieces []string
	for at := 0; at < len(text); at += piece {
		pieces = append(pieces, text[at:min(at+piece, len(text))])
	}
	end := min(piece*Settled(pieces, max(v.Reach(), piece)), len(text))
	v.mu.RLock()
	defer v.mu.RUnlock()
	spans := slices.DeleteFunc(v.secretSpans(text), func(s span) bool { return s.start >= end })
	for i := range spans {
		spans[i].end = min(spans[i].end, end)
	}
	return replace(text[:end], spans)
}

// Stream is ScrubRow for a row that comes in parts.
type Stream struct {
	vault *Vault
	reach int
	texts []string
	given int // how many of those are kept only because a secret may start in them
}

// Stream starts a row.
func (v *Vault) Stream() *Stream { return &Stream{vault: v, reach: v.Reach()} }

// Add takes the next texts, and returns the next that are scrubbed for good: at the end of the row, all that are left.
func (s *Stream) Add(texts []string, isLast bool) []string {
	s.texts = append(s.texts, texts...)
	settled := len(s.texts)
	if !isLast {
		settled = Settled(s.texts, s.reach)
	}
	if settled <= s.given {
		return nil
	}
	scrubbed := s.vault.ScrubRow(s.texts)[s.given:settled]
	dropped := Settled(s.texts[:settled], s.reach)
	s.texts, s.given = slices.Clone(s.texts[dropped:]), settled-dropped
	return scrubbed
}
