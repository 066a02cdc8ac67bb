package client

import (
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/story"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/input"
)

// sessionFilter is list's flags. A session must pass all that are given.
type sessionFilter struct {
	search, host   string
	refused, wrote bool
	after, before  time.Time
}

func filterOf(c *Call) (f sessionFilter, err error) {
	f.search = strings.ToLower(c.Args.Text(verb.ArgListSearch))
	f.refused, f.wrote = c.Args.On(verb.ArgListRefused), c.Args.On(verb.ArgListWrote)
	if host := strings.TrimSpace(c.Args.Text(verb.ArgListHost)); host != "" {
		// As a receipt spells it, whatever its case or script, and though a whole URL was pasted.
		u, err := policy.ParseInput(strings.TrimPrefix(host, "*."))
		if err != nil {
			return f, c.Row.Usage("--host takes a host such as example.com or localhost:3000, not %.80q", host)
		}
		_, rest, _ := strings.Cut(u.Public(), "://")
		f.host, _, _ = strings.Cut(rest, "/")
	}
	if f.after, err = momentOf(c, verb.ArgListAfter); err != nil {
		return f, err
	}
	f.before, err = momentOf(c, verb.ArgListBefore)
	return f, err
}

func momentOf(c *Call, arg verb.Arg) (time.Time, error) {
	text := strings.TrimSpace(c.Args.Text(arg))
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04", time.DateTime, time.RFC3339} {
		if moment, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			return moment, nil
		}
	}
	// A bare number may be meant as a year.
	if ago := input.Duration(text); ago > 0 && strings.Trim(text, "0123456789.") != "" {
		return time.Now().Add(-ago), nil
	}
	return time.Time{}, c.Row.Usage("%s takes a time ago such as 2h or 7d, or one in UTC such as 2026-01-02 or '2026-01-02 15:04', not %.80q",
		arg.Label(), text)
}

func (f sessionFilter) passes(record store.Record, d story.Digest) bool {
	endedEarlier := record.State != store.Live && record.Ended.Before(f.after) && d.Last.Before(f.after)
	beganLater := !f.before.IsZero() && !record.Started.Before(f.before)
	return !endedEarlier && !beganLater && f.passesTraffic(d.Hosts) && f.passesSearch(record, d)
}

// passesTraffic counts only the named host, if there is one: a write to it, and not to any.
func (f sessionFilter) passesTraffic(hosts []story.HostUse) bool {
	var asked, refused, wrote bool
	for _, use := range hosts {
		if f.host == "" || isUnder(use.Host, f.host) {
			asked, refused, wrote = true, refused || use.Refused > 0, wrote || use.SentData > 0
		}
	}
	return (asked || f.host == "") && (refused || !f.refused) && (wrote || !f.wrote)
}

// isUnder reports whether an authority is a host or a subdomain of it, on any port unless the host names one.
func isUnder(authority, host string) bool {
	return strings.HasSuffix("."+authority, "."+host) || strings.Contains("."+authority, "."+host+":")
}

func (f sessionFilter) passesSearch(record store.Record, d story.Digest) bool {
	own := strings.ToLower(strings.Join([]string{record.Session, record.Name, record.Box, record.URL, record.Title}, "\n"))
	return !slices.ContainsFunc(strings.Fields(f.search), func(word string) bool {
		return !strings.Contains(own, word) && !strings.Contains(d.Words, word)
	})
}
