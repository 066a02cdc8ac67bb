package jar

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

const (
	maxNameAndValue = 4096
	maxAttribute    = 1024
	maxLifetime     = 400 * 24 * time.Hour
)

// sameSite is a cookie's SameSite attribute, or empty if it has none.
type sameSite string

const (
	strict sameSite = "strict"
	lax    sameSite = "lax"
	none   sameSite = "none"
)

type cookie struct {
	Name, Value      string
	Domain, Path     string
	Expires          time.Time // zero for one that ends with the session
	Created, Used    time.Time
	HostOnly         bool
	Secure, HTTPOnly bool
	SameSite         sameSite
	Partition        string // the top-level site under which alone it counts (CHIPS), or empty for all
}

// unsettled is the Partition of a cookie whose context is not known yet.
const unsettled = "?"

func trimSpace(text string) string { return strings.Trim(text, " \t") }

func isControl(char rune) bool { return char < ' ' && char != '\t' || char == 0x7f }

// parseSetCookie is "The Set-Cookie Header Field" of RFC 6265bis. Domain and
// Path are left empty where the line gives none that can be used.
func parseSetCookie(line string, now time.Time) (*cookie, bool) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, hasName := strings.Cut(pair, "=")
	if !hasName {
		name, value = "", name
	}
	c := &cookie{Name: trimSpace(name), Value: trimSpace(value), Created: now, Used: now}
	if size := len(c.Name) + len(c.Value); size == 0 || size > maxNameAndValue || strings.ContainsFunc(line, isControl) {
		return nil, false
	}
	var byMaxAge time.Time
	for attribute := range strings.SplitSeq(attributes, ";") {
		name, value, _ := strings.Cut(attribute, "=")
		if value = trimSpace(value); len(value) > maxAttribute {
			continue
		}
		switch strings.ToLower(trimSpace(name)) {
		case "expires":
			if date, ok := parseCookieDate(value); ok {
				c.Expires = date
			}
		case "max-age":
			if seconds, err := strconv.ParseInt(value, 10, 32); (err == nil || errors.Is(err, strconv.ErrRange)) && value[0] != '+' {
				byMaxAge = now.Add(time.Duration(seconds) * time.Second)
			}
		case "domain":
			c.Domain = strings.TrimPrefix(value, ".")
		case "path":
			if c.Path = value; !strings.HasPrefix(value, "/") {
				c.Path = ""
			}
		case "secure":
			c.Secure = true
		case "httponly":
			c.HTTPOnly = true
		case "partitioned":
			c.Partition = unsettled
		case "samesite":
			if c.SameSite = sameSite(strings.ToLower(value)); c.SameSite != strict && c.SameSite != lax && c.SameSite != none {
				c.SameSite = ""
			}
		}
	}
	if !byMaxAge.IsZero() {
		c.Expires = byMaxAge
	}
	if latest := now.Add(maxLifetime); c.Expires.After(latest) {
		c.Expires = latest
	}
	// The jar must not keep a long line alive for the sake of its short parts.
	c.Name, c.Value, c.Domain, c.Path = strings.Clone(c.Name), strings.Clone(c.Value), strings.Clone(c.Domain), strings.Clone(c.Path)
	return c, true
}

// parseCookieDate is "Dates" of RFC 6265bis, which finds the parts in any order.
func parseCookieDate(text string) (time.Time, bool) {
	var clock [3]int
	day, month, year, hasClock := -1, -1, -1, false
	for token := range strings.FieldsFuncSeq(text, isDateDelimiter) {
		if !hasClock {
			if clock, hasClock = parseClock(token); hasClock {
				continue
			}
		}
		number, digits := leadingNumber(token)
		switch {
		case day < 0 && (digits == 1 || digits == 2):
			day = number
		case month < 0 && monthOf(token) > 0:
			month = monthOf(token)
		case year < 0 && 2 <= digits && digits <= 4:
			year = number
		}
	}
	if 0 <= year && year < 70 {
		year += 2000
	} else if 70 <= year && year < 100 {
		year += 1900
	}
	date := time.Date(year, time.Month(month), day, clock[0], clock[1], clock[2], 0, time.UTC)
	return date, hasClock && month > 0 && year >= 1601 && clock[0] < 24 && clock[1] < 60 && clock[2] < 60 && date.Day() == day
}

func isDateDelimiter(c rune) bool {
	return c == '\t' || ' ' <= c && c <= '/' || ';' <= c && c <= '@' || '[' <= c && c <= '`' || '{' <= c && c <= '~'
}

func parseClock(token string) (clock [3]int, ok bool) {
	fields := strings.SplitN(token, ":", len(clock))
	for i, field := range fields {
		number, digits := leadingNumber(field)
		if digits < 1 || digits > 2 || i < 2 && digits != len(field) {
			return clock, false
		}
		clock[i] = number
	}
	return clock, len(fields) == len(clock)
}

func leadingNumber(token string) (number, digits int) {
	for ; digits < len(token) && '0' <= token[digits] && token[digits] <= '9'; digits++ {
		number = number*10 + int(token[digits]-'0')
	}
	return number, digits
}

func monthOf(token string) int {
	for month := time.January; month <= time.December && len(token) >= 3; month++ {
		if strings.EqualFold(token[:3], month.String()[:3]) {
			return int(month)
		}
	}
	return 0
}
