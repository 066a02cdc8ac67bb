package cdp

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// forward queues the command for its page's renderer.
func (c *command) forward() (fields, error) {
	c.target.context.later(c, nil)
	return nil, nil
}

// deliver returns the work of handing some commands to the renderer.
func (t *target) deliver(jobs []job) func(*tab.Driver) {
	x := t.context
	var commands []wire.InspectorCommand
	for _, j := range jobs {
		c := j.command
		sent := wire.InspectorCommand{ID: x.nextSerial(), Tab: t.Tab, Method: c.method, Params: c.params, Files: c.files}
		if sent.By = (wire.Cause{Seq: x.cause}); c.seq != 0 {
			sent.By = wire.Cause{Seq: c.seq, Actor: string(receipt.Agent)}
		}
		if c.onSending != nil {
			c.onSending()
		}
		commands, t.pending[sent.ID] = append(commands, sent), c
		c.params, c.files = nil, nil
	}
	return func(d *tab.Driver) {
		err := d.In(t.Tab, func() error { return d.Command(commands) })
		if err == nil {
			return
		}
		x.locked(func() {
			if t.isGone {
				err = errClosed
			}
			for i, j := range jobs {
				delete(t.pending, commands[i].ID)
				j.command.finish(nil, err)
			}
		})
	}
}

func (t *target) failPending() {
	for _, id := range slices.Sorted(maps.Keys(t.pending)) {
		t.pending[id].finish(nil, errClosed)
	}
	clear(t.pending)
}

// renderersEvents are all that a renderer may send, so that it cannot speak of targets, requests or downloads.
var renderersEvents = []string{
	"Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Runtime.bindingCalled",
	"Runtime.executionContextCreated", "Runtime.executionContextDestroyed",
	lifecycleEvent, chooserEvent, screencastEvent, "Page.frameAttached", "Page.frameDetached", "Page.frameNavigated",
	"Page.frameStartedLoading", "Page.frameStoppedLoading", "Page.frameRequestedNavigation", "Page.navigatedWithinDocument",
	"Page.domContentEventFired", "Page.loadEventFired", "Page.javascriptDialogOpening", "Page.javascriptDialogClosed",
	"DOM.documentUpdated", "DOM.setChildNodes", "DOM.attributeModified", "DOM.attributeRemoved", "Input.dragIntercepted", "Log.entryAdded",
}

// Said is part of tab.Inspector.
func (x *browserContext) Said(number int, message *wire.InspectorMessage) {
	const longestError = 4000
	isObject := len(message.Body) > 0 && message.Body[0] == '{' && json.Valid(message.Body)
	x.mu.Lock()
	defer x.mu.Unlock()
	t := x.targetOf(number)
	c := t.pending[message.Command]
	switch {
	case message.Method == "" && c != nil:
		delete(t.pending, message.Command)
		if message.Error != "" || !isObject {
			c.finish(nil, refuse("%s", safetext.Clip(message.Error, longestError)))
			return
		}
		if c.onSuccess != nil {
			c.onSuccess()
		}
		c.answer(message.Body, nil)
	case !isObject || !slices.Contains(renderersEvents, message.Method) || !t.isTruthful(message):
	case c != nil:
		c.from.emitJSON(message.Method, message.Body)
	case message.Command == 0:
		switch message.Method {
		case "Page.javascriptDialogOpening":
			t.dialog = message.Body
		case "Page.javascriptDialogClosed":
			t.dialog = nil
		}
		t.emitJSON(message.Method, message.Body)
	}
}

// isTruthful is false of an event that puts the top frame on another origin than the broker has committed.
func (t *target) isTruthful(event *wire.InspectorMessage) bool {
	if event.Method != "Page.frameNavigated" && event.Method != "Page.navigatedWithinDocument" {
		return true
	}
	var claim struct {
		Frame        struct{ ParentID, URL string }
		FrameID, URL string
	}
	if json.Unmarshal(event.Body, &claim) != nil {
		return false
	}
	if claim.Frame.ParentID != "" || claim.FrameID != t.id && event.Method != "Page.frameNavigated" {
		return true
	}
	if event.Method == "Page.frameNavigated" {
		claim.URL = claim.Frame.URL
	}
	url, err := policy.Parse(claim.URL)
	return err == nil && (!url.Network() || url.SameOrigin(t.location))
}

