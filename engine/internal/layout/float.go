package layout

import "sort"

// exclusions is the floats of a block formatting context.
type exclusions struct {
	placed  []exclusion
	lastTop float64    // above which no later float goes
	bottoms [2]float64 // of the lowest on the left and on the right
	hasSide [2]bool

	groupBottoms []float64 // of each floatGroup of them, so that one tall float does not make all after it be looked at
}

const floatGroup = 128

type exclusion struct {
	Rect    // the margin box
	onRight bool
	reach   float64 // the lowest bottom of this float and those before it
}

// physicalSide resolves the logical values of float and clear.
func physicalSide(keyword string, block *Box) string {
	if keyword != "inline-start" && keyword != "inline-end" {
		return keyword
	}
	if (keyword == "inline-start") == block.Style.IsRTL() {
		return "right"
	}
	return "left"
}

// clearance returns the edge below the floats that a value of clear names.
func (e *exclusions) clearance(clear string) float64 {
	edge := float64(-unlimited)
	for i, side := range [...]string{"left", "right"} {
		if e.hasSide[i] && (clear == side || clear == "both") {
			edge = max(edge, e.bottoms[i])
		}
	}
	return edge
}

// room returns what floats leave between two edges, over some height from y, and the next place where there may be more.
func (e *exclusions) room(y, height, from, to float64) (start, end, below float64) {
	start, end, below = from, to, unlimited
	for i := sort.Search(len(e.placed), func(i int) bool { return e.placed[i].reach > y }); i < len(e.placed); i++ {
		switch f := &e.placed[i]; {
		case e.groupBottoms[i/floatGroup] <= y:
			i |= floatGroup - 1
		case f.Y > y && f.Y >= y+height:
			return start, end, below
		case f.Bottom() <= y || f.Height <= 0 || f.Width <= 0:
		case f.onRight && f.X < to:
			end, below = min(end, f.X), min(below, f.Bottom())
		case !f.onRight && f.Right() > from:
			start, below = max(start, f.Right()), min(below, f.Bottom())
		}
	}
	return start, end, below
}

// placeFloat is https://drafts.csswg.org/css2/#float-position, for a float that has been laid out.
func (f *flow) placeFloat(b *Box, in column, y float64) {
	if len(f.placed) > 0 {
		y = max(y, f.lastTop, f.clearance(physicalSide(b.Style.Clear, in.box)))
	}
	own := exclusion{Rect: Rect{Width: b.Width + b.Margin.Along(horizontal), Height: b.Height + b.Margin.Along(vertical)},
		onRight: physicalSide(b.Style.Float, in.box) == "right"}
	from, to := in.edges()
	start, end, below := f.room(y, own.Height, from, to)
	for own.Width > max(0, end-start) && below < unlimited {
		y = below
		start, end, below = f.room(y, own.Height, from, to)
	}
	if below < unlimited {
		end = max(start, end)
	}
	if own.X, own.Y = start, y; own.onRight {
		own.X = end - own.Width
	}
	f.exclude(own)
	b.X, b.flowTop = own.X+b.Margin[left]-in.left, y+b.Margin[top]
	f.blocks = append(f.blocks, [2]*Box{b, in.box})
}

func (e *exclusions) exclude(own exclusion) {
	side := 0
	if own.onRight {
		side = 1
	}
	own.reach = max(own.Bottom(), e.clearance("both"))
	if !e.hasSide[side] || own.Bottom() > e.bottoms[side] {
		e.hasSide[side], e.bottoms[side] = true, own.Bottom()
	}
	if group := len(e.placed) / floatGroup; group == len(e.groupBottoms) {
		e.groupBottoms = append(e.groupBottoms, own.Bottom())
	} else {
		e.groupBottoms[group] = max(e.groupBottoms[group], own.Bottom())
	}
	e.placed, e.lastTop = append(e.placed, own), own.Y
}

// reaching returns the floats that reach below y, in coordinates that start at origin. It is false if there are too many to look at.
func (e *exclusions) reaching(y, origin float64) (floats []exclusion, ok bool) {
	const most = 32
	from := sort.Search(len(e.placed), func(i int) bool { return e.placed[i].reach > y })
	if len(e.placed)-from > most {
		return nil, false
	}
	for _, f := range e.placed[from:] {
		if f.Bottom() > y {
			floats = append(floats, exclusion{Rect: f.Moved(point{0, -origin}), onRight: f.onRight})
		}
	}
	return floats, true
}
