package broker

import (
	"context"
	"net"
	"net/netip"

	"h5i.dev/h5i/broker/internal/boxed"
	"h5i.dev/h5i/broker/internal/plan"
)

// Profile is the part of a profile that a broker can enforce by itself. It is a
// ceiling, which flags can only narrow.
type Profile plan.Profile

// Connection is an attempt to leave a box, as its boundary recorded it.
type Connection boxed.Connection

// BoxSession is a session or read that ran in a box.
type BoxSession boxed.BoxSession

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
	Digest   string  // of its policy
	Confined bool    // what runs in it cannot reach the session
	Observed bool    // its boundary decides what leaves
	Profile  Profile // its boundary, and not the broker, enforces the network part

	// These are nil if its network is the host's. A refusal is an *Error with the code Refused.
	Resolve func(ctx context.Context, host, session string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, host string, port uint16, session string) (net.Conn, error)
}

// SessionsIn lists those of the box with that id, oldest first.
func SessionsIn(boxID string) ([]BoxSession, error) {
	found, err := boxed.SessionsIn(boxID)
	return each(found, func(s boxed.BoxSession) BoxSession { return BoxSession(s) }), err
}

// internalBoxes converts what a program's Boxes returns.
type internalBoxes struct{ boxes Boxes }

func (b internalBoxes) Find(name string) (boxed.Box, error) {
	box, err := b.boxes.Find(name)
	found := boxed.Box{
		ID: box.ID, Name: box.Name, Digest: box.Digest, Confined: box.Confined, Observed: box.Observed, Profile: plan.Profile(box.Profile),
	}
	if box.Dial == nil {
		return found, internalError(err)
	}
	found.Resolve = func(ctx context.Context, host, session string) ([]netip.Addr, error) {
		addresses, err := box.Resolve(ctx, host, session)
		return addresses, internalError(err)
	}
	found.Dial = func(ctx context.Context, host string, port uint16, session string) (net.Conn, error) {
		conn, err := box.Dial(ctx, host, port, session)
		return conn, internalError(err)
	}
	return found, internalError(err)
}

func (b internalBoxes) Connections(id string) ([]boxed.Connection, error) {
	connections, err := b.boxes.Connections(id)
	return each(connections, func(c Connection) boxed.Connection { return boxed.Connection(c) }), internalError(err)
}
