package verifyrun

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/broker/internal/verify"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// pass is a verification at one viewport, in a session of its own.
type pass struct {
	*verification
	session *session.Session
	outcome verify.Viewport
	heard   heard
}

func (v *verification) checkAt(p *plan.Plan) error {
	s, release, err := v.BeginHere(p)
	if err != nil {
		return err
	}
	defer release()
	defer context.AfterFunc(v.Ctx, func() { _ = s.End(store.Closed, "the check was interrupted") })()
	run := &pass{verification: v, session: s, outcome: verify.Viewport{
		Viewport: p.Args.Text(verb.ArgViewport), OK: true, Session: s.Plan().Dir.ID(), Receipt: s.Plan().Dir.Receipt(),
		Steps: []verify.Outcome{}, Screenshots: []verify.Screenshot{},
	}}
	for _, step := range v.spec.Steps {
		run.outcome.Steps = append(run.outcome.Steps,
			verify.Outcome{Step: safetext.Clip(s.Cleaner().Line(step.Summary), 300), Result: verify.NotRun})
	}
	s.Listen(run.heard.hear)
	err = run.onRecord()
	if err = cmp.Or(err, s.End(store.Closed, "the check was done")); err != nil && v.Ctx.Err() == nil {
		return err
	}
	for _, note := range s.Status().Notes {
		v.report.Note(note)
	}
	run.outcome.FinalHash, run.outcome.OK = s.Status().FinalHash, run.outcome.OK && v.Ctx.Err() == nil
	v.report.Viewports = append(v.report.Viewports, run.outcome)
	return nil
}

// onRecord makes the pass between two records, so that the sealed receipt has the spec's hash and the verdict.
func (p *pass) onRecord() error {
	s := p.session
	args := phrase.JSON(map[string]string{"spec_sha256": p.report.SpecSHA256})
	seq, err := s.Record(receipt.Verb{Name: p.Verb, Actor: p.Caller.String(), Args: args})
	if err != nil {
		return err
	}
	p.drive()
	if err := p.checkRecord(); err != nil {
		return verb.AsError(err, verb.ReceiptInvalid)
	}
	result := receipt.Result{Verb: seq, OK: p.outcome.OK && p.Ctx.Err() == nil}
	if !result.OK {
		result.Code = string(cmp.Or(p.code, verb.CheckFailed))
	}
	_, err = s.Record(result)
	return err
}

// alsoAnswers are the failures of a verb that tell a check something about the page.
var alsoAnswers = map[verb.Code]error{
	verb.NoMatch: verify.ErrNoMatch, verb.Ambiguous: verify.ErrAmbiguous, verb.Timeout: verify.ErrTimeout,
}

// perform passes a command through the gate.
func (p *pass) perform(command verb.Command) (answer verify.Answer, err error) {
	command.JSON, command.Caller = true, p.Caller
	encoded, failure := p.session.Perform(context.Background(), command)
	if failure != nil {
		answer.Notes = slices.Concat(failure.Scene.Notes, failure.Scene.PageNotes)
		if also := alsoAnswers[failure.Code]; also != nil && p.session.Loss() == "" {
			err = errors.Join(failure, also)
		} else {
			err = failure
		}
	} else {
		err = json.Unmarshal(encoded, &answer)
	}
	for _, note := range answer.Notes {
		if !p.heard.isError(note) {
			p.report.Note(note)
		}
	}
	return answer, err
}

// ask is a verify.Page.
func (p *pass) ask(name string, words ...string) (verify.Answer, error) {
	command := verb.Command{Verb: name, Args: verb.Args{}}
	for pair := range slices.Chunk(words, 2) {
		command.Args[pair[0]] = pair[1:]
	}
	return p.perform(command)
}

func (p *pass) fail(kind verify.Kind, step int, message string) {
	p.outcome.OK = false
	p.report.Fail(verify.Failure{Kind: kind, Viewports: []string{p.outcome.Viewport}, Step: step, Message: message})
}

// passes reports whether there was no error, and puts one in the report.
func (p *pass) passes(kind verify.Kind, step int, what string, err error) bool {
	if err == nil || p.Ctx.Err() != nil {
		return err == nil
	}
	message := err.Error()
	if failure, coded := errors.AsType[*verb.Error](err); coded {
		message = string(failure.Code) + ": " + failure.Message
		notThePages := []verb.Code{verb.Refused, verb.Budget, verb.ReceiptUnwritable, verb.Unavailable}
		if p.code == "" && !failure.Scene.FromPage && slices.Contains(notThePages, failure.Code) {
			p.code = failure.Code
		}
	}
	p.fail(kind, step, what+": "+message)
	return false
}

func (p *pass) drive() {
	_, err := p.ask("navigate", verb.ArgURL.Name, p.url.String())
	if err == nil && p.session.Location() == nil {
		err = errors.New("it gave a download or no content")
	}
	if !p.passes(verify.InOpen, 0, p.session.Cleaner().URL(p.url), err) {
		return
	}
	// A picture is also what fetches images and fonts, and finds overflow.
	going := p.passes(verify.InRun, 0, "the first screenshot", p.shoot(verify.AtOpen, verb.Values{}))
	for i, step := range p.spec.Steps {
		outcome := &p.outcome.Steps[i]
		if len(step.Only) > 0 && !slices.Contains(step.Only, p.outcome.Viewport) {
			outcome.Result = verify.Skipped
		} else if going {
			if going = p.passes(verify.InStep, i+1, outcome.Step, p.take(step, p.steps[i])); going {
				outcome.Result = verify.Passed
			} else if p.Ctx.Err() == nil {
				outcome.Result = verify.Failed
			}
		}
	}
	if p.session.Loss() != "" {
		p.fail(verify.InRun, 0, p.session.Loss())
	} else if len(p.spec.Steps) > 0 {
		p.passes(verify.InRun, 0, "the last screenshot", p.shoot(verify.AtEnd, verb.Values{}))
	}
}

func (p *pass) take(step verify.Step, command verb.Command) error {
	if step.Expect != nil {
		return step.Expect.Await(p.ask)
	}
	do := func() error {
		if step.Verb == "screenshot" {
			return p.shoot(step.Name, verb.Values(maps.Clone(command.Args)))
		}
		_, err := p.perform(command)
		return err
	}
	if step.Target != nil {
		return verify.Page(p.ask).Act(do)
	}
	return do()
}

// shoot takes a screenshot, of the whole page unless its arguments say otherwise, and checks a whole one for overflow.
func (p *pass) shoot(name string, args verb.Values) error {
	if !args.Has(verb.ArgSubject) && !args.Has(verb.ArgFull) {
		args[verb.ArgFull.Name] = []string{"true"}
	}
	if p.folder != nil {
		args[verb.ArgOut.Name] = []string{p.folder.Path(p.outcome.Viewport + "-" + name + ".png")}
	}
	answer, err := p.perform(verb.Command{Verb: "screenshot", Args: verb.Args(args)})
	if err != nil {
		return err
	}
	picture := answer.Screenshot
	if picture.Name = name; name == verify.AtOpen && len(p.spec.Steps) > 0 {
		picture.PNG = nil // a model pays for each picture, and did not ask for this one
	}
	p.outcome.Screenshots = append(p.outcome.Screenshots, picture)
	if !args.On(verb.ArgFull) {
		return nil
	}
	overflow, err := verify.Overflow(p.ask, picture.Width, p.session.Plan().Width)
	if overflow != "" && p.spec.Ignore.Overflow {
		p.outcome.Ignored++
	} else if overflow != "" {
		p.fail(verify.InOverflow, 0, "on "+answer.URL+" "+overflow)
	}
	return err
}
