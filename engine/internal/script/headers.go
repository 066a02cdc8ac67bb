package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/web"
)

// headers is a Headers. Its values are bytes, which script sees as Latin-1.
type headers struct {
	platform
	list      resource.Headers
	guard     headerGuard
	spellings []string // each name as it was first written
}

// headerGuard is https://fetch.spec.whatwg.org/#concept-headers-guard. The host applies its own to what is sent.
type headerGuard uint8

const (
	noGuard headerGuard = iota
	requestGuard
	noCORSGuard
	responseGuard
	immutableGuard
)

func (g headerGuard) admits(header resource.Header) bool {
	switch g {
	case requestGuard:
		return !web.IsForbiddenHeader(header.Name, header.Value)
	case noCORSGuard:
		return header.Name != "range" && web.IsSafelistedHeader(header.Name, header.Value)
	case responseGuard:
		return header.Name != "set-cookie" && header.Name != "set-cookie2"
	}
	return true
}

func (h *headers) append(header resource.Header) {
	combined := header
	if h.guard == noCORSGuard && hasHeader(h.list, header.Name) {
		combined.Value = h.list.Get(header.Name) + ", " + header.Value
	}
	if h.guard.admits(combined) {
		h.list = append(h.list, header)
	}
}

// spelled returns a list of names with one more, unless that is there in some letter case.
func spelled(spellings []string, name string) []string {
	if slices.ContainsFunc(spellings, func(other string) bool { return infra.EqualFold(other, name) }) {
		return spellings
	}
	return append(slices.Clip(spellings), name)
}

func (h *headers) remove(name string) {
	h.list = slices.DeleteFunc(h.list, func(other resource.Header) bool { return other.Name == name })
}

func (h *headers) clone() *headers {
	return &headers{list: slices.Clone(h.list), guard: h.guard, spellings: h.spellings}
}

func guarded(guard headerGuard, from *headers) *headers {
	h := &headers{guard: guard, spellings: from.spellings}
	for _, header := range from.list {
		h.append(header)
	}
	return h
}

func headerText(value string) Value { return str(binaryString([]byte(value))) }

func headerValue(list resource.Headers, name string) Value {
	if !hasHeader(list, name) {
		return null
	}
	return headerText(list.Get(name))
}

func isHTTPToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c) })
}

func (r *realm) validHeader(name, value, errorName string) resource.Header {
	r.bytesOfBinary(name, "TypeError")
	value = strings.Trim(string(r.bytesOfBinary(value, "TypeError")), " \t\r\n")
	if !isHTTPToken(name) || strings.ContainsAny(value, "\x00\r\n") {
		r.throw(errorName, "'%s' is not a valid header, or its value is not", name)
	}
	return resource.Header{Name: infra.Lower(name), Value: value}
}

func (r *realm) headersFrom(init Value, guard headerGuard) *headers {
	h := &headers{guard: guard}
	if init != undefined {
		for _, pair := range r.pairsOf(r.expectObject(init)) {
			h.append(r.validHeader(pair.Name, pair.Value, "TypeError"))
			h.spellings = spelled(h.spellings, pair.Name)
		}
	}
	if other, isHeaders := unwrap[*headers](init); isHeaders { // whose iterator gives lower case
		h.spellings = other.spellings
	}
	return h
}

func (h *headers) valueIn(r *realm) Value {
	if h.object == nil {
		r.wrap("Headers", h)
	}
	return h.object
}

func hasHeader(list resource.Headers, name string) bool {
	return slices.ContainsFunc(list, func(header resource.Header) bool { return header.Name == name })
}

func withDefaultType(list resource.Headers, contentType string) resource.Headers {
	if contentType == "" || hasHeader(list, "content-type") {
		return list
	}
	return append(list, resource.Header{Name: "content-type", Value: contentType})
}

// sortedAndCombined is https://fetch.spec.whatwg.org/#concept-header-list-sort-and-combine.
func sortedAndCombined(list resource.Headers) (combined resource.Headers) {
	for _, header := range slices.SortedStableFunc(slices.Values(list), func(a, b resource.Header) int { return strings.Compare(a.Name, b.Name) }) {
		if last := len(combined) - 1; last >= 0 && combined[last].Name == header.Name && header.Name != "set-cookie" {
			combined[last].Value += ", " + header.Value
		} else {
			combined = append(combined, header)
		}
	}
	return combined
}

func (r *realm) defineHeaders(c class[*headers]) {
	c.constructor(0, func(a args) *headers { return r.headersFrom(a.at(0), noGuard) })
	changes := func(name string, required int, change func(*headers, resource.Header)) {
		c.action(name, required, func(h *headers, a args) {
			name := a.str(0)
			header := r.validHeader(name, a.str(1), "TypeError")
			if h.guard == immutableGuard {
				r.throwType("these headers cannot be changed")
			}
			change(h, header)
			h.spellings = spelled(h.spellings, name)
		})
	}
	changes("append", 2, (*headers).append)
	changes("set", 2, func(h *headers, header resource.Header) {
		if h.guard.admits(header) {
			h.remove(header.Name)
			h.append(header)
		}
	})
	changes("delete", 1, func(h *headers, header resource.Header) { h.remove(header.Name) })
	name := func(a args) string { return r.validHeader(a.str(0), "", "TypeError").Name }
	c.method("get", 1, func(h *headers, a args) Value { return headerValue(h.list, name(a)) })
	c.method("has", 1, func(h *headers, a args) Value { return boolean(hasHeader(h.list, name(a))) })
	c.method("getSetCookie", 0, func(h *headers, _ args) Value {
		cookies := slices.DeleteFunc(slices.Clone(h.list), func(header resource.Header) bool { return header.Name != "set-cookie" })
		return arrayOf(r, cookies, func(header resource.Header) Value { return headerText(header.Value) })
	})
	pairLike(c, func(h *headers, i int) (name, value Value) {
		if combined := sortedAndCombined(h.list); i < len(combined) {
			return str(combined[i].Name), headerText(combined[i].Value)
		}
		return nil, nil
	})
}
