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
