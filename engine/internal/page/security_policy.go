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

// applySandboxPolicy puts a new document under the sandbox directives of its headers, which a meta element cannot give.
func (f *Frame) applySandboxPolicy(policies string) {
	source := fromPageHeader
	if f.Parent != nil {
		source = fromFrameHeader
	}
	for policy := range strings.SplitSeq(policies, ",") {
		for directive := range strings.SplitSeq(policy, ";") {
			if words := strings.Fields(directive); len(words) > 0 && infra.EqualFold(words[0], "sandbox") {
				f.impose(parseSandbox(strings.Join(words[1:], " ")), source)
				f.obeySandbox()
				break // only a policy's first counts
			}
		}
	}
}

// upgradesInsecure reports whether f, or a frame around it, has upgrade-insecure-requests.
func (f *Frame) upgradesInsecure() bool {
	return f != nil && (f.upgrades || f.Parent.upgradesInsecure())
}
