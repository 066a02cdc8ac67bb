package secret

import (
	"slices"
	"strings"

	"h5i.dev/h5i/sandbox/host/safetext"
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

// Telling returns those of a row of texts that hold a secret, or a part of one that runs on in the next.
func (v *Vault) Telling(texts []string) (telling []string) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if len(v.secrets)+len(v.concealed) == 0 {
		return nil
	}
	var joined strings.Builder
	starts := make([]int, len(texts))
	for i, text := range texts {
		starts[i] = joined.Len()
		joined.WriteString(safetext.Clean(text))
	}
	for _, s := range v.secretSpans(joined.String()) {
		after, _ := slices.BinarySearch(starts, s.start+1)
		end, _ := slices.BinarySearch(starts, s.end)
		telling = append(telling, texts[after-1:end]...)
	}
	slices.Sort(telling)
	return slices.Compact(telling)
}
