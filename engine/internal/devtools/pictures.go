package devtools

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"time"

	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/paint"
	"h5i.dev/h5i/engine/internal/raster"
)

const (
	maxPixels = 64_000_000
	// assetPatience is how long a screenshot waits for images and fonts, and assetPoll how often it looks.
	assetPatience, assetPoll = 10 * time.Second, 10 * time.Millisecond
	// castInterval is the least time between two frames of a screencast.
	castInterval = 100 * time.Millisecond
)

type encoding struct {
	Format  string
	Quality *int
}

func (e encoding) check() error {
	if e.Format != "" && e.Format != "png" && e.Format != "jpeg" {
		return refusal("h5i makes pictures only as png or jpeg")
	}
	return nil
}

func (e encoding) encode(s raster.Surface) []byte {
	var out bytes.Buffer
	switch {
	case e.Format == "jpeg":
		_ = jpeg.Encode(&out, s.Pixels, &jpeg.Options{Quality: *cmp.Or(e.Quality, new(80))}) // a Buffer takes every write
	case s.Pixels.Opaque():
		return s.PNG()
	default:
		_ = png.Encode(&out, s.Pixels)
	}
	return out.Bytes()
}

// clip is a part of the top document, in CSS pixels from its corner.
type clip struct{ X, Y, Width, Height, Scale float64 }

func (t *target) viewportClip() clip {
	x, y := layout.Of(t.page.Top.Doc).Scroll()
	return clip{x, y, t.page.Viewport().Width, t.page.Viewport().Height, 1}
}

// draw asks for the images and fonts that it finds missing. Unless isLast, it gives up if there are any.
func (t *target) draw(part clip, fromTop, isLast bool) (s raster.Surface, isDrawn bool) {
	p := t.page
	defer p.WantAssets()()
	view := layout.Of(p.Top.Doc)
	x, y := view.Scroll()
	if fromTop {
		view.ScrollTo(nil, 0, 0)
		defer view.ScrollTo(nil, x, y)
		x, y = 0, 0
	}
	scale := part.Scale * t.density
	area := image.Rect(0, 0, max(1, int(math.Round(part.Width*scale))), max(1, int(math.Round(part.Height*scale))))
	m := geom.Scale(scale, scale).Times(geom.Translate(x-part.X, y-part.Y))
	painter := &paint.Painter{Assets: p.Assets, Glyphs: &t.in.glyphs, Deadline: p.Deadline()}
	if painter.Want(area, p.Top.Doc, m); !isLast && p.PendingAssets() > 0 {
		return s, false
	}
	s = raster.NewSurface(area)
	background := cmp.Or(t.background, &color.NRGBA{R: 255, G: 255, B: 255, A: 255})
	draw.Draw(s.Pixels, area, image.NewUniform(*background), image.Point{}, draw.Src)
	painter.Draw(s, p.Top.Doc, m)
	return s, isLast || p.PendingAssets() == 0
}

func (c *call) screenshot(params struct {
	encoding
	Clip                  *clip
	CaptureBeyondViewport bool
}) (fields, error) {
	part := *cmp.Or(params.Clip, new(c.viewportClip()))
	if params.Clip == nil && params.CaptureBeyondViewport {
		extent := layout.Of(c.page.Top.Doc).Extent()
		part = clip{0, 0, max(part.Width, extent.Right()), max(part.Height, extent.Bottom()), 1}
	}
	part.Scale = cmp.Or(part.Scale, 1)
	width, height := part.Width*part.Scale*c.density, part.Height*part.Scale*c.density
	switch {
	case part.Width <= 0 || part.Height <= 0 || part.Scale < 0:
		return nil, refusal("Cannot take screenshot with 0 width or height.")
	case max(width, 1)*max(height, 1) > maxPixels:
		return nil, refusal("the picture would be over h5i's limit of 64 million pixels; take a part of the page")
	case params.check() != nil:
		return nil, params.check()
	}
	c.isDeferred = true
	giveUp := c.page.Loop.Clock().Add(assetPatience)
	var try func()
	try = func() {
		s, isDrawn := c.draw(part, params.CaptureBeyondViewport, c.page.Loop.Until(giveUp) <= 0)
		switch {
		case c.page.OutOfTime():
			c.finish(nil, refusal("the page could not be drawn within --timeout"))
		case isDrawn:
			c.finish(fields{"data": params.encode(s)}, nil)
		default:
			c.page.Top.After(assetPoll, try)
		}
	}
	try()
	return nil, nil
}

// setDensity takes the part of the device's metrics that only pictures have. The host has set the size.
func (c *call) setDensity(params struct{ DeviceScaleFactor float64 }) (fields, error) {
	if params.DeviceScaleFactor < 0 {
		return nil, refusal("deviceScaleFactor must be non-negative")
	}
	c.density = cmp.Or(params.DeviceScaleFactor, 1)
	return nil, nil
}

func (c *call) setBackground(params struct {
	Color *struct {
		R, G, B uint8
		A       *float64
	}
}) (fields, error) {
	c.background = nil
	if given := params.Color; given != nil {
		c.background = &color.NRGBA{R: given.R, G: given.G, B: given.B, A: uint8(255 * min(max(*cmp.Or(given.A, new(1.0)), 0), 1))}
	}
	return nil, nil
}

// screencast sends a picture whenever the page has changed, and the client has taken the last.
type screencast struct {
	encoding
	MaxWidth, MaxHeight float64

	drawn             uint64
	isAwaited, isSoon bool
}

func (c *call) startScreencast(params screencast) (fields, error) {
	if err := params.check(); err != nil {
		return nil, err
	}
	c.screencast = &params
	return nil, nil
}

func (c *call) stopScreencast() (fields, error) {
	c.screencast = nil
	return nil, nil
}

func (c *call) acknowledgeFrame() (fields, error) {
	if c.screencast != nil {
		c.screencast.isAwaited = false
	}
	return nil, nil
}

func (t *target) cast() {
	s := t.screencast
	if s == nil || s.isAwaited || s.isSoon || t.page.Top.Doc.Root() == nil || s.drawn == t.page.Appearance() {
		return
	}
	part := t.viewportClip()
	part.Scale = max(0.01, min(1, cmp.Or(s.MaxWidth, part.Width)/part.Width, cmp.Or(s.MaxHeight, part.Height)/part.Height)) / t.density
	surface, _ := t.draw(part, false, true)
	s.drawn, s.isAwaited, s.isSoon = t.page.Appearance(), true, true
	t.page.Top.After(castInterval, func() { s.isSoon = false })
	t.emit("Page.screencastFrame", fields{"data": s.encode(surface), "sessionId": 1, "metadata": fields{
		"offsetTop": 0, "pageScaleFactor": 1, "deviceWidth": part.Width, "deviceHeight": part.Height,
		"scrollOffsetX": part.X, "scrollOffsetY": part.Y, "timestamp": t.in.seconds(),
	}})
}
