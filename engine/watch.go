package engine

import (
	"image"
	"slices"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/page"
)

// maxTick bounds the page time that passes between two looks at the page.
const maxTick = 500 * time.Millisecond

// watching is what a page keeps for a person who looks at it.
type watching struct {
	last   time.Time
	drawn  uint64 // the appearance of the last frame, or 0 if it must be drawn again
	fields []*dom.Node
	typed  []Typed // for each of fields
}

// Input is one thing that a person did with the mouse or the keyboard.
type Input struct {
	Kind           string  // move, down, up, click, wheel, key, paste or pick
	X, Y           float64 // in the viewport
	DeltaX, DeltaY float64
	Count          int    // of clicks, or the index of the choice that is picked
	Text           string // a key, as Action names it, or what is pasted

	Button, Modifiers string // as in Pointer
}

// Typed is what a person has put in a field.
type Typed struct {
	Value  string
	Masked bool
}

// Watch lets the time since the last call pass in the page, and draws the viewport
// if it may have changed. It does not wait for images and fonts.
func (p *Page) Watch(hide []string, again bool) (Picture, error) {
	w := &p.watching
	if !w.last.IsZero() {
		p.page.Tick(min(time.Since(w.last), maxTick))
	}
	w.last = time.Now()
	p.page.Pictures.Wanted = true // already for the layout that this may take
	defer func() { p.page.Pictures.Wanted = false }()
	if !again && p.page.Appearance() == w.drawn {
		return Picture{}, nil
	}
	defer p.page.WantAssets()()
	painter, area := p.painter(hide), image.Rect(0, 0, p.page.Config.Width, p.page.Config.Height)
	painter.ShowsSelection = true
	painter.Want(area, p.page.Top.Doc, geom.Identity())
	w.drawn = p.page.Appearance()
	return encode(p.draw(painter, area), painter), nil
}

// Choices returns the options of the drop-down list that has the focus, which the picture does not show.
func (p *Page) Choices() (labels []string) {
	for _, option := range p.page.OpenList() {
		labels = append(labels, forms.OptionLabel(option))
	}
	return labels
}

// Input takes a person's input, and returns all that they have typed into this page's fields.
func (p *Page) Input(input Input) []Typed {
	field := p.page.Focused()
	at := *pointOf(&[2]float64{input.X, input.Y})
	grasp, err := graspOf(input.Button, input.Modifiers)
	if err != nil {
		return p.watching.typed
	}
	p.page.ByHand(func() {
		switch input.Kind {
		case "move":
			p.page.PointAt(at, grasp.Keys)
		case "down":
			p.page.PressAt(at, grasp, max(input.Count, 1))
		case "up":
			p.page.ReleaseAt(at, grasp, max(input.Count, 1))
		case "click":
			p.page.PressAt(at, grasp, max(input.Count, 1))
			p.page.ReleaseAt(at, grasp, max(input.Count, 1))
		case "wheel":
			p.page.WheelAt(at, grasp.Keys, page.Position{input.DeltaX, input.DeltaY})
		case "key":
			p.page.KeyDown(input.Text)
		case "paste":
			p.page.Paste(input.Text)
		case "pick":
			p.page.Pick(input.Count)
		}
		if input.Kind == "key" || input.Kind == "paste" {
			p.watching.remember(field)
		}
	})
	if input.Kind != "move" {
		p.watching.drawn = 0 // the caret may have moved
	}
	return p.watching.typed
}

func (w *watching) remember(field *dom.Node) {
	if field == nil || !forms.IsTextField(field) || !field.Control().UserEdited || forms.RawValue(field) == "" {
		return
	}
	i := slices.Index(w.fields, field)
	if i < 0 {
		i, w.fields, w.typed = len(w.fields), append(w.fields, field), append(w.typed, Typed{})
	}
	w.typed[i] = Typed{Value: forms.RawValue(field), Masked: w.typed[i].Masked || forms.Masked(field)}
}

// HandBack ends a person's turn: every ref goes stale and, if the turn was private, the fields that they typed in are
// masked, and what they deleted or copied cannot be brought back.
func (p *Page) HandBack(private bool) {
	for _, field := range p.watching.fields {
		if private && forms.RawValue(field) != "" {
			field.Control().Secret = true
			field.Touch()
		}
	}
	if private {
		p.page.ForgetEdits()
	}
	p.watching = watching{}
	p.page.ForgetRefs()
}
