package serve

import (
	"fmt"
	"os"
	"time"

	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// expire returns when the session is over, having ended it if its time ran out.
func (b *broker) expire(stop <-chan os.Signal) {
	idle, lifetime := b.plan.Args.Duration(verb.ArgIdleTimeout), b.plan.Args.Duration(verb.ArgLifetime)
	total, unused := time.NewTimer(lifetime-time.Since(b.session.Status().Started)), time.NewTimer(idle)
	for !b.session.IsEnding() {
		select {
		case <-total.C:
			b.end(store.Expired, "it reached its --lifetime of "+b.plan.Args.Text(verb.ArgLifetime))
		case <-unused.C:
			if left := idle - b.session.IdleFor(); left > 0 {
				unused.Reset(left)
			} else {
				b.end(store.Expired, "it was idle for its --idle-timeout of "+b.plan.Args.Text(verb.ArgIdleTimeout))
			}
		case received := <-stop:
			b.end(store.Closed, fmt.Sprintf("its broker was sent a signal (%v)", received))
		case <-b.session.Alive().Done():
		}
	}
}

// endWithServer ends a session that a server opened once that has gone, even if it was killed.
func (b *broker) endWithServer() {
	if server := b.plan.Server; server != "" && server.AwaitEnd(b.plan.Args.Duration(verb.ArgLifetime)) {
		b.end(store.Closed, "the server that opened it has gone")
	}
}
