package pageverb

import (
	"slices"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
)

// Navigate goes to the URL that the verb was given.
func Navigate(t *Turn) error {
	typed := t.Args.Text(verb.ArgURL)
	parse := policy.ParseInput
	if here := t.Page.Tab().Location(); here != nil && slices.Contains([]byte("/?#"), typed[0]) {
		parse = here.Resolve
	}
	to, err := parse(typed)
	if err != nil {
		return verb.AsError(err, verb.Usage)
	}
	return t.Page.GoTo(to)
}

func traverse(delta int) Handler {
	return func(t *Turn) error { return t.Page.Traverse(delta, t.Args.On(verb.ArgResend)) }
}
