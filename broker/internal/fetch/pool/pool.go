// Package pool shares open HTTP connections between requests. It opens none
// and sends nothing by itself.
package pool

import (
	"cmp"
	"context"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// PerHost is the most connections that are open to one host, as in browsers.
const PerHost = 6

const (
	idleLifetime = 90 * time.Second
	// maxOpen connections may stay before idle ones are closed early, so that reading many hosts holds few.
	maxOpen = 64
)

// Want describes the connection that a request needs.
type Want struct {
	Origin      string
	Multiplexed bool          // the server may speak HTTP/2, so a first connection may serve everyone
	Urgent      bool          // it does not wait, even if streams hold every connection
	MaxIdle     time.Duration // an HTTP/1.1 connection that has rested this long will not do
}

// Pool is safe for concurrent use. The zero Pool is empty.
type Pool struct {
	mu     sync.Mutex
	hosts  map[string]*host
	all    []*conn
	closed bool
}

type host struct {
	conns    []*conn
	dialling int
	serial   bool // its last connection took one request at a time

	// Requests queue for turn, and only its holder listens to changed, so a
	// free connection wakes one request however many wait.
	turn, changed chan struct{}
}

type conn struct {
	Conn
	host    *host
	serial  bool
	private bool         // it may lead to a private address
	active  atomic.Int64 // Unix nanoseconds of its last change
}

// Place is a request's turn at a host: room on an open connection, or leave to open one.
// Nothing has been sent for it. It belongs to one goroutine.
type Place struct {
	pool *Pool
	host *host
	open *conn // nil with leave to dial
	used bool
}

// Await returns once it is a request's turn. Connect or Leave must follow.
func (p *Pool) Await(ctx context.Context, want Want) (*Place, error) {
	h := p.host(want.Origin)
	open, err := p.await(ctx, h, want)
	if err != nil {
		return nil, err
	}
	return &Place{pool: p, host: h, open: open}, nil
}

// Leave gives the place to the next request, unless Connect has used it.
func (place *Place) Leave() {
	if place == nil || place.used {
		return
	}
	place.used = true
	defer place.host.notify()
	if place.open != nil {
		place.open.Release()
		return
	}
	place.pool.mu.Lock()
	defer place.pool.mu.Unlock()
	place.host.dialling--
}

// Connect returns a connection with room reserved for exactly one RoundTrip, or for Release.
// private says whether dial may reach a private address.
func (place *Place) Connect(private bool, dial func() (Conn, error)) (_ Conn, reused bool, _ error) {
	place.used = true
	open := place.open
	if open != nil && open.private == private {
		return open.Conn, true, nil
	}
	if open != nil {
		// A request with leave for public addresses only must not find a private one in the pool.
		place.pool.exchangeForDial(open)
	}
	dialled, err := dial()
	return dialled, false, place.pool.add(place.host, dialled, private, err)
}

// exchangeForDial gives up reserved room for leave to dial. The connection ends once others are done with it.
func (p *Pool) exchangeForDial(c *conn) {
	c.Release()
	p.mu.Lock()
	defer p.mu.Unlock()
	c.host.conns = slices.DeleteFunc(c.host.conns, func(other *conn) bool { return other == c })
	c.host.dialling++
}

// add takes in the outcome of a dial, and reserves room on the new connection.
func (p *Pool) add(h *host, dialled Conn, private bool, err error) error {
	defer h.notify()
	p.mu.Lock()
	defer p.mu.Unlock()
	h.dialling--
	if err != nil {
		h.serial = true // so that those who wait fail together, and not in turn
		return err
	}
	c := &conn{Conn: dialled, host: h, serial: !dialled.Multiplexed(), private: private}
	if p.closed {
		_ = c.Close()
		return net.ErrClosed
	}
	if c.Reserve() != nil {
		_ = c.Close() // the server has turned it away already, so the request fails on it with nothing sent, and can be tried again
		return nil
	}
	h.conns, h.serial = append(h.conns, c), c.serial
	p.all = append(p.all, c)
	p.watch(h, c)
	p.trim()
	return nil
}

// trim forgets the connections that have ended, and closes the longest idle of those past maxOpen.
func (p *Pool) trim() {
	for _, c := range slices.Clone(p.all) {
		if c.Err() != nil {
			p.forget(c)
		}
	}
	for len(p.all) > maxOpen {
		idle := slices.DeleteFunc(slices.Clone(p.all), func(c *conn) bool { return c.InFlight() > 0 })
		if len(idle) == 0 {
			return
		}
		oldest := slices.MinFunc(idle, func(a, b *conn) int { return cmp.Compare(a.active.Load(), b.active.Load()) })
		p.forget(oldest)
		go oldest.Close() //nolint:errcheck // as in try
	}
}

func (p *Pool) forget(c *conn) {
	isIt := func(other *conn) bool { return other == c }
	p.all, c.host.conns = slices.DeleteFunc(p.all, isIt), slices.DeleteFunc(c.host.conns, isIt)
}

func (p *Pool) host(key string) *host {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hosts == nil {
		p.hosts = map[string]*host{}
	}
	if p.hosts[key] == nil {
		p.hosts[key] = &host{turn: make(chan struct{}, 1), changed: make(chan struct{}, 1)}
	}
	return p.hosts[key]
}

// await returns a reserved connection, or nil with leave to dial one.
func (p *Pool) await(ctx context.Context, h *host, want Want) (*conn, error) {
	if !want.Urgent {
		select {
		case h.turn <- struct{}{}:
			defer func() { <-h.turn }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	for {
		if open, settled := p.try(h, want); settled {
			return open, nil
		}
		select {
		case <-h.changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (p *Pool) try(h *host, want Want) (_ *conn, settled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range slices.Backward(h.conns) {
		if c.Reserve() != nil {
			continue
		}
		if !c.serial || time.Since(time.Unix(0, c.active.Load())) < want.MaxIdle {
			return c, true
		}
		go c.Close() //nolint:errcheck // TLS may block on its farewell, and nobody waits for the result
	}
	h.conns = slices.DeleteFunc(h.conns, func(c *conn) bool { return c.Err() != nil })
	probing := want.Multiplexed && !h.serial && h.dialling > 0
	if !want.Urgent && (probing || len(h.conns)+h.dialling >= PerHost) {
		return nil, false
	}
	h.dialling++
	return nil, true
}

// watch wakes the queue when a connection has room, and closes it when it has long been idle.
func (p *Pool) watch(h *host, c *conn) {
	expiry := time.AfterFunc(idleLifetime, func() {
		p.mu.Lock()
		idle := c.InFlight() == 0
		if idle {
			p.forget(c)
		}
		p.mu.Unlock()
		if idle {
			_ = c.Close()
		}
	})
	c.active.Store(time.Now().UnixNano())
	// The hook can run inside a call that holds p.mu, so it takes no lock.
	c.OnChange(func() {
		c.active.Store(time.Now().UnixNano())
		if c.Err() == nil {
			expiry.Reset(idleLifetime)
		} else {
			expiry.Stop() // which would keep its buffers
		}
		h.notify()
	})
}

func (h *host) notify() {
	select {
	case h.changed <- struct{}{}:
	default:
	}
}

// Close closes every connection, and any that is dialled later.
func (p *Pool) Close() {
	p.mu.Lock()
	all := slices.Clone(p.all)
	p.closed = true
	p.mu.Unlock()
	for _, c := range all {
		_ = c.Close()
	}
}
