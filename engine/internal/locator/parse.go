// Package locator finds elements by what a person sees of them: role and name, label, or
// text. Targets are spelled as in Playwright, and an exact match wins over a partial one.
package locator

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Step is one part of a target. Each looks inside what the one before it found.
type Step struct {
	// Selector is a ref or CSS selector, which the caller resolves. If it is set, nothing else is.
	Selector string

	nth    *int
	finder finder
}

// maxSteps keeps a target from costing more than a few walks of the page.
const maxSteps = 16

// Parse reads a target.
func Parse(target string) ([]Step, error) {
	var steps []Step
	for rest, more := target, true; more; {
		if len(steps) == maxSteps {
			return nil, fmt.Errorf("it has over %d parts", maxSteps)
		}
		var part string
		part, rest, more = cutStep(strings.TrimSpace(rest))
		step, err := parseStep(part)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	if steps[0].nth != nil {
		return nil, errors.New("nth= picks from what comes before it, as in text=Edit >> nth=0")
	}
	return steps, nil
}

// cutStep cuts at the first >> that is in no quotation.
func cutStep(target string) (step, rest string, found bool) {
	kind, body, _ := strings.Cut(target, "=")
	// The apostrophe in text=Don't opens nothing.
	isProse := (kind == "text" || kind == "label" || kind == "placeholder") && !startsQuoted(body)
	for i := 0; i < len(target); i++ {
		switch {
		case !isProse && target[i] == '\\':
			i++
		case !isProse && startsQuoted(target[i:]):
			if _, after, closed := cutQuoted(target[i:]); closed {
				i = len(target) - len(after) - 1
			}
		case strings.HasPrefix(target[i:], ">>") && i > 0 && i+2 < len(target):
			return strings.TrimSpace(target[:i]), target[i+2:], true
		}
	}
	return target, "", false
}

func parseStep(part string) (step Step, err error) {
	if startsQuoted(part) {
		part = "text=" + part
	}
	kind, body, found := strings.Cut(part, "=")
	if !found {
		kind = ""
	}
	body = strings.TrimSpace(body)
	var sought pattern
	switch strings.TrimSpace(kind) {
	case "role":
		step.finder, err = parseRole(body)
	case "text":
		sought, err = parseText(body)
		step.finder = byText{sought}
	case "label":
		sought, err = parseText(body)
		step.finder = byLabel{sought}
	case "placeholder":
		sought, err = parseText(body)
		step.finder = byPlaceholder{sought}
	case "nth":
		step.nth = new(int)
		if *step.nth, err = strconv.Atoi(body); err != nil {
			err = errors.New("nth= takes a number: 0 is the first, and -1 the last")
		}
	case "css":
		step.Selector = body
	default:
		step.Selector = part
	}
	if step == (Step{}) {
		err = errors.New("a part of it is empty")
	}
	return step, err
}

func startsQuoted(text string) bool {
	return strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'")
}

// cutQuoted takes a quotation from the start of a text. A backslash keeps the character after it.
func cutQuoted(text string) (inside, after string, closed bool) {
	var kept []byte
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == text[0]:
			return string(kept), text[i+1:], true
		case strings.HasPrefix(text[i:], `\n`): // as a snapshot writes it
			kept = append(kept, '\n')
			i++
		case text[i] == '\\' && i+1 < len(text):
			i++
			fallthrough
		default:
			kept = append(kept, text[i])
		}
	}
	return "", text, false
}
