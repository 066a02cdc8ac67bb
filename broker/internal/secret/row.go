package secret

import (
	"slices"
	"strings"

	"h5i.dev/h5i/sandbox/host/safetext"
)

// HasMasks reports whether Scrub could change any text.
func (v *Vault) HasMasks() bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return len(v.secrets)+len(v.concealed) > 0
}

// ScrubRow is Scrub for cleaned texts that are read one after the other, so that
// a secret can run on from one to the next. Each part of it gets a mask.
func (v *Vault) ScrubRow(texts []string) []string {
	scrubbed := slices.Clone(texts)
	for i, spans := range v.spansInRow(texts, seam) {
		scrubbed[i] = replace(texts[i], spans)
	}
	return scrubbed
}

// Telling returns those of a row of texts that hold a secret, or a part of one that runs on in the next.
func (v *Vault) Telling(texts []string) (telling []string) {
	if !v.HasMasks() {
		return nil
	}
	cleaned := make([]string, len(texts))
	for i, text := range texts {
		cleaned[i] = safetext.Clean(text)
	}
	// A short value is not sought across a seam.
	for _, joint := range []string{"", seam} {
		for i := range v.spansInRow(cleaned, joint) {
			telling = append(telling, texts[i])
		}
	}
	slices.Sort(telling)
	return slices.Compact(telling)
}

// spansInRow returns the parts of secrets in each text, by its index.
func (v *Vault) spansInRow(texts []string, joint string) map[int][]span {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var joined strings.Builder
	starts := make([]int, len(texts))
	for i, text := range texts {
		starts[i] = joined.Len()
		if text != "" {
			joined.WriteString(text)
			joined.WriteString(joint)
		}
	}
	parts := map[int][]span{}
	for _, s := range v.secretSpans(joined.String()) {
		after, _ := slices.BinarySearch(starts, s.start+1)
		for i := after - 1; i < len(texts) && starts[i] < s.end; i++ {
			part := span{max(s.start-starts[i], 0), min(s.end-starts[i], len(texts[i])), s.mask}
			if part.start < part.end {
				parts[i] = append(parts[i], part)
			}
		}
	}
	return parts
}
