package page

import (
	"cmp"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/geom"
)

// leastPopupSide is the smallest width or height that a popup can be given.
const leastPopupSide = 100

// Popup is the place of a window that was opened without bars. The session's viewport stands for the screen,
// and a width or height of 0 is all of it.
type Popup struct {
	IsPopup                  bool
	Left, Top, Width, Height int
}

// fittedTo keeps a popup's corner on a screen, and its size within that screen's.
func (p Popup) fittedTo(screen Config) Popup {
	side := func(asked, most int) int {
		if asked == 0 {
			return 0
		}
		return min(max(asked, leastPopupSide), most)
	}
	p.Left, p.Top = max(0, min(p.Left, screen.Width)), max(0, min(p.Top, screen.Height))
	p.Width, p.Height = side(p.Width, screen.Width), side(p.Height, screen.Height)
	return p
}

// Popup returns the place of the page's window, which is zero for a tab.
func (p *Page) Popup() Popup {
	if w := p.windows.byTab[p.Tab]; w != nil {
		return w.Popup
	}
	return Popup{}
}

// onScreen returns where a point of the page's viewport is on the screen.
func (p *Page) onScreen(point geom.Point) geom.Point {
	popup := p.Popup()
	return geom.Point{X: point.X + float64(popup.Left), Y: point.Y + float64(popup.Top)}
}

// Size returns the width and height of the page's window.
func (p *Page) Size() (width, height int) {
	popup := p.Popup()
	return cmp.Or(popup.Width, p.Config.Width), cmp.Or(popup.Height, p.Config.Height)
}

// Viewport is Size, as style and layout take it.
func (p *Page) Viewport() css.Viewport {
	width, height := p.Size()
	return css.Viewport{Width: float64(width), Height: float64(height)}
}
