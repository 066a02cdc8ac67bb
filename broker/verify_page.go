package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/story"
	"h5i.dev/h5i/broker/internal/verify"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

const stepVerbs = "navigate back forward reload click type press select check uncheck submit hover scroll upload wait dialog eval screenshot"

// prepareSteps makes a command of each step that is a verb.
func (v *verification) prepareSteps() error {
	v.steps = make([]Command, len(v.spec.Steps))
	for i, step := range v.spec.Steps {
		if step.Expect != nil {
			continue
		}
		if step.Target != nil {
			step.Args[argTarget.Name] = encodeJSON("the ref that is found later")
		}
		command, err := ParseCommand(step.Verb, encodeJSON(step.Args))
		switch {
		case !slices.Contains(strings.Fields(stepVerbs), step.Verb):
			err = fmt.Errorf("%.40q is not one of %s", step.Verb, strings.ReplaceAll(stepVerbs, " ", ", "))
		case err != nil:
			line, _, _ := strings.Cut(err.Error(), "\n")
			err = errors.New(line)
		case command.Args.has(argOut) && v.Caller.Role != Operator:
			err = verify.ErrHost
		case command.Args.has(argSession) || command.Args.has(argOut):
			err = errors.New(`a step takes no "session" and no "out"; a screenshot takes a "name"`)
		case command.Args.has(argSubject) && command.Args.on(argFull):
			err = errors.New(`a screenshot takes a "target" or "full", not both`)
		case step.Verb == "upload": // ParseCommand took them to be in the working directory
			files := []string{""}
			if json.Unmarshal(step.Args[argFiles.Name], &files[0]) != nil {
				err = json.Unmarshal(step.Args[argFiles.Name], &files)
			}
			for i, file := range files {
				files[i] = v.path(file)
			}
			command.Args[argFiles.Name] = files
		case step.Verb == "navigate":
			command.Args[argURL.Name] = []string{v.expand(command.Args.text(argURL))}
		}
		if err != nil {
			return v.invalid(fmt.Errorf("step %d: %w", i+1, err))
		}
		v.steps[i] = command
	}
	return nil
}

func (v *verification) planFor(url *policy.URL, viewport string, script bool) (*plan, error) {
	opening := *v.invocation
	opening.Args = maps.Clone(v.Args)
	opening.Args[argViewport.Name], opening.Args[argScript.Name] = []string{viewport}, []string{strconv.FormatBool(script)}
	p, err := opening.plan([]*policy.URL{url})
	if err == nil {
		p.WorkDir = v.dir
	}
	return p, err
}

// pass is a verification at one viewport, in a session of its own.
type pass struct {
	*verification
	session *session
	outcome verify.Viewport
	errors  []consoleEntry
	unkept  int // errors past maxKeptErrors
}

const maxKeptErrors = 1000

func (v *verification) checkAt(p *plan) error {
	s, err := v.browser.begin(p)
	if err != nil {
		return err
	}
	defer context.AfterFunc(v.ctx, func() { _ = s.end(store.Closed, "the check was interrupted") })()
	run := &pass{verification: v, session: s, outcome: verify.Viewport{
		Viewport: p.Args.text(argViewport), OK: true, Session: s.dir.ID(), Receipt: s.dir.Receipt(),
		Steps: []verify.Outcome{}, Screenshots: []verify.Screenshot{},
	}}
	for _, step := range v.spec.Steps {
		run.outcome.Steps = append(run.outcome.Steps, verify.Outcome{Step: safetext.Clip(s.cleanLine(step.Summary), 300), Result: verify.NotRun})
	}
	s.page.hearConsole = run.hear
	err = run.onRecord()
	if err = cmp.Or(err, s.end(store.Closed, "the check was done")); err != nil && v.ctx.Err() == nil {
		return err
	}
	for _, note := range s.status().Notes {
		v.report.Note(note)
	}
	run.outcome.FinalHash, run.outcome.OK = s.status().FinalHash, run.outcome.OK && v.ctx.Err() == nil
	v.report.Viewports = append(v.report.Viewports, run.outcome)
	return nil
}

