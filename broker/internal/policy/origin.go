package policy

// OriginOf returns the origin of an http or https address, or else "".
func OriginOf(address string) string {
	if u, err := Parse(address); err == nil && u.HTTP() {
		return u.Origin()
	}
	return ""
}
