package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// startPlaying opens the recording that the plan names, if it names one.
func (s *Session) startPlaying() error {
	source := s.plan.Replay
	if source == nil {
		return nil
	}
	archive, err := recording.Open(source.Path)
	if err != nil {
		return err
	}
	context.AfterFunc(s.alive, archive.Close)
	recorded, _, err := archive.Load(receipt.Expect{Head: source.FinalHash})
	if err != nil {
		return err
	}
	if s.player, err = recording.NewPlayer(recorded, source.IsLive, s.clean.Vault.Unmasker()); err != nil {
		return err
	}
	note := "the network is the recording of " + source.Session + ", and nothing is sent"
	if source.IsLive {
		s.record.Notes = append(s.record.Notes, note)
	}
	return s.recordOnly(receipt.Note{Text: note})
}

// Player returns what stands in for the network, or nil.
func (s *Session) Player() *recording.Player { return s.player }

// Rerun is a recorded verb, to be carried out again.
type Rerun struct {
	*recording.Step
	Seq   uint64    // in the recording
	At    time.Time // likewise
	Files []wire.File
}

// Outcome is what a verb's caller was shown.
type Outcome struct {
	Answer  []byte
	Failure verb.Code
	Picture []byte
}

// Replay passes a recorded verb through the gate.
func (s *Session) Replay(ctx context.Context, again Rerun) Outcome {
	for _, look := range again.Looks {
		s.replayLook(ctx, look, again)
	}
	s.player.Advance(again.Began-1, again.Seq-1)
	s.player.Settle(ctx)
	s.player.Advance(again.Ended-1, again.Seq)
	if again.CancelledAfter > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer time.AfterFunc(again.CancelledAfter, cancel).Stop()
	}
	command := again.Command
	command.Args = verb.Args(s.replayedArgs(again.Step))
	d := s.desk
	if command.Verb == "read" {
		d = s.deskApart()
		defer d.tabs.Close()
		for _, page := range again.Files {
			d.stdin = page.Data
		}
	}
	var outcome Outcome
	shown, failure := s.perform(ctx, d, command, func(t *turn) {
		t.journal, t.Files, t.outcome = s.player.Journal(again.Run, again.At), again.Files, &outcome
	})
	if outcome.Answer = shown; failure != nil {
		outcome.Answer, outcome.Failure = Shown(command, failure), failure.Code
	}
	return outcome
}

func (s *Session) replayLook(ctx context.Context, look recording.Run, before Rerun) {
	s.player.Advance(look.Ended-1, before.Seq-1)
	s.lookJournal = s.player.Journal(look, before.At)
	_, _ = s.Look(0) // whose failure the next answer shows, if it matters
	s.player.Settle(ctx)
}

// replayedArgs has the numbers of the new receipt, and names no file of this host to write.
func (s *Session) replayedArgs(step *recording.Step) verb.Values {
	args := verb.Values{}
	for name, values := range step.Command.Args {
		for _, value := range values {
			args[name] = append(args[name], s.player.Unmask(value))
		}
	}
	delete(args, verb.ArgOut.Name)
	if step.Command.Verb == "response" {
		if seq := s.player.SeqOf(uint64(args.Count(verb.ArgSeq))); seq != 0 { //nolint:gosec // a wrong one matches nothing
			args.Set(verb.ArgSeq, fmt.Sprint(seq))
		}
	}
	if was := step.Answered; was != nil && args.Has(verb.ArgHeld) {
		isIt := func(h answer.HeldRequest) bool {
			return h.Method == was.Method && h.URL == was.URL && h.Host == was.Host
		}
		if held := s.Held(); slices.ContainsFunc(held, isIt) {
			args.Set(verb.ArgHeld, fmt.Sprint(held[slices.IndexFunc(held, isIt)].ID))
		}
	}
	return args
}

// finishRerun lets the requests that the recorded answer told of catch up, since the page waits for none of them.
func (t *turn) finishRerun() {
	if t.outcome != nil {
		t.session.player.Settle(t.ctx)
		t.outcome.Picture = t.Picture
	}
}
