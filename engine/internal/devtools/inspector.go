// Package devtools is the pages' side of the Chrome DevTools Protocol: frames, evaluation, nodes, input and
// pictures. It sends every event, and its host passes on those that a client has asked for. Targets,
// top-level navigation, the network and cookies are the host's.
package devtools

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/raster"
	"h5i.dev/h5i/engine/internal/script"
)

// Command is one of the client's. With an ID of 0 it is not answered.
type Command struct {
	ID     uint64
	Tab    int
	By     loop.Cause
	Method string
	Params []byte // JSON
	Files  []*dom.File
}

// Message is an event, or with no Method the answer to a command.
type Message struct {
	Command uint64 // that it answers, or whose sender alone is to get the event
	Method  string
	Body    []byte // JSON
	Error   string
}

// Inspector serves the pages of one site. It outlives their groups, so that no ID is used twice.
type Inspector struct {
	prefix string
	send   func(tab int, message Message)
	lastID int64

	group   *page.Group
	script  *script.Engine
	targets map[*page.Page]*target
	frames  map[*page.Frame]*frame

	queue    []Command
	isIdle   bool
	dialog   int // the ID of the latest
	programs programs
	glyphs   raster.Glyphs
}

// New returns an inspector that has no pages yet.
func New(prefix string, serial int, send func(tab int, message Message)) *Inspector {
	const idsEach = 1 << 32
	return &Inspector{prefix: prefix, send: send, lastID: int64(serial) * idsEach}
}

// Attach takes a new group, in place of any other.
func (in *Inspector) Attach(group *page.Group, engine *script.Engine) {
	in.group, in.script = group, engine
	in.targets, in.frames = map[*page.Page]*target{}, map[*page.Frame]*frame{}
	group.Observer = observer{in}
	group.Loop.KeepRealTime()
	engine.Listen(listener{in})
}

func (in *Inspector) nextID() int64 {
	in.lastID++
	return in.lastID
}

// Queue keeps commands for Run.
func (in *Inspector) Queue(commands []Command) { in.queue = append(in.queue, commands...) }

// Run carries out the commands, and runs the pages for a moment. While a dialog is open, only its answer is taken.
func (in *Inspector) Run() {
	const moment = 20 * time.Millisecond
	for in.group.IsAsking() {
		i := slices.IndexFunc(in.queue, func(c Command) bool { return c.Method == "Page.handleJavaScriptDialog" })
		if i < 0 {
			return
		}
		answer := in.queue[i]
		in.queue = slices.Delete(in.queue, i, i+1)
		in.carryOut(answer)
	}
	in.isIdle = false
	in.group.SetAttended(true)
	in.group.Attend(func() {
		for len(in.queue) > 0 {
			next := in.queue[0]
			in.queue[0], in.queue = Command{}, in.queue[1:]
			in.group.Loop.Do(next.By, func() { in.carryOut(next) })
		}
		in.isIdle = in.group.Loop.RunDue(moment, in.group.AwaitsHost)
		for _, t := range in.targets {
			t.cast()
		}
	})
}

// Due returns how soon Run has more to do, or nil if that depends on the host.
func (in *Inspector) Due() *time.Duration {
	if in.group == nil || in.group.IsAsking() {
		return nil
	}
	if !in.isIdle || len(in.queue) > 0 || in.group.Loop.HasTasks() {
		return new(time.Duration(0))
	}
	if wait, isSet := in.group.Loop.UntilNextTimer(); isSet {
		return &wait
	}
	return nil
}

func (in *Inspector) carryOut(command Command) {
	c := &call{Command: command, in: in}
	defer func() {
		if fault := recover(); fault != nil {
			c.finish(nil, refusal(fmt.Sprintf("h5i's engine failed on this page (%v); please report this", fault)))
		}
	}()
	top, handle := in.group.FrameAt(page.Address{Tab: c.Tab}), methods()[c.Method]
	switch {
	case handle == nil:
		c.finish(nil, refusal("'"+c.Method+"' wasn't found"))
	case top == nil || top.IsElsewhere():
		c.finish(nil, refusal("Inspected target navigated or closed"))
	default:
		c.target = in.targetOf(top.Page)
		if !in.group.IsAsking() {
			in.group.Current = top.Page
		}
		if top.IsNewWindow() && !c.isLeaving {
			c.frameOf(top).show()
		}
		if result, err := handle(c); !c.isDeferred || err != nil {
			c.finish(result, err)
		}
	}
}

// fields is a JSON object on its way out.
type fields map[string]any

// refusal is a failure in the protocol's words, which clients match.
type refusal string

func (r refusal) Error() string { return string(r) }

// call is a command that is being carried out.
type call struct {
	Command
	*target
	in         *Inspector
	isDeferred bool // its handler calls finish later
	isFinished bool
}

func (c *call) finish(result fields, err error) {
	if c.isFinished || c.ID == 0 {
		return
	}
	c.isFinished = true
	message := Message{Command: c.ID, Body: []byte("{}")}
	if err == nil && result != nil {
		message.Body, err = json.Marshal(result)
	}
	if err != nil {
		message.Body, message.Error = nil, err.Error()
	}
	c.in.send(c.Tab, message)
}

// tell sends an event to the command's sender alone.
func (c *call) tell(method string, params fields) { c.emitFor(c.ID, method, params) }

func (t *target) emit(method string, params fields) { t.emitFor(0, method, params) }

func (t *target) emitFor(command uint64, method string, params fields) {
	if body, err := json.Marshal(params); err == nil && !t.isClosed {
		t.in.send(t.page.Tab, Message{Command: command, Method: method, Body: body})
	}
}

// seconds is the time of an event.
func (in *Inspector) seconds() float64 { return float64(in.group.Loop.Clock().UnixMicro()) / 1e6 }
