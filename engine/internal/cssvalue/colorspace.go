package cssvalue

import "math"

// rgb is three channels, from 0 to 1 when they are sRGB.
type rgb [3]float64

// colorSpace converts as https://drafts.csswg.org/css-color/ defines.
type colorSpace struct {
	whole rgb // what 100% of each channel is; 360 marks a hue
	toRGB func(rgb) rgb
}

func colorSpaceNamed(name string) (colorSpace, bool) {
	switch name {
	case "rgb", "rgba":
		return colorSpace{rgb{255, 255, 255}, func(v rgb) rgb { return v.each(func(x float64) float64 { return x / 255 }) }}, true
	case "srgb":
		return colorSpace{rgb{1, 1, 1}, func(v rgb) rgb { return v }}, true
	case "srgb-linear":
		return colorSpace{rgb{1, 1, 1}, func(v rgb) rgb { return v.each(encodeGamma) }}, true
	case "display-p3":
		return colorSpace{rgb{1, 1, 1}, func(v rgb) rgb {
			return v.each(decodeGamma).
				by(rgb{1.22494018, -0.22494018, 0}, rgb{-0.04205695, 1.04205695, 0}, rgb{-0.01963755, -0.07863605, 1.09827360}).each(encodeGamma)
		}}, true
	case "hsl", "hsla":
		return colorSpace{rgb{360, 100, 100}, fromHSL}, true
	case "hwb":
		return colorSpace{rgb{360, 100, 100}, func(v rgb) rgb {
			scale := max(100, v[1]+v[2])
			white, black := v[1]/scale, v[2]/scale
			return fromHSL(rgb{v[0], 100, 50}).each(func(x float64) float64 { return x*(1-white-black) + white })
		}}, true
	case "lab":
		return colorSpace{rgb{100, 125, 125}, fromLab}, true
	case "lch":
		return colorSpace{rgb{100, 150, 360}, func(v rgb) rgb { return fromLab(v.fromPolar()) }}, true
	case "oklab":
		return colorSpace{rgb{1, 0.4, 0.4}, fromOklab}, true
	case "oklch":
		return colorSpace{rgb{1, 0.4, 360}, func(v rgb) rgb { return fromOklab(v.fromPolar()) }}, true
	}
	return colorSpace{}, false
}

func (v rgb) each(f func(float64) float64) rgb { return rgb{f(v[0]), f(v[1]), f(v[2])} }

func (v rgb) by(rows ...rgb) (out rgb) {
	for i, row := range rows {
		out[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return out
}

func (v rgb) fromPolar() rgb {
	sin, cos := math.Sincos(v[2] * math.Pi / 180)
	return rgb{v[0], v[1] * cos, v[1] * sin}
}

func encodeGamma(x float64) float64 {
	if x <= 0.0031308 {
		return 12.92 * x
	}
	return 1.055*math.Pow(x, 1/2.4) - 0.055
}

func decodeGamma(x float64) float64 {
	if x <= 0.04045 {
		return x / 12.92
	}
	return math.Pow((x+0.055)/1.055, 2.4)
}

func fromHSL(v rgb) rgb {
	hue, saturation, light := math.Mod(v[0], 360)+360, max(0, min(v[1]/100, 1)), max(0, min(v[2]/100, 1))
	return rgb{0, 8, 4}.each(func(n float64) float64 {
		k := math.Mod(n+hue/30, 12)
		return light - saturation*min(light, 1-light)*max(-1, min(k-3, 9-k, 1))
	})
}

func fromLab(v rgb) rgb {
	y := (v[0] + 16) / 116
	xyz := rgb{y + v[1]/500, y, y - v[2]/200}.each(func(f float64) float64 {
		if f > 6.0/29 {
			return f * f * f
		}
		return (116*f - 16) * 27 / 24389
	})
	return rgb{xyz[0] * 0.96430, xyz[1], xyz[2] * 0.82510}.
		by(rgb{3.13414, -1.61739, -0.49066}, rgb{-0.97880, 1.91625, 0.03344}, rgb{0.07196, -0.22898, 1.40539}).each(encodeGamma)
}

func fromOklab(v rgb) rgb {
	return v.by(rgb{1, 0.3963378, 0.2158038}, rgb{1, -0.1055613, -0.0638542}, rgb{1, -0.0894842, -1.2914855}).
		each(func(x float64) float64 { return x * x * x }).
		by(rgb{4.0767417, -3.3077116, 0.2309699}, rgb{-1.2684380, 2.6097574, -0.3413194}, rgb{-0.0041961, -0.7034186, 1.7076147}).each(encodeGamma)
}

func toOklab(v rgb) rgb {
	return v.each(decodeGamma).
		by(rgb{0.4122215, 0.5363325, 0.0514460}, rgb{0.2119035, 0.6806995, 0.1073970}, rgb{0.0883025, 0.2817188, 0.6299787}).each(math.Cbrt).
		by(rgb{0.2104543, 0.7936178, -0.0040720}, rgb{1.9779985, -2.4285922, 0.4505937}, rgb{0.0259040, 0.7827718, -0.8086758})
}
