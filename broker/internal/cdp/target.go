package cdp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

var errClosed = refuse("Inspected target navigated or closed")

// target is a tab. The protocol has two for it: a page, and a tab that only holds the page.
type target struct {
	tab.Target
	context   *browserContext
	id, tabID string
	location  *policy.URL // of its document, as it was committed

	isListed bool // the client has been told of it
	isGone   bool
	running  chan struct{} // closed once no attachment has it wait

	pending map[uint64]*command // that its renderer has been sent
	setup   []setupCommand
	leaving *exchange // the request for its next document
	asked   *command  // the Page.navigate that waits for that
	dialog  []byte    // the event of one that is open
}

// targetOf returns that of a tab, which may be new.
func (x *browserContext) targetOf(number int) *target {
	if i := slices.IndexFunc(x.targets, func(t *target) bool { return t.Tab == number }); i >= 0 {
		return x.targets[i]
	}
	t := &target{context: x, id: x.targetID(number), tabID: newID(), running: make(chan struct{}), pending: map[uint64]*command{}}
	t.Tab = number
	x.targets = append(x.targets, t)
	return t
}

// targetID is also the ID of the tab's top frame, which its renderer makes likewise.
func (x *browserContext) targetID(number int) string { return fmt.Sprintf("%s%08X", x.prefix, number) }

