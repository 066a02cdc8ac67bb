// Package boxed is what a broker knows of the box that a session runs in.
package boxed

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
)

// Boxes is what a broker knows of boxes.
type Boxes interface {
	Find(name string) (Box, error)
	// Connections returns the boundary's account of a box, which may have been removed.
	Connections(id string) ([]Connection, error)
}

// Box is one that a session runs in. The session's socket, jar, secrets and
// receipt stay on the host, and its connections start in the box's network.
type Box struct {
	ID, Name string
	Digest   string       // of its policy
	Confined bool         // what runs in it cannot reach the session
	Observed bool         // its boundary decides what leaves
	Profile  plan.Profile // its boundary, and not the broker, enforces the network part

	// These are nil if its network is the host's. A refusal is an *Error with the code Refused.
	Resolve func(ctx context.Context, host, session string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, host string, port uint16, session string) (net.Conn, error)
}

// Connection is an attempt to leave a box, as its boundary recorded it.
type Connection struct {
	Time     time.Time        `json:"time"`
	Protocol string           `json:"protocol"`
	Target   string           `json:"target"`
	Decision receipt.Decision `json:"decision"`
	Reason   string           `json:"reason,omitempty"`
	Session  string           `json:"session,omitempty"` // empty for a command in the box
}

// BoxSession is a session or read that ran in a box.
type BoxSession struct {
	ID, Receipt string
	Live        bool
}

// SessionsIn lists those of the box with that id, oldest first.
func SessionsIn(boxID string) (found []BoxSession, err error) {
	home, err := store.Locate()
	if err != nil || boxID == "" {
		return nil, err
	}
	var records []store.Record
	for _, kind := range []store.Kind{store.Session, store.Read} {
		dirs, err := home.All(kind)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			if record, err := dir.Load(); err == nil && record.BoxID == boxID {
				records = append(records, record)
			}
		}
	}
	slices.SortFunc(records, func(a, b store.Record) int { return a.Started.Compare(b.Started) })
	for _, record := range records {
		found = append(found, BoxSession{record.Session, record.Receipt, record.State == store.Live})
	}
	return found, nil
}

// Find finds a box, in a program that may have none.
func Find(boxes Boxes, name string) (Box, error) {
	if boxes == nil {
		return Box{}, verb.Errorf(verb.Unavailable, "this build of h5i has no boxes, so nothing was opened")
	}
	box, err := boxes.Find(name)
	if err != nil {
		return Box{}, verb.AsError(err, verb.Config)
	}
	return box, nil
}
