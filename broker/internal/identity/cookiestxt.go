package identity

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/jar"
)

// parseCookiesTxt reads the Netscape format, which curl, wget and browsers' extensions write. A line has
// seven fields with tabs between: domain, whether its subdomains count, path, Secure, expiry, name and value.
func parseCookiesTxt(text string) (state foreignState, _ error) {
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimLeft(line, " \t\ufeff"), "#HttpOnly_")
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		fields := append(strings.SplitN(line, "\t", 7), "") // an editor may have dropped the tab before an empty value
		if len(fields) < 7 {
			return state, fmt.Errorf("it is not JSON, and line %d lacks the seven fields of a cookies.txt, with tabs between them", i+1)
		}
		subdomains, badSubdomains := strconv.ParseBool(strings.ToLower(fields[1]))
		secure, badSecure := strconv.ParseBool(strings.ToLower(fields[3]))
		seconds, badExpiry := strconv.ParseFloat(cmp.Or(fields[4], "0"), 64)
		if cmp.Or(badSubdomains, badSecure, badExpiry) != nil {
			return state, fmt.Errorf("in line %d, the second and fourth fields must be TRUE or FALSE, and the fifth a number", i+1)
		}
		state.cookies = append(state.cookies, jar.Foreign{
			Domain: fields[0], HostOnly: !subdomains, Path: fields[2], Secure: secure, Expires: expiry(seconds),
			Name: fields[5], Value: fields[6], HTTPOnly: httpOnly,
		})
	}
	return state, nil
}

// expiry reads seconds since 1970. Programs write 0 or -1 for a cookie that ends with the session.
func expiry(seconds float64) time.Time {
	const farOff = 1 << 35 // the jar brings it nearer still
	if seconds > 0 {
		return time.UnixMilli(int64(min(seconds, farOff) * 1000))
	}
	return time.Time{}
}
