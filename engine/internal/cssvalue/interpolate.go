package cssvalue

import (
	"math"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// Interpolate returns the value of a longhand that is some way from one computed value to another. It is false
// if the two differ in more than their numbers, and the value is then the nearer one.
func Interpolate(name, from, to string, progress float64) (value string, isSmooth bool) {
	if value, ok := weightedSum(name, from, to, 1-progress, progress); ok {
		return value, true
	}
	if progress < 0.5 {
		return from, false
	}
	return to, false
}

// Add returns the sum of two computed values of a longhand, or the second if they have none.
func Add(name, under, over string) string {
	if value, ok := weightedSum(name, under, over, 1, 1); ok {
		return value
	}
	return over
}

// blend is a weighted sum of two values.
type blend struct {
	weights [2]float64
	adjust  func(float64) float64
}

func weightedSum(name, first, second string, firstWeight, secondWeight float64) (string, bool) {
	t := properties()
	if t.longhands[name] == nil {
		return "", false
	}
	// A property may take only whole numbers, or none below zero, and an easing may overshoot.
	for _, adjust := range []func(float64) float64{
		func(n float64) float64 { return n },
		func(n float64) float64 { return math.Floor(n + 0.5) },
		func(n float64) float64 { return max(n, 0) },
	} {
		b := blend{[2]float64{firstWeight, secondWeight}, adjust}
		if text, ok := b.list(wordsOf(first), wordsOf(second)); ok && t.accepts(name, wordsOf(text)...) {
			return text, true
		}
	}
	return "", false
}

func (b blend) list(first, second words) (string, bool) {
	if len(first) != len(second) {
		return "", false
	}
	texts := make([]string, len(first))
	for i := range first {
		var ok bool
		if texts[i], ok = b.word(withAlpha(first[i]), withAlpha(second[i])); !ok {
			return "", false
		}
	}
	return strings.Join(texts, " "), true
}

// withAlpha gives an opaque colour the form of the others.
func withAlpha(v syntax.Value) syntax.Value {
	if v.IsFunction("rgb") {
		return wordsOf("rgba(" + syntax.Join(v.Inside) + ", 1)")[0]
	}
	return v
}

func (b blend) word(first, second syntax.Value) (string, bool) {
	isNumeric := first.Kind == syntax.Number || first.Kind == syntax.Percentage || first.Kind == syntax.Dimension
	isAlike := first.Kind == second.Kind && first.Text == second.Text
	if isAlike && isNumeric {
		return FormatNumber(b.adjust(first.Number*b.weights[0]+second.Number*b.weights[1])) + first.Text, true
	}
	scratch := &context{style: &properties().initial, parent: &properties().initial}
	from, isLength := parseLength(first, scratch)
	if to, ok := parseLength(second, scratch); ok && isLength && from.formula == nil && to.formula == nil {
		sum := Length{Kind: max(from.Kind, to.Kind),
			Px: from.Px*b.weights[0] + to.Px*b.weights[1], Percent: from.Percent*b.weights[0] + to.Percent*b.weights[1]}
		return sum.String(), true
	}
	if isAlike && first.Kind == syntax.Function {
		inside, ok := b.list(syntax.Words(first.Inside), syntax.Words(second.Inside))
		return first.Text + "(" + inside + ")", ok
	}
	return first.Source, isAlike
}
