package verifyrun

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/broker/internal/verify"
)

const stepVerbs = "navigate back forward reload tab click type press select check uncheck submit hover drag scroll upload wait dialog eval screenshot"

// prepareSteps makes a command of each step that is a verb.
func (v *verification) prepareSteps() error {
	v.steps = make([]verb.Command, len(v.spec.Steps))
	for i, step := range v.spec.Steps {
		if step.Expect != nil {
			continue
		}
		if step.Target != nil {
			step.Args[verb.ArgTarget.Name] = phrase.JSON(verb.RoleTarget(step.Target.Role, step.Target.Name, true))
		}
		command, err := verb.ParseCommand(step.Verb, phrase.JSON(step.Args))
		args := verb.Values(command.Args)
		switch {
		case !slices.Contains(strings.Fields(stepVerbs), step.Verb):
			err = fmt.Errorf("%.40q is not one of %s", step.Verb, strings.ReplaceAll(stepVerbs, " ", ", "))
		case err != nil:
			err = errors.New(verb.Brief(err))
		case args.Has(verb.ArgOut) && v.Caller.Role != verb.Operator:
			err = verify.ErrHost
		case args.Has(verb.ArgSession) || args.Has(verb.ArgOut):
			err = errors.New(`a step takes no "session" and no "out"; a screenshot takes a "name"`)
		case args.Has(verb.ArgSubject) && args.On(verb.ArgFull):
			err = errors.New(`a screenshot takes a "target" or "full", not both`)
		case step.Verb == "upload": // ParseCommand took them to be in the working directory
			files := []string{""}
			if json.Unmarshal(step.Args[verb.ArgFiles.Name], &files[0]) != nil {
				err = json.Unmarshal(step.Args[verb.ArgFiles.Name], &files)
			}
			for i, file := range files {
				files[i] = v.path(file)
			}
			command.Args[verb.ArgFiles.Name] = files
		case step.Verb == "navigate":
			command.Args[verb.ArgURL.Name] = []string{v.expand(args.Text(verb.ArgURL))}
		}
		if err != nil {
			return v.invalid(fmt.Errorf("step %d: %w", i+1, err))
		}
		v.steps[i] = command
	}
	return nil
}

func (v *verification) planFor(url *policy.URL, viewport string, script bool) (*plan.Plan, error) {
	opening := *v.Call
	opening.Args = maps.Clone(v.Args)
	opening.Args.Set(verb.ArgViewport, viewport)
	opening.Args.Set(verb.ArgScript, strconv.FormatBool(script))
	p, err := opening.Plan([]*policy.URL{url})
	if err == nil {
		p.WorkDir = v.dir
	}
	return p, err
}
