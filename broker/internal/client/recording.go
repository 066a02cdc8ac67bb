package client

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
)

// Recorded is a recording that has been verified. Its Archive must be closed.
type Recorded struct {
	*recording.Recording
	Archive *recording.Archive
	Path    string
	Summary receipt.Summary
}

// VerifyRecorded opens a receipt or an export, which may have no recording, and checks all of it.
func VerifyRecorded(record store.Record) (*Recorded, error) {
	archive, err := recording.Open(record.Receipt)
	if err != nil {
		return nil, verb.AsError(err, verb.ReceiptInvalid)
	}
	r := &Recorded{Archive: archive, Path: record.Receipt}
	r.Recording, r.Summary, err = archive.Load(receipt.Expect{Sealed: record.FinalHash != "", Head: record.FinalHash})
	if err == nil && len(r.Events) == 0 {
		err = errors.New("it has no record")
	}
	if err == nil {
		_, err = r.Verify()
	}
	if err != nil {
		archive.Close()
		return nil, verb.Errorf(verb.ReceiptInvalid, "%s is invalid: %v", record.Receipt, err)
	}
	return r, nil
}

// FindReplay returns the recording of a session, a read or a file.
func (c *Call) FindReplay(idOrFile string) (*Recorded, *plan.Replay, error) {
	record, err := c.recordOf(idOrFile)
	if err != nil {
		return nil, nil, err
	}
	r, err := VerifyRecorded(record)
	if err != nil {
		return nil, nil, err
	}
	source := &plan.Replay{Path: r.Path, Session: r.Events[0].Start.Session}
	if r.Summary.Seal != nil {
		source.FinalHash = r.Summary.Head
	}
	if source.Setup, err = r.Setup(); err == nil && store.IsID(source.Session) {
		return r, source, nil
	}
	r.Archive.Close()
	if err == nil || errors.Is(err, recording.ErrNone) {
		return nil, nil, verb.Errorf(verb.Usage, "%s has no recording; only a session with --record, and without --ephemeral, has one", idOrFile)
	}
	return nil, nil, verb.Errorf(verb.ReceiptInvalid, "%s cannot be replayed: %v", idOrFile, err)
}

// recordOf takes a file before a session of the same name.
func (c *Call) recordOf(idOrFile string) (record store.Record, err error) {
	if info, err := os.Stat(idOrFile); err == nil && info.Mode().IsRegular() {
		record.Receipt, err = filepath.Abs(idOrFile)
		return record, err
	}
	if !store.ValidName(idOrFile) || filepath.Ext(idOrFile) == ".zip" {
		return record, c.Row.Usage("%s is neither a file nor a session", idOrFile)
	}
	dir, err := c.find(idOrFile)
	if err != nil {
		return record, err
	}
	if record, err = dir.Load(); err != nil {
		return record, verb.AsError(err, verb.Config)
	}
	return record, nil
}

// RecordedFlags returns those of a recording's flags that shape its pages. A recording can come from anyone, so none
// that reaches this host is among them.
func RecordedFlags(setup *recording.Setup, more ...verb.Arg) (verb.Values, error) {
	taken := append(more, verb.ArgScript, verb.ArgEval, verb.ArgViewport, verb.ArgUserAgent, verb.ArgLanguage, verb.ArgVerbTimeout,
		verb.ArgScriptTimeout, verb.ArgMaxResponse, verb.ArgMaxRedirects, verb.ArgMaxMemory)
	flags := verb.Args{}
	for _, arg := range taken {
		if values := setup.Flags[arg.Name]; len(values) > 0 {
			flags[arg.Name] = values
		}
	}
	checked, err := verb.Beside("the recording", taken).Check(flags)
	if err != nil {
		return nil, verb.Errorf(verb.ReceiptInvalid, "%s", verb.Brief(err))
	}
	return checked, nil
}

// GrantMadeUp gives a plan the recording's secrets that it lacks, with values that are made up.
func GrantMadeUp(p *plan.Plan) {
	for _, grant := range p.Replay.Setup.Grants {
		if variable := secret.EnvPrefix + grant.Name; p.Secrets[variable] == nil {
			p.Secrets[variable] = []byte(secret.MadeUp(grant.Name))
		}
		if !slices.Contains(p.Grants, grant) {
			p.Grants = append(p.Grants, grant)
		}
	}
}

// takeReplay fills in what an open with --replay leaves to its recording.
func (c *Call) takeReplay() error {
	if c.Args.Has(verb.ArgRecord) || c.Args.Has(verb.ArgIdentity) || c.Args.Has(verb.ArgIn) {
		return c.Row.Usage("--replay does not go with --record, --identity or --in, since its session has no network")
	}
	r, source, err := c.FindReplay(c.Args.Text(verb.ArgReplay))
	if err != nil {
		return err
	}
	defer r.Archive.Close()
	flags, err := RecordedFlags(source.Setup)
	if err != nil {
		return err
	}
	delete(flags, verb.ArgEval.Name) // which is the operator's to permit
	first := slices.IndexFunc(r.Events, func(e receipt.Record) bool { return e.Request != nil })
	if first >= 0 {
		flags.Set(verb.ArgURL, r.Events[first].Request.URL)
	}
	for name, values := range flags {
		if len(c.Args[name]) == 0 {
			c.Args[name] = values
		}
	}
	if !c.Args.Has(verb.ArgURL) {
		return c.Row.Usage("the recording has no request, so there is nothing to open")
	}
	source.IsLive, c.replay = true, source
	return nil
}

// planReplay makes a recording the network of a plan, and its policy too unless the command gives one.
func (c *Call) planReplay(p *plan.Plan) {
	p.Replay = c.replay
	GrantMadeUp(p)
	if !slices.ContainsFunc(append(verb.NetworkFlags(), verb.ArgAsk), c.Args.Has) {
		p.Policy = c.replay.Setup.Policy
	}
}
