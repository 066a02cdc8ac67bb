package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

const maxSteps = 500

// parseSteps reads an array of commands, or one after another.
func parseSteps(text string) (steps []verb.Command, err error) {
	var objects []json.RawMessage
	for decoder := json.NewDecoder(strings.NewReader(text)); len(objects) <= maxSteps; {
		var value json.RawMessage
		var several []json.RawMessage
		if err := decoder.Decode(&value); err == io.EOF {
			break
		} else if err != nil {
			return nil, verb.Errorf(verb.Usage, `the steps are not JSON such as [{"verb": "click", "target": "@e1"}]: %v`, err)
		} else if json.Unmarshal(value, &several) != nil {
			several = []json.RawMessage{value}
		}
		objects = append(objects, several...)
	}
	if len(objects) == 0 || len(objects) > maxSteps {
		return nil, verb.Errorf(verb.Usage, "a batch has from 1 to %d steps", maxSteps)
	}
	for i, object := range objects {
		step, err := verb.ParseCommand("", object)
		if err == nil && !givesOneAnswer(step) {
			err = verb.Errorf(verb.Usage, "%s cannot be a step like this, since it does not give one answer", step.Verb)
		}
		if err != nil {
			return nil, verb.Errorf(verb.Usage, "nothing was run, because of step %d: %v", i+1, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func givesOneAnswer(c verb.Command) bool {
	args := verb.Values(c.Args)
	return c.Verb != "batch" && c.Verb != "view" && !args.On(verb.ArgFollow) && !args.Has(verb.ArgList) &&
		len(args.List(verb.ArgURLs)) <= 1
}

func batchCommand(c *Call) error {
	steps, err := parseSteps(c.Args.Text(verb.ArgSteps))
	if err != nil {
		return err
	}
	var first *verb.Error
	var size int
	results := []json.RawMessage{}
	room := newBatchRoom(cmp.Or(c.Args.Count(verb.ArgBatchBytes), c.Room), steps)
	for i, step := range steps {
		c.passSessionOn(step)
		step.Room, step.IsStep = room.share(step), true
		step.JSON, step.Caller, step.Picture = c.JSON, c.Caller, c.Picture
		var answer bytes.Buffer
		failure := verb.AsError(c.Program.run(c.Ctx, step, &answer, func(store.Home) registry { return c.sessions }), verb.Internal)
		size += answer.Len()
		if c.JSON && size > maxAnswer {
			failure = verb.Errorf(verb.Limit, "the step was done, but the answers are over %d MB together", maxAnswer>>20)
		}
		heading, shown := fmt.Sprintf("[%d/%d] %s\n", i+1, len(steps), step.Verb), answer.Bytes()
		switch {
		case failure != nil && c.JSON:
			shown = failure.JSON()
		case failure != nil:
			shown = append(shown, failure.Plain()...)
		}
		if !room.admits(step, len(heading)+len(shown), failure != nil && first == nil) {
			shown = brief(failure, c.JSON)
		}
		if c.JSON {
			results = append(results, shown)
		} else if err := c.Write(append([]byte(heading), shown...)); err != nil {
			return err
		}
		if failure != nil && first == nil {
			first = verb.Errorf(failure.Code, "step %d of %d, %s, failed with %s", i+1, len(steps), step.Verb, failure.Code)
			first.Retryable, first.Reported = false, true // the steps before it would run again
		}
		if failure != nil && (!c.Args.On(verb.ArgKeepGoing) || c.Ctx.Err() != nil || size > maxAnswer) {
			first.Message += fmt.Sprintf(", and %s did not run", phrase.Counted(len(steps)-i-1, "later step", "later steps"))
			break
		}
	}
	plain := phrase.Notes(room.notes())
	if first != nil {
		plain += first.Plain()
	}
	if err := c.Answer(struct {
		verb.Success
		Error   *verb.Error       `json:"error,omitempty"`
		Results []json.RawMessage `json:"results"`
		Notes   []string          `json:"notes,omitempty"`
	}{verb.Success{OK: first == nil, Untrusted: true}, first, results, room.notes()}, plain); err != nil || first == nil {
		return err
	}
	return first
}

// passSessionOn gives a step the batch's session, unless it names its own or takes none.
func (c *Call) passSessionOn(step verb.Command) {
	row, _ := verb.Find(step.Verb) // it has been parsed
	_, takesOne := row.Arg(verb.ArgSession.Name)
	args := verb.Values(step.Args)
	if takesOne && !args.Has(verb.ArgSession) && !args.On(verb.ArgAll) && c.Args.Has(verb.ArgSession) {
		args.Set(verb.ArgSession, c.Args.List(verb.ArgSession)...)
	}
}
