package page

import (
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

// scheduleRefresh is https://html.spec.whatwg.org/#shared-declarative-refresh-steps.
func (f *Frame) scheduleRefresh(content string) {
	delay, ref, ok := parseRefresh(content)
	if !ok || f.refresh != nil {
		return
	}
	url, ok := f.Doc.ResolveURL(ref)
	if ref == "" {
		url = f.Doc.URL
	}
	if !ok || schemeOf(url) == "javascript" {
		return
	}
	if f.IsSandboxed(sandboxScripts) {
		f.NoteSandboxed(sandboxScripts, "a refresh was blocked")
		return
	}
	f.refreshesAtOnce = delay == 0
	// A page that only reloads itself would never be read.
	if url == f.Doc.URL && delay <= loop.Allowance {
		delay = 2 * loop.Allowance
	}
	if delay > loop.Allowance && url != f.Doc.URL && f.Parent == nil {
		f.Page.Note(note.Note{Kind: note.Refresh, Subject: url, Detail: delay.String()})
	}
	f.refresh = f.After(delay, func() {
		f.refreshesAtOnce = false
		f.Navigate(f, Navigation{Request: resource.Request{URL: url}, Replace: true})
	})
}

func parseRefresh(content string) (delay time.Duration, ref string, ok bool) {
	const spaces, day = " \t\n\f\r", 24 * 60 * 60
	content = infra.Trim(content)
	rest := strings.TrimLeft(content, "0123456789.")
	if rest == content || rest != "" && !strings.ContainsAny(rest[:1], ";,"+spaces) {
		return 0, "", false
	}
	seconds, _ := infra.ParseInteger(content)
	if rest = strings.TrimLeft(rest, spaces); rest != "" && (rest[0] == ';' || rest[0] == ',') {
		rest = strings.TrimLeft(rest[1:], spaces)
	}
	if len(rest) >= 3 && infra.EqualFold(rest[:3], "url") {
		if after, found := strings.CutPrefix(strings.TrimLeft(rest[3:], spaces), "="); found {
			rest = strings.TrimLeft(after, spaces)
		}
	}
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	return time.Duration(min(seconds, day)) * time.Second, rest, true
}
