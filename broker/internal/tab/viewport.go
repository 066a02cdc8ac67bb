package tab

import (
	"cmp"

	"h5i.dev/h5i/renderer/wire"
)

// Viewport returns the width and height of every tab but a popup. Each call carries it, so no renderer can miss a change.
func (s *Set) Viewport() [2]int {
	if size := s.resized.Load(); size != nil {
		return *size
	}
	return [2]int{s.Plan.Width, s.Plan.Height}
}

// Viewport is that of the set.
func (d *Driver) Viewport() [2]int { return d.set.Viewport() }

// Resize changes the viewport, and lets the current page answer that.
func (d *Driver) Resize(size [2]int) error {
	d.SetViewport(size)
	for _, t := range d.set.all() {
		t.resizePopup([2]int{})
	}
	if d.Tab().Location() == nil {
		return nil
	}
	return d.Follow(d.Call(&wire.Call{}))
}

// SetViewport changes the viewport for a caller whose own call follows. Popups keep their sizes.
func (d *Driver) SetViewport(size [2]int) { d.set.resized.Store(&size) }

// SetPopupSize is SetViewport for one popup, if it is still open.
func (d *Driver) SetPopupSize(tab int, size [2]int) {
	if t := d.set.find(tab); t != nil {
		t.resizePopup(size)
	}
}

// resizePopup takes 0 for a side that is the viewport's.
func (t *Tab) resizePopup(size [2]int) {
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	t.popup.Width, t.popup.Height = size[0], size[1]
}

// CurrentViewport returns the width and height of the current tab.
func (s *Set) CurrentViewport() [2]int {
	whole := s.Viewport()
	s.mu.Lock()
	defer s.mu.Unlock()
	return [2]int{cmp.Or(s.current.popup.Width, whole[0]), cmp.Or(s.current.popup.Height, whole[1])}
}

// CurrentViewport is that of the set.
func (d *Driver) CurrentViewport() [2]int { return d.set.CurrentViewport() }

// makePopup gives a new tab the place that its opener asked for, as far as the viewport reaches.
func (t *Tab) makePopup(asked wire.Popup) {
	whole := t.set.Viewport()
	across := func(pixels int) int { return max(0, min(pixels, whole[0])) }
	down := func(pixels int) int { return max(0, min(pixels, whole[1])) }
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	t.popup = wire.Popup{IsPopup: true, Left: across(asked.Left), Top: down(asked.Top), Width: across(asked.Width), Height: down(asked.Height)}
	t.openedAs = t.popup
}