// enableInTurn lets a domain's events through from the renderer's answer on, which follows what it tells of the past.
func (c *command) enableInTurn() (fields, error) {
	c.onSuccess = func() { c.from.enabled[domainOf(c.method)] = true }
	return c.forward()
}

func (c *command) enablePage() (fields, error) {
	// A dialog stops the renderer, so the client must hear of it before any answer.
	if c.target.dialog != nil && !c.from.enabled["Page"] {
		c.from.enabled["Page"] = true
		c.from.emitJSON("Page.javascriptDialogOpening", c.target.dialog)
	}
	return c.enableInTurn()
}

type switchParams struct{ Enabled bool }

func (c *command) enableLifecycle(params switchParams) (fields, error) {
	c.onSuccess = func() { c.from.enabled[lifecycleEvent] = params.Enabled }
	return c.forward()
}

func (c *command) interceptChooser(params switchParams) (fields, error) {
	c.from.enabled[chooserEvent] = params.Enabled
	return nil, nil
}

func (c *command) mouse(params struct{ Type string }) (fields, error) {
	name := "click"
	switch params.Type {
	case "mouseMoved":
		name = "hover"
	case "mouseWheel":
		name = "scroll"
	}
	if err := c.admit(c.target.context, session.Act{Verb: name}); err != nil {
		return nil, err
	}
	return c.forward()
}

// setupCommand is one that each new document of a tab is given again.
type setupCommand struct {
	key, method string
	params      []byte
}

// keepAs has the command take the place of any other with its key. One that the renderer refuses does no harm later either.
func (c *command) keepAs(key string) (fields, error) {
	const maxSetup = maxMessage
	t, size := c.target, len(c.params)
	for _, kept := range t.setup {
		size += len(kept.params)
	}
	if size > maxSetup {
		return nil, refuse("a page's init scripts may have %d MB together", maxSetup>>20)
	}
	c.onSending = func() {
		t.forget(key)
		t.setup = append(t.setup, setupCommand{key, c.method, c.params})
	}
	return c.forward()
}

func (c *command) forwardAndKeep() (fields, error) { return c.keepAs(c.method) }

func (c *command) forwardAndForget(key string) (fields, error) {
	c.onSending = func() { c.target.forget(key) }
	return c.forward()
}

func (t *target) forget(key string) {
	t.setup = slices.DeleteFunc(t.setup, func(kept setupCommand) bool { return kept.key == key })
}

func (c *command) addInitScript(script struct {
	Identifier, Source, WorldName string
	RunImmediately                bool
}) (fields, error) {
	script.Identifier = strconv.FormatUint(c.nextSerial(), 10)
	c.params, _ = json.Marshal(script) // which cannot fail
	return c.keepAs("script " + script.Identifier)
}

func (c *command) removeInitScript(params struct{ Identifier string }) (fields, error) {
	return c.forwardAndForget("script " + params.Identifier)
}

type bindingParams struct {
	Name, ExecutionContextName string
	ExecutionContextID         int64
}

func (c *command) addBinding(params bindingParams) (fields, error) {
	if params.ExecutionContextID != 0 { // which goes with its document
		return c.forward()
	}
	return c.keepAs("binding " + params.Name + "\n" + params.ExecutionContextName)
}

func (c *command) removeBinding(params bindingParams) (fields, error) {
	c.onSending = func() {
		c.target.setup = slices.DeleteFunc(c.target.setup, func(kept setupCommand) bool {
			var added bindingParams
			return kept.method == "Runtime.addBinding" && json.Unmarshal(kept.params, &added) == nil && added.Name == params.Name
		})
	}
	return c.forward()
}

func (c *command) startScreencast() (fields, error) {
	if c.server.plan.Args.Has(verb.ArgBudgetScreenshots) {
		return nil, verb.Errorf(verb.Budget, "a screencast would get round --budget-screenshots; take screenshots")
	}
	c.from.enabled[screencastEvent] = true
	return c.keepAs(screencastEvent)
}

func (c *command) stopScreencast() (fields, error) {
	delete(c.from.enabled, screencastEvent)
	return c.forwardAndForget(screencastEvent)
}
