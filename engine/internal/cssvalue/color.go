package cssvalue

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// Color is an sRGB colour, not premultiplied. The zero value is transparent.
type Color struct{ R, G, B, A uint8 }

// String prints the computed value.
func (c Color) String() string {
	if c.A == 255 {
		return fmt.Sprintf("rgb(%d, %d, %d)", c.R, c.G, c.B)
	}
	alpha := math.Round(float64(c.A)/2.55) / 100
	if toByte(alpha) != c.A {
		alpha = math.Round(float64(c.A)/0.255) / 1000
	}
	return fmt.Sprintf("rgba(%d, %d, %d, %s)", c.R, c.G, c.B, FormatNumber(alpha))
}

// ParseColor reads a colour that is not in a style sheet, such as one in a canvas or an SVG file.
func ParseColor(text string, current Color) (Color, bool) {
	s, _ := scratchStyles.Get().(*Style)
	defer scratchStyles.Put(s)
	*s = Style{}
	s.Color = current
	return colorKind().parse(wordsOf(text), &context{style: s})
}

func colorKind() kind[Color] { return one(parseColor, Color.String, traits{colors: true}) }

func toByte(share float64) uint8 { return uint8(math.Round(255*max(0, min(bound(share), 1)) + 1e-9)) }

func (v rgb) withAlpha(alpha float64) Color {
	return Color{toByte(v[0]), toByte(v[1]), toByte(v[2]), toByte(alpha)}
}

func parseColor(v syntax.Value, c *context) (Color, bool) {
	switch {
	case v.IsKeyword("currentcolor"):
		return c.style.Color, true
	case v.Kind == syntax.Ident:
		return namedColor(v.Keyword())
	case v.Kind == syntax.Hash:
		return hexColor(v.Text)
	case v.IsFunction("light-dark"):
		if pair, ok := listOf(colorKind()).parse(syntax.Words(v.Inside), c); ok && len(pair) == 2 {
			return pair[0], true
		}
	case v.IsFunction("color-mix"):
		return mixColors(syntax.Split(syntax.Words(v.Inside), ","), c)
	case v.Kind == syntax.Function:
		return colorFunction(v.Text, syntax.Words(v.Inside), c)
	}
	return Color{}, false
}

func hexColor(digits string) (Color, bool) {
	if len(digits) == 3 || len(digits) == 4 {
		var doubled []byte
		for i := range len(digits) {
			doubled = append(doubled, digits[i], digits[i])
		}
		digits = string(doubled)
	}
	if len(digits) == 6 {
		digits += "ff"
	}
	n, err := strconv.ParseUint(digits, 16, 32)
	return Color{uint8(n >> 24), uint8(n >> 16), uint8(n >> 8), uint8(n)}, err == nil && len(digits) == 8
}

func colorFunction(name string, w words, c *context) (Color, bool) {
	channels, alpha, ok := exactColor(name, w, c)
	return channels.withAlpha(alpha), ok
}

// exactColor reads a colour function as sRGB that is neither rounded nor clipped.
func exactColor(name string, w words, c *context) (_ rgb, alpha float64, ok bool) {
	if name == "color" && len(w) > 0 {
		name, w = w[0].Keyword(), w[1:]
	}
	space, found := colorSpaceNamed(name)
	w = slices.DeleteFunc(slices.Clone(w), func(v syntax.Value) bool { return v.IsDelim(",") || v.IsDelim("/") })
	if !found || len(w) != 3 && len(w) != 4 {
		return rgb{}, 0, false
	}
	channels := [4]float64{3: 1}
	for i, v := range w {
		whole := append(space.whole[:], 1)[i]
		value, ok := parseShare(v, c, whole)
		if !ok && whole == 360 {
			value, ok = parseAngle(v, c)
		}
		if channels[i] = value; !ok && !v.IsKeyword("none") {
			return rgb{}, 0, false
		}
	}
	return space.toRGB([3]float64(channels[:3])), channels[3], true
}

// mixColors is color-mix(). It mixes in Oklab for any space but the sRGB ones.
func mixColors(parts []words, c *context) (Color, bool) {
	inRGB := false
	if len(parts) == 3 && len(parts[0]) > 1 && parts[0][0].IsKeyword("in") {
		inRGB, parts = isAmong(parts[0][1], "srgb hsl hwb"), parts[1:]
	}
	if len(parts) != 2 {
		return Color{}, false
	}
	colors, shares := [2]Color{}, [2]float64{-1, -1}
	for i, part := range parts {
		found := false
		for _, v := range part {
			if color, ok := parseColor(v, c); ok && !found {
				colors[i], found = color, true
			} else if shares[i], ok = parseShare(v, c, 1); !ok {
				return Color{}, false
			}
		}
		if !found {
			return Color{}, false
		}
	}
	switch {
	case shares[0] < 0 && shares[1] < 0:
		shares = [2]float64{0.5, 0.5}
	case shares[0] < 0:
		shares[0] = 1 - shares[1]
	case shares[1] < 0:
		shares[1] = 1 - shares[0]
	}
	var mixed rgb
	total, alpha := shares[0]+shares[1], 0.0
	for i, color := range colors {
		channels, weight := rgb{float64(color.R) / 255, float64(color.G) / 255, float64(color.B) / 255}, shares[i]/total*float64(color.A)/255
		if alpha += weight; !inRGB {
			channels = toOklab(channels)
		}
		for n := range mixed {
			mixed[n] += channels[n] * weight
		}
	}
	if mixed = mixed.each(func(x float64) float64 { return x / alpha }); !inRGB {
		mixed = fromOklab(mixed)
	}
	return mixed.withAlpha(alpha * min(total, 1)), total > 0
}

