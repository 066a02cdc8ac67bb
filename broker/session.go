package broker

import (
	"cmp"
	"context"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
)

// session is a broker's state: one policy, one receipt, one identity.
type session struct {
	browser  Browser
	plan     *plan
	dir      store.Dir
	running  *os.File // a read's hold on its directory
	vault    *secret.Vault
	identity identity
	log      *recorder
	network  *fetch.Client
	page     *page
	box      Box // with --in
	live     liveView
	ledger   ledger.Ledger
	holds    holds

	ctx      context.Context // ends when the session starts to
	cancel   context.CancelFunc
	work     sync.WaitGroup // all that may still append to the receipt
	ending   sync.Once
	ended    chan struct{}
	endError error

	mu       sync.Mutex
	record   store.Record
	verbs    int // in progress
	lastUsed time.Time
	watching map[uint64]*turn // verbs in progress, by seq

	saving sync.Mutex
	saved  store.Record
}

// begin starts a session. A read's plan has no directory yet.
func (b Browser) begin(p *plan) (_ *session, err error) {
	s := &session{browser: b, plan: p, ended: make(chan struct{}), watching: map[uint64]*turn{}, lastUsed: time.Now()}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.page = newPage(s)
	// First of all, since it starts while the receipt is made and the page fetched.
	if err := s.page.warm(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.cancel()
			s.page.close()
		}
	}()
	if p.isRead() {
		if p.Dir, s.running, err = p.Home.Create(store.Read); err != nil {
			return nil, unwritableHome(p.Home, err)
		}
	}
	s.dir = p.Dir
	if s.vault, err = secret.NewVault(p.Grants, func(variable string) string { return string(p.Secrets[variable]) }); err != nil {
		return nil, asError(err, Config)
	}
	s.record = store.Record{
		Session: s.dir.ID(), Name: p.Name, State: store.Live, Started: time.Now().UTC().Truncate(time.Millisecond), Control: byAgent,
		Sandbox: confined, Lane: engineClaimed, PolicyDigest: p.Policy.Digest(), Flags: p.givenFlags(),
		Ephemeral: !p.keepsIdentity(), BrokerPID: os.Getpid(),
	}
	if p.Server != "" {
		s.record.Server = p.Server.ID()
	}
	if err := s.enterBox(); err != nil {
		return nil, err
	}
	if p.Restore != "" {
		s.record.RestoredFrom = p.Restore.ID()
		if err := s.identity.restore(p.Restore); err != nil {
			return nil, err
		}
	}
	if why := p.whyUnconfined(); why != "" {
		s.record.Sandbox, s.record.Notes = unconfined, []string{"the renderer is not confined: " + why}
	}
	if s.log, err = s.startReceipt(); err != nil {
		failure := unwritableHome(p.Home, err)
		s.record.State, s.record.Reason = store.Closed, "its receipt could not be written"
		_ = s.dir.Save(s.record)
		return nil, failure
	}
	if err := s.inheritLock(); err != nil {
		return nil, asError(err, Config)
	}
	// A verb can ask for more time than the session's, and then holds its own deadline on a document.
	timeout := max(p.Args.duration(argVerbTimeout), 5*time.Minute)
	if p.Args.on(argConfirm) {
		timeout += p.Args.duration(argConfirmTimeout)
	}
	s.network = fetch.New(s.throughBox(fetch.Config{
		Policy: p.Policy, Log: s.log, Jar: &s.identity.jar, Secrets: s.vault, Script: p.script(),
		UserAgent: p.userAgent(), Language: p.Args.text(argLanguage),
		MaxBody: p.Args.size(argMaxResponse), MaxRedirects: cmp.Or(p.Args.count(argMaxRedirects), -1),
		Timeout: timeout, Confirm: s.confirmRequest, Admit: s.admitRequest, Carry: s.carry,
	}))
	if !s.network.Pinned() {
		s.record.Notes = append(s.record.Notes, "requests go through a proxy, which resolves names itself, so addresses cannot be pinned")
	}
	if !p.isRead() {
		_ = s.save() // a failure is told by the first verb, which saves again
	}
	return s, nil
}

// The values of a record's Sandbox and Lane.
const (
	confined      = "process"
	unconfined    = "none"
	engineClaimed = "engine-claimed"
)

func (p *plan) userAgent() string { return cmp.Or(p.Args.text(argUserAgent), fetch.DefaultUserAgent) }

func (p *plan) whyUnconfined() string {
	switch {
	case p.Unsplit:
		return "H5I_BROWSER_NO_SPLIT=1 runs it inside the broker, with no limit on its memory"
	case p.Args.on(argNoSandbox):
		return "--no-sandbox was given"
	}
	return ""
}

func (s *session) status() store.Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record
}

func (s *session) update(change func(*store.Record)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record.Notes = slices.Clip(s.record.Notes) // copies that status gave out share it
	change(&s.record)
}

// save stores what has changed of the session's record and identity.
func (s *session) save() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	record := s.status()
	if s.plan.isRead() && record.State == store.Live {
		return nil
	}
	s.page.describe(&record)
	var err error
	if s.plan.keepsIdentity() {
		err = s.identity.save(s.dir, func(text string) bool { return s.vault.Scrub(text) != text })
	}
	if !reflect.DeepEqual(record, s.saved) {
		if err := s.dir.Save(record); err != nil {
			return err
		}
		s.saved = record
	}
	return err
}

// enter admits a verb, unless the session is ending. leave must follow.
func (s *session) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.verbs++
	s.work.Add(1)
	return true
}

func (s *session) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verbs--
	s.lastUsed = time.Now()
	s.work.Done()
}

func (s *session) idleFor() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.verbs > 0 {
		return 0
	}
	return time.Since(s.lastUsed)
}

// watch has a turn hear of the requests that its verb causes, or with nil no longer.
func (s *session) watch(seq uint64, t *turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watching[seq] = t; t == nil {
		delete(s.watching, seq)
	}
}

func (s *session) watcher(seq uint64) *turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watching[seq]
}

// end brings the session to its end, and returns once that is recorded. The
// first reason stands. It must not be called between enter and leave.
func (s *session) end(state store.State, reason string) error {
	s.ending.Do(func() {
		s.mu.Lock()
		s.cancel()
		s.mu.Unlock()
		s.page.close()
		s.network.Close()
		s.work.Wait()
		s.ledger.Close()

		reason = s.cleanLine(reason)
		hash, err := s.log.end(state, reason)
		if err != nil {
			// An unsealed receipt must not pass for that of a session that was closed.
			state, reason = store.Died, reason+", and its receipt could not be sealed"
			s.endError = Errorf(ReceiptUnwritable, "session %s has ended, but its receipt could not be sealed: %v", s.dir.ID(), err)
		}
		s.update(func(r *store.Record) {
			r.State, r.Reason, r.FinalHash, r.Ended = state, reason, hash, time.Now().UTC().Truncate(time.Millisecond)
		})
		_ = s.save() // without it, the session reads as having died
		if s.running != nil {
			_ = s.running.Close()
		}
		close(s.ended)
	})
	return s.endError
}

func (s *session) endedError() *Error {
	<-s.ended
	record := s.status()
	s.page.describe(&record)
	return endedError(record)
}

func (s *session) unwritable(err error) *Error { return unwritableHome(s.plan.Home, err) }

// noteCaveats repeats what holds for the whole session.
func (t *turn) noteCaveats() {
	for _, note := range t.session.status().Notes {
		t.note("%s", note)
	}
}
