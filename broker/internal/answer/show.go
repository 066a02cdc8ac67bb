package answer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// ShowText shows the part of a cleaned text that --offset and --max-bytes select.
func (a *Answer) ShowText(text string) (present.Window, error) {
	return a.ShowTextThen(text, func(offset int) string {
		return fmt.Sprintf("To continue, repeat the command with --offset %d", offset)
	})
}

// ShowTextThen is ShowText for a command that must not be repeated to read on.
func (a *Answer) ShowTextThen(text string, toContinue func(offset int) string) (present.Window, error) {
	offset := a.args.Count(verb.ArgOffset)
	if offset > len(text) {
		return present.Window{}, verb.Errorf(verb.Usage,
			"--offset %d is past the end of the %d bytes; if the page has changed, start again without it", offset, len(text))
	}
	window := present.Cut(text, offset, a.args.Count(verb.ArgMaxBytes))
	a.Body = text[window.Start:window.End]
	if window.End < len(text) {
		a.Result.Truncated, a.Result.NextOffset = true, window.End
		a.SayLast(fmt.Sprintf("Cut at %d of %d bytes. %s", window.End, len(text), toContinue(window.End)))
	}
	return window, nil
}

// ShowNodes shows an outline of the page at an origin.
func (a *Answer) ShowNodes(nodes []present.Node, origin string) error {
	outline := present.Style{URLs: a.args.On(verb.ArgShowURLs), Origin: origin}.Write(nodes)
	window, err := a.ShowText(outline.Text)
	if a.asJSON {
		a.Result.Nodes = outline.Nodes(window)
	}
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
	a.Result.Response, a.Result.Text = &head, new(a.Body)
	return err
}

// ShowJSON cleans a value that the renderer gave as JSON, and shows it.
func (a *Answer) ShowJSON(text string) (json.RawMessage, error) {
	value, err := a.clean.JSON([]byte(cmp.Or(text, "null")))
	if err != nil {
		return nil, verb.Errorf(verb.Limit, "the page's value cannot be written as JSON: it is malformed or nested too deeply")
	}
	a.Body = string(value)
	return value, nil
}