func (b *browser) listed() (targets []*target) {
	for _, x := range b.contexts {
		for _, t := range x.targets {
			if t.isListed {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

// targetByID takes "" for the command's own.
func (c *command) targetByID(id string) (t *target, isTab bool, _ error) {
	if id == "" && c.from.target != nil {
		return c.from.target, c.from.isTab, nil
	}
	for _, t := range c.listed() {
		if t.id == id || t.tabID == id {
			return t, t.tabID == id, nil
		}
	}
	return nil, false, invalid("No target with given id found")
}

func kindOf(isTab bool) string {
	if isTab {
		return "tab"
	}
	return "page"
}

func (t *target) idAs(isTab bool) string {
	if isTab {
		return t.tabID
	}
	return t.id
}

func (t *target) info(isTab bool) fields {
	isAttached := slices.ContainsFunc(t.context.attachments, func(a *attachment) bool { return a.target == t && a.isTab == isTab })
	info := fields{
		"targetId": t.idAs(isTab), "type": kindOf(isTab), "title": cmp.Or(t.Title, t.URL), "url": t.URL,
		"attached": isAttached, "canAccessOpener": t.ReachesBack, "browserContextId": t.context.id,
	}
	if t.Opener != 0 && !isTab {
		info["openerId"], info["openerFrameId"] = t.context.targetID(t.Opener), t.context.targetID(t.Opener)
	}
	return info
}

func (b *browser) info() fields {
	return fields{"targetId": "browser", "type": "browser", "title": "", "url": "", "attached": true, "canAccessOpener": false}
}

// tellDiscoverers sends an event of each of the target's two kinds to those who have asked for that kind.
func (t *target) tellDiscoverers(method string, params func(isTab bool) fields) {
	for _, a := range t.context.attachments {
		for _, isTab := range []bool{true, false} {
			if a.isDiscovering(kindOf(isTab)) {
				a.emit(method, params(isTab))
			}
		}
	}
}

func (t *target) withInfo(isTab bool) fields { return fields{"targetInfo": t.info(isTab)} }

func (t *target) update(now tab.Target) {
	hasChanged := t.URL != now.URL || t.Title != now.Title || t.Opener != now.Opener || t.ReachesBack != now.ReachesBack
	t.Target = now
	switch {
	case !t.isListed:
		t.isListed = true
		t.tellOpener()
		t.tellDiscoverers("Target.targetCreated", t.withInfo)
		for _, a := range slices.Clone(t.context.attachments) {
			a.attachByItself(t, true)
		}
		t.runUnlessAwaited()
	case hasChanged:
		// Only of the page, since Puppeteer would take the tab for the target that it waits for.
		for _, a := range t.context.attachments {
			if a.isDiscovering("page") {
				a.emit("Target.targetInfoChanged", t.withInfo(false))
			}
		}
	}
}

// tellOpener sends Page.windowOpen for a window that a page has opened.
// Playwright pairs these with new targets in order, and takes a popup's viewport from them.
func (t *target) tellOpener() {
	i := slices.IndexFunc(t.context.targets, func(other *target) bool { return other.Tab == t.Opener })
	if t.Opener == 0 || i < 0 {
		return
	}
	t.context.targets[i].emit("Page.windowOpen", fields{
		"url": cmp.Or(t.Awaited, t.URL), "windowName": cmp.Or(t.Name, "_blank"),
		"windowFeatures": windowFeatures(t.OpenedAs), "userGesture": false,
	})
}

// windowFeatures lists those of a popup's measures that are not 0.
func windowFeatures(popup wire.Popup) []string {
	features := []string{}
	add := func(name string, pixels int) {
		if pixels != 0 {
			features = append(features, fmt.Sprintf("%s=%d", name, pixels))
		}
	}
	add("left", popup.Left)
	add("top", popup.Top)
	add("width", popup.Width)
	add("height", popup.Height)
	return features
}

func (t *target) runUnlessAwaited() {
	select {
	case <-t.running:
	default:
		if !slices.ContainsFunc(t.context.attachments, func(a *attachment) bool { return a.target == t && a.isAwaited }) {
			close(t.running)
		}
	}
}

func (t *target) destroy() {
	x := t.context
	t.failPending()
	if t.asked != nil {
		t.asked.finish(nil, errClosed)
	}
	for _, a := range slices.Backward(slices.Clone(x.attachments)) {
		if a.target == t {
			a.detach()
		}
	}
	if t.isListed {
		t.tellDiscoverers("Target.targetDestroyed", func(isTab bool) fields { return fields{"targetId": t.idAs(isTab)} })
	}
	t.isGone = true
	x.targets = slices.DeleteFunc(x.targets, func(other *target) bool { return other == t })
	x.bodies.drop(func(e *exchange) bool { return e.target == t })
}

// drive queues work in the target's tab. done is then called with the lock held, and the client told of any change to the targets.
func (t *target) drive(c *command, work func(*tab.Driver) error, done func(error)) {
	t.context.later(c, func(d *tab.Driver) {
		err := d.In(t.Tab, func() error { return work(d) })
		t.context.takeStock(d)
		c.locked(func() { done(err) })
	})
}

// driveAndAnswer is drive for a command with no result.
func (t *target) driveAndAnswer(c *command, result fields, work func(*tab.Driver) error) (fields, error) {
	t.drive(c, work, func(err error) { c.finish(result, err) })
	return nil, nil
}

func (c *command) createTarget(params struct{ URL, BrowserContextID string }) (fields, error) {
	to, err := policy.Parse(cmp.Or(params.URL, "about:blank"))
	if err != nil {
		return nil, refuse("Cannot navigate to invalid URL")
	}
	c.target = nil // a page's own context is not the default here
	x, err := c.contextByID(params.BrowserContextID)
	if err != nil {
		return nil, err
	}
	if err := c.admit(x, session.Act{Verb: "tab", URL: to.String()}); err != nil {
		return nil, err
	}
	x.later(c, func(d *tab.Driver) {
		number, err := x.openPage(d)
		if err == nil && to.String() != "about:blank" {
			err = d.In(number, func() error { return d.Visit(to, "") })
		}
		c.locked(func() { c.finish(fields{"targetId": x.targetID(number)}, err) })
	})
	return nil, nil
}

func (x *browserContext) openPage(d *tab.Driver) (int, error) {
	number, err := d.OpenTarget()
	x.takeStock(d)
	return number, err
}

// withFirstPage does the rest of a command once the default context has the empty page with which a browser starts.
func (c *command) withFirstPage(rest func() fields) (fields, error) {
	if c.hasBegun {
		return rest(), nil
	}
	x, err := c.contextByID(c.defaultID)
	if err != nil {
		return nil, err
	}
	x.later(c, func(d *tab.Driver) {
		var err error
		var hasBegun bool
		if c.locked(func() { hasBegun = c.hasBegun }); !hasBegun {
			_, err = x.openPage(d)
		}
		c.locked(func() {
			c.hasBegun = true
			c.finish(rest(), err)
		})
	})
	return nil, nil
}

type targetName struct{ TargetID string }

func (c *command) closeTarget(params targetName) (fields, error) {
	t, _, err := c.targetByID(params.TargetID)
	if err != nil {
		return nil, err
	}
	if err := c.admit(t.context, session.Act{Verb: "tab"}); err != nil {
		return nil, err
	}
	// The answer comes before the events, since they may end the very attachment that asks.
	t.context.later(c, func(d *tab.Driver) {
		err := d.In(t.Tab, d.CloseTarget)
		c.locked(func() { c.finish(fields{"success": true}, err) })
	})
	return nil, nil
}

func (c *command) activateTarget(params targetName) (fields, error) {
	t, _, err := c.targetByID(params.TargetID)
	if err != nil {
		return nil, err
	}
	if err := c.admit(t.context, session.Act{Verb: "tab", Effect: verb.Acts}); err != nil {
		return nil, err
	}
	return t.driveAndAnswer(c, nil, func(d *tab.Driver) error {
		d.BringToFront()
		return nil
	})
}

func (c *command) listTargets(params struct{ Filter targetFilter }) (fields, error) {
	return c.withFirstPage(func() fields {
		return fields{"targetInfos": c.infos(params.Filter)}
	})
}

func (b *browser) infos(filter targetFilter) []fields {
	infos := []fields{}
	if filter.admits("browser") {
		infos = append(infos, b.info())
	}
	for _, t := range b.listed() {
		for _, isTab := range []bool{true, false} {
			if filter.admits(kindOf(isTab)) {
				infos = append(infos, t.info(isTab))
			}
		}
	}
	return infos
}

func (c *command) targetInfo(params targetName) (fields, error) {
	if params.TargetID == "" && c.from.target == nil {
		return fields{"targetInfo": c.info()}, nil
	}
	t, isTab, err := c.targetByID(params.TargetID)
	if err != nil {
		return nil, err
	}
	return t.withInfo(isTab), nil
}

// emit sends an event to those who are attached to the page and want it.
func (t *target) emit(method string, params fields) {
	if body, err := json.Marshal(params); err == nil {
		t.emitJSON(method, body)
	}
}

func (t *target) emitJSON(method string, body []byte) {
	for _, a := range t.pageAttachments() {
		if a.wants(method) {
			a.emitJSON(method, body)
		}
	}
}

func (t *target) pageAttachments() []*attachment {
	return slices.DeleteFunc(slices.Clone(t.context.attachments), func(a *attachment) bool { return a.target != t || a.isTab })
}
