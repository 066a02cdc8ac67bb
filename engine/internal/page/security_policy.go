package page

import (
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
)

// applySecurityPolicy takes from Content Security Policies the one directive that a page can need in order to load.
func (f *Frame) applySecurityPolicy(policies string) {
	for directive := range strings.FieldsFuncSeq(policies, func(char rune) bool { return char == ';' || char == ',' }) {
		name, _, _ := strings.Cut(infra.Trim(directive), " ")
		f.upgrades = f.upgrades || infra.EqualFold(name, "upgrade-insecure-requests")
	}
}

// upgradesInsecure reports whether f, or a frame around it, has upgrade-insecure-requests.
func (f *Frame) upgradesInsecure() bool {
	return f != nil && (f.upgrades || f.Parent.upgradesInsecure())
}
