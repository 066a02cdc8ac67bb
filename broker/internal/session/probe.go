package session

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// Probe returns the status with which a URL answers, or else why it does not.
func (s *Session) Probe(ctx context.Context, to *policy.URL) (int, *fetch.Error) {
	ctx, cancel := context.WithTimeout(ctx, s.plan.Args.Duration(verb.ArgVerbTimeout))
	defer cancel()
	response, err := s.network.Do(ctx, &fetch.Request{Own: true, Top: to, Request: wire.Request{
		URL: to.String(), Mode: "same-origin", Redirect: "manual", Cache: "no-store",
		Headers: []wire.Header{{Name: "accept", Value: "text/html,*/*"}},
	}})
	if failure, failed := errors.AsType[*fetch.Error](err); failed {
		return 0, failure
	}
	_ = response.Body.Close()
	return cmp.Or(response.Status, http.StatusFound), nil // a redirect's own status is withheld
}
