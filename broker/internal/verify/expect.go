package verify

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Page runs a verb, given the names and values of its arguments in turn.
type Page func(verb string, args ...string) (Answer, error)

// The failures of a Page that are answers too.
var (
	ErrNoMatch   = errors.New("nothing matches")
	ErrAmbiguous = errors.New("several match")
	ErrTimeout   = errors.New("the time ran out")
)

// Answer is as much of a verb's answer as checks need.
type Answer struct {
	URL, Title, Text string
	Status           int
	Notes            []string
	Nodes            []Node
	Data, Value      json.RawMessage
	Screenshot       Screenshot
}

// Node is a line of a snapshot.
type Node struct {
	Role, Name, Ref, Value string
	Checked, Expanded      json.RawMessage // true, false or "mixed"
	Disabled               bool
	Box                    *present.Box
}

func (n Node) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s %q", n.Role, safetext.Clip(n.Name, 60)), ` ""`)
}

// Element picks nodes of a snapshot, by their whole name in any letter case.
type Element struct{ Role, Name string }

func fold(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

func (e Element) among(nodes []Node) []Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool {
		return e.Role != "" && fold(e.Role) != n.Role || e.Role == "" && n.Role == "text" || e.Name != "" && fold(e.Name) != fold(n.Name)
	})
}

// missingFrom says what there is in the element's place.
func (e Element) missingFrom(nodes []Node) string {
	var others []string
	for _, node := range (Element{Role: e.Role}).among(nodes) {
		if len(others) < 8 && (e.Role != "" || node.Ref != "") {
			others = append(others, node.String())
		}
	}
	return strings.TrimSuffix("the page shows no such element; it has "+strings.Join(others, ", "), "; it has ")
}

// Unmet is a step that found the page other than the spec says.
type Unmet string

func (u Unmet) Error() string { return string(u) }

func unmet(format string, values ...any) error { return Unmet(fmt.Sprintf(format, values...)) }

const usualPatience = 5 * time.Second

// retry lets the page run, a second of its own clock at a time, for as long as a check is unmet.
func (p Page) retry(patience time.Duration, check func() error) error {
	for ; ; patience -= time.Second {
		err := check()
		if _, isUnmet := errors.AsType[Unmet](err); !isUnmet || patience <= 0 {
			return err
		}
		if _, err := p("wait", "selector", ":not(*)", "timeout", min(patience, time.Second).String()); err != nil && !errors.Is(err, ErrTimeout) {
			return err
		}
	}
}

// Act does an action, and tries it again for as long as its target is missing or is one of several.
func (p Page) Act(action func() error) error {
	var failure error
	err := p.retry(usualPatience, func() error {
		failure = action()
		if errors.Is(failure, ErrNoMatch) || errors.Is(failure, ErrAmbiguous) {
			return Unmet("")
		}
		return failure
	})
	if errors.Is(err, Unmet("")) {
		return failure
	}
	return err
}

// Expect is conditions that must all hold.
type Expect struct {
	URL, Title string
	Status     int
	Eval       string

	Selector string // alone, its subject; with the rest, where to look
	Text     string
	Role     string
	Name     string
	Count    *int
	Absent   bool

	Value                       *string
	Checked, Expanded, Disabled *bool

	Timeout Duration
}

func (e Expect) hasState() bool {
	return e.Value != nil || e.Checked != nil || e.Expanded != nil || e.Disabled != nil
}

// unlistedRoles would seem absent from a page that shows them.
const unlistedRoles = "listitem group generic none paragraph code emphasis strong mark time subscript superscript insertion caption rowgroup term definition"

func (e Expect) validate() error {
	isElement := e.Role != "" || e.Name != ""
	switch {
	case e == Expect{Timeout: e.Timeout}:
		return errors.New(`it expects nothing; give it a condition, such as "text"`)
	case e.Name == "" && slices.Contains(strings.Fields(unlistedRoles), fold(e.Role)):
		return fmt.Errorf(`a snapshot leaves out most elements with the role %s; use a "selector"`, fold(e.Role))
	case e.Text != "" && (fold(e.Text) == "" || isElement || e.hasState() || e.Count != nil):
		return errors.New(`"text" needs some words, and goes only with "selector" and "absent"; for an element use "role" and "name"`)
	case (e.Count != nil || e.hasState()) && e.Selector == "" && !isElement:
		return errors.New(`a count or a state needs a "selector", a "role" or a "name"`)
	case e.Absent && (e.Count != nil || e.hasState() || e.URL+e.Title+e.Eval != "" || e.Status != 0 || e.Selector+e.Text == "" && !isElement):
		return errors.New(`"absent" goes only with "text", "selector", "role" and "name"`)
	}
	return nil
}

// sole returns the one condition, if there is no other and wait takes it.
func (e Expect) sole() (condition, value string) {
	switch e.Timeout = 0; e {
	case Expect{Text: e.Text}:
		return "text", e.Text
	case Expect{URL: e.URL}:
		return "url", e.URL
	case Expect{Selector: e.Selector}:
		return "selector", e.Selector
	}
	return "", ""
}

