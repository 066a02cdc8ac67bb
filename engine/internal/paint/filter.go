package paint

import (
	"image"
	"math"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

// filter is one of https://drafts.fxtf.org/filter-effects/#filter-functions.
type filter struct {
	name    string
	amounts [3]float64 // for drop-shadow, its offset and blur
	color   cssvalue.Color
}

type filters []filter

func parseFilters(style *cssvalue.Style) (list filters) {
	for _, call := range syntax.Words(syntax.Parse(style.Filter)) {
		f, count := filter{name: call.Text, amounts: [3]float64{1}, color: style.Color}, 0
		for _, word := range syntax.Words(call.Inside) {
			if color, ok := cssvalue.ParseColor(word.Source, style.Color); ok {
				f.color = color
			} else if count < len(f.amounts) {
				f.amounts[count] = layout.Pixels(word, 1, style)
				count++
			}
		}
		if call.Kind == syntax.Function {
			list = append(list, f)
		}
	}
	return list
}

// reach returns how far the filters spread what is drawn.
func (list filters) reach() (reach int) {
	const most = 400
	for _, f := range list {
		switch f.name {
		case "blur":
			reach += raster.BlurReach(f.amounts[0])
		case "drop-shadow":
			reach += raster.BlurReach(f.amounts[2]) + int(min(math.Abs(f.amounts[0])+math.Abs(f.amounts[1]), most))
		}
	}
	return min(reach, most)
}

func (list filters) apply(layer surface) surface {
	for _, f := range list {
		switch amount := f.amounts[0]; f.name {
		case "blur":
			layer.Blur(amount)
		case "drop-shadow", "opacity":
			below, opacity := raster.NewSurface(layer.Area), amount
			if f.name == "drop-shadow" {
				below.Stamp(raster.Blur(layer.Alpha(false), f.amounts[2]), image.Pt(int(amount), int(f.amounts[1])), raster.Color(f.color))
				opacity = 1
			}
			below.Compose(layer, opacity)
			layer = below
		default:
			f.colorMatrix().apply(layer.Pixels.Pix)
		}
	}
	return layer
}

// colorMatrix gives each of red, green and blue from all three, and a constant.
type colorMatrix [3][4]float64

func (f filter) colorMatrix() colorMatrix {
	linear := func(slope, offset float64) colorMatrix {
		return colorMatrix{{slope, 0, 0, offset}, {0, slope, 0, offset}, {0, 0, slope, offset}}
	}
	plus := func(a, b colorMatrix, weight float64) colorMatrix {
		for i := range 12 {
			a[i/4][i%4] += weight * b[i/4][i%4]
		}
		return a
	}
	toward := func(to colorMatrix, part float64) colorMatrix { return plus(linear(1-part, 0), to, part) }
	luminance := [4]float64{0.213, 0.715, 0.072}
	gray := colorMatrix{luminance, luminance, luminance}
	switch amount := f.amounts[0]; f.name {
	case "brightness":
		return linear(amount, 0)
	case "contrast":
		return linear(amount, (1-amount)/2)
	case "invert":
		return toward(linear(-1, 1), min(amount, 1))
	case "grayscale":
		return toward(gray, min(amount, 1))
	case "saturate":
		return toward(gray, 1-amount)
	case "sepia":
		return toward(colorMatrix{{0.393, 0.769, 0.189}, {0.349, 0.686, 0.168}, {0.272, 0.534, 0.131}}, min(amount, 1))
	case "hue-rotate":
		sin, cos := math.Sincos(amount * math.Pi / 180)
		return plus(toward(gray, 1-cos), colorMatrix{{-0.213, -0.715, 0.928}, {0.143, 0.140, -0.283}, {-0.787, 0.715, 0.072}}, sin)
	}
	return linear(1, 0)
}

func (m colorMatrix) apply(pix []uint8) {
	for ; len(pix) > 0; pix = pix[4:] {
		if r, g, b, a := float64(pix[0]), float64(pix[1]), float64(pix[2]), float64(pix[3]); a > 0 {
			for i, row := range m {
				pix[i] = uint8(max(0, min(row[0]*r+row[1]*g+row[2]*b+row[3]*a+0.5, a)))
			}
		}
	}
}
