package pageverb

import (
	"slices"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
)

// Navigate goes to the URL that the verb was given.
func Navigate(t *Turn) error {
	to, err := t.parseURL(t.Args.Text(verb.ArgURL))
	if err != nil {
		return err
	}
	return t.Page.GoTo(to)
}

// parseURL takes a URL as a user types it. One that starts with /, ? or # is relative to the page.
func (t *Turn) parseURL(typed string) (*policy.URL, error) {
	parse := policy.ParseInput
	if here := t.Page.Tab().Location(); here != nil && slices.Contains([]byte("/?#"), typed[0]) {
		parse = here.Resolve
	}
	url, err := parse(typed)
	if err != nil {
		return nil, verb.AsError(err, verb.Usage)
	}
	return url, nil
}

func traverse(delta int) Handler {
	return func(t *Turn) error { return t.Page.Traverse(delta, t.Args.On(verb.ArgResend)) }
}
