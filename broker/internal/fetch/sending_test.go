package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"h5i.dev/h5i/broker/internal/fetch/pool"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
)

// latch is a session's lock.
type latch struct{ atomic.Bool }

func (l *latch) check() error {
	if l.Load() {
		return errors.New("locked")
	}
	return nil
}

func (l *latch) config() Config {
	return Config{
		Admit: func(context.Context, Attempt) error { return l.check() },
		Carry: func(*policy.URL, int) error { return l.check() },
	}
}

func TestARequestThatWaitsForAConnectionIsDecidedWhenItsTurnComes(t *testing.T) {
	const total = 3 * pool.PerHost
	w := newWorld(t)
	var lock latch
	var arrived, asked, running sync.WaitGroup
	arrived.Add(pool.PerHost)
	asked.Add(total)
	answer := make(chan struct{})
	w.mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) {
		if !lock.Load() {
			arrived.Done()
		}
		<-answer
	})
	config := lock.config()
	config.Confirm = func(context.Context, Attempt) error { asked.Done(); return nil }
	c := w.client(allowAll(), config)
	for range total {
		running.Go(func() { get(c, from("http://a.test/", wire.Request{Method: "POST", URL: "http://a.test/"})) })
	}
	asked.Wait()
	arrived.Wait()
	lock.Store(true)
	close(answer)
	running.Wait()
	same(t, "requests that arrived", len(w.seen()), pool.PerHost)
	same(t, "records", w.story()+", ", strings.Repeat("POST allow, ", pool.PerHost)+strings.Repeat("POST deny, ", total-pool.PerHost))

	lock.Store(false)
	c.config.Confirm = c.config.Admit
	arrived.Add(1)
	same(t, "refused requests give their places back", get(c, from("http://a.test/", wire.Request{URL: "http://a.test/"})), "")
}

func TestALockDuringALookUpOrAHandshakeOverrules(t *testing.T) {
	for during, dials := range map[string]int{"look-up": 0, "handshake": 1} {
		w := newWorld(t)
		var lock latch
		c := w.client(allowAll(), lock.config())
		c.config.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			lock.Store(during == "look-up")
			return w.resolve(ctx, host)
		}
		c.config.Dial = func(ctx context.Context, address string) (net.Conn, error) {
			lock.Store(true)
			return w.dial(ctx, address)
		}
		same(t, during, get(c, typed("http://a.test/")), "refused: locked")
		same(t, during+": records", w.story(), "GET allow, GET deny")
		same(t, during+": the overruled record", w.decisions[1].Overrules, 1)
		same(t, during+": connections", w.dials, dials)
		same(t, during+": requests that arrived", len(w.seen()), 0)
	}
}

func TestALockCutsAnUploadOff(t *testing.T) {
	const size = 64 << 20
	var lock latch
	received := make(chan int64, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		lock.Store(true)
		n, _ := io.Copy(io.Discard, r.Body)
		received <- n
	}))
	defer server.Close()
	c := newWorld(t).client(policy.Options{Allow: []string{server.URL}}, lock.config())
	c.config.Dial = systemDial
	same(t, "the outcome", get(c, from(server.URL, wire.Request{Method: "POST", URL: server.URL, Body: make([]byte, size)})), "refused: locked")
	if n := <-received; n == size {
		t.Error("the whole body arrived")
	}
}
