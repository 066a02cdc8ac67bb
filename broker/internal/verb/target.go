package verb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// TakesTarget reports whether an argument names elements, which JSON may do with an object.
func (a Arg) TakesTarget() bool {
	return strings.HasPrefix(a.Placeholder, "TARGET") || a.Name == ArgWhere.Name
}

// RoleTarget spells the target that has a role and a name, either of which may be empty.
// With whole, no part of a longer name matches.
func RoleTarget(role, name string, whole bool) string {
	target := "role=" + cmp.Or(role, "*")
	if name == "" {
		return target
	}
	target += `[name="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"`
	if whole {
		target += " i"
	}
	return target + "]"
}

// spellTarget returns {"role", "name"} as it would be typed.
func spellTarget(object []byte) (target string, ok bool) {
	var given struct{ Role, Name string }
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&given) != nil || given.Role+given.Name == "" {
		return "", false
	}
	return RoleTarget(given.Role, given.Name, false), true
}
