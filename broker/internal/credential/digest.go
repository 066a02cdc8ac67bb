package credential

import (
	"cmp"
	"crypto/md5" //nolint:gosec // the server chooses, and most offer nothing else
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"net/url"
	"slices"
	"strings"
)

// algorithm returns a Digest challenge's hash, or nil, and whether it is the session variant.
func (c *Challenge) algorithm() (newHash func() hash.Hash, session bool) {
	name, session := strings.CutSuffix(strings.ToLower(cmp.Or(c.params["algorithm"], "md5")), "-sess")
	return map[string]func() hash.Hash{"md5": md5.New, "sha-256": sha256.New, "sha-512-256": sha512.New512_256}[name], session
}

// protection returns the "qop" to use. It is empty for a server that follows RFC 2069.
func (c *Challenge) protection() string {
	offered := strings.Fields(strings.ReplaceAll(strings.ToLower(c.params["qop"]), ",", " "))
	for _, known := range []string{"auth", "auth-int"} {
		if slices.Contains(offered, known) {
			return known
		}
	}
	return ""
}

func (c *Challenge) canDigest() bool {
	newHash, _ := c.algorithm()
	return newHash != nil && c.params["nonce"] != "" && (c.params["qop"] == "" || c.protection() != "")
}

// digest is "The Authorization Header Field" of RFC 7616.
func (c *Challenge) digest(user, password, cnonce string, count uint32, request Request) string {
	newHash, session := c.algorithm()
	sum := func(parts ...string) string {
		h := newHash()
		h.Write([]byte(strings.Join(parts, ":")))
		return hex.EncodeToString(h.Sum(nil))
	}
	realm, nonce, qop, nc := c.params["realm"], c.params["nonce"], c.protection(), fmt.Sprintf("%08x", count)
	who, what := sum(user, realm, password), sum(request.Method, request.Target)
	if session {
		who = sum(who, nonce, cnonce)
	}
	if qop == "auth-int" {
		what = sum(request.Method, request.Target, sum(string(request.Body)))
	}

	fields := []string{"username=" + quote(user), "realm=" + quote(realm), "uri=" + quote(request.Target), "nonce=" + quote(nonce)}
	switch {
	case c.isTrue("userhash"):
		fields[0] = "username=" + quote(sum(user, realm))
		fields = append(fields, "userhash=true")
	case c.params["charset"] != "" && strings.ContainsFunc(user, func(char rune) bool { return char > '~' }):
		// A server that names no charset is older than this notation, and takes the bytes as they are.
		fields[0] = "username*=UTF-8''" + strings.ReplaceAll(url.QueryEscape(user), "+", "%20")
	}
	if algorithm := c.params["algorithm"]; algorithm != "" {
		fields = append(fields, "algorithm="+algorithm)
	}
	if qop != "" || session {
		fields = append(fields, "cnonce="+quote(cnonce))
	}
	response := sum(who, nonce, what)
	if qop != "" {
		response = sum(who, nonce, nc, cnonce, qop, what)
		fields = append(fields, "nc="+nc, "qop="+qop)
	}
	fields = append(fields, "response="+quote(response))
	if opaque, given := c.params["opaque"]; given {
		fields = append(fields, "opaque="+quote(opaque))
	}
	return "Digest " + strings.Join(fields, ", ")
}
