package forms

import (
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// ColorWriter writes any CSS colour as a colour input holds it, and other text as black.
type ColorWriter func(text string, withAlpha, inDisplayP3 bool) string

// WriteColorsWith lets a world's colour inputs take more than #rrggbb. Style depends on this package, and so must be passed in.
func WriteColorsWith(world *dom.World, write ColorWriter) { watcherOf(world).writeColor = write }

func isSimpleColor(text string) bool {
	return len(text) == 7 && text[0] == '#' && strings.Trim(text[1:], "0123456789abcdefABCDEF") == ""
}

func sanitizeColor(input *dom.Node, value string) string {
	if write := watcherOf(input.Doc.World).writeColor; write != nil {
		return write(value, input.HasAttr("alpha"), infra.EqualFold(input.Attr("colorspace"), "display-p3"))
	}
	if isSimpleColor(value) {
		return infra.Lower(value)
	}
	return "#000000"
}
