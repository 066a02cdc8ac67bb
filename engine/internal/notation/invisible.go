package notation

import (
	"slices"
	"strings"
	"unicode"
)

// The operators that MathML has and does not draw.
const (
	invisibleTimes = "\u2062"
	invisibleComma = "\u2063"
	invisiblePlus  = "\u2064"
)

func isInvisibleOperator(text string) bool {
	return text == invisibleTimes || text == invisibleComma || text == invisiblePlus
}

// spellOperators shows the invisible operators without which a value would change, as 2×3
// would to 23. It reports whether there were any.
func (t *term) spellOperators() (spelled bool) {
	for i := range t.parts {
		spelled = t.parts[i].spellOperators() || spelled
	}
	if t.kind != row || len(t.parts) < 2 {
		return spelled
	}
	for i := range t.parts {
		operator := t.parts[i].core()
		if operator.kind != symbol || !isInvisibleOperator(operator.text) {
			continue
		}
		sign := signFor(operator.text, t.neighbour(i, -1), t.neighbour(i, 1))
		if sign != "" {
			operator.text, spelled = sign, true
		}
	}
	// A silent product must not hide from a fraction what follows it.
	t.parts = slices.DeleteFunc(t.parts, func(part term) bool { return part.core().text == invisibleTimes })
	return spelled
}

// neighbour returns the part on one side of part i, past a little spacing, or an empty term.
func (t *term) neighbour(i, step int) *term {
	const reach = 4
	for distance := 1; distance <= reach; distance++ {
		j := i + distance*step
		if j < 0 || j >= len(t.parts) {
			break
		}
		if strings.TrimSpace(t.parts[j].plain()) != "" {
			return t.parts[j].core()
		}
	}
	return &term{}
}

// signFor returns what must be written for an operator, or "" if its operands read rightly as they are.
func signFor(operator string, left, right *term) string {
	before, after := strings.TrimSpace(left.plain()), strings.TrimSpace(right.plain())
	first := firstRune(after)
	isMixedNumber := isDigits(before) && right.kind == fraction && isDigits(strings.Replace(after, "/", "", 1))
	switch {
	case operator == invisibleTimes && (after == "" || unicode.IsNumber(first) || strings.ContainsRune(".+-−±", first)):
		return "×"
	case operator == invisiblePlus && !isMixedNumber:
		return "+"
	case operator == invisibleComma && unicode.IsDigit(lastRune(before)) && unicode.IsDigit(first):
		return ", " // 2,345 is one number
	}
	return ""
}