// onRecord makes the pass between two records, so that the sealed receipt has the spec's hash and the verdict.
func (p *pass) onRecord() error {
	s := p.session
	seq, err := s.log.Append(receipt.Verb{Name: p.Verb, Actor: p.Caller.String(), Args: encodeJSON(map[string]string{"spec_sha256": p.report.SpecSHA256})})
	if err != nil {
		return s.unwritable(err)
	}
	p.drive()
	if err := p.checkRecord(); err != nil {
		return asError(err, ReceiptInvalid)
	}
	result := receipt.Result{Verb: seq, OK: p.outcome.OK && p.ctx.Err() == nil}
	if !result.OK {
		result.Code = string(cmp.Or(p.code, CheckFailed))
	}
	if _, err := s.log.Append(result); err != nil {
		return s.unwritable(err)
	}
	return nil
}

// takeConsole follows each call, since the console keeps only so much and goes with its document.
func (t *turn) takeConsole(after *wire.Call, reply *wire.Reply) error {
	if t.page.hearConsole == nil || after.Console != nil || !t.session.plan.script() {
		return nil
	}
	logged, err := t.call(&wire.Call{Console: &wire.Console{Clear: true}})
	if err == nil {
		t.page.hearConsole(logged.Console)
		reply.Navigation = cmp.Or(reply.Navigation, logged.Navigation)
	}
	return err
}

func (p *pass) hear(logged []wire.ConsoleEntry) {
	for _, entry := range logged {
		kept := consoleEntry{entry.Level, p.session.clean(entry.Text), p.session.cleanLine(entry.Source)}
		switch {
		case entry.Level != "error" || slices.Contains(p.errors, kept):
		case len(p.errors) < maxKeptErrors:
			p.errors = append(p.errors, kept)
		default:
			p.unkept++
		}
	}
}

// perform passes a command through the gate.
func (p *pass) perform(command Command) (answer verify.Answer, err error) {
	command.JSON, command.Caller = true, p.Caller
	encoded, failure := p.session.perform(p.session.page, command)
	if failure != nil {
		answer.Notes = slices.Concat(failure.scene.Notes, failure.scene.PageNotes)
		if also := map[Code]error{NoMatch: verify.ErrNoMatch, Timeout: verify.ErrTimeout}[failure.Code]; also != nil && p.session.page.loss() == "" {
			err = errors.Join(failure, also)
		} else {
			err = failure
		}
	} else {
		err = json.Unmarshal(encoded, &answer)
	}
	for _, note := range answer.Notes {
		// The engine ends such a task without logging it, and in another browser the page would hang or throw.
		if strings.HasPrefix(note, "a script ") && strings.Contains(note, "the page may be incomplete") {
			p.hear([]wire.ConsoleEntry{{Level: "error", Text: note}})
		} else {
			p.report.Note(note)
		}
	}
	return answer, err
}

// ask is a verify.Page.
func (p *pass) ask(verb string, words ...string) (verify.Answer, error) {
	command := Command{Verb: verb, Args: Args{}}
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
	if err == nil || p.ctx.Err() != nil {
		return err == nil
	}
	message := err.Error()
	if failure, coded := errors.AsType[*Error](err); coded {
		message = string(failure.Code) + ": " + failure.Message
		if p.code == "" && !failure.scene.FromPage && slices.Contains([]Code{Refused, Budget, ReceiptUnwritable, Unavailable}, failure.Code) {
			p.code = failure.Code
		}
	}
	p.fail(kind, step, what+": "+message)
	return false
}

func (p *pass) drive() {
	_, err := p.ask("navigate", argURL.Name, p.url.String())
	if err == nil && p.session.page.location() == nil {
		err = errors.New("it gave a download or no content")
	}
	if !p.passes(verify.InOpen, 0, p.session.showURL(p.url), err) {
		return
	}
	// A picture is also what fetches images and fonts, and finds overflow.
	going := p.passes(verify.InRun, 0, "the first screenshot", p.shoot(verify.AtOpen, Args{}))
	for i, step := range p.spec.Steps {
		outcome := &p.outcome.Steps[i]
		if len(step.Only) > 0 && !slices.Contains(step.Only, p.outcome.Viewport) {
			outcome.Result = verify.Skipped
		} else if going {
			if going = p.passes(verify.InStep, i+1, outcome.Step, p.take(step, p.steps[i])); going {
				outcome.Result = verify.Passed
			} else if p.ctx.Err() == nil {
				outcome.Result = verify.Failed
			}
		}
	}
	if p.session.page.loss() != "" {
		p.fail(verify.InRun, 0, p.session.page.loss())
	} else if len(p.spec.Steps) > 0 {
		p.passes(verify.InRun, 0, "the last screenshot", p.shoot(verify.AtEnd, Args{}))
	}
}

