package page

import "h5i.dev/h5i/engine/internal/dom"

// Beside the mouse there are a pen and fingers. Each is a pointer of its own, and one of them is in hand at a time.

// PointerType is a kind of pointer.
type PointerType uint8

// The kinds of pointer.
const (
	Mouse PointerType = iota
	Pen
	Finger
)

// String returns the pointerType of its events.
func (t PointerType) String() string { return [...]string{"mouse", "pen", "touch"}[t] }

// Contact is how a pen or a finger meets the screen.
type Contact struct {
	RadiusX, RadiusY, Rotation   float64 // of the ellipse that it covers, in pixels and degrees
	Pressure, TangentialPressure float64
	TiltX, TiltY                 float64 // in degrees
	Twist                        int
}

// Device says which pointer caused an event. Its zero value is the mouse.
type Device struct {
	Contact
	Type        PointerType
	IsSecondary bool // it is a finger that came down while another was
	serial      int
}

// ID returns the pointerId of its events.
func (d Device) ID() int { return d.serial + 1 }

// devices is the pointers other than the mouse.
type devices struct {
	inHand      *pointer // nil for the mouse
	pen         *pointer // nil until it is first used
	fingers     []*finger
	gesture     gesture
	lastTap     tap
	made        int // how many there have been
	touchPoints int // that a debugger has the page believe in
}

func (d *devices) newDevice(kind PointerType) Device {
	d.made++
	return Device{Type: kind, serial: d.made}
}

// inHand returns the pointer that is being used, which is the mouse unless another has been taken up.
func (p *Page) inHand() *pointer {
	if taken := p.input.devices.inHand; taken != nil {
		return taken
	}
	return &p.input.pointer
}

// takeUp puts a pointer in hand until putDown is called.
func (p *Page) takeUp(m *pointer) (putDown func()) {
	d := &p.input.devices
	before := d.inHand
	d.inHand = m
	return func() { d.inHand = before }
}

// WithPen has the pen do an action of the mouse.
func (p *Page) WithPen(contact Contact, action func()) {
	d := &p.input.devices
	if d.pen == nil {
		d.pen = &pointer{Device: d.newDevice(Pen)}
	}
	d.pen.Contact = contact
	defer p.takeUp(d.pen)()
	action()
}

// pointers yields those that are active.
func (p *Page) pointers(yield func(*pointer) bool) {
	d := &p.input.devices
	if !yield(&p.input.pointer) || d.pen != nil && !yield(d.pen) {
		return
	}
	for _, f := range d.fingers {
		if !f.isCancelled && !yield(&f.pointer) {
			return
		}
	}
}

func (p *Page) activePointer(id int) *pointer {
	for m := range p.pointers {
		if m.ID() == id {
			return m
		}
	}
	return nil
}

// IsActivePointer reports whether a pointerId is that of a pointer which can cause more events.
func (p *Page) IsActivePointer(id int) bool { return p.activePointer(id) != nil }

// forgetUnderPointers tells every pointer that a node is being removed.
func (p *Page) forgetUnderPointers(removed *dom.Node) {
	p.input.mouseIsIn.forget(removed)
	for m := range p.pointers {
		m.isIn.forget(removed)
		if m.nextCaptor != nil && removed.FlatContains(m.nextCaptor) {
			m.nextCaptor = nil
		}
	}
}
