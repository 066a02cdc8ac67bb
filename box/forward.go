package box

import (
	"context"
	"fmt"
	"net"

	"h5i.dev/h5i/sandbox/egress"
)

// Forward carries a listener's connections to a port of the box's own, until ctx ends.
// ready is called once that is on record, and failed for each connection that nothing answers.
func (b *Box) Forward(ctx context.Context, listener net.Listener, port uint16, ready func(), failed func(error)) error {
	if !b.HasOwnNetwork() {
		return Errorf(Usage, "box %s shares the host's network, so its port is already at http://localhost:%d/", b.Name, port)
	} else if b.Policy.Tier == MicroVM {
		return Errorf(Unavailable, "the network of a microVM cannot be entered from the host")
	}
	if conn, err := b.DialInside(ctx, port, ""); err == nil {
		_ = conn.Close()
	} else if coded(err, Network).Code != Network { // else its server may yet start
		return err
	}
	return b.recorded("forward", []string{fmt.Sprint(port), listener.Addr().String()}, func() error {
		ready()
		defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
		for {
			outside, err := listener.Accept()
			if ctx.Err() != nil {
				return nil //nolint:nilerr // it was asked to end
			} else if err != nil {
				return err
			}
			if now, err := b.store.Open(b.Name); err != nil || now.ID != b.ID {
				_ = outside.Close()
				return Errorf(NoBox, "box %s has been removed", b.Name)
			}
			go func() {
				inside, err := b.DialInside(ctx, port, "")
				if err != nil {
					_ = outside.Close()
					failed(err)
					return
				}
				egress.Splice(inside, outside)
			}()
		}
	})
}
