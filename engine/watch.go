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
	drawn  uint64      // the appearance of the last frame, or 0 if it must be drawn again
	fields []*dom.Node // nil for the answer to a prompt
	typed  []Typed     // for each of fields
}

// Input is one thing that a person did with the mouse or the keyboard.
type Input struct {
	Kind           string  // move, down, up, click, wheel, key, paste, pick, accept, dismiss, attach or drop
	X, Y           float64 // in the viewport
	DeltaX, DeltaY float64
	Count          int    // of clicks, the index of the choice that is picked, or the ID of the Question that is answered
	Text           string // a key, as Action names it, what is pasted, or the answer to a prompt

	Button, Modifiers string   // as in Pointer
	Files             *[]*File // that are attached or dropped
}

// Question is a dialog or a file chooser that waits for a person.
type Question page.Question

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
		p.page.Attend(func() { p.page.Tick(min(p.page.Loop.Since(w.last), maxTick)) })
	}
	w.last = p.page.Loop.Clock()
	if p.page.IsAsking() {
		return Picture{}, nil // drawing may load images, whose listeners must not run now
	}
	p.page.Pictures.Wanted = true // already for the layout that this may take
	defer func() { p.page.Pictures.Wanted = false }()
	if !again && p.page.Appearance() == w.drawn {
		return Picture{}, nil
	}
	defer p.page.WantAssets()()
	width, height := p.page.Size()
	painter, area := p.painter(hide), image.Rect(0, 0, width, height)
	painter.ShowsSelection = true
	painter.Want(area, p.page.Top.Doc, geom.Identity())
	w.drawn = p.page.Appearance()
	return encode(p.draw(painter, area), painter), nil
}

// SetAttended says whether a person can answer dialogs. If so, one that opens during Watch or Input stops the script
// of every page of the site. Until an Input answers it, or DismissDialog does, only those two may be called.
func (p *Page) SetAttended(attended bool) { p.page.SetAttended(attended || p.inspector != nil) }

// IsAsking reports whether a dialog has stopped the script.
func (p *Page) IsAsking() bool { return p.page.IsAsking() }

// DismissDialog ends that wait.
func (p *Page) DismissDialog() { p.page.DismissDialog() }

// Asked returns what the page asks of a person, or nil.
func (p *Page) Asked() *Question { return (*Question)(p.page.Asked()) }

// Choices returns the options of the drop-down list that has the focus, which the picture does not show.
func (p *Page) Choices() (labels []string) {
	for _, option := range p.page.OpenList() {
		labels = append(labels, forms.OptionLabel(option))
	}
	return labels
}

// Input takes a person's input, and returns all that they have typed into this page's fields.
func (p *Page) Input(input Input) []Typed {
	w, field := &p.watching, p.page.Focused()
	remember := func() {
		if input.Kind == "key" || input.Kind == "paste" {
			w.remember(field)
		}
	}
	if input.Kind == "accept" && input.Text != "" {
		w.fields, w.typed = append(w.fields, nil), append(w.typed, Typed{Value: input.Text})
	}
	if input.Kind == "accept" || input.Kind == "dismiss" {
		p.page.Respond(input.Count, page.Answer{Accept: input.Kind == "accept", Text: input.Text})
	} else {
		p.page.Attend(func() {
			p.page.ByHand(func() {
				p.byHand(input)
				remember()
			})
		})
	}
	if p.page.IsAsking() { // a listener's dialog has come between the key and its record
		remember()
	}
	if input.Kind != "move" {
		w.drawn = 0 // the caret may have moved
	}
	return w.typed
}

func (p *Page) byHand(input Input) {
	at, count := *pointOf(&[2]float64{input.X, input.Y}), max(input.Count, 1)
	grasp, err := graspOf(input.Button, input.Modifiers)
	if err != nil {
		return
	}
	var files []*File
	if input.Files != nil {
		files = *input.Files
	}
	switch input.Kind {
	case "move":
		p.page.PointAt(at, grasp.Keys)
	case "down":
		p.page.PressAt(at, grasp, count)
	case "up":
		p.page.ReleaseAt(at, grasp, count)
	case "click":
		p.page.PressAt(at, grasp, count)
		p.page.ReleaseAt(at, grasp, count)
	case "wheel":
		p.page.WheelAt(at, grasp.Keys, page.Position{input.DeltaX, input.DeltaY})
	case "key":
		p.page.KeyDown(input.Text)
	case "paste":
		p.page.Paste(input.Text)
	case "pick":
		p.page.Pick(input.Count)
	case "attach":
		p.page.Attach(files)
	case "drop":
		p.page.DropAt(at, files)
	}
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
// masked, the console is emptied, and what they deleted or copied cannot be brought back.
func (p *Page) HandBack(private bool) {
	p.page.SetAttended(false)
	p.page.LetGo()
	for _, field := range p.watching.fields {
		if private && field != nil && forms.RawValue(field) != "" {
			field.Control().Secret = true
			field.Touch()
		}
	}
	if private {
		p.page.ForgetEdits()
		p.Console(true)
	}
	p.watching = watching{}
	p.page.ForgetRefs()
}
