package intl

import (
	"strings"
	"unicode"

	"github.com/dop251/goja"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// Comparer returns a locale's comparison of strings.
func (n *Native) Comparer(tag, sensitivity string, numeric, upperFirst, ignorePunctuation bool) goja.Value {
	collator := func(options ...collate.Option) *collate.Collator {
		if numeric {
			options = append(options, collate.Numeric)
		}
		return collate.New(language.Make(tag), options...)
	}
	exact := collator(map[string][]collate.Option{
		"base": {collate.Loose}, "accent": {collate.IgnoreCase, collate.IgnoreWidth}, "case": {collate.IgnoreDiacritics},
	}[sensitivity]...)
	return n.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		a, b := call.Argument(0).String(), call.Argument(1).String()
		if ignorePunctuation {
			a, b = strings.Map(dropPunctuation, a), strings.Map(dropPunctuation, b)
		}
		if upperFirst { // the library always puts lower case first
			a, b = strings.Map(swapCase, a), strings.Map(swapCase, b)
		}
		return n.vm.ToValue(exact.CompareString(a, b))
	})
}

func dropPunctuation(c rune) rune {
	if unicode.IsPunct(c) || unicode.IsSpace(c) {
		return -1
	}
	return c
}

func swapCase(c rune) rune {
	if unicode.IsUpper(c) {
		return unicode.ToLower(c)
	}
	return unicode.ToUpper(c)
}