// Await returns nil once the conditions hold, an Unmet if they do not in time, or the page's failure.
func (e Expect) Await(page Page) error {
	patience := e.Timeout.Or(usualPatience)
	// wait looks after every task, and so sees what shows only for a moment.
	if condition, value := e.sole(); condition != "" {
		if _, err := page("wait", condition, value, "timeout", patience.String()); !errors.Is(err, ErrTimeout) {
			return err
		}
		patience = 0
	}
	return page.retry(patience, func() error {
		for _, check := range []func(Page) error{e.checkDocument, e.checkText, e.checkElements, e.checkScript} {
			if err := check(page); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e Expect) checkDocument(page Page) error {
	if e.URL == "" && e.Title == "" && e.Status == 0 {
		return nil
	}
	pattern := regexp.QuoteMeta(e.URL)
	if strings.Contains(e.URL, "*") {
		pattern = "^" + strings.ReplaceAll(pattern, `\*`, ".*") + "$"
	}
	switch now, err := page("text", "max-bytes", "1"); {
	case err != nil:
		return err
	case !regexp.MustCompile(pattern).MatchString(now.URL):
		return unmet("the URL is %s", now.URL)
	case !strings.Contains(fold(now.Title), fold(e.Title)):
		return unmet("the title is %q", now.Title)
	case e.Status != 0 && e.Status != now.Status:
		return unmet("the status is %d", now.Status)
	}
	return nil
}

// read runs a verb on what the selector matches, which may be nothing.
func (e Expect) read(page Page, verb string) (Answer, error) {
	if e.Selector == "" {
		return page(verb, "max-bytes", "0")
	}
	answer, err := page(verb, "max-bytes", "0", "selector", e.Selector)
	if errors.Is(err, ErrNoMatch) {
		err = nil
	}
	return answer, err
}

func (e Expect) checkText(page Page) error {
	if e.Text == "" {
		return nil
	}
	switch now, err := e.read(page, "text"); {
	case err != nil || strings.Contains(fold(now.Text), fold(e.Text)) != e.Absent:
		return err
	case e.Absent:
		return Unmet("the text is shown")
	default:
		return unmet("the text is %q", safetext.Clip(safetext.Line(now.Text), 300))
	}
}

func (e Expect) checkElements(page Page) error {
	element := Element{e.Role, e.Name}
	isSelected := element == Element{}
	if e.Text != "" || isSelected && e.Selector == "" {
		return nil
	}
	if isSelected && !e.hasState() {
		return e.checkSelected(page)
	}
	now, err := e.read(page, "snapshot")
	found := element.among(now.Nodes)
	if isSelected {
		found = slices.DeleteFunc(found, func(n Node) bool { return n.Role == "option" })
	}
	switch {
	case err != nil:
		return err
	case e.Absent && len(found) > 0:
		return unmet("the page shows %s", found[0])
	case e.Count != nil && len(found) != *e.Count:
		return unmet("the count is %d", len(found))
	case !e.Absent && e.Count == nil && len(found) == 0:
		return Unmet(element.missingFrom(now.Nodes))
	}
	for _, node := range found {
		if err := e.checkState(node); err != nil {
			return err
		}
	}
	return nil
}

func (e Expect) checkSelected(page Page) error {
	if e.Count != nil {
		schema, _ := json.Marshal(map[string][]string{"matches": {e.Selector}}) // strings always encode
		now, err := page("extract", "schema", string(schema))
		var data struct{ Matches []string }
		if err == nil {
			err = json.Unmarshal(now.Data, &data)
		}
		switch {
		case err != nil && !errors.Is(err, ErrNoMatch):
			return err
		case len(data.Matches) != *e.Count:
			return unmet("the count is %d", len(data.Matches))
		}
		return nil
	}
	// Only wait can tell that an element with nothing to read in it is visible. It looks before it runs the page.
	switch _, err := page("wait", "selector", e.Selector, "timeout", "100ms"); {
	case err == nil && e.Absent:
		return Unmet("a visible element matches")
	case !errors.Is(err, ErrTimeout):
		return err
	case !e.Absent:
		return Unmet("no visible element matches")
	}
	return nil
}

func (e Expect) checkState(node Node) error {
	if e.Value != nil && *e.Value != node.Value {
		return unmet("the value of %s is %q", node, safetext.Clip(node.Value, 300))
	}
	for _, state := range []struct {
		name   string
		wanted *bool
		is     string
	}{{"checked", e.Checked, string(node.Checked)}, {"expanded", e.Expanded, string(node.Expanded)}, {"disabled", e.Disabled, fmt.Sprint(node.Disabled)}} {
		if state.wanted != nil && fmt.Sprint(*state.wanted) != state.is {
			return unmet("for %s, %s is %s", node, state.name, cmp.Or(state.is, "not a state that it has"))
		}
	}
	return nil
}

func (e Expect) checkScript(page Page) error {
	if e.Eval == "" {
		return nil
	}
	now, err := page("eval", "script", e.Eval)
	if err == nil && string(now.Value) != "true" {
		return unmet("the value is %s, and not true", safetext.Clip(string(now.Value), 300))
	}
	return err
}

// Overflow says how a page, whose whole picture is so wide, overflows its viewport sideways, if it does.
func Overflow(page Page, pictureWidth, viewportWidth int) (string, error) {
	// A picture's edge is rounded up, so one pixel may be any fraction of one.
	if pictureWidth <= viewportWidth+1 {
		return "", nil
	}
	now, err := page("snapshot", "max-bytes", "0", "boxes", "true")
	right := func(n Node) int { return n.Box.X + n.Box.Width }
	// What reaches past the picture too is inside something that scrolls or clips.
	past := slices.DeleteFunc(now.Nodes, func(n Node) bool { return n.Box == nil || right(n) <= viewportWidth+1 || right(n) > pictureWidth+1 })
	slices.SortStableFunc(past, func(a, b Node) int { return right(b) - right(a) })
	message := fmt.Sprintf("the page is %d pixels wide in a viewport of %d", pictureWidth, viewportWidth)
	for _, node := range past[:min(len(past), 3)] {
		message += fmt.Sprintf("; %s ends at %d", node, right(node))
	}
	return message, err
}
