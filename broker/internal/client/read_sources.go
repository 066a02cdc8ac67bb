package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/urllist"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxSitemapDepth is one more than sitemaps.org allows, since sites do nest their indexes.
const maxSitemapDepth = 3

// readEntries sends on the entries that are this shard's, and that the output lacks.
func (l *listReader) readEntries(ctx context.Context, entries chan<- urllist.Entry) error {
	send := func(entry urllist.Entry) error {
		l.listed++
		if l.output != nil && l.output.Has(inputOf(entry.Address)) {
			l.skipped++
			return nil
		}
		select {
		case entries <- entry:
			return nil
		case <-ctx.Done():
			return verb.Cancelled()
		}
	}
	if l.shard.Count <= 1 {
		return l.walk(send)
	}
	spool, err := urllist.NewSpool(string(l.Home))
	if err != nil {
		return plan.Unwritable(l.Home, err)
	}
	defer spool.Close()
	if err := l.walk(func(entry urllist.Entry) error {
		entry.Site = entry.Address
		if u, err := policy.ParseInput(entry.Address); err == nil {
			entry.Site = policy.RegistrableDomain(u.Host())
		}
		return spool.Add(entry)
	}); err != nil {
		return err
	}
	return l.shard.Each(spool, send)
}

// walk visits every page of the list, and of the sitemaps that it leads to.
func (l *listReader) walk(visit func(urllist.Entry) error) error {
	name := l.Args.Text(verb.ArgList)
	w := &listWalk{listReader: l, visit: visit, fetched: map[string]bool{}}
	scheme, _, _ := strings.Cut(strings.ToLower(name), "://")
	switch {
	case scheme != strings.ToLower(name) && (scheme == "http" || scheme == "https"):
		return w.fetch(name, name, 0)
	case name == verb.StandardInput && l.Stdin == nil:
		return l.Row.Usage("there is no standard input to read")
	case name == verb.StandardInput:
		return w.parse("on standard input", l.Stdin, "", 0)
	}
	file, err := os.Open(name) //nolint:gosec // the operator names it
	if err != nil {
		return l.Row.Usage("the list cannot be read: %v; a sitemap's URL starts with https://", err)
	}
	defer file.Close() //nolint:errcheck // only read
	return w.parse(name, file, "", 0)
}

type listWalk struct {
	*listReader
	visit   func(urllist.Entry) error
	fetched map[string]bool // sitemaps
}

// parse reads one list. root is the sitemap that the user named, if a site wrote this one.
func (w *listWalk) parse(name string, list io.Reader, root string, depth int) error {
	err := urllist.Parse(list, urllist.Visitor{
		Page: func(address string) error {
			if err := checkEntry(address); err != nil {
				return err
			}
			return w.visit(urllist.Entry{Address: address, Sitemap: root})
		},
		Sitemap: func(address string) error { return w.fetch(address, cmp.Or(root, address), depth+1) },
	})
	if _, isOurs := errors.AsType[*verb.Error](err); err == nil || isOurs {
		return err
	}
	failure := verb.Errorf(verb.Usage, "the list %s cannot be read: %.500v", safetext.Clip(inputOf(name), 300), err)
	failure.Scene.FromPage = root != ""
	return failure
}

// fetch reads a sitemap through the gate, under the policy of the one that the user named.
func (w *listWalk) fetch(address, root string, depth int) error {
	if w.fetched[address] {
		return nil
	}
	w.fetched[address] = true
	if depth > maxSitemapDepth {
		return verb.Errorf(verb.Limit, "the sitemaps are nested over %d deep; give --list one of the inner ones", maxSitemapDepth)
	}
	opened, err := policy.ParseInput(root)
	if err != nil {
		return verb.AsError(err, verb.Usage)
	}
	p, err := w.Plan([]*policy.URL{opened})
	if err != nil {
		return err
	}
	p.Ledger = w.ledger
	read, err := w.readAlone(p, w.commandFor(verb.ArgList, address), nil)
	if err != nil {
		return err
	}
	return w.parse(address, bytes.NewReader(read.Sitemap), root, depth)
}
