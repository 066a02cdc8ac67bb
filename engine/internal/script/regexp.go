package script

import (
	_ "embed"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/infra"
)

type regExpKey struct{ pattern, flags string }

// maxKeptRegExps bounds what a page that never makes the same pattern twice leaves behind.
const maxKeptRegExps = 2000

// plainRegExp takes a pattern and flags that goja has, as strings. It compiles them once, and gives a copy each time.
func (r *realm) plainRegExp(_ Value, a args) Value {
	key := regExpKey{a[0].String(), a[1].String()}
	kept := r.regExps[key]
	if kept == nil {
		kept = args{r.originalRegExp(goja.FunctionCall{Arguments: a})}
		if strings.ContainsRune(key.pattern, utf8.RuneError) {
			return kept[0] // it may stand for any unpaired surrogate
		}
		if r.regExps == nil || len(r.regExps) >= maxKeptRegExps {
			r.regExps = map[regExpKey]args{}
		}
		// goja gives an expression itself, and no copy, if its constructor is goja's own.
		ignore(kept[0].(*goja.Object).Set("constructor", undefined))
		r.regExps[key] = kept
	}
	return r.originalRegExp(goja.FunctionCall{Arguments: kept})
}

//go:embed js/regexp.js
var regExpSource string

// regExpSupport has the features that slow every match down, and so are added only for scripts that use them.
func (r *realm) regExpSupport() *goja.Object {
	findIndices := r.function("", 0, func(_ Value, a args) Value { return r.matchIndices(a) })
	return r.library("regexp", regExpSource, r.original.Get("OriginalRegExp"), r.original.Get("RegExp"), findIndices)
}

// matchIndices finds where the groups of a match are, which goja does not tell.
func (r *realm) matchIndices(a args) Value {
	options := regexp2.ECMAScript
	for flag, option := range map[string]regexp2.RegexOptions{"i": regexp2.IgnoreCase, "m": regexp2.Multiline, "s": regexp2.Singleline, "u": regexp2.Unicode} {
		if strings.Contains(a.str(1), flag) {
			options |= option
		}
	}
	pattern, err := regexp2.Compile(a.str(0), options)
	r.check(err)
	input, indices := []rune(a.str(2)), r.array()
	match, err := pattern.FindRunesMatchStartingAt(input, utf8.RuneCountInString(a.str(2)[:infra.Offset16(a.str(2), a.int(3))]))
	if r.check(err); match == nil {
		return indices
	}
	offset := func(runes int) Value { return integer(infra.Length16(string(input[:runes]))) }
	for i, group := range match.Groups() {
		pair := undefined
		if len(group.Captures) > 0 {
			pair = r.array(offset(group.RuneIndex), offset(group.RuneIndex+group.RuneLength))
		}
		put(indices, strconv.Itoa(i), pair)
		ignore(indices.DefineDataProperty(group.Name, pair, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_NOT_SET))
	}
	return indices
}
