package answer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// longText is a text of which an answer shows a window.
type longText struct {
	text          string
	skipped       int // how much came before text, and is not held
	offset, limit int // the offset is into text
	toContinue    func(offset int) string
	show          func(present.Window) // if set, it puts a window in the Result
	goOn          string               // the line that tells how to read the rest, if there is more
}

// ShowText shows, in Body, the part of a cleaned text that --offset and --max-bytes select.
// Render may shorten that part, so a field of the Result should point to Body.
func (a *Answer) ShowText(text string) (present.Window, error) {
	return a.showLong(&longText{text: text, toContinue: a.toContinue})
}

// ShowTextThen is ShowText for a command that must not be repeated to read on.
func (a *Answer) ShowTextThen(text string, toContinue func(offset int) string) (present.Window, error) {
	return a.showLong(&longText{text: text, toContinue: toContinue})
}

// limit returns what --max-bytes says.
func (a *Answer) limit() int {
	maxBytes, isOwn := a.verb.Arg(verb.ArgMaxBytes.Name)
	if !isOwn {
		maxBytes = verb.ArgMaxBytes
	}
	return a.args.Count(maxBytes)
}

// Needs returns how many bytes from the start of a text the answer needs, to show its part and tell that more follows. 0 is all.
func (a *Answer) Needs() int {
	const longestCharacter = 4
	limit, offset := a.limit(), a.args.Count(verb.ArgOffset)
	if a.room > 0 && (limit == 0 || limit > a.room) {
		limit = a.room
	}
	if limit == 0 || max(limit, offset) > math.MaxInt/8 {
		return 0
	}
	return offset + limit + longestCharacter + 1
}

// ExpectAbout tells that the text to be shown is only the start of one of about so many bytes.
func (a *Answer) ExpectAbout(size int) { a.expected = size }

func (a *Answer) showLong(long *longText) (present.Window, error) {
	offset := a.args.Count(verb.ArgOffset)
	if long.offset, long.limit = offset-long.skipped, a.limit(); long.offset > len(long.text) {
		return present.Window{}, verb.Errorf(verb.Usage,
			"--offset %d is past the end of the %d bytes; if the page has changed, start again without it", offset, long.skipped+len(long.text))
	}
	a.long = long
	window := present.Cut(long.text, long.offset, long.limit)
	a.showWindow(window)
	return window, nil
}

func (a *Answer) showWindow(window present.Window) {
	long, r := a.long, &a.Result
	a.Body = long.text[window.Start:window.End]
	r.Truncated, r.NextOffset, long.goOn = false, 0, ""
	if window.End < len(long.text) || a.expected > 0 {
		r.Truncated, r.NextOffset = true, long.skipped+window.End
		total := strconv.Itoa(long.skipped + len(long.text))
		if a.expected > 0 {
			total = "about " + strconv.Itoa(roundUp(max(a.expected, r.NextOffset)))
		}
		long.goOn = fmt.Sprintf("Cut at %d of %s bytes. %s\n", r.NextOffset, total, long.toContinue(r.NextOffset))
	}
	if long.show != nil && a.asJSON {
		long.show(window)
	}
}

// roundUp returns the next number that has two significant digits.
func roundUp(number int) int {
	unit := 1
	for number/unit >= 100 {
		unit *= 10
	}
	return (number/unit + 1) * unit
}

// ShowNodes shows an outline of the page at an origin.
func (a *Answer) ShowNodes(nodes []present.Node, origin string) error {
	return a.ShowOutline(a.outlineStyle(origin).Write(nodes))
}

func (a *Answer) outlineStyle(origin string) present.Style {
	return present.Style{URLs: a.args.On(verb.ArgShowURLs), Origin: origin}
}

// OutlineWriter returns a writer that keeps only what this answer can show of the page at an origin.
func (a *Answer) OutlineWriter(origin string) *present.Writer {
	return &present.Writer{Style: a.outlineStyle(origin), From: a.args.Count(verb.ArgOffset), Until: a.Needs(), KeepsNodes: a.asJSON}
}

