package tab

import (
	"cmp"
	"context"
	"time"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

const (
	// maxRef keeps a renderer from making ref numbers wrap around.
	maxRef = 1 << 48
	// maxTold notes are taken from one reply.
	maxTold = 20
)

// Driver is one verb's use of a set of tabs. It belongs to one goroutine.
type Driver struct {
	set      *Set
	ctx      context.Context // ends when the verb is out of time or cancelled
	aside    *Tab            // if set, the tab that is being seen to in place of the current one
	by       wire.Cause      // of what it does
	byUser   bool            // the verb stands for a person's own action
	viewer   bool            // it serves the live view, so the agent hears nothing of it
	inspects bool            // it serves an inspector, and waits for no navigation
	loaded   bool
	rounds   int          // chores that have been done for windows
	hops     map[*Tab]int // navigations that pages have asked for

	// Journal, if set, records or plays the verb's calls.
	Journal *recording.Journal
}

// Drive starts a verb's use of the set. The caller sees to it that no other Driver is in use.
func (s *Set) Drive(ctx context.Context, cause uint64, byUser bool) *Driver {
	s.cause.Store(cause)
	s.downloads.Store(0)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened, s.byUser = 0, byUser
	if shown := s.current.document; shown != nil {
		shown.forgetFailures()
	}
	return &Driver{set: s, ctx: ctx, by: wire.Cause{Seq: cause, Actor: string(receipt.Agent)}, byUser: byUser}
}

// ForViewer says that the driver serves the live view. What the agent has to know is then kept for its next verb.
func (d *Driver) ForViewer() { d.viewer = true }

// Tab returns the current tab.
func (d *Driver) Tab() *Tab { return cmp.Or(d.aside, d.set.Current()) }

// in does some work as if a tab were the current one.
func (d *Driver) in(t *Tab, work func() error) error {
	before := d.aside
	d.aside = t
	defer func() { d.aside = before }()
	return work()
}

// Loaded reports whether the verb has put another document before the user, in the same tab or another.
func (d *Driver) Loaded() bool { return d.loaded }

// Require returns the current tab's URL, or fails if it has no page.
func (d *Driver) Require() (*policy.URL, error) {
	if d.aside == nil { // the user may not know which tab is current
		if failure := d.catchUp(); failure != nil {
			return nil, failure
		}
	}
	if here := d.Tab().Location(); here != nil {
		return here, nil
	}
	failure := verb.Errorf(verb.NotActionable, "no page is loaded, since the URL that was opened gave a download or no content")
	return nil, verb.Hint(failure, "Go to one", d.set.Plan.Command("navigate", "URL"))
}

// Call runs one call in the current tab's renderer, and takes in what its reply says
// of the page. The reply's failure and navigation are left to Follow.
func (d *Driver) Call(call *wire.Call) (*wire.Reply, error) {
	if _, err := d.Require(); err != nil {
		return nil, err
	}
	t := d.Tab()
	if call.Action != nil && call.Action.SecretOrigin != "" {
		t.secrets = append(t.secrets, call.Action.Text)
	}
	r, _ := t.shown()
	reply, err := d.exchange(t, r, call)
	if err != nil {
		return nil, d.explainFailedCall(r, err)
	}
	return reply, d.drainConsole(call, reply)
}

func (d *Driver) exchange(t *Tab, r *renderer, call *wire.Call) (*wire.Reply, error) {
	late, err := r.link.Finish(d.ctx)
	if late != nil {
		err = d.absorb(r, late)
	}
	if late != nil && late.Navigation != nil {
		d.set.note("after the last verb had run out of time the page tried to leave, and stayed")
	}
	if err != nil {
		return nil, err
	}
	deadline, _ := d.ctx.Deadline()
	call.Tab, call.News = t.id, cmp.Or(call.News, new(wire.News))
	call.News.NextRef = d.set.nextRef
	call.News.Windows, call.News.StorageOf = r.news()
	if call.Watch != nil && d.set.watched != t { // its page has not changed, but the person's picture is of another
		call.Watch.Again, d.set.watched = true, t
	}
	call.By = d.causeOf(call)
	r.lend(call)
	r.prepareInspected(call)
	r.calling.Store(int64(t.id))
	call.Budget = max(time.Until(deadline), time.Millisecond)
	call.Viewport = d.set.Viewport()
	r.journal.Store(d.Journal)
	d.Journal.Begin(call)
	reply, err := r.link.Call(d.ctx, call)
	if err != nil {
		return nil, err
	}
	d.Journal.End(reply)
	return reply, d.absorb(r, reply)
}

// Distrust ends the current tab's renderer for something that it sent.
func (d *Driver) Distrust(sent string) error {
	r, _ := d.Tab().shown()
	return d.explainFailedCall(r, violation(sent))
}

// Ask runs a call that only reads. If the page leaves meanwhile, the answer is
// about a page that has gone, so it asks again.
func (d *Driver) Ask(call *wire.Call) (*wire.Reply, error) {
	for {
		reply, err := d.Call(call)
		if err != nil {
			return nil, err
		}
		isLeaving, isAwaited := reply.Navigation != nil && d.hops[d.Tab()] <= maxHops, len(d.set.chores) > 0
		if !isLeaving && !isAwaited {
			return reply, d.failureOf(reply)
		}
		failure, asked := d.failureOf(reply), d.Tab().Document()
		reply.Failure = nil
		if isLeaving {
			reply.Navigation.Automatic = true
		}
		if err := d.Follow(reply, nil); err != nil {
			return nil, err
		}
		switch {
		case isLeaving || d.Tab().Document() != asked:
		case call.Wait == nil:
			return reply, failure
		case d.ctx.Err() != nil || d.rounds > d.set.maxRounds(): // a wait gives way to each chore, whether or not it is over
			return nil, verb.Errorf(verb.Timeout, "gave up waiting, while the page kept other windows busy")
		}
	}
}

// drainConsole follows each call, since the console keeps only so much and goes with its document.
func (d *Driver) drainConsole(after *wire.Call, reply *wire.Reply) error {
	if !d.set.Plan.HearsConsole() || after.Console != nil {
		return nil
	}
	own := d.Tab()
	r, _ := own.shown()
	for _, shown := range r.documents() { // they have all run
		err := d.in(shown.tab, func() error {
			logged, err := d.Call(&wire.Call{Console: &wire.Console{Clear: true}})
			if err != nil {
				return err
			}
			d.set.tell(feed.Logged{Entries: d.Console(logged)})
			if shown.tab == own {
				reply.Navigation = cmp.Or(reply.Navigation, logged.Navigation)
			} else if logged.Navigation != nil {
				d.set.chores = append(d.set.chores, chore{tab: shown.tab, navigation: logged.Navigation})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
