package cdp

import (
	"cmp"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/renderer/wire"
)

// browserContext is a session. It is the tab.Inspector of that session's tabs.
type browserContext struct {
	*browser
	id      string
	prefix  string // of its targets' IDs
	session *session.Session
	gone    <-chan struct{}
	wake    chan struct{}

	targets   []*target
	jobs      []job
	cause     uint64 // the seq of its latest act
	emulation wire.Emulation
	bodies    bodies
	isClosed  bool
}

// job is something to do with the tabs: some work, or a command for a renderer.
type job struct {
	command *command
	work    func(*tab.Driver)
}

func (b *browser) openContext(id string) (_ *browserContext, err error) {
	const prefixLength = 24
	x := &browserContext{browser: b, id: id, prefix: newID()[:prefixLength], wake: make(chan struct{}, 1)}
	x.session, x.gone, err = b.server.gateway.BeginInspected(func(s *session.Session) { s.Inspect(x) })
	if err != nil {
		return nil, err
	}
	b.contexts = append(b.contexts, x)
	b.work.Go(x.run)
	return x, nil
}

// contextByID takes "" for that of the command's page, or else the default one, which is opened when it is first needed.
func (c *command) contextByID(id string) (*browserContext, error) {
	if id == "" && c.target != nil {
		return c.target.context, nil
	}
	id = cmp.Or(id, c.defaultID)
	if i := slices.IndexFunc(c.contexts, func(x *browserContext) bool { return x.id == id }); i >= 0 {
		return c.contexts[i], nil
	}
	if id == c.defaultID {
		return c.openContext(id)
	}
	return nil, refuse("Failed to find browser context for id %.100s", id)
}

func (c *command) createContext(params struct {
	ProxyServer                       string
	OriginsWithUniversalNetworkAccess []string
}) (fields, error) {
	if params.ProxyServer != "" || len(params.OriginsWithUniversalNetworkAccess) > 0 {
		return nil, c.server.gateway.Refuse("open",
			"a context cannot choose its proxy or escape CORS; the operator can start h5i cdp with HTTPS_PROXY or HTTP_PROXY")
	}
	x, err := c.openContext(newID())
	if err != nil {
		return nil, err
	}
	return fields{"browserContextId": x.id}, nil
}

func (c *command) disposeContext(params struct{ BrowserContextID string }) (fields, error) {
	if params.BrowserContextID == "" || params.BrowserContextID == c.defaultID {
		return nil, refuse("The default browser context cannot be disposed of")
	}
	x, err := c.contextByID(params.BrowserContextID)
	if err != nil {
		return nil, err
	}
	c.isDeferred = true
	x.close("its client closed it", c)
	return nil, nil
}

func (c *command) listContexts() (fields, error) {
	ids := []string{}
	for _, x := range c.contexts {
		if x.id != c.defaultID {
			ids = append(ids, x.id)
		}
	}
	return fields{"browserContextIds": ids, "defaultBrowserContextId": c.defaultID}, nil
}

// close takes the context from the client at once. The command, if there is one, is answered once the receipt is sealed.
func (x *browserContext) close(reason string, asked *command) {
	if x.isClosed {
		return
	}
	x.isClosed = true
	x.contexts = slices.DeleteFunc(x.contexts, func(other *browserContext) bool { return other == x })
	delete(x.downloads, x.id)
	for _, j := range x.jobs {
		j.command.finish(nil, errClosed)
	}
	for _, t := range slices.Clone(x.targets) {
		t.destroy()
	}
	x.jobs = nil
	x.work.Go(func() {
		err := x.session.End(store.Closed, reason)
		<-x.gone
		if asked != nil {
			x.locked(func() { asked.finish(nil, err) })
		}
	})
}

func (b *browser) locked(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	work()
}

// later queues work that is to finish the command. It runs without the lock.
func (x *browserContext) later(c *command, work func(*tab.Driver)) {
	c.isDeferred = true
	x.jobs = append(x.jobs, job{c, work})
	x.Wake()
}

// Wake has run look for something to do.
func (x *browserContext) Wake() {
	select {
	case x.wake <- struct{}{}:
	default:
	}
}

// run drives the tabs, for as long as the session lives.
func (x *browserContext) run() {
	const saveInterval = time.Second
	due, saving := time.NewTimer(0), time.NewTimer(saveInterval)
	for isSaved := false; ; {
		select {
		case <-x.wake:
		case <-due.C:
		case <-saving.C:
			isSaved = true
			_ = x.session.Save() // End saves again, and a failure there shows in the session's record
			continue
		case <-x.session.Alive().Done():
			x.locked(func() { x.close("it has ended", nil) })
			return
		}
		if next := x.turn(); !next.IsZero() {
			due.Reset(time.Until(next))
		}
		if isSaved {
			isSaved = false
			saving.Reset(saveInterval)
		}
	}
}

// turn does the next job and whatever is due, and returns when there will be more.
func (x *browserContext) turn() (next time.Time) {
	var cause uint64
	x.locked(func() {
		if cause = x.cause; len(x.jobs) > 0 {
			cause = cmp.Or(x.jobs[0].command.seq, cause)
		}
	})
	x.session.Drive(cause, func(d *tab.Driver) {
		if work := x.nextJob(); work != nil {
			work(d)
		}
	})
	x.session.Drive(cause, func(d *tab.Driver) {
		next = d.RunDue()
		x.takeStock(d)
	})
	return next
}

// nextJob joins the commands for one renderer that follow each other.
func (x *browserContext) nextJob() func(*tab.Driver) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.jobs) == 0 {
		return nil
	}
	first, count := x.jobs[0], 1
	for first.work == nil && count < len(x.jobs) && x.jobs[count].work == nil && x.jobs[count].command.target == first.command.target {
		count++
	}
	taken := slices.Clone(x.jobs[:count])
	if x.jobs = slices.Delete(x.jobs, 0, count); len(x.jobs) > 0 {
		x.Wake()
	}
	if first.work != nil {
		return first.work
	}
	return first.command.target.deliver(taken)
}

// takeStock tells the client of the tabs that have come, changed or gone.
func (x *browserContext) takeStock(d *tab.Driver) {
	open, lost := d.Targets()
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.isClosed {
		return
	}
	for _, t := range slices.Clone(x.targets) {
		if slices.Contains(lost, t.Tab) {
			t.emit("Inspector.targetCrashed", fields{})
		}
		if !slices.ContainsFunc(open, func(now tab.Target) bool { return now.Tab == t.Tab }) {
			t.destroy()
		}
	}
	for _, now := range open {
		x.targetOf(now.Tab).update(now)
	}
}

// Setting is part of tab.Inspector.
func (x *browserContext) Setting() (string, wire.Emulation) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.prefix, x.emulation
}

func (c *command) browserVersion() (fields, error) {
	v := c.server.Version()
	return fields{"protocolVersion": v.Protocol, "product": v.Product, "revision": v.Revision, "userAgent": v.UserAgent, "jsVersion": v.Script}, nil
}

// closeBrowser ends only this client's.
func (c *command) closeBrowser() (fields, error) {
	c.finish(nil, nil)
	c.send(nil)
	return nil, nil
}
