package page

import (
	"cmp"
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/layout"
)

// Resize gives every window another size. Script hears of it when its page next runs.
func (g *Group) Resize(width, height int) {
	if g.Config.Width == width && g.Config.Height == height {
		return
	}
	g.Config.Width, g.Config.Height = width, height
	for _, p := range g.Pages() {
		p.fitWindow()
	}
}

// fitWindow gives the page the size of its window.
func (p *Page) fitWindow() {
	styles := css.Of(p.Top.Doc)
	if styles == nil || p.Top.Discarded || p.Top.IsElsewhere() {
		return
	}
	frames := p.Top.withDescendants(nil)
	before := viewportsOf(frames)
	styles.SetViewport(p.Viewport())
	for i, now := range viewportsOf(frames) {
		if f := frames[i]; now != before[i] && p.Script != nil {
			f.Post(func() { f.fireAtWindow(Event{Type: "resize"}) })
		}
	}
}

func (f *Frame) withDescendants(frames []*Frame) []*Frame {
	frames = append(frames, f)
	for _, child := range f.Children() {
		frames = child.withDescendants(frames)
	}
	return frames
}

func viewportsOf(frames []*Frame) (sizes []css.Viewport) {
	for _, f := range frames {
		if f.Parent != nil {
			layout.Of(f.Parent.Doc).Root() // which gives its frames their sizes
		}
		sizes = append(sizes, css.Of(f.Doc).Viewport())
	}
	return sizes
}

// EmulateMedia changes what the media queries of the page's documents match.
func (p *Page) EmulateMedia(media css.Media) {
	media.IsTouchScreen = p.TouchPoints() > 0
	p.media = &media
	for _, f := range p.Top.withDescendants(nil) {
		css.Of(f.Doc).SetMedia(media)
	}
}

// EmulateTouchScreen makes the page take the device for one that tells so many fingers apart, or with 0 for one with a mouse.
func (p *Page) EmulateTouchScreen(points int) {
	p.input.devices.touchPoints = points
	p.EmulateMedia(*cmp.Or(p.media, &css.Media{}))
}

// TouchPoints is navigator.maxTouchPoints.
func (p *Page) TouchPoints() int { return p.input.devices.touchPoints }
