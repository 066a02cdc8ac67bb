package answer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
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
	offset, limit int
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

func (a *Answer) showLong(long *longText) (present.Window, error) {
	maxBytes, isOwn := a.verb.Arg(verb.ArgMaxBytes.Name)
	if !isOwn {
		maxBytes = verb.ArgMaxBytes
	}
	long.offset, long.limit = a.args.Count(verb.ArgOffset), a.args.Count(maxBytes)
	if long.offset > len(long.text) {
		return present.Window{}, verb.Errorf(verb.Usage,
			"--offset %d is past the end of the %d bytes; if the page has changed, start again without it", long.offset, len(long.text))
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
	if window.End < len(long.text) {
		r.Truncated, r.NextOffset = true, window.End
		long.goOn = fmt.Sprintf("Cut at %d of %d bytes. %s\n", window.End, len(long.text), long.toContinue(window.End))
	}
	if long.show != nil && a.asJSON {
		long.show(window)
	}
}

// ShowNodes shows an outline of the page at an origin.
func (a *Answer) ShowNodes(nodes []present.Node, origin string) error {
	outline := present.Style{URLs: a.args.On(verb.ArgShowURLs), Origin: origin}.Write(nodes)
	_, err := a.showLong(&longText{text: outline.Text, toContinue: a.toContinue, show: func(window present.Window) {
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
