package cdp

import (
	"encoding/json"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/tab"
)

// attachment is what the protocol calls a session: one line to a target, or to the browser.
type attachment struct {
	browser *browser
	id      string
	parent  *attachment
	target  *target // nil for the browser
	isTab   bool

	isAwaited  bool // its target waits for it before it asks for anything
	autoAttach *autoAttach
	discovers  *targetFilter
	enabled    map[string]bool // domains, and the events that have a switch of their own
	network    networkSettings
}

func newAttachment(b *browser, id string) *attachment {
	return &attachment{browser: b, id: id, enabled: map[string]bool{}}
}

func (b *browser) attachment(id string) *attachment {
	if i := slices.IndexFunc(b.attachments, func(a *attachment) bool { return a.id == id }); i >= 0 {
		return b.attachments[i]
	}
	return nil
}

func (a *attachment) emit(method string, params fields) {
	if body, err := json.Marshal(params); err == nil {
		a.emitJSON(method, body)
	}
}

func (a *attachment) emitJSON(method string, body []byte) {
	a.browser.send(envelope(`{"method":"`+method+`","params":`, body, a.id))
}

func domainOf(method string) string {
	domain, _, _ := strings.Cut(method, ".")
	return domain
}

// The events that a method other than their domain's enable switches on.
const (
	lifecycleEvent  = "Page.lifecycleEvent"
	chooserEvent    = "Page.fileChooserOpened"
	screencastEvent = "Page.screencastFrame"
	downloadEvents  = "Browser"
)

func (a *attachment) wants(method string) bool {
	switch method {
	case "Runtime.bindingCalled", "Input.dragIntercepted", "Inspector.targetCrashed":
		return true
	case lifecycleEvent, chooserEvent, screencastEvent:
		return a.enabled[method]
	}
	return a.enabled[domainOf(method)]
}

func (c *command) enable() (fields, error) {
	c.from.enabled[domainOf(c.method)] = true
	return nil, nil
}

func (c *command) disable() (fields, error) {
	delete(c.from.enabled, domainOf(c.method))
	return nil, nil
}

// targetFilter is the protocol's. The first entry that matches decides.
type targetFilter []struct {
	Type    string
	Exclude bool
}

func (f targetFilter) admits(kind string) bool {
	if f == nil {
		return kind == "page"
	}
	for _, entry := range f {
		if entry.Type == "" || entry.Type == kind {
			return !entry.Exclude
		}
	}
	return false
}

func (a *attachment) isDiscovering(kind string) bool {
	return a.discovers != nil && a.discovers.admits(kind)
}

func (c *command) discoverTargets(params struct {
	Discover bool
	Filter   targetFilter
}) (fields, error) {
	if c.from.discovers = nil; !params.Discover {
		return nil, nil
	}
	return c.withFirstPage(func() fields {
		c.from.discovers = &params.Filter
		for _, info := range c.infos(params.Filter) {
			c.from.emit("Target.targetCreated", fields{"targetInfo": info})
		}
		return nil
	})
}

type autoAttach struct {
	AutoAttach, WaitForDebuggerOnStart, Flatten bool
	Filter                                      targetFilter
}

var errNotFlat = invalid("h5i has only flat sessions, so flatten must be true")

func (c *command) setAutoAttach(params autoAttach) (fields, error) {
	a := c.from
	if a.autoAttach = nil; !params.AutoAttach || c.target != nil { // a page's frames and workers are no targets of their own
		return nil, nil
	}
	if !params.Flatten {
		return nil, errNotFlat
	}
	return c.withFirstPage(func() fields {
		a.autoAttach = &params
		for _, t := range c.listed() {
			a.attachByItself(t, a.target == t && a.isAwaited)
		}
		return nil
	})
}

// attachByItself attaches to a target if the client has asked for that.
func (a *attachment) attachByItself(t *target, isNew bool) {
	if a.autoAttach == nil || a.target != nil && a.target != t {
		return
	}
	for _, isTab := range []bool{true, false} {
		isThere := slices.ContainsFunc(a.browser.attachments, func(other *attachment) bool {
			return other.parent == a && other.target == t && other.isTab == isTab
		})
		if !isThere && a.autoAttach.Filter.admits(kindOf(isTab)) && (!isTab || a.target == nil) {
			a.attach(t, isTab, isNew && a.autoAttach.WaitForDebuggerOnStart)
		}
	}
}

// attach takes nil for the browser.
func (a *attachment) attach(t *target, isTab, isAwaited bool) *attachment {
	b := a.browser
	made := newAttachment(b, newID())
	made.parent, made.target, made.isTab, made.isAwaited = a, t, isTab, isAwaited
	b.attachments = append(b.attachments, made)
	info := b.info()
	if t != nil {
		info = t.info(isTab)
	}
	a.emit("Target.attachedToTarget", fields{"sessionId": made.id, "targetInfo": info, "waitingForDebugger": isAwaited})
	return made
}

func (c *command) checkRoomToAttach() error {
	const maxAttachments = 10_000
	if len(c.attachments) >= maxAttachments {
		return refuse("a client has at most %d sessions; detach from some", maxAttachments)
	}
	return nil
}

func (c *command) attachToTarget(params struct {
	TargetID string
	Flatten  bool
}) (fields, error) {
	if params.TargetID == "browser" {
		return c.attachToBrowser()
	}
	t, isTab, err := c.targetByID(params.TargetID)
	if err != nil {
		return nil, err
	}
	if !params.Flatten {
		return nil, errNotFlat
	}
	if err := c.checkRoomToAttach(); err != nil {
		return nil, err
	}
	return fields{"sessionId": c.from.attach(t, isTab, false).id}, nil
}

func (c *command) attachToBrowser() (fields, error) {
	if err := c.checkRoomToAttach(); err != nil {
		return nil, err
	}
	return fields{"sessionId": c.from.attach(nil, false, false).id}, nil
}

func (c *command) detachFromTarget(params struct{ SessionID string }) (fields, error) {
	a := c.attachment(params.SessionID)
	if a == nil || a.parent == nil {
		return nil, invalid("No session with given id")
	}
	a.detach()
	return nil, nil
}

func (a *attachment) detach() {
	b := a.browser
	if !slices.Contains(b.attachments, a) {
		return
	}
	for _, child := range slices.Clone(b.attachments) {
		if child.parent == a {
			child.detach()
		}
	}
	b.attachments = slices.DeleteFunc(b.attachments, func(other *attachment) bool { return other == a })
	a.network.letAllGo()
	event := fields{"sessionId": a.id}
	if a.target != nil {
		event["targetId"] = a.target.idAs(a.isTab)
		a.target.runUnlessAwaited()
	}
	a.parent.emit("Target.detachedFromTarget", event)
}

// resume waits its turn, so that what the client has set up before it is in place.
func (c *command) resume() (fields, error) {
	t := c.from.target
	if t == nil {
		return nil, nil
	}
	t.context.later(c, func(*tab.Driver) {
		c.locked(func() {
			c.from.isAwaited = false
			t.runUnlessAwaited()
			c.finish(nil, nil)
		})
	})
	return nil, nil
}
