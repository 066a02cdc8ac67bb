package page

import (
	"iter"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/note"
)

// A dialog stops its script until it is answered, and a person answers in a later call. So while one
// attends, the page runs as a coroutine, which a dialog suspends. Nothing else may run until it goes on.

// Question is what a page asks of a person.
type Question struct {
	ID      int
	Kind    string // alert, confirm, prompt, file or files
	Message string // for files, the types that are wanted
	Value   string // that a prompt offers
}

// Answer is a person's answer to a dialog.
type Answer struct {
	Accept bool
	Text   string
}

// attendance is a group's dealings with a person.
type attendance struct {
	canAnswer bool
	lastID    int
	suspend   func(Question) bool // nil unless the coroutine is running
	resume    func() (Question, bool)
	waiting   *Question
	answer    Answer
}

// SetAttended says whether a person is there to answer the dialogs that Attend leads to.
func (g *Group) SetAttended(attended bool) { g.person.canAnswer = attended }

// IsAsking reports whether a script has stopped for a person's answer.
func (g *Group) IsAsking() bool { return g.person.waiting != nil }

// Attend runs the page for a person. It returns early if a dialog opens, and does nothing while one is open.
func (g *Group) Attend(work func()) {
	a := &g.person
	switch {
	case g.IsAsking():
	case !a.canAnswer || g.Script == nil:
		work()
	default:
		a.resume, _ = iter.Pull(func(suspend func(Question) bool) { // which always runs to its end
			a.suspend = suspend
			defer func() { a.suspend = nil }()
			work()
		})
		a.goOn()
	}
}

func (a *attendance) goOn() {
	a.waiting = nil
	if question, asks := a.resume(); asks {
		a.waiting = &question
	}
}

// CanAsk reports whether Ask has a person to wait for.
func (g *Group) CanAsk() bool { return g.person.canAnswer && g.person.suspend != nil }

// Ask suspends the page until a person has answered.
func (g *Group) Ask(f *Frame, question Question) Answer {
	a := &g.person
	a.lastID++
	question.ID = a.lastID
	answered := g.Observer.Asking(f, question)
	a.suspend(question)
	answered(a.answer)
	return a.answer
}

// DismissDialog lets a script go on whose dialog nobody will answer, as it does those that follow.
func (g *Group) DismissDialog() {
	if a := &g.person; g.IsAsking() {
		a.canAnswer, a.answer = false, Answer{}
		a.goOn()
	}
}

// Asked returns the dialog that is open, or else the file chooser, or nil.
func (p *Page) Asked() *Question {
	input := p.input.chooser
	if p.IsAsking() || input == nil || p.frames[input.Doc] == nil {
		return p.person.waiting
	}
	question := &Question{ID: p.input.chooserID, Kind: "file", Message: input.Attr("accept")}
	if input.HasAttr("multiple") {
		question.Kind = "files"
	}
	return question
}

// Respond answers a question, unless another has taken its place. Of a chooser, that is to close it.
func (p *Page) Respond(id int, answer Answer) {
	switch asked := p.Asked(); {
	case asked == nil || asked.ID != id:
	case p.IsAsking():
		p.person.answer = answer
		p.person.goOn()
		// A button that was down when the dialog opened has come up since.
		p.Attend(p.LetGo)
	default:
		input := p.input.chooser
		p.input.chooser = nil
		p.Attend(func() { p.ByHand(func() { p.firePlain(input, "cancel") }) })
	}
}

// Attach gives a person's files to the chooser that is open.
func (p *Page) Attach(files []*dom.File) {
	if p.input.chooser == nil {
		p.failAction(NotActionable, "the page no longer asks for a file")
	} else if err := p.giveFiles(p.input.chooser, files); err != nil {
		p.failAction(NotActionable, "%v", err)
	}
}

// tellAgent is Note for what a person can see for themselves.
func (p *Page) tellAgent(n note.Note) {
	if !p.input.byHand && !p.CanAsk() {
		p.Note(n)
	}
}
