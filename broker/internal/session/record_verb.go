package session

import (
	"maps"
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

func (t *turn) recordVerb() (uint64, error) {
	record := receipt.Verb{Name: t.Verb.Name, Actor: t.Caller.String()}
	if args := t.recordedArgs(); len(args) > 0 {
		record.Args = phrase.JSON(args)
	}
	return t.session.Record(record)
}

// recordedArgs returns the verb's arguments as the receipt may hold them.
func (t *turn) recordedArgs() map[string]any {
	s, args := t.session, maps.Clone(t.Args)
	if arg, _ := t.Verb.Arg(verb.ArgURL.Name); arg.Positional {
		args[verb.ArgURL.Name] = []string{s.clean.Typed(args.Text(verb.ArgURL))}
	}
	// One key after another would spell a password.
	if key := args.Text(verb.ArgKey); utf8.RuneCountInString(strings.TrimPrefix(key, "Shift+")) == 1 {
		args[verb.ArgKey.Name] = []string{"(a character)"}
	}
	recorded := map[string]any{}
	for _, arg := range t.Verb.Args {
		var values []string
		for _, value := range args.List(arg) {
			values = append(values, safetext.Clip(s.clean.Record(value), 2048))
		}
		switch {
		case arg.Private || len(values) == 0:
		case arg.Kind == verb.Switch:
			recorded[arg.Name] = args.On(arg)
		case len(values) == 1:
			recorded[arg.Name] = values[0]
		default:
			recorded[arg.Name] = values
		}
	}
	return recorded
}

func (t *turn) recordOutcome(failure *verb.Error) error {
	s, current := t.session, t.desk.tabs.Current()
	result := receipt.Result{Verb: t.Seq, OK: failure == nil}
	if here := current.Location(); here != nil {
		result.URL = safetext.Clip(s.clean.Record(here.Public()), 2048)
	}
	// A title could show what a person sees while logging in.
	if t.Answer.Loaded() && !s.state().Private {
		result.Title = safetext.Clip(s.clean.Record(current.Page().Title), 200)
	}
	if failure != nil {
		result.Code = string(failure.Code)
		// What the page says of a failure may quote what was typed.
		if !failure.Scene.FromPage {
			result.Error = safetext.Clip(s.clean.Record(verb.Brief(failure)), 1000)
		}
	}
	return s.recordOnly(result)
}
