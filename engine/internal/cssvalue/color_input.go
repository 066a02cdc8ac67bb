package cssvalue

import (
	"fmt"
	"math"
	"strconv"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// InputColor is https://html.spec.whatwg.org/#serialize-a-color-well-control-color. Text that is no colour is black.
func InputColor(text string, withAlpha, inDisplayP3 bool) string {
	black := Color{A: 255}
	color, ok := ParseColor(text, black)
	if !ok {
		color = black
	}
	if !withAlpha && !inDisplayP3 {
		return fmt.Sprintf("#%02x%02x%02x", color.R, color.G, color.B)
	}
	space, alpha := "srgb", float64(color.A)/255
	channels := rgb{float64(color.R) / 255, float64(color.G) / 255, float64(color.B) / 255}
	if inDisplayP3 {
		if w := wordsOf(text); ok && w[0].Kind == syntax.Function {
			if exact, exactAlpha, found := exactColor(w[0].Text, syntax.Words(w[0].Inside), &context{style: new(Style)}); found {
				channels, alpha = exact, exactAlpha
			}
		}
		space, channels = "display-p3", toDisplayP3(channels)
	}
	write := func(share float64) string {
		return strconv.FormatFloat(math.Round(bound(share)*1e6)/1e6+0, 'f', -1, 64)
	}
	written := fmt.Sprintf("color(%s %s %s %s", space, write(channels[0]), write(channels[1]), write(channels[2]))
	if withAlpha && alpha < 1 {
		written += " / " + write(max(alpha, 0))
	}
	return written + ")"
}

func toDisplayP3(v rgb) rgb {
	return v.each(decodeGamma).
		by(rgb{0.82246197, 0.17753803, 0}, rgb{0.03319420, 0.96680580, 0}, rgb{0.01708263, 0.07239744, 0.91051993}).each(encodeGamma)
}
