package credential

import (
	"strings"
	"testing"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/verb"
)

func TestDigestGivesTheAnswersOfItsRFCs(t *testing.T) {
	const (
		rfc7616 = `realm="http-auth@example.org", qop="auth, auth-int", nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v"`
		cnonce  = "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ"
	)
	for _, c := range []struct{ challenge, password, cnonce, want string }{
		{rfc7616 + ", algorithm=MD5", "Circle of Life", cnonce, "8ca523f5e9506fed4657c9700eebdbec"},
		{rfc7616 + ", algorithm=SHA-256", "Circle of Life", cnonce, "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"},
		// RFC 2617, section 3.5
		{`realm="testrealm@host.com", qop="auth,auth-int", nonce="dcd98b7102dd2f0e8b11d0f600bfb0c093"`,
			"Circle Of Life", "0a4f113b", "6629fae49393a05397450978507c4ef1"},
	} {
		challenge := Answerable(ParseChallenges([]string{"Digest " + c.challenge}))
		got := challenge.digest("Mufasa", c.password, c.cnonce, 1, Request{Method: "GET", Target: "/dir/index.html"})
		if !strings.Contains(got, `nc=00000001, qop=auth, response="`+c.want+`"`) {
			t.Errorf("%s: got %s", c.challenge, got)
		}
	}
}

func TestDigestWritesAUserNameAsTheServerAsks(t *testing.T) {
	for params, want := range map[string]string{
		"charset=UTF-8":                        "Digest username*=UTF-8''J%C3%A4s%C3%B8n%20Doe, ",
		"":                                     `Digest username="Jäsøn Doe", `,
		"algorithm=SHA-512-256, userhash=true": `Digest username="793263caabb707a56211940d90411ea4a575adeccb7e360aeb624ed06ece9b0b", `,
	} {
		challenge := Answerable(ParseChallenges([]string{`Digest realm="api@example.org", nonce=n, qop=auth, ` + params}))
		if got := challenge.digest("Jäsøn Doe", "x", "c", 1, Request{}); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s", params, got)
		}
	}
}

func TestTheStrongestChallengeIsAnswered(t *testing.T) {
	for line, want := range map[string]string{
		`Newauth realm="apps", type=1, title="Login to \"apps\", Basic", BASIC Realm = "simple"`: "basic simple",
		`Basic realm=b, Digest realm="a, \"b\"", nonce=n`:                                        `digest a, "b"`,
		`Digest realm=x, nonce=n, algorithm=SHA-3, Digest realm=y, nonce=n`:                      "digest y",
		`Digest realm=x, nonce=n, qop=auth-conf, Negotiate abc==, Basic`:                         "basic ",
		`Bearer realm="Basic", NTLM`:                                                             "",
		`, =, "unended\`:                                                                         "",
	} {
		got := ""
		if c := Answerable(ParseChallenges([]string{line})); c != nil {
			got = c.Scheme + " " + c.params["realm"]
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func parseFlag(flag verb.Arg, value string) (List, error) {
	opened, _ := policy.Parse("http://intranet:8080/a")
	return Parse(verb.Values{flag.Name: {value}}, []*policy.URL{opened})
}

func TestFlagsAreShownWithTheirOriginAndNoValue(t *testing.T) {
	for _, c := range []struct {
		flag        verb.Arg
		value, want string
	}{
		{verb.ArgHTTPAuth, "ann@example.com:PASS", "ann@example.com:PASS@http://intranet:8080"},
		{verb.ArgHTTPAuth, ":$H5I_SECRET_PAT@example.com", ":PAT@https://example.com"},
		{verb.ArgHeader, "x-key:ann@example.com: hunter2", "X-Key@http://intranet:8080: [withheld]"},
		{verb.ArgHeader, "Authorization@localhost:3000: Bearer ${H5I_SECRET_T}", "Authorization@http://localhost:3000: Bearer ${H5I_SECRET_T}"},
		{verb.ArgClientCert, "/a@b/c.pem@localhost:8443", "/a@b/c.pem@https://localhost:8443"},
	} {
		if list, err := parseFlag(c.flag, c.value); err != nil || list.Words()[1] != c.want {
			t.Errorf("%s: got %q, %v", c.value, list.Words(), err)
		}
	}
}

func TestAMistakeNeverRepeatsAValue(t *testing.T) {
	for flag, values := range map[*verb.Arg][]string{
		&verb.ArgHTTPAuth: {"hunter2", "ann:hunter2", "ann:hunter2!", "ann:p@hunter2/x"},
		&verb.ArgHeader:   {"hunter2", "Bearer hunter2: x", "Host: hunter2", "X-Key: hunter2\r\nX-More: 1", "X-Key@*: hunter2"},
	} {
		for _, value := range values {
			list, err := parseFlag(*flag, value)
			if err == nil {
				err = list.Load(func(string) string { return "" })
			}
			if err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%q: %v", value, err)
			}
		}
	}
}

func TestOnlyALiteralThatLooksLikeACredentialIsMasked(t *testing.T) {
	for header, want := range map[string]string{
		"X-Env: staging":                      "staging",
		"X-Api-Key: staging":                  "[secret:X-Api-Key]",
		"Authorization: Bearer abcdefgh":      "Bearer [secret:Authorization]",
		"Cookie: a=1; sid=abcdefgh":           "a=1; sid=[secret:Cookie]",
		"X-Bypass: 0123456789abcdefghijklmno": "[secret:X-Bypass]",
	} {
		list, _ := parseFlag(verb.ArgHeader, header)
		var vault secret.Vault
		if _, err := Open(list, &vault); err != nil {
			t.Fatal(err)
		}
		if got := vault.Scrub(list.Headers[0].Value); got != want {
			t.Errorf("%s: got %s", header, got)
		}
	}
}
