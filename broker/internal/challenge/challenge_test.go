package challenge

import "testing"

func TestRecognise(t *testing.T) {
	for _, test := range []struct {
		status                    int
		name, value, body, wanted string
	}{
		{403, "cf-mitigated", "challenge", "", "Cloudflare"},
		{202, "x-amzn-waf-action", "challenge", "", "AWS WAF"},
		{405, "x-amzn-waf-action", "captcha", "", "AWS WAF"},
		{403, "x-vercel-mitigated", "deny", "", ""},
		{403, "", "", `<script src="https://ct.captcha-delivery.com/c.js">`, "DataDome"},
		{200, "", "", `<script id="anubis_challenge" type="application/json">`, "Anubis"},
		{429, "", "", `<div class="g-recaptcha">`, "a CAPTCHA"},
		{200, "", "", `<form><div class="g-recaptcha">`, ""},
		{422, "", "", `<form><div class="g-recaptcha">`, ""},
		{200, "", "", `How it works: <code>window._cf_chl_opt</code>, <code>&lt;script id="anubis_challenge"</code>`, ""},
		{403, "server", "cloudflare", "Forbidden", ""},
	} {
		header := func(name string) string { return map[string]string{test.name: test.value}[name] }
		if got := Recognise(test.status, header, []byte(test.body)); got != test.wanted {
			t.Errorf("%v: got %q", test, got)
		}
	}
}
