package renderer

import (
	"context"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
)

// endDialogFor dismisses a dialog that waits for a person, before a call that leaves the page or ends their turn.
func (s *server) endDialogFor(ctx context.Context, call *wire.Call) {
	ends := call.Load != nil || call.Unload != nil || call.Traverse != nil || call.HandBack != nil
	if ends && s.page != nil && s.page.IsAsking() {
		s.page.BeginContext(ctx, call.Budget)
		s.page.DismissDialog()
	}
}

// refusalWhileAsking keeps an agent's read from running a page that has stopped for a person.
// A call that only lets the page run has nothing to fail at.
func refusalWhileAsking(call *wire.Call) error {
	bare := wire.Call{Budget: call.Budget, Viewport: call.Viewport, Tab: call.Tab, News: call.News, By: call.By, Tape: call.Tape}
	if *call == bare {
		return nil
	}
	const waiting = "the page has stopped until the person who has control answers its dialog; try again later"
	return &engine.Failure{Code: "timeout", Message: waiting}
}

func fromWireInput(in *wire.Input) engine.Input {
	input := engine.Input{Kind: in.Kind, X: in.X, Y: in.Y, DeltaX: in.DeltaX, DeltaY: in.DeltaY, Count: in.Count, Text: in.Text,
		Button: in.Button, Modifiers: in.Modifiers}
	if in.Files != nil {
		input.Files = new(convert(*in.Files, fromWireFile))
	}
	return input
}
