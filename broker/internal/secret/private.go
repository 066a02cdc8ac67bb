package secret

import (
	"slices"
	"strings"
)

// SetPrivate says whether a person is logging in. Meanwhile ScrubRecord withholds
// every query, since a page may send each keystroke in one.
func (v *Vault) SetPrivate(private bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.private = private
}

// IsPrivate reports whether a person is logging in.
func (v *Vault) IsPrivate() bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.private
}

// Conceal has Scrub mask a password that a person typed. A short one turns up
// inside other words, where a mask would give it away, so it is only kept out of records.
func (v *Vault) Conceal(password string) {
	v.KeepOutOfRecords(password)
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(strings.TrimSpace(password)) >= shortPassword && !slices.ContainsFunc(v.concealed, func(m *matcher) bool { return m.value == password }) {
		v.concealed = append(v.concealed, newMatcher(password))
	}
}

// shortestEntry is the length of a PIN. Anything shorter is in too many texts by chance.
const shortestEntry = 4

// Withhold registers what a person typed in a private login, in a field of any kind.
func (v *Vault) Withhold(entry string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	isKnown := slices.ContainsFunc(v.entered, func(m *matcher) bool { return m.value == entry })
	if len(strings.TrimSpace(entry)) >= shortestEntry && !isKnown {
		v.entered = append(v.entered, newMatcher(entry))
	}
}

// ScrubEntered is Scrub that also masks what Withhold was given. It is not for a page's
// own text, where a site greets its user by the name that was typed.
func (v *Vault) ScrubEntered(text string) string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return replace(text, append(v.secretSpans(text), literalSpans(v.entered, text, 0, "[withheld]")...))
}

// HoldsEntered reports whether a text holds something that Withhold was given.
func (v *Vault) HoldsEntered(text string) bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return len(literalSpans(v.entered, text, 0, "")) > 0
}
