// Package session is one policy, one receipt and one identity: the gate that every verb
// passes, approvals, budgets, the lock, and who has control. Verbs go in, and events come out.
package session

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/boxed"
	"h5i.dev/h5i/broker/internal/clean"
	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/identity"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/recent"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/receipt"
)

// Host is what the program gives a session.
type Host struct {
	Version  string
	Renderer func(io.Reader, io.Writer) error
	Boxes    boxed.Boxes
}

// Session is a broker's state: one policy, one receipt, one identity.
type Session struct {
	host     Host
	plan     *plan.Plan
	clean    clean.Cleaner
	identity identity.Identity
	keeper   *identity.Keeper // with --identity
	keyring  *credential.Keyring
	log      *recorder
	network  *fetch.Client
	feed     feed.Feed
	box      boxed.Box // with --in
	ledger   ledger.Ledger
	holds    holds
	outcomes outcomes

	responses recent.Responses

	recording   recordingState
	player      *recording.Player  // if the network is a recording
	lookJournal *recording.Journal // of the look that is being replayed

	robots    sync.Map // a *robotsFile for each origin
	questions questions
	counting  sync.Mutex  // so that the last count of what waits is the one that stays
	hasLoaded atomic.Bool // a page

	leftOutEntered atomic.Bool // something was not saved, for holding what was typed in a private login

	services  tab.Services
	desk      *desk
	deskTaken atomic.Bool // by one of read's URLs

	alive    context.Context // ends when the session starts to
	cancel   context.CancelFunc
	work     sync.WaitGroup // all that may still append to the receipt
	ending   sync.Once
	ended    chan struct{}
	endError error

	mu       sync.Mutex
	record   store.Record
	verbs    int // in progress
	lastUsed time.Time
	heard    map[uint64]bool // the causes whose events a verb in progress listens to

	saving sync.Mutex
	saved  store.Record
}

// Listen tells a listener of all that happens, until stop is called.
func (s *Session) Listen(listener feed.Listener) (stop func()) { return s.feed.Listen(listener) }

// Plan returns what the session was started with.
func (s *Session) Plan() *plan.Plan { return s.plan }

// Cleaner returns what makes text fit to leave this session.
func (s *Session) Cleaner() clean.Cleaner { return s.clean }

// Record appends to the receipt, and returns the record's seq.
func (s *Session) Record(event receipt.Event) (uint64, error) {
	seq, err := s.log.Append(event)
	if err != nil {
		return 0, plan.Unwritable(s.plan.Home, err)
	}
	return seq, nil
}

// recordOnly is Record for a record that nothing refers to.
func (s *Session) recordOnly(event receipt.Event) error {
	_, err := s.Record(event)
	return err
}

// Status returns the session's record, with its current page unless a person is logging in there.
func (s *Session) Status() store.Record {
	record := s.StatusForViewer()
	if record.Private {
		record.URL, record.Title, record.Status = "", "", 0
	}
	return record
}

// StatusForViewer is Status for the person who may be logging in.
func (s *Session) StatusForViewer() store.Record {
	record, page := s.state(), s.desk.tabs.Current().Page()
	record.URL, record.Title, record.Status, record.RendererPID = page.URL, page.Title, page.Status, page.RendererPID
	return record
}

// Location returns the current page's URL, or nil if none is loaded.
func (s *Session) Location() *policy.URL { return s.desk.tabs.Current().Location() }

// Loss returns why the session has no renderer left, or "".
func (s *Session) Loss() string { return s.desk.tabs.Loss() }

func (s *Session) state() store.Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record
}

func (s *Session) update(change func(*store.Record)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record.Notes = slices.Clip(s.record.Notes) // copies that state gave out share it
	change(&s.record)
}

// save stores what has changed of the session's record and identity.
func (s *Session) save() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	record := s.Status()
	if !s.plan.Lasts() && record.State == store.Live {
		return nil
	}
	err := s.saveIdentity(record)
	if !reflect.DeepEqual(record, s.saved) {
		if err := s.plan.Dir.Save(record); err != nil {
			return err
		}
		s.saved = record
	}
	return err
}

// saveIdentity waits for the end of a private login, as only then is all that was typed known.
func (s *Session) saveIdentity(record store.Record) (err error) {
	if record.Private && record.State == store.Live {
		if s.plan.UpdatesIdentity() {
			return s.keeper.KeepLock(record.Lock)
		}
		return nil
	}
	if s.plan.KeepsIdentity() {
		err = s.identity.Save(s.plan.Dir, s.holdsSecret)
	}
	if s.plan.UpdatesIdentity() {
		err = cmp.Or(s.keeper.Keep(record.Lock), err)
	}
	return err
}

// holdsEntered is asked of what is about to be saved.
func (s *Session) holdsEntered(text string) bool {
	holds := s.clean.Vault.HoldsEntered(text)
	if holds {
		s.leftOutEntered.Store(true)
	}
	return holds
}

func (s *Session) holdsSecret(text string) bool { return s.clean.Vault.Scrub(text) != text }

// hear is the session's own listener.
func (s *Session) hear(_ uint64, event feed.Event) {
	switch event := event.(type) {
	case feed.Decided, feed.Ended:
		s.outcomes.hear(event)
	case feed.Loaded:
		s.hasLoaded.Store(true)
	case feed.HostRefused:
		s.plan.Known.NeedHost(event.Refusal)
	case feed.Unconfined:
		s.update(func(record *store.Record) {
			if record.Sandbox != unconfined {
				record.Sandbox, record.Notes = unconfined, append(record.Notes, event.Note)
			}
		})
	case feed.Lost:
		if s.plan.Lasts() {
			go s.dieBetweenVerbs(event.Reason)
		}
	}
}
