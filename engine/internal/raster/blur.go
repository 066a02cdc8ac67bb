package raster

import (
	"image"
	"math"

	"h5i.dev/h5i/engine/internal/geom"
)

// maxSigma bounds the room that a blur takes around what is drawn.
const maxSigma = 100

// BlurReach returns how many pixels a blur spreads.
func BlurReach(sigma float64) int { return int(math.Ceil(3 * max(0, min(geom.Tame(sigma), maxSigma)))) }

// Blur blurs a mask in place.
func Blur(mask *image.Alpha, sigma float64) *image.Alpha {
	blur(mask.Pix, mask.Rect.Size(), 1, sigma)
	return mask
}

// Blur blurs all of a surface's pixels.
func (s Surface) Blur(sigma float64) { blur(s.Pixels.Pix, s.Pixels.Rect.Size(), 4, sigma) }

// blur is the three box blurs of https://drafts.fxtf.org/filter-effects/#feGaussianBlurElement.
func blur(pix []uint8, size image.Point, channels int, sigma float64) {
	width := int(min(geom.Tame(sigma), maxSigma)*3*math.Sqrt(2*math.Pi)/4 + 0.5)
	if width < 2 || len(pix) == 0 {
		return
	}
	line, spare := make([]uint8, max(size.X, size.Y)), make([]uint8, max(size.X, size.Y))
	along := func(start, stride, count int) {
		isFlat := true
		for i := range count {
			line[i] = pix[start+i*stride]
			isFlat = isFlat && line[i] == line[0]
		}
		if isFlat {
			return
		}
		average(spare[:count], line, width/2, (width-1)/2)
		average(line[:count], spare, (width-1)/2, width/2)
		average(spare[:count], line, width/2, width/2)
		for i := range count {
			pix[start+i*stride] = spare[i]
		}
	}
	for channel := range channels {
		for y := range size.Y {
			along(y*size.X*channels+channel, channels, size.X)
		}
		for x := range size.X {
			along(x*channels+channel, size.X*channels, size.Y)
		}
	}
}

// average gives each sample the mean of its neighbours. The ends repeat.
func average(out, in []uint8, before, after int) {
	last, sum, share := len(out)-1, 0, 1<<22/(before+after+1)
	for i := -before; i <= after; i++ {
		sum += int(in[max(0, min(i, last))])
	}
	for i := range out {
		out[i] = uint8((sum*share + 1<<21) >> 22 & 0xff)
		sum += int(in[min(i+after+1, last)]) - int(in[max(i-before, 0)])
	}
}
