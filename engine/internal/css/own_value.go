package css

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// OwnValue returns the winning declaration of a property in one of the tiers of reading, or "".
func (s *Styles) OwnValue(element *dom.Node, property string) (value string) {
	if s.Style(element) == nil {
		return ""
	}
	t := setting
	switch {
	case shifting.includes(property):
		t = shifting
	case stacking.includes(property):
		t = stacking
	case reading.includes(property):
		t = reading
	}
	for d := range inCascadeOrder(s.matches(nil, element, style.NoPseudo, t), t) {
		if d.Name == property {
			value = d.Value
		}
	}
	if NeedsSubstitution(value) {
		value, _ = s.Variables(element, style.NoPseudo).Substitute(value)
	}
	return infra.Lower(infra.Trim(value))
}
