package session

import (
	"context"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxChoices of a drop-down list are shown to a person.
const maxChoices = 1000

// Glimpse is what a person's look or input came to.
type Glimpse struct {
	PNG     []byte   // the viewport, if it was drawn
	Choices []string // then, those of the drop-down list that has the focus
	Looked  bool     // the page answered, with Asked if it waits for a person
	Asked   *wire.OpenDialog
	Notes   []string
	Loaded  bool // a document was committed

	isLook bool // and no input
}

// Look lets the page run for a person, and draws it if it may have changed. view is the seq of
// the view verb that answers for it. While a verb has the page, it soon fails with a timeout.
func (s *Session) Look(view uint64) (Glimpse, *verb.Error) {
	const patience = 50 * time.Millisecond
	begin := func() (uint64, error) { return view, nil }
	return s.attend(patience, begin, func(t *turn, glimpse *Glimpse) error {
		glimpse.isLook = true
		reply, err := t.Page.Draw(func(hide []string) *wire.Call {
			return &wire.Call{Watch: &wire.Watch{Hide: hide, Again: hide != nil, Attended: s.Status().Control == store.ByHuman}}
		})
		if err != nil {
			return err
		}
		glimpse.Looked, glimpse.Asked = true, s.cleanDialog(reply.Asked)
		if reply.Picture == nil {
			return nil
		}
		glimpse.PNG = reply.Picture.PNG
		for _, choice := range reply.Choices[:min(len(reply.Choices), maxChoices)] {
			glimpse.Choices = append(glimpse.Choices, safetext.Clip(s.clean.Line(choice), 200))
		}
		return nil
	})
}

func (s *Session) cleanDialog(asked *wire.OpenDialog) *wire.OpenDialog {
	const longest = 4000
	if asked == nil || !slices.Contains([]string{"alert", "confirm", "prompt", "file", "files"}, asked.Kind) {
		return nil
	}
	asked.Message = safetext.Clip(s.clean.Text(asked.Message), longest)
	asked.Value = safetext.Clip(s.clean.Line(asked.Value), longest)
	return asked
}

// Input passes on what a person did. mayDrive is asked while no verb can change who has control.
func (s *Session) Input(view uint64, input wire.Input, mayDrive func() *verb.Error) (Glimpse, *verb.Error) {
	begin := func() (uint64, error) {
		if failure := mayDrive(); failure != nil {
			return 0, failure
		}
		return s.recordInput(view, input.Kind)
	}
	return s.attend(s.plan.Args.Duration(verb.ArgVerbTimeout), begin, func(t *turn, _ *Glimpse) error {
		t.Page.ActAs(receipt.Person)
		if input.Files != nil {
			if err := t.recordAttached(*input.Files); err != nil {
				return err
			}
		}
		delta, traverses := map[string]int{"back": -1, "reload": 0, "forward": 1}[input.Kind]
		switch {
		case input.Kind == "resize":
			size, err := verb.ParseViewport(input.Text)
			if err != nil {
				return verb.Errorf(verb.Usage, "resize %v", err)
			}
			return t.Resize(size)
		case input.Kind == "tab":
			return t.Page.Select(input.Text)
		case input.Kind == "close-tab":
			_, err := t.Page.CloseTab(input.Text)
			return err
		case !traverses:
			return t.Page.Input(input)
		case t.Page.CanTraverse(delta):
			return t.Page.Traverse(delta, false)
		}
		return nil
	})
}

// attend runs a part of the view verb, if the page is free within some time. begin gives its cause.
func (s *Session) attend(
	patience time.Duration, begin func() (uint64, error), work func(*turn, *Glimpse) error,
) (glimpse Glimpse, _ *verb.Error) {
	row, _ := verb.Find("view")
	t := s.newTurn(s.desk, row, nil, verb.Command{})
	if err := s.desk.acquire(context.Background(), patience, row.Name); err != nil {
		return glimpse, err
	}
	defer s.desk.release()
	failure := t.inside(context.Background(), func() *verb.Error {
		var err error
		if t.Seq, err = begin(); err != nil {
			return verb.AsError(err, verb.Internal)
		}
		t.journal = s.lookJournal
		t.beginRun()
		defer func() { t.keepLook(!glimpse.isLook) }()
		defer t.drive()()
		t.Page.ForViewer()
		return verb.AsError(work(t, &glimpse), verb.Internal)
	})
	glimpse.Notes, glimpse.Loaded = t.Answer.Notes(), t.Answer.Loaded()
	if failure == nil || failure.Code == verb.AwaitingApproval { // which the person sees among the held requests
		return glimpse, nil
	}
	return glimpse, verb.Errorf(failure.Code, "%s", s.clean.Line(failure.Message))
}

// Viewport returns the present width and height of the current tab.
func (s *Session) Viewport() [2]int { return s.desk.tabs.CurrentViewport() }

// Tabs lists the session's tabs.
func (s *Session) Tabs() []tab.Summary { return s.desk.tabs.List() }
