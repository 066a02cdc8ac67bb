package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/urllist"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/input"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// batchSize URLs of a list share a session, whose policy, cookies and receipt would otherwise grow with the list.
const batchSize = 1000

// listReader turns a list into batches of jobs.
type listReader struct {
	*Call
	shard  urllist.Shard
	output *urllist.Output // with --out
	ledger string
	listed int
	// skipped is how many of them the output had. Both counts are whole once the batches have ended.
	skipped int
}

func (c *Call) readList() (err error) {
	l := &listReader{Call: c}
	if err := l.prepare(); err != nil {
		return err
	}
	defer os.Remove(l.ledger)
	r := c.newReading(0)
	r.write = func(job *readJob) error { return c.Write(urllist.Line(inputOf(job.address), job.Answer)) }
	if c.Args.Has(verb.ArgListOut) {
		if l.output, err = c.openOutput(); err != nil {
			return err
		}
		defer l.output.Close()
		c.Room, r.queue.isOrdered, r.write = 0, false, l.writeOut
	}
	ctx, stop := context.WithCancelCause(c.Ctx)
	defer stop(nil)
	entries, batches, listErr := make(chan urllist.Entry, batchSize), make(chan []*readJob), make(chan error, 2)
	go func() {
		defer close(entries)
		listErr <- l.readEntries(ctx, entries)
	}()
	go func() {
		defer close(batches)
		listErr <- l.makeBatches(ctx, entries, batches)
	}()
	err = r.run(batches)
	if failure := verb.AsError(err, verb.Internal); failure != nil && !failure.Reported {
		return err
	}
	if err := <-listErr; err != nil { // the first may be the only one, since a list that nobody takes waits for good
		return err
	}
	return cmp.Or(<-listErr, l.conclude(r), err)
}

// prepare refuses a mistake in the flags before any of the list is read.
func (l *listReader) prepare() (err error) {
	if l.Args.Has(verb.ArgShard) {
		if l.shard, err = urllist.ParseShard(l.Args.Text(verb.ArgShard)); err != nil {
			return l.Row.Usage("--shard %v", err)
		}
	}
	// Or a credential would go to whichever host filled a batch.
	if _, err := credential.Parse(l.Args, nil); err != nil {
		return l.Row.Usage("%v", err)
	}
	if _, err := l.Plan(nil); err != nil {
		return err
	}
	if err := os.MkdirAll(string(l.Home), 0o700); err != nil {
		return plan.Unwritable(l.Home, err)
	}
	if !slices.ContainsFunc([]verb.Arg{verb.ArgBudgetRequests, verb.ArgBudgetBytes, verb.ArgBudgetVerbs}, l.Args.Has) {
		return nil
	}
	ledger, err := os.CreateTemp(string(l.Home), ".ledger *")
	if err != nil {
		return plan.Unwritable(l.Home, err)
	}
	l.ledger = ledger.Name()
	return ledger.Close()
}

func (c *Call) openOutput() (*urllist.Output, error) {
	path := c.Args.Text(verb.ArgListOut)
	output, err := urllist.OpenOutput(path)
	if errors.Is(err, urllist.ErrInUse) {
		return nil, verb.Errorf(verb.Conflict, "--out %s: %v; give each shard a file of its own", path, err)
	} else if err != nil {
		return nil, verb.Errorf(verb.Usage, "--out %s cannot be added to: %v; give another file", path, err)
	}
	return output, nil
}

// inputOf returns an address as the list has it, unless that would show a password.
func inputOf(address string) string {
	if strings.Contains(address, "@") {
		if u, err := policy.ParseInput(address); err == nil && u.HasCredentials() {
			return u.Public()
		}
	}
	return safetext.Visible(address)
}

func (l *listReader) writeOut(job *readJob) error {
	if _, err := l.output.Write(urllist.Line(inputOf(job.address), job.Answer)); err != nil {
		return verb.Errorf(verb.Limit, "%v; make room, and run the same command again to go on", err)
	}
	return nil
}

// makeBatches does not wait to fill one when the list comes slowly, as through a pipe.
func (l *listReader) makeBatches(ctx context.Context, entries <-chan urllist.Entry, batches chan<- []*readJob) error {
	const lull = 200 * time.Millisecond
	for first := range entries {
		taken, isFull := []urllist.Entry{first}, false
		for !isFull {
			select {
			case entry, isOpen := <-entries:
				if isOpen {
					taken = append(taken, entry)
				}
				isFull = !isOpen || len(taken) == batchSize
			case <-time.After(lull):
				isFull = true
			}
		}
		jobs, err := l.batchOf(taken)
		if err != nil {
			return err
		}
		select {
		case batches <- jobs:
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

func (l *listReader) batchOf(entries []urllist.Entry) (jobs []*readJob, err error) {
	batch, origins := &readBatch{left: len(entries)}, map[string]bool{}
	var opened []*policy.URL
	for _, entry := range entries {
		jobs = append(jobs, &readJob{address: entry.Address, sharers: entry.Sharers, batch: batch})
		// A site's own sitemap must not be able to admit a host.
		if u, err := policy.ParseInput(cmp.Or(entry.Sitemap, entry.Address)); err == nil && !origins[u.Origin()] {
			origins[u.Origin()], opened = true, append(opened, u)
		}
	}
	if batch.plan, err = l.Plan(opened); err != nil {
		// A profile forbids some of them, which then fail on their own lines.
		batch.plan, err = l.Plan(slices.DeleteFunc(opened, func(u *policy.URL) bool {
			_, err := l.Plan([]*policy.URL{u})
			return err != nil
		}))
	}
	if err == nil {
		batch.plan.Ledger = l.ledger
	}
	return jobs, err
}

// checkEntry refuses a list in a legacy charset, whose letters would silently become another URL's.
func checkEntry(address string) error {
	switch {
	case !utf8.ValidString(address):
		return fmt.Errorf("%.100q %w", address, input.ErrNotUTF8)
	case address == verb.StandardInput:
		return errors.New("- is not a URL")
	}
	return nil
}

// conclude tells what went to --out.
func (l *listReader) conclude(r *reading) error {
	if l.listed == 0 && !l.Args.Has(verb.ArgShard) {
		return l.Row.Usage("the list %s has no URL", l.Args.Text(verb.ArgList))
	}
	if l.output == nil {
		return nil
	}
	if err := l.output.Sync(); err != nil {
		return verb.Errorf(verb.Limit, "%v; make room, and run the same command again to go on", err)
	}
	path := l.Args.Text(verb.ArgListOut)
	plain := fmt.Sprintf("Read %s into %s, and %d failed.", phrase.Counted(r.done, "URL", "URLs"), path, r.failed)
	if l.skipped > 0 {
		plain += fmt.Sprintf(" Skipped %d that it had; %d of its earlier lines are failures.", l.skipped, l.output.Failed)
	}
	return l.Answer(struct {
		verb.Success
		Out           string `json:"out"`
		Read          int    `json:"read"`
		Failed        int    `json:"failed"`
		Skipped       int    `json:"skipped"`
		FailedEarlier int    `json:"failed_earlier"`
	}{verb.Success{OK: r.failed == 0}, path, r.done, r.failed, l.skipped, l.output.Failed}, plain+"\n")
}
