package forms

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

const (
	contactFields = "tel tel-country-code tel-national tel-area-code tel-local tel-local-prefix tel-local-suffix tel-extension email impp"
	otherFields   = `name honorific-prefix given-name additional-name family-name honorific-suffix nickname organization-title
		username new-password current-password one-time-code organization street-address address-line1 address-line2
		address-line3 address-level4 address-level3 address-level2 address-level1 country country-name postal-code cc-name
		cc-given-name cc-additional-name cc-family-name cc-number cc-exp cc-exp-month cc-exp-year cc-csc cc-type
		transaction-currency transaction-amount language bday bday-day bday-month bday-year sex url photo`
)

// Autocomplete is https://html.spec.whatwg.org/#idl-exposed-autofill-value: the attribute tidied, or "" if it is not valid.
func Autocomplete(n *dom.Node) string {
	tokens := slices.Collect(infra.Tokens(infra.Lower(n.Attr("autocomplete"))))
	value := strings.Join(tokens, " ")
	if value == "webauthn" || (value == "on" || value == "off") && InputType(n) != "hidden" {
		return value
	}
	takeLast := func(among string) bool {
		found := len(tokens) > 0 && infra.HasToken(among, tokens[len(tokens)-1])
		if found {
			tokens = tokens[:len(tokens)-1]
		}
		return found
	}
	takeLast("webauthn")
	if takeLast(contactFields) {
		takeLast("home work mobile fax pager")
	} else if !takeLast(otherFields) {
		return ""
	}
	takeLast("shipping billing")
	if len(tokens) > 1 || len(tokens) == 1 && !strings.HasPrefix(tokens[0], "section-") {
		return ""
	}
	return value
}
