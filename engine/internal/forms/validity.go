package forms

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/weburl"
)

// Problems is a set of the flags of script's ValidityState.
type Problems uint16

// The ways in which a control can be invalid.
const (
	ValueMissing Problems = 1 << iota
	TypeMismatch
	PatternMismatch
	TooLong
	TooShort
	RangeUnderflow
	RangeOverflow
	StepMismatch
	BadInput
	CustomError
)

// WillValidate reports whether n is a candidate for constraint validation.
func WillValidate(n *dom.Node) bool {
	if !isSubmittable(n) || Disabled(n) || InputType(n) == "hidden" || n.Ancestor(atom.Datalist) != nil {
		return false
	}
	if kind := ButtonType(n); kind == "reset" || kind == "button" {
		return false
	}
	return !n.HasAttr("readonly") || n.Tag() == atom.Select || n.Tag() == atom.Button
}

// Valid reports whether a control, or all those of a form or fieldset, would be submitted.
func Valid(n *dom.Node) bool {
	invalid := func(control *dom.Node) bool { return WillValidate(control) && Validity(control) != 0 }
	switch n.Tag() {
	case atom.Form:
		return !slices.ContainsFunc(slices.Collect(Controls(n)), invalid)
	case atom.Fieldset:
		return n.Find(invalid) == nil
	}
	return !invalid(n)
}

// Validity returns what is wrong with a control's value.
func Validity(n *dom.Node) (problems Problems) {
	state := n.Control()
	note := func(problem Problems, present bool) {
		if present {
			problems |= problem
		}
	}
	if n.Has(dom.FormAssociated) {
		return Problems(state.StatedProblems)
	}
	note(CustomError, state.CustomError != "")
	// A secret's stand-in looks nothing like the value that will be sent.
	if state.Secret && !n.Doc.Scripting {
		return problems
	}
	note(ValueMissing, isMissing(n))
	kind, value := InputType(n), Value(n)
	if !IsTextField(n) && kind != "range" {
		return problems
	}
	if value == "" {
		note(BadInput, hasBounds(kind) && RawValue(n) != "")
		return problems
	}
	if longest, limited := lengthBound(n, "maxlength"); limited && state.UserEdited {
		note(TooLong, infra.Length16(value) > longest)
	}
	if shortest, limited := lengthBound(n, "minlength"); limited && state.UserEdited {
		note(TooShort, infra.Length16(value) < shortest)
	}
	if isPlainTextType(kind) {
		for _, item := range listedValues(n, kind, value) {
			note(TypeMismatch, !hasType(kind, item))
			note(PatternMismatch, !matchesPattern(n, item))
		}
	}
	if number, ok := ToNumber(kind, value); ok {
		b := boundsOf(n, kind)
		under, over := number < b.min, number > b.max
		if kind == "time" && b.min > b.max { // the range spans midnight
			under, over = under && over, under && over
		}
		_, whole := b.steps(number)
		note(RangeUnderflow, under)
		note(RangeOverflow, over)
		note(StepMismatch, b.step != 0 && !whole)
	}
	return problems
}

func isMissing(n *dom.Node) bool {
	kind := InputType(n)
	switch {
	case kind == "radio":
		return n.Attr("name") != "" && slices.ContainsFunc(RadioGroup(n), Required) && CheckedRadio(n) == nil
	case !Required(n):
		return false
	case kind == "checkbox":
		return !Checked(n)
	case n.Tag() == atom.Select:
		selected := SelectedOptions(n)
		return len(selected) == 0 ||
			IsDropDown(n) && selected[0].Parent == n && selected[0] == Options(n)[0] && Value(selected[0]) == ""
	}
	return Value(n) == "" && (kind == "file" || ReadWrite(n))
}

// emailSyntax is https://html.spec.whatwg.org/#valid-e-mail-address.
var emailSyntax = sync.OnceValue(func() *regexp.Regexp {
	const label = `[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?`
	return regexp.MustCompile("^[a-zA-Z0-9.!#$%&'*+/=?^_`{|}~-]+@" + label + `(?:\.` + label + `)*$`)
})