// ShowOutline shows an outline, or the part of one that an OutlineWriter has kept.
func (a *Answer) ShowOutline(outline present.Outline) error {
	a.ExpectAbout(outline.Expected)
	_, err := a.showLong(&longText{text: outline.Text, skipped: outline.Skipped, toContinue: a.toContinue, show: func(window present.Window) {
		a.Result.Nodes = outline.Nodes(window)
		for i := 0; a.IsBounded() && i < len(a.Result.Nodes); i++ {
			a.Result.Nodes[i].Href = safetext.Clip(a.Result.Nodes[i].Href, a.room/4) // which the outline's bytes do not count
		}
	}})
	return err
}

// ShowConsole shows console entries. JSON has them all, unless it has too little room.
func (a *Answer) ShowConsole(entries []feed.ConsoleEntry) error {
	a.Result.Console = entries
	if a.asJSON && !a.IsBounded() && !a.args.Has(verb.ArgOffset) {
		return nil
	}
	var lines strings.Builder
	starts := make([]int, len(entries))
	for i, entry := range entries {
		starts[i] = lines.Len()
		fmt.Fprintf(&lines, "%s: %s\n", entry.Level, entry.Line())
	}
	_, err := a.showLong(&longText{text: lines.String(), toContinue: a.toContinue, show: func(window present.Window) {
		from, _ := slices.BinarySearch(starts, window.Start)
		to, _ := slices.BinarySearch(starts, window.End)
		a.Result.Console = append([]feed.ConsoleEntry{}, entries[from:to]...)
		for i := range a.Result.Console {
			a.Result.Console[i].Text = safetext.Clip(a.Result.Console[i].Text, window.End-window.Start)
		}
	}})
	return err
}

// ShowTarget shows an action's element as it is afterwards.
func (a *Answer) ShowTarget(target present.Node, origin string) {
	outline := present.Style{Origin: origin}.Write([]present.Node{target})
	a.Body, a.Result.Target = safetext.Clip(outline.Text, 2000), &target
}

// TargetRef returns the ref of the element that ShowTarget was given, if any.
func (a *Answer) TargetRef() string {
	if a.Result.Target == nil {
		return ""
	}
	return a.Result.Target.Ref
}

// ShowChanges shows, after its target, what else an action changed.
func (a *Answer) ShowChanges(changes []present.Node, omitted int, origin string) {
	a.Result.Changes, a.Result.ChangesOmitted = changes, omitted
	if len(changes) > 0 {
		a.Body = strings.TrimLeft(strings.TrimSuffix(a.Body, "\n")+"\nchanges:\n", "\n") + present.Style{Origin: origin}.Write(changes).Text
	}
	if omitted > 0 {
		a.SayLast(fmt.Sprintf("And %s, which a snapshot shows.", phrase.Counted(omitted, "more change", "more changes")))
	}
}

// ShowResponse shows a response with its cleaned body.
func (a *Answer) ShowResponse(head Response, body string) error {
	_, err := a.ShowText(body)
	a.Result.Response, a.Result.Text = &head, &a.Body
	return err
}

// ShowJSON cleans a value that the renderer gave as JSON, and shows it in a field of the Result.
func (a *Answer) ShowJSON(text string, field *json.RawMessage) error {
	value, err := a.clean.JSON([]byte(cmp.Or(text, "null")))
	if err != nil {
		return verb.Errorf(verb.Limit, "the page's value cannot be written as JSON: it is malformed or nested too deeply")
	}
	return a.ShowValue(value, field, a.toContinue)
}

// ShowValue shows cleaned JSON in a field of the Result. A part of it is no JSON, and so goes in Text.
func (a *Answer) ShowValue(value json.RawMessage, field *json.RawMessage, toContinue func(offset int) string) error {
	_, err := a.showLong(&longText{text: string(value), toContinue: toContinue, show: func(window present.Window) {
		*field, a.Result.Text = value, nil
		if window.End-window.Start < len(value) {
			*field, a.Result.Text = nil, &a.Body
		}
	}})
	return err
}
