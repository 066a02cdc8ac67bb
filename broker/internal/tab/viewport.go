package tab

import "h5i.dev/h5i/renderer/wire"

// Viewport returns the width and height of every tab. Each call carries it, so no renderer can miss a change.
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
	d.set.resized.Store(&size)
	if d.Tab().Location() == nil {
		return nil
	}
	return d.Follow(d.Call(&wire.Call{}))
}

// SetViewport is Resize for a caller whose own call follows.
func (d *Driver) SetViewport(size [2]int) { d.set.resized.Store(&size) }