func (p *pass) take(step verify.Step, command Command) error {
	if step.Expect != nil {
		return step.Expect.Await(p.ask)
	}
	command.Args = maps.Clone(command.Args)
	if step.Target != nil {
		ref, err := step.Target.Find(p.ask)
		if err != nil {
			return err
		}
		command.Args[argTarget.Name] = []string{ref}
	}
	if step.Verb == "screenshot" {
		return p.shoot(step.Name, command.Args)
	}
	_, err := p.perform(command)
	return err
}

// shoot takes a screenshot, of the whole page unless its arguments say otherwise, and checks a whole one for overflow.
func (p *pass) shoot(name string, args Args) error {
	if !args.has(argSubject) && !args.has(argFull) {
		args[argFull.Name] = []string{"true"}
	}
	if p.folder != nil {
		args[argOut.Name] = []string{p.folder.Path(p.outcome.Viewport + "-" + name + ".png")}
	}
	answer, err := p.perform(Command{Verb: "screenshot", Args: args})
	if err != nil {
		return err
	}
	picture := answer.Screenshot
	if picture.Name = name; name == verify.AtOpen && len(p.spec.Steps) > 0 {
		picture.PNG = nil // a model pays for each picture, and did not ask for this one
	}
	p.outcome.Screenshots = append(p.outcome.Screenshots, picture)
	if !args.on(argFull) {
		return nil
	}
	overflow, err := verify.Overflow(p.ask, picture.Width, p.session.plan.Width)
	if overflow != "" && p.spec.Ignore.Overflow {
		p.outcome.Ignored++
	} else if overflow != "" {
		p.fail(verify.InOverflow, 0, "on "+answer.URL+" "+overflow)
	}
	return err
}

// checkRecord finds the failed requests in the receipt, and then the console's errors that do not merely repeat one.
func (p *pass) checkRecord() error {
	told, err := story.Load(p.outcome.Receipt, receipt.Expect{})
	if err != nil {
		return err
	} else if told.Invalid != nil {
		return told.Invalid
	}
	judge := func(kind verify.Kind, ignored []string, message string) {
		if slices.ContainsFunc(ignored, func(part string) bool { return strings.Contains(strings.ToLower(message), strings.ToLower(part)) }) {
			p.outcome.Ignored++
		} else {
			p.fail(kind, 0, message)
		}
	}
	for _, request := range told.Requests(story.Filter{}) {
		p.outcome.Requests++
		if why := whyFailed(request); why != "" {
			judge(verify.InRequest, p.spec.Ignore.Requests, request.Method+" "+safetext.Clip(request.URL, 300)+": "+why)
			p.errors = slices.DeleteFunc(p.errors, func(e consoleEntry) bool {
				return e.Source == "" && strings.HasPrefix(e.Text, "Failed to load "+(request.URL + ":")[:min(len(request.URL)+1, 150)])
			})
		}
	}
	for _, entry := range p.errors {
		judge(verify.InConsole, p.spec.Ignore.Console, strings.TrimSuffix(entry.Text+" ("+entry.Source+")", " ()"))
	}
	if p.unkept > 0 {
		p.fail(verify.InRun, 0, fmt.Sprintf("the page logged over %d different errors, and the rest were not examined", maxKeptErrors))
	}
	return nil
}

func whyFailed(request story.Request) string {
	switch {
	case request.Decision == receipt.Deny:
		return strings.TrimSuffix("refused: "+request.Reason+" ("+request.Flag+")", " ()")
	case request.Status >= http.StatusBadRequest:
		return httpStatus(request.Status)
	case strings.HasSuffix(request.Error, fetch.Abandoned): // by the page itself
		return ""
	}
	return request.Error
}