func namedColor(name string) (Color, bool) {
	_, rest, found := strings.Cut(colorNames, " "+name+":")
	digits, _, _ := strings.Cut(rest, " ")
	color, _ := hexColor(digits)
	return color, found
}

// colorNames has the named colours of CSS, and then the system colours of a light scheme.
const colorNames = " transparent:0000 rebeccapurple:639 " +
	"aliceblue:f0f8ff antiquewhite:faebd7 aqua:00ffff aquamarine:7fffd4 azure:f0ffff beige:f5f5dc bisque:ffe4c4 black:000000 " +
	"blanchedalmond:ffebcd blue:0000ff blueviolet:8a2be2 brown:a52a2a burlywood:deb887 cadetblue:5f9ea0 chartreuse:7fff00 " +
	"chocolate:d2691e coral:ff7f50 cornflowerblue:6495ed cornsilk:fff8dc crimson:dc143c cyan:00ffff darkblue:00008b " +
	"darkcyan:008b8b darkgoldenrod:b8860b darkgray:a9a9a9 darkgreen:006400 darkgrey:a9a9a9 darkkhaki:bdb76b darkmagenta:8b008b " +
	"darkolivegreen:556b2f darkorange:ff8c00 darkorchid:9932cc darkred:8b0000 darksalmon:e9967a darkseagreen:8fbc8f " +
	"darkslateblue:483d8b darkslategray:2f4f4f darkslategrey:2f4f4f darkturquoise:00ced1 darkviolet:9400d3 deeppink:ff1493 " +
	"deepskyblue:00bfff dimgray:696969 dimgrey:696969 dodgerblue:1e90ff firebrick:b22222 floralwhite:fffaf0 forestgreen:228b22 " +
	"fuchsia:ff00ff gainsboro:dcdcdc ghostwhite:f8f8ff gold:ffd700 goldenrod:daa520 gray:808080 green:008000 greenyellow:adff2f " +
	"grey:808080 honeydew:f0fff0 hotpink:ff69b4 indianred:cd5c5c indigo:4b0082 ivory:fffff0 khaki:f0e68c lavender:e6e6fa " +
	"lavenderblush:fff0f5 lawngreen:7cfc00 lemonchiffon:fffacd lightblue:add8e6 lightcoral:f08080 lightcyan:e0ffff " +
	"lightgoldenrodyellow:fafad2 lightgray:d3d3d3 lightgreen:90ee90 lightgrey:d3d3d3 lightpink:ffb6c1 lightsalmon:ffa07a " +
	"lightseagreen:20b2aa lightskyblue:87cefa lightslategray:778899 lightslategrey:778899 lightsteelblue:b0c4de lightyellow:ffffe0 " +
	"lime:00ff00 limegreen:32cd32 linen:faf0e6 magenta:ff00ff maroon:800000 mediumaquamarine:66cdaa mediumblue:0000cd " +
	"mediumorchid:ba55d3 mediumpurple:9370db mediumseagreen:3cb371 mediumslateblue:7b68ee mediumspringgreen:00fa9a " +
	"mediumturquoise:48d1cc mediumvioletred:c71585 midnightblue:191970 mintcream:f5fffa mistyrose:ffe4e1 moccasin:ffe4b5 " +
	"navajowhite:ffdead navy:000080 oldlace:fdf5e6 olive:808000 olivedrab:6b8e23 orange:ffa500 orangered:ff4500 orchid:da70d6 " +
	"palegoldenrod:eee8aa palegreen:98fb98 paleturquoise:afeeee palevioletred:db7093 papayawhip:ffefd5 peachpuff:ffdab9 " +
	"peru:cd853f pink:ffc0cb plum:dda0dd powderblue:b0e0e6 purple:800080 red:ff0000 rosybrown:bc8f8f royalblue:4169e1 " +
	"saddlebrown:8b4513 salmon:fa8072 sandybrown:f4a460 seagreen:2e8b57 seashell:fff5ee sienna:a0522d silver:c0c0c0 skyblue:87ceeb " +
	"slateblue:6a5acd slategray:708090 slategrey:708090 snow:fffafa springgreen:00ff7f steelblue:4682b4 tan:d2b48c teal:008080 " +
	"thistle:d8bfd8 tomato:ff6347 turquoise:40e0d0 violet:ee82ee wheat:f5deb3 white:ffffff whitesmoke:f5f5f5 yellow:ffff00 " +
	"yellowgreen:9acd32 canvas:fff canvastext:000 linktext:00e visitedtext:551a8b activetext:f00 buttonface:efefef buttontext:000 " +
	"buttonborder:000 field:fff fieldtext:000 highlight:0041c6cc highlighttext:fff selecteditem:1967d2 selecteditemtext:fff " +
	"mark:ff0 marktext:000 graytext:808080 accentcolor:0075ff accentcolortext:fff window:fff windowtext:000 threedface:efefef " +
	"-webkit-link:00e -webkit-focus-ring-color:101010 "
