package session

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/prime"
)

// recorder writes what a session does into its receipt. It is the fetch.Log.
// Only what is about to leave waits for the disk, and takes all before it along.
type recorder struct {
	*receipt.Log
	session   *Session
	sign      store.Signer
	preparing sync.Once
}

func (s *Session) startReceipt() (*recorder, error) {
	rules, _ := s.plan.Policy.MarshalJSON() // which cannot fail
	log, err := receipt.Create(s.plan.Dir.Receipt(), receipt.Start{
		Session: s.record.Session, Name: s.record.Name, Policy: rules, PolicyDigest: s.record.PolicyDigest,
		Lane: s.record.Lane, RestoredFrom: s.record.RestoredFrom, H5I: s.host.Version, Flags: s.record.Flags,
	}, s.clean.Vault.Scrub)
	if err == nil && s.record.Sandbox == unconfined {
		_, err = log.Append(receipt.Sandbox{Detail: s.plan.WhyUnconfined()})
	}
	if err == nil && s.box.ID != "" {
		_, err = log.Append(receipt.Note{Text: "in box " + s.box.Name + " (" + s.box.ID + "), whose policy is " + s.box.Digest})
	}
	if err == nil && s.plan.Server != "" {
		const text = "opened through %s by server %s, whose sessions share their budgets and lock"
		_, err = log.Append(receipt.Note{Text: fmt.Sprintf(text, s.plan.Caller.Via, s.plan.Server.ID())})
	}
	return &recorder{Log: log, session: s, sign: s.plan.Home.Signer()}, err
}

func (r *recorder) Decided(d fetch.Decision) (seq uint64, err error) {
	request := receipt.Request{
		Method: d.Method, URL: d.URL, Destination: string(d.Destination), Decision: receipt.Allow, Reason: d.Reason, Flag: d.Flag,
		Cached: d.Cached, Cause: d.By.Seq, Redirect: d.Redirect, Lane: r.session.lane(), BodySize: int64(d.BodySize),
		Actor: actorOf(d.By.Actor), Secrets: d.Secrets,
	}
	switch {
	case d.Overrules != 0:
		seq, err = r.Append(receipt.Address{Request: d.Overrules, Reason: d.Reason, Flag: d.Flag})
	case !d.Allowed:
		request.Decision = receipt.Deny
		seq, err = r.Append(request)
	case d.Played:
		request.Cached, request.Reason = true, "the network is a recording, so nothing was sent"
		seq, err = r.Append(request)
	case d.Cached:
		seq, err = r.Append(request)
	default:
		seq, err = r.AppendSync(request)
	}
	if !d.Allowed && r.session.plan.Server != "" {
		_ = r.session.spend(func(state *ledger.State) error { state.Refused++; return nil }) // only the metrics need it
	}
	if s := r.session; err == nil {
		s.feed.Publish(d.Cause, feed.Decided{
			Seq: cmp.Or(d.Overrules, seq), Overruled: d.Overrules != 0, Method: d.Method, URL: s.clean.Line(d.URL),
			Allowed: d.Allowed, Reason: s.clean.Line(d.Reason), Cached: d.Cached, Cause: d.By.Seq, Lane: s.lane(),
			Destination: d.Destination, Actor: request.Actor, Secrets: request.Secrets, Fetch: d.Fetch, Redirect: d.Redirect,
		})
	}
	return seq, err
}

// actorOf reads a wire.Cause's.
func actorOf(actor string) receipt.Actor { return cmp.Or(receipt.Actor(actor), receipt.Page) }

// loadKey drops its error, which sealing meets again.
func (r *recorder) loadKey() {
	prime.DeepStack()
	_, _ = r.sign()
}

func (r *recorder) Ended(o fetch.Outcome) {
	// Loading the key builds the curve's tables, which takes a millisecond. A core is free while the first page is parsed.
	r.preparing.Do(func() { go r.loadKey() })
	// A failure stays with the log, and stops the next request or verb.
	_, _ = r.Append(receipt.Response{
		Request: o.Request, Status: o.Status, MediaType: o.Type, Size: o.Size, Millis: o.Duration.Milliseconds(), Error: o.Error,
		Unsent: o.Unsent,
	})
	r.session.feed.Publish(0, feed.Ended{
		Seq: o.Request, Status: o.Status, Error: r.session.clean.Line(o.Error), Abandoned: o.Abandoned, Retried: o.Retried,
		Unsent: o.Unsent,
		Wait:   phrase.RetryAfter(o.Status, o.RetryAfter, time.Now()),
	})
}

func (r *recorder) Messaged(m fetch.Message) error {
	message := receipt.Message{
		Request: m.Request, Cause: m.Cause, Direction: receipt.Received, Size: int64(m.Size), Binary: m.Binary, Refusal: m.Refusal,
	}
	write := r.Append
	if m.Sent {
		message.Direction, write = receipt.Sent, r.AppendSync
		message.Actor, message.Secrets = actorOf(m.Actor), m.Secrets
	}
	_, err := write(message)
	return err
}

// end records a session's ending. One that died stays unsealed, as it would if
// its broker had been killed, so a seal always means an orderly end.
func (r *recorder) end(state store.State, reason string) (finalHash string, err error) {
	if state != store.Died {
		return r.sign.Seal(r.Log, receipt.Ending(state), reason)
	}
	_, _ = r.Append(receipt.Note{Text: "the session died: " + reason})
	_ = r.Close()
	return "", nil
}