func hasType(kind, value string) bool {
	switch kind {
	case "email":
		return emailSyntax().MatchString(value)
	case "url":
		_, ok := weburl.Resolve("", value, "")
		return ok
	}
	return true
}

// patternTimeout ends a pattern that backtracks without end.
const patternTimeout = 500 * time.Millisecond

// matchesPattern treats a pattern that cannot be compiled or finished as no constraint.
func matchesPattern(n *dom.Node, value string) bool {
	pattern, present := n.LookupAttr("pattern")
	if !present || !hasPlainClasses(pattern) {
		return true
	}
	// Alone first, since "a)(b" would compile once it was wrapped.
	if _, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode); err != nil {
		return true
	}
	whole, err := regexp2.Compile("^(?:"+pattern+")$", regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return true
	}
	whole.MatchTimeout = patternTimeout
	matches, err := whole.MatchString(value)
	return matches || err != nil
}

// hasPlainClasses is false for a class that the v flag, with which browsers compile a pattern, refuses: [a-z-] or [(].
// It is false too for that flag's operations on sets, which the library would misread.
func hasPlainClasses(pattern string) bool {
	for _, class := range characterClass().FindAllStringSubmatch(pattern, -1) {
		members := escape().ReplaceAllString(strings.TrimPrefix(class[1], "^"), "x")
		if strings.ContainsAny(members, "()[{}/|") || strings.HasPrefix(members, "-") || strings.HasSuffix(members, "-") {
			return false
		}
		for _, mark := range "-&!#$%*+,.:;<=>?@^`~" {
			if strings.Contains(members, string([]rune{mark, mark})) {
				return false
			}
		}
	}
	return true
}

var (
	characterClass = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\.|\[((?:\\.|[^\]\\])*)\]`) })
	escape         = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[pPu]\{[^}]*\}|\\.`) })
)

// ValidationMessage says what is wrong with a control, without its value.
func ValidationMessage(n *dom.Node) string {
	switch problems := Validity(n); {
	case problems == 0 || !WillValidate(n):
		return ""
	case problems&CustomError != 0 || n.Has(dom.FormAssociated):
		return n.Control().CustomError
	case problems&(BadInput|TypeMismatch) != 0:
		return "Enter " + ExpectedForm(n) + "."
	case problems&ValueMissing != 0:
		return "This field is required."
	case problems&PatternMismatch != 0:
		return infra.Trim(fmt.Sprintf("Match the pattern %s. %s", n.Attr("pattern"), n.Attr("title")))
	case problems&TooLong != 0:
		return "Use at most " + n.Attr("maxlength") + " characters."
	case problems&TooShort != 0:
		return "Use at least " + n.Attr("minlength") + " characters."
	case problems&RangeUnderflow != 0:
		return "The value must be at least " + n.Attr("min") + "."
	case problems&RangeOverflow != 0:
		return "The value must be at most " + n.Attr("max") + "."
	}
	kind := InputType(n)
	b := boundsOf(n, kind)
	number, _ := ToNumber(kind, Value(n))
	count, _ := b.steps(number)
	return "Enter a value on one of the field's steps, such as " + FromNumber(kind, b.at(float64(int64(count)))) + "."
}

// ExpectedForm describes the values that an input's type accepts.
func ExpectedForm(input *dom.Node) string {
	switch InputType(input) {
	case "email":
		return "an email address"
	case "url":
		return "a URL with its scheme"
	case "number", "range":
		return "a number"
	case "color":
		return "a colour such as #336699"
	case "date":
		return "a date such as 2024-01-31"
	case "month":
		return "a month such as 2024-01"
	case "week":
		return "a week such as 2024-W05"
	case "time":
		return "a time such as 13:45"
	case "datetime-local":
		return "a date and time such as 2024-01-31T13:45"
	}
	return "text"
}

// Accepts reports whether an input's type can hold text at all.
func Accepts(input *dom.Node, text string) bool {
	switch kind := InputType(input); {
	case kind == "color":
		return isSimpleColor(text)
	case hasBounds(kind):
		_, ok := ToNumber(kind, text)
		return ok || text == "" && kind != "range"
	}
	return true
}
