package session

import (
	"cmp"
	"context"
	"os"
	"time"

	"h5i.dev/h5i/broker/internal/boxed"
	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/identity"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/recent"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
)

// The values of a record's Sandbox and Lane.
const (
	confined      = "process"
	unconfined    = "none"
	engineClaimed = "engine-claimed"
	hostObserved  = "host-observed"
)

// Begin starts a session in the plan's directory. End must follow.
func Begin(host Host, p *plan.Plan) (_ *Session, err error) {
	s := &Session{host: host, plan: p, ended: make(chan struct{}), heard: map[uint64]bool{}, lastUsed: time.Now()}
	s.alive, s.cancel = context.WithCancel(context.Background())
	s.services = tab.Services{
		Plan: p, Jar: &s.identity.Jar, Storage: &s.identity.Storage, Feed: &s.feed,
		Record: s.recordOnly, Serve: host.Renderer, Alive: s.alive, Work: &s.work,
	}
	s.desk = s.newDesk()
	defer func() {
		if err != nil {
			s.cancel()
			s.desk.tabs.Close()
			s.keeper.Close()
		}
	}()
	// First of all, since it starts while the receipt is made and the page fetched.
	if err := s.desk.tabs.Warm(); err != nil {
		return nil, err
	}
	s.clean.Vault, err = secret.NewVault(p.Grants, func(variable string) string { return string(p.Secrets[variable]) })
	if err == nil {
		s.keyring, err = credential.Open(p.Credentials, s.clean.Vault)
	}
	if err != nil {
		return nil, verb.AsError(err, verb.Config)
	}
	s.identity.Withhold(s.holdsEntered)
	if err := s.prepareRecord(); err != nil {
		return nil, err
	}
	if s.log, err = s.startReceipt(); err != nil {
		s.record.State, s.record.Reason = store.Closed, "its receipt could not be written"
		_ = p.Dir.Save(s.record)
		return nil, plan.Unwritable(p.Home, err)
	}
	if err := s.inheritLock(); err != nil {
		return nil, verb.AsError(err, verb.Config)
	}
	if err := s.startPlaying(); err != nil {
		return nil, verb.AsError(err, verb.ReceiptInvalid)
	}
	s.startRecording()
	s.connect()
	s.keepSetup()
	s.services.Clean, s.services.Network = s.clean, s.network
	s.feed.Listen(s.hear)
	_ = s.save() // a failure is told by the first verb, which saves again
	return s, nil
}

// prepareRecord settles what the receipt's first lines say.
func (s *Session) prepareRecord() error {
	p := s.plan
	if err := s.enterBox(); err != nil {
		return err
	}
	s.record = store.Record{
		Session: p.Dir.ID(), Name: p.Name, State: store.Live, Started: time.Now().UTC().Truncate(time.Millisecond),
		Control: store.ByAgent, Sandbox: confined, Lane: s.lane(), Box: s.box.Name, BoxID: s.box.ID,
		PolicyDigest: p.Policy.Digest(), Flags: p.GivenFlags(), Ephemeral: !p.KeepsIdentity(), BrokerPID: os.Getpid(),
	}
	if p.Server != "" {
		s.record.Server = p.Server.ID()
	}
	if why := p.WhyUnconfined(); why != "" {
		s.record.Sandbox, s.record.Notes = unconfined, []string{"the renderer is not confined: " + why}
	}
	if p.Identity != "" {
		return s.adoptIdentity()
	}
	if p.Restore == "" {
		return nil
	}
	s.record.RestoredFrom = p.Restore.ID()
	return s.identity.Restore(p.Restore)
}

func (s *Session) adoptIdentity() (err error) {
	s.record.Identity = s.plan.Identity
	if s.keeper, err = s.identity.Adopt(identity.Named{Home: s.plan.Home, Name: s.plan.Identity}, s.holdsSecret); err != nil {
		return verb.AsError(err, verb.Config)
	}
	if s.keeper.IsNew {
		s.record.Notes = append(s.record.Notes, "identity "+s.plan.Identity+" was new, so the session started with no cookies")
	}
	return nil
}

// enterBox finds the box that the plan names, if it names one.
func (s *Session) enterBox() (err error) {
	if !s.plan.Args.Has(verb.ArgIn) {
		return nil
	}
	if s.box, err = boxed.Find(s.host.Boxes, s.plan.Args.Text(verb.ArgIn)); err == nil && s.box.ID != s.plan.BoxID {
		return verb.Errorf(verb.NoBox, "box %s was replaced while the session was starting", s.box.Name)
	}
	return err
}

// lane says who decides what leaves.
func (s *Session) lane() string {
	if s.box.Observed {
		return hostObserved
	}
	return engineClaimed
}

// connect makes the session's one way to the network.
func (s *Session) connect() {
	p := s.plan
	// A verb can ask for more time than the session's, and then holds its own deadline on a document.
	timeout := max(p.Args.Duration(verb.ArgVerbTimeout), 5*time.Minute)
	if p.Args.On(verb.ArgConfirm) {
		timeout += p.Args.Duration(verb.ArgConfirmTimeout)
	}
	s.network = fetch.New(boxed.Through(s.box, p.Dir.ID(), fetch.Config{
		Policy: p.Policy, Log: s.log, Jar: &s.identity.Jar, Secrets: s.clean.Vault, Script: p.Script(),
		UserAgent: p.UserAgent(), Language: p.Args.Text(verb.ArgLanguage),
		MaxBody: p.Args.Size(verb.ArgMaxResponse), MaxRedirects: cmp.Or(p.Args.Count(verb.ArgMaxRedirects), -1),
		Timeout: timeout, Confirm: s.confirmRequest, Admit: s.admitRequest, Carry: s.carry, Recent: s.keptResponses(),
		Credentials: s.keyring, Unauthorized: s.unauthorized, Refused: s.ask,
		Recorder: s.requestRecorder(), Player: s.player,
	}))
	if !s.network.Pinned() && s.player == nil {
		s.record.Notes = append(s.record.Notes, "requests go through a proxy, which resolves names itself, so addresses cannot be pinned")
	}
}

// keptResponses is nil for a session in which no verb could ask for one.
func (s *Session) keptResponses() *recent.Responses {
	if !s.plan.Lasts() {
		return nil
	}
	return &s.responses
}
