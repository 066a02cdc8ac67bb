// Package challenge recognises the pages that bot filters send in place of a site's own.
// It looks for their makers' marks, and parses nothing.
package challenge

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
)

// filter is one maker's challenge. Any one of its marks is enough.
type filter struct {
	maker  string
	header string // that only a challenge has
	// refusal is text in the body. It counts only under a status that turns a visitor away, since the same
	// filter's script is often in every page of the site, and an article may quote it.
	refusal []string
	// markup counts under any status. It starts a tag, which an article would have had to escape.
	markup []string
}

var filters = []filter{
	{maker: "Cloudflare", header: "cf-mitigated", refusal: []string{"window._cf_chl_opt"}},
	{maker: "AWS WAF", header: "x-amzn-waf-action"},
	{maker: "Vercel", header: "x-vercel-mitigated"},
	{maker: "DataDome", refusal: []string{"captcha-delivery.com"}},
	{maker: "HUMAN", refusal: []string{"px-captcha"}},
	{maker: "Kasada", refusal: []string{"window.KPSDK"}},
	{maker: "Akamai", refusal: []string{"/_sec/cp_challenge/"}, markup: []string{`<div id="sec-if-cpt-container"`}},
	{maker: "Imperva", markup: []string{`<iframe id="main-iframe" src="/_Incapsula_Resource`}},
	{maker: "DDoS-Guard", refusal: []string{"/ddos-guard/js-challenge/"}},
	{maker: "Sucuri", refusal: []string{"sucuri_cloudproxy_js"}},
	{maker: "Anubis", markup: []string{`<script id="anubis_challenge"`}},
	{maker: "a CAPTCHA", refusal: []string{`class="g-recaptcha"`, `class="h-captcha"`, `class="cf-turnstile"`}},
}

// maxSearched is more than a challenge page has. A long page is read with no search.
const maxSearched = 64 << 10

// Recognise returns whose challenge a response is, or "". header takes a name in lower case.
func Recognise(status int, header func(name string) string, body []byte) (maker string) {
	if len(body) > maxSearched {
		body = nil
	}
	holds := func(mark string) bool { return bytes.Contains(body, []byte(mark)) }
	for _, f := range filters {
		action := strings.ToLower(header(f.header))
		if action == "challenge" || action == "captcha" || slices.ContainsFunc(f.markup, holds) ||
			turnsAway(status) && slices.ContainsFunc(f.refusal, holds) {
			return f.maker
		}
	}
	return ""
}

// turnsAway leaves out such as 404 and 422, whose pages are the site's own, and may have a form with a CAPTCHA.
func turnsAway(status int) bool {
	return slices.Contains([]int{
		http.StatusTemporaryRedirect, http.StatusForbidden, http.StatusPreconditionRequired, http.StatusTooManyRequests,
		http.StatusServiceUnavailable,
	}, status)
}
