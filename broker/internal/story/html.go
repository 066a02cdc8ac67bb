package story

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
)

//go:embed report.css report.js
var assets embed.FS

// markup is HTML. All other text becomes markup only through its escaping in el.
// html/template would do as well, but it costs every start of h5i time.
type markup string

// el makes an element. Its opening is ours, and its content is escaped unless it is markup.
func el[T string | markup](opening markup, content ...T) markup {
	name, _, _ := strings.Cut(string(opening), " ")
	var out strings.Builder
	out.WriteString("<" + string(opening) + ">")
	for _, part := range content {
		if text, isText := any(part).(string); isText {
			out.WriteString(html.EscapeString(text))
		} else {
			out.WriteString(string(part))
		}
	}
	return markup(out.String() + "</" + name + ">")
}

// Section is a part of the report that does not come from the receipt.
type Section struct{ Title, Text string }

// HTML returns one page that needs nothing else, and can fetch nothing.
func (s *Story) HTML(more ...Section) []byte {
	style, _ := assets.ReadFile("report.css")
	script, _ := assets.ReadFile("report.js")
	source := func(content []byte) string {
		sum := sha256.Sum256(content)
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	var first receipt.Record
	if first.Start = new(receipt.Start); len(s.Events) > 0 {
		first = s.Events[0]
	}
	title := "Session " + cmp.Or(first.Start.Session, "unknown")
	totals := s.Totals()
	parts := []markup{
		el("header", el("p class=brand", "h5i audit report"), el("h1", title), el("p class=quiet", s.span(first))),
		s.verdictPanel(), totals.figures(),
		el("div class=columns",
			el("section", el("h2", "Policy"), s.policyList(first.Start, totals)),
			el("section", el("h2", "Hosts"), totals.hostTable())),
	}
	for _, section := range more {
		if section.Text != "" {
			parts = append(parts, el("section", el("h2", section.Title), el("pre", section.Text)))
		}
	}
	parts = append(parts,
		el("section", el("h2", "Timeline, in UTC"), filters, el("ol id=timeline class=timeline", s.steps()...),
			`<p id=nothing class=quiet hidden>Nothing matches.</p>`),
		s.unprovenSection(),
		el("footer class=quiet", "URLs, titles and errors come from pages, and are shown as text. This report is not signed: check the receipt itself with h5i browser audit --verify."))
	return fmt.Appendf(nil, `<!doctype html>
<html lang=en>
<meta charset=utf-8>
<meta http-equiv=Content-Security-Policy content="default-src 'none'; img-src data:; style-src %s; script-src %s; base-uri 'none'; form-action 'none'">
<meta name=viewport content="width=device-width">
%s
<style>%s</style>
%s
<script type=module>%s</script>
</html>
`, source(style), source(script), el("title", title+" – h5i audit"), style, el("main", parts...), script)
}

const filters markup = `<form id=filters role=search><input id=words type=search placeholder="Filter by verb, URL, host or reason" aria-label=Filter>
<label><input type=radio name=kind value="" checked> All</label>
<label><input type=radio name=kind value=bad> Refused or failed</label>
<label><input type=radio name=kind value=write> Sent data</label>
<label><input type=radio name=kind value=person> People and locks</label>
<label><input type=radio name=kind value=secret> Secrets</label></form>`

func (s *Story) span(first receipt.Record) string {
	if len(s.Events) == 0 {
		return "It has no record that can be read."
	}
	length := s.Events[len(s.Events)-1].Time.Sub(first.Time)
	return strings.Join(slices.DeleteFunc([]string{
		first.Start.Name, first.Time.UTC().Format(time.DateTime) + " UTC", "lasted " + length.Round(time.Millisecond*100).String(), when(first.Start.H5I != "", "h5i "+first.Start.H5I),
	}, func(part string) bool { return part == "" }), " · ")
}

func (s *Story) verdictPanel() markup {
	opening, headline := markup(`section id=verdict class=warn`), ""
	switch s.chainStanding() {
	case Invalid:
		opening, headline = `section id=verdict class=bad`, fmt.Sprintf("Invalid: unproven from line %d on", s.Invalid.Line)
	case Unsealed:
		headline = "Not sealed and not signed: it may have been shortened"
	case NotSigned:
		headline = "Sealed, but not signed: it may have been rewritten"
	case Signed:
		opening, headline = `section id=verdict class=good`, "Unbroken, sealed and signed"
	}
	if s.Damage != "" && s.Invalid == nil {
		opening, headline = `section id=verdict class=bad`, "Invalid: the recording has been changed, or a part of it is missing"
	}
	return el(opening, el("h2", headline), el("p", strings.TrimSpace(s.Verdict())))
}

func (t Totals) figures() markup {
	figure := func(count int, label string, notable markup) markup {
		if count == 0 {
			notable = ""
		}
		return el("div"+notable, el("dd", fmt.Sprint(count)), el("dt", label))
	}
	return el("dl class=figures",
		figure(t.Verbs, "verbs", ""), figure(t.Failed, "verbs failed", " class=bad"),
		figure(t.Requests-t.Refused, "requests allowed", ""), figure(t.Refused, "requests refused", " class=bad"),
		figure(t.SentData, "sent data", " class=warn"), figure(t.Held, "held for approval", " class=warn"),
		figure(t.Handovers, "handovers to a person", " class=warn"), figure(len(t.Secrets), "secrets granted", " class=warn"))
}

func (s *Story) policyList(start *receipt.Start, totals Totals) markup {
	var rows []markup
	row := func(name, value string) {
		if value != "" {
			rows = append(rows, el("dt", name), el("dd", value))
		}
	}
	rules, _ := decode(start.Policy).(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(rules)) {
		if key != "version" {
			row(strings.ReplaceAll(key, "_", " "), strings.Trim(describe(rules[key]), "[]"))
		}
	}
	row("flags", strings.Join(start.Flags, " "))
	row("secrets granted", strings.Join(totals.Secrets, ", "))
	for _, use := range totals.SecretUses {
		row("secret "+use.Name, use.text())
	}
	row("handed to a person", when(totals.Handovers > 0, totals.handovers()))
	var lock, renderer string
	for _, r := range s.Events {
		if r.Lock != nil {
			lock = cmp.Or(r.Lock.Origin, "no network")
		} else if r.Sandbox != nil && !strings.HasPrefix(renderer, "UN") {
			renderer = cmp.Or(when(r.Sandbox.Confined, "confined"), "UNCONFINED") + aside(r.Sandbox.Detail)
		}
	}
	row("locked to", lock)
	row("renderer", renderer)
	row("lane", start.Lane)
	row("restored from", start.RestoredFrom)
	row("digest", start.PolicyDigest)
	for _, r := range s.Events {
		if r.Question != nil && r.Question.State == receipt.Admitted {
			row("widened", widening(r.Question))
		}
	}
	return el("dl class=facts", rows...)
}

func (t Totals) hostTable() markup {
	if len(t.Hosts) == 0 {
		return el("p class=quiet", "No request was made.")
	}
	rows := []markup{el("tr",
		el("th", "host"), el("th", "reached"), el("th", "no answer"), el("th", "cached"), el("th", "sent data"), el("th", "refused"))}
	cell := func(opening markup, count int) markup { return el(opening, when(count > 0, fmt.Sprint(count))) }
	for _, h := range t.Hosts {
		rows = append(rows, el("tr", el("td", el("button class=host", h.Host)), cell("td", h.Reached), cell("td", h.Unanswered),
			cell("td", h.Cached), cell("td class=warn", h.SentData), cell("td class=bad", h.Refused)))
	}
	return el("div class=scroller", el("table id=hosts", rows...))
}
