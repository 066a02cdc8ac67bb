package geom

import (
	"math"
	"strconv"
	"strings"
)

const separators = " ,\t\n\r\f"

// cutNumber reads a number of SVG's, where "1.5.5-2" is three.
func cutNumber(text string) (number float64, rest string, ok bool) {
	text = strings.TrimLeft(text, separators)
	end := 0
	skip := func(set string, most int) bool {
		from := end
		for end < len(text) && end-from < most && strings.IndexByte(set, text[end]) >= 0 {
			end++
		}
		return end > from
	}
	digits := func() bool { return skip("0123456789", len(text)) }
	skip("+-", 1)
	digits()
	if skip(".", 1) {
		digits()
	}
	mantissa := end
	if skip("eE", 1) {
		skip("+-", 1)
		if !digits() {
			end = mantissa
		}
	}
	number, err := strconv.ParseFloat(text[:end], 64)
	return number, text[end:], err == nil
}

// Numbers returns the numbers with which a text starts, and what follows them.
func Numbers(text string) (numbers []float64, rest string) {
	for {
		number, after, ok := cutNumber(text)
		if !ok {
			return numbers, text
		}
		numbers, text = append(numbers, number), after
	}
}

// ParsePath reads https://svgwg.org/svg2-draft/paths.html#PathData, up to its first mistake.
func ParsePath(data string) *Path {
	const commands = "mlhvcsqtaz"
	arity := [...]int{2, 2, 1, 1, 6, 4, 4, 2, 7, 0}
	var (
		p             = new(Path)
		command, last byte
		control       Point
	)
	for data = strings.TrimLeft(data, separators); data != ""; data = strings.TrimLeft(data, separators) {
		if data[0] >= 'A' {
			command, data = data[0], data[1:]
		} else if last == 'z' {
			break
		}
		kind := command | 0x20
		index := strings.IndexByte(commands, kind)
		if index < 0 || p.IsEmpty() && kind != 'm' {
			break
		}
		var n [7]float64
		for i := range arity[index] {
			ok := false
			data = strings.TrimLeft(data, separators)
			if kind == 'a' && (i == 3 || i == 4) && data != "" {
				n[i], data, ok = float64(data[0]-'0'), data[1:], data[0]|1 == '1'
			} else {
				n[i], data, ok = cutNumber(data)
			}
			if !ok {
				return p
			}
		}
		current, origin := p.Current(), Point{}
		if command == kind {
			origin = current
		}
		at := func(i int) Point { return origin.Plus(Point{n[i], n[i+1]}) }
		mirrored := current
		if kind == 's' && (last == 'c' || last == 's') || kind == 't' && (last == 'q' || last == 't') {
			mirrored = control.Toward(current, 2)
		}
		last = kind
		switch kind {
		case 'm':
			p.MoveTo(at(0))
			command-- // more pairs are lines
		case 'l':
			p.LineTo(at(0))
		case 'h':
			p.LineTo(Point{origin.X + n[0], current.Y})
		case 'v':
			p.LineTo(Point{current.X, origin.Y + n[0]})
		case 'c':
			control = at(2)
			p.CurveTo(at(0), control, at(4))
		case 's':
			control = at(0)
			p.CurveTo(mirrored, control, at(2))
		case 'q':
			control = at(0)
			p.QuadTo(control, at(2))
		case 't':
			control = mirrored
			p.QuadTo(control, at(0))
		case 'a':
			p.arcBetween(at(5), Point{math.Abs(n[0]), math.Abs(n[1])}, n[2]*math.Pi/180, n[3] != 0, n[4] != 0)
		case 'z':
			p.Close()
		}
	}
	return p
}

// arcBetween finds the arc in the space where its ellipse is the unit circle.
func (p *Path) arcBetween(to, radii Point, rotation float64, large, clockwise bool) {
	ellipse := Rotate(rotation).Times(Scale(radii.X, radii.Y))
	inverse, ok := ellipse.Inverse()
	if !ok || to == p.Current() {
		p.LineTo(to)
		return
	}
	a, b := p.Current().Under(inverse), to.Under(inverse)
	half := b.Minus(a).Times(0.5)
	radius := max(1, half.length())
	rise := math.Sqrt(max(0, 1-half.length()*half.length())) / half.length()
	sweep := 2 * math.Asin(half.length()/radius)
	if large == clockwise {
		rise = -rise
	}
	if large {
		sweep = 2*math.Pi - sweep
	}
	if !clockwise {
		sweep = -sweep
	}
	center := a.Plus(half).Plus(Point{-half.Y, half.X}.Times(rise))
	p.Arc(ellipse.Times(Matrix{A: radius, D: radius, E: center.X, F: center.Y}), math.Atan2(a.Y-center.Y, a.X-center.X), sweep)
}
