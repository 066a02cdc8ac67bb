package forum

import (
	"bytes"
	"strings"

	"h5i.dev/h5i/box/internal/scrub"
)

const alteredHeading = "h5i: credentials were masked in this patch, so it is not the sender's change, and is quoted so that it does not apply.\n"

// Altered reports whether scrubbing changed a patch. Such a patch can be read, and no tool applies it.
func Altered(patch []byte) bool { return bytes.HasPrefix(patch, []byte(alteredHeading)) }

// disarm quotes each line, since git apply and patch both pass over a mere heading.
func disarm(patch string) string {
	var quoted strings.Builder
	quoted.WriteString(alteredHeading + "Ask for one without them, or mend each " + scrub.Mask + " and then: sed -n 's/^| //p' FILE | git apply\n")
	for line := range strings.Lines(patch) {
		quoted.WriteString("| " + line)
	}
	return quoted.String()
}

// safeToApply also disarms the altered patches that an earlier h5i stored as they were.
func safeToApply(post Post, patch []byte) []byte {
	if post.Scrubbed > 0 && !Altered(patch) && bytes.Contains(patch, []byte(scrub.Mask)) {
		return []byte(disarm(string(patch)))
	}
	return patch
}
