// Package replay runs a recorded session's verbs again with no network, and compares their answers.
package replay

import (
	"cmp"
	"context"
	"os"
	"slices"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// Command carries out replay.
func Command(c *client.Call) error {
	recorded, source, err := c.FindReplay(c.Args.Text(verb.ArgRecording))
	if err != nil {
		return err
	}
	defer recorded.Archive.Close()
	p, err := planFor(c, source)
	if err != nil {
		return err
	}
	s, release, err := c.BeginHere(p)
	if err != nil {
		return err
	}
	defer release()
	defer context.AfterFunc(c.Ctx, func() { _ = s.End(store.Closed, "the replay was interrupted") })()
	r := &run{recorded: recorded, session: s, report: newReport(recorded, p)}
	err = r.verbs(c.Ctx)
	if endErr := s.End(store.Closed, "the replay was done"); err != nil || endErr != nil {
		return verb.AsError(cmp.Or(err, endErr), verb.ReceiptInvalid)
	}
	if c.Ctx.Err() != nil {
		return verb.Cancelled()
	}
	r.report.finish(s)
	return r.report.tell(c)
}

func planFor(c *client.Call, source *plan.Replay) (p *plan.Plan, err error) {
	setup := source.Setup
	if setup.IsInspected {
		return nil, verb.Errorf(verb.Usage, "a client of h5i cdp drove that session, and its commands are not recorded; "+
			"h5i browser open URL --replay ID browses what it fetched")
	}
	p = &plan.Plan{
		Purpose: plan.Purpose(setup.Purpose), Caller: setup.Caller, Name: setup.Name, Home: c.Home, Given: verb.Values{},
		Policy: setup.Policy, Secrets: map[string][]byte{}, Replay: source,
		FixedViewport: setup.FixedViewport, MaxTimeout: setup.MaxTimeout,
	}
	p.Args, err = client.RecordedFlags(setup, verb.ArgAllow, verb.ArgAllowAssets, verb.ArgReadOnly, verb.ArgEphemeral, verb.ArgMaxTabs,
		verb.ArgAsk, verb.ArgConfirm, verb.ArgConfirmTimeout, verb.ArgWorkflowWrites, verb.ArgWorkflowIrreversible,
		verb.ArgBudgetScreenshots)
	if err != nil {
		return nil, err
	}
	if err := p.CheckPageFlags(); err != nil {
		return nil, verb.Errorf(verb.ReceiptInvalid, "the recording cannot be replayed: %v", err)
	}
	for _, name := range c.Args.List(verb.ArgRealSecret) {
		if !slices.ContainsFunc(setup.Grants, func(grant secret.Grant) bool { return grant.Name == name }) {
			return nil, c.Row.Usage("--secret takes the name of one that the recorded session was granted")
		}
		value, err := secret.Value(name, os.Getenv)
		if err != nil {
			return nil, verb.AsError(err, verb.Config)
		}
		p.Secrets[secret.EnvPrefix+name] = []byte(value)
	}
	client.GrantMadeUp(p)
	return p, nil
}

// run is one replay.
type run struct {
	recorded *client.Recorded
	session  *session.Session
	report   *report
}

func (r *run) verbs(ctx context.Context) error {
	for _, event := range r.recorded.Events {
		if event.Verb == nil || event.Verb.Name == "close" || ctx.Err() != nil {
			continue
		}
		step, err := recording.Decode[recording.Step](r.recorded.Recording, event.Seq, recording.StepPart)
		switch {
		case err != nil:
			return err
		case step == nil:
			r.report.stop(event, cmp.Or(r.recorded.Omitted(event.Seq), "its answer was not kept, as when a session dies"))
			return nil
		case step.Gap != "":
			r.report.stop(event, step.Gap)
			return nil
		case neverReachedThePage(step) && len(step.Looks) == 0:
			continue
		}
		if err := r.verb(ctx, event, step); err != nil {
			return err
		}
	}
	return nil
}

// neverReachedThePage is true of a verb that failed for its host's files or its pace, which a replay does not have.
func neverReachedThePage(step *recording.Step) bool {
	return step.Command.Verb == "upload" && len(step.Files) == 0 || step.TooSoon
}

func (r *run) verb(ctx context.Context, event receipt.Record, step *recording.Step) (err error) {
	again := session.Rerun{Step: step, Seq: event.Seq, At: event.Time}
	parts := r.recorded.Parts(event.Seq, recording.FilePart)
	for i, file := range step.Files[:min(len(step.Files), len(parts))] {
		content, err := r.recorded.Read(parts[i])
		if err != nil {
			return err
		}
		data := []byte(r.session.Player().Unmask(string(content)))
		again.Files = append(again.Files, wire.File{Name: file.Name, Type: file.Type, Modified: file.Modified, Data: data})
	}
	was := session.Outcome{Failure: step.Failure}
	if was.Answer, err = r.recorded.Content(event.Seq, recording.AnswerPart); err != nil {
		return err
	}
	if was.Picture, err = r.recorded.Content(event.Seq, recording.PicturePart); err != nil {
		return err
	}
	if step.Command.Verb == "read" { // whose hints repeat its arguments
		r.session.Plan().Given = verb.Values(step.Command.Args)
	}
	r.report.compare(event, step.Command, was, r.session.Replay(ctx, again))
	return nil
}
