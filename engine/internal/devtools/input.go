package devtools

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/page"
)

// modifiers is the protocol's mask of the keys that are held.
type modifiers int

func (m modifiers) key() page.Key {
	return page.Key{Alt: m&1 != 0, Ctrl: m&2 != 0, Meta: m&4 != 0, Shift: m&8 != 0}
}

type pointerEvent struct {
	contact
	Type, Button, PointerType string
	X, Y, DeltaX, DeltaY      float64
	Modifiers                 modifiers
	ClickCount                int
}

func (e pointerEvent) point() geom.Point { return geom.Point{X: geom.Tame(e.X), Y: geom.Tame(e.Y)} }

func (c *call) mouse(e pointerEvent) (_ fields, err error) {
	p, wasDragging := c.page, c.page.IsDragging()
	grasp := page.Grasp{Button: page.Button(slices.Index([]string{"left", "middle", "right"}, e.Button)), Keys: e.Modifiers.key()}
	act := func() {
		switch {
		case e.Type == "mouseMoved":
			p.PointAt(e.point(), grasp.Keys)
		case e.Type == "mouseWheel":
			p.WheelAt(e.point(), grasp.Keys, page.Position{geom.Tame(e.DeltaX), geom.Tame(e.DeltaY)})
		case grasp.Button == page.NoButton:
			err = refusal("h5i's mouse has only the buttons left, middle and right")
		case e.Type == "mousePressed":
			p.PressAt(e.point(), grasp, max(e.ClickCount, 1))
		case e.Type == "mouseReleased":
			p.ReleaseAt(e.point(), grasp, max(e.ClickCount, 1))
		default:
			err = refusal("Unexpected event type '" + e.Type + "'")
		}
	}
	switch e.PointerType {
	case "", "mouse":
		p.AsInput(act)
	case "pen":
		if err := e.check(); err != nil {
			return nil, err
		}
		p.AsInput(func() { p.WithPen(e.asContact(), act) })
	default:
		return nil, refusal("Unexpected pointer type '" + e.PointerType + "'")
	}
	if c.interceptsDrags && p.IsDragging() && !wasDragging {
		// The page keeps what is dragged, and the client only moves it.
		const everyOperation = 1 | 2 | 16
		c.emit("Input.dragIntercepted", fields{"data": fields{"items": []fields{}, "dragOperationsMask": everyOperation}})
	}
	return nil, err
}

func (c *call) interceptDrags(params struct{ Enabled bool }) (fields, error) {
	c.interceptsDrags = params.Enabled
	return nil, nil
}

func (c *call) drag(e pointerEvent) (fields, error) {
	p := c.page
	if !p.IsDragging() {
		return nil, refusal("h5i can only go on with a drag that the mouse has begun in the page")
	}
	p.AsInput(func() {
		switch e.Type {
		case "dragCancel":
			p.LetGo()
		case "drop":
			p.PointAt(e.point(), e.Modifiers.key())
			p.ReleaseAt(e.point(), page.Grasp{Keys: e.Modifiers.key()}, 1)
		default:
			p.PointAt(e.point(), e.Modifiers.key())
		}
	})
	return nil, nil
}

func (c *call) key(e struct {
	Type, Key, Code, Text           string
	Modifiers                       modifiers
	WindowsVirtualKeyCode, Location int
	AutoRepeat                      bool
}) (_ fields, err error) {
	p, key := c.page, e.Modifiers.key()
	key.Name, key.Code, key.KeyCode = cmp.Or(e.Key, e.Text), e.Code, e.WindowsVirtualKeyCode
	key.Location, key.Repeat = e.Location, e.AutoRepeat
	p.AsInput(func() {
		switch e.Type {
		case "keyDown", "rawKeyDown":
			p.LowerKey(key)
			if e.Type == "keyDown" && e.Text != "" {
				p.TypeKey(key, e.Text)
			}
		case "char":
			p.TypeKey(key, e.Text)
		case "keyUp":
			p.RaiseKey(key)
		default:
			err = refusal("Unexpected event type '" + e.Type + "'")
		}
	})
	return nil, err
}

func (c *call) insertText(params struct{ Text string }) (fields, error) {
	c.page.AsInput(func() { c.page.InsertText(params.Text) })
	return nil, nil
}

func (c *call) focus(name nodeName) (fields, error) {
	n, err := c.node(name)
	if err == nil && !c.page.Focus(n) {
		err = refusal("Element is not focusable")
	}
	return nil, err
}

// setFiles takes those that the host has read.
func (c *call) setFiles(name nodeName) (fields, error) {
	n, err := c.node(name)
	if err != nil {
		return nil, err
	}
	return nil, c.page.GiveFiles(n, c.Files)
}
