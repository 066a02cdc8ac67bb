// Package scrub takes credentials out of text that is about to be kept for good.
package scrub

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mask stands where a credential was.
const Mask = "[redacted]"

// patterns match credentials by their shape. Where one has a group, only that is masked.
var patterns = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, source := range []string{
		`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END [A-Z ]*PRIVATE KEY|\z)`,
		`(?:AKIA|ASIA)[0-9A-Z]{16}`,
		`gh[pousr]_[A-Za-z0-9]{30,}`, `github_pat_\w{22,}`, `glpat-[\w-]{20,}`,
		`\bsk-[\w-]{20,}`, `[sr]k_(?:live|test)_[A-Za-z0-9]{16,}`,
		`xox[abeprs]-[\w-]{10,}`, `hooks\.slack\.com/services/([\w/]{20,})`,
		`AIza[\w-]{35}`, `ya29\.[\w-]{20,}`, `npm_[A-Za-z0-9]{36}`, `pypi-[\w-]{50,}`, `hf_[A-Za-z0-9]{30,}`,
		`AGE-SECRET-KEY-1[0-9A-Z]{58}`, `h5i1_[\w-]{60,}`, `h5i_token=([\w-]{20,})`,
		`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`,
		`://[^\s:/@]*:([^\s/@]+)@`,
		`(?i)authorization["']?[ \t]*[:=][ \t]*["']?(?:bearer|basic|token) +([\w.~+/=-]{8,})`,
		`(?i)secret_?access_?key["']?[ \t]*[:=][ \t]*["']?([A-Za-z0-9/+]{40})`,
		`(?:PASSWORD|PASSWD|SECRET|TOKEN|API_KEY)=["']?([^\s"'$<{(][^\s"']{7,})`,
	} {
		all = append(all, regexp.MustCompile(source))
	}
	return all
})

// shortest is the length below which a value turns up by chance, where a mask would give it away.
const shortest = 4

const secretPrefix = "H5I_SECRET_"

// namesSecret reports whether an entry of an environment has a credential's name.
func namesSecret(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return strings.HasPrefix(name, secretPrefix) ||
		slices.ContainsFunc([]string{"_KEY", "TOKEN", "SECRET", "PASSWORD", "_PASS"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

// Withhold removes the credentials from an environment.
func Withhold(env []string) []string { return slices.DeleteFunc(env, namesSecret) }

// Secrets returns the credentials in an environment that are long enough to be told from other text.
func Secrets(env []string) (values []string) {
	for _, entry := range env {
		_, value, _ := strings.Cut(entry, "=")
		if namesSecret(entry) && (len(value) >= 8 || len(value) >= shortest && strings.HasPrefix(entry, secretPrefix)) {
			values = append(values, value)
		}
	}
	return values
}

// forms lists the ways in which a value is commonly written.
func forms(value string) []string {
	quoted, _ := json.Marshal(value) // strings always encode
	digits := hex.EncodeToString([]byte(value))
	all := []string{value, url.QueryEscape(value), url.PathEscape(value), string(quoted[1 : len(quoted)-1]), digits, strings.ToUpper(digits)}
	for line := range strings.Lines(value) { // a patch puts a sign before each
		if line = strings.TrimSpace(line); len(line) >= 16 {
			all = append(all, line)
		}
	}
	// Inside longer base64 a value starts at any of three offsets, and shares its edge characters with its neighbours.
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
			all = append(all, encoded[(offset*8+5)/6:(offset+len(value))*8/6])
		}
	}
	return all
}

// Text masks known patterns and the given secrets, and says how many it found.
// Lines keep their number and their leading + or -, so that a patch can still be read.
func Text(text string, secrets []string) (_ string, count int) {
	type span struct{ start, end int }
	var spans []span
	for _, pattern := range patterns() {
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			spans = append(spans, span{at[len(at)-2], at[len(at)-1]})
		}
	}
	for _, secret := range secrets {
		for _, form := range forms(secret) {
			for from := 0; len(form) >= shortest; {
				at := strings.Index(text[from:], form)
				if at < 0 {
					break
				}
				from += at + len(form)
				spans = append(spans, span{from - len(form), from})
			}
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(maskLines(text[s.start:s.end]))
			count++
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:], count
}

func maskLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		sign := ""
		if i > 0 && line != "" && strings.Contains("+- ", line[:1]) {
			sign = line[:1]
		}
		if strings.TrimSpace(line[len(sign):]) != "" {
			lines[i] = sign + Mask
		}
	}
	return strings.Join(lines, "\n")
}
