package cdp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// fields is a JSON object on its way out.
type fields map[string]any

// failure is an error in the protocol's terms.
type failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (f *failure) Error() string { return f.Message }

func refuse(format string, values ...any) error {
	return &failure{codeServer, fmt.Sprintf(format, values...)}
}

func invalid(format string, values ...any) error {
	return &failure{codeInvalidParams, fmt.Sprintf(format, values...)}
}

// command is one of the client's, until it is answered.
type command struct {
	*browser
	id        *int64
	sessionID string
	method    string
	params    json.RawMessage
	from      *attachment
	target    *target // from's, if that is attached to a page
	began     time.Time

	weight     int  // that it adds to the backlog
	isDeferred bool // its handler sees to finish
	isFinished bool

	// These are set once the gate has admitted it.
	gate *browserContext
	verb string
	seq  uint64

	// These are for one that goes to the renderer.
	files     []wire.File
	onSending func()
	onSuccess func()
}

func (c *command) carryOut() {
	// maxBacklog bounds what a client can have wait, of which each command counts at least overhead.
	const maxBacklog, overhead = 4 * maxMessage, 4 << 10
	defer func() {
		if fault := recover(); fault != nil {
			c.finish(nil, refuse("a fault in h5i itself, which is worth reporting: %v", fault))
		}
	}()
	c.weight = len(c.params) + overhead
	c.backlog += c.weight
	if c.backlog > maxBacklog {
		c.finish(nil, refuse("too many commands wait for their answers"))
		return
	}
	handle := browserMethods()[c.method]
	if t := c.from.target; t != nil && !c.from.isTab {
		c.target = t
		if own := pageMethods()[c.method]; own != nil {
			handle = own
		}
	}
	if handle == nil {
		c.finish(nil, &failure{codeNoMethod, fmt.Sprintf("'%.100s' wasn't found", c.method)})
		return
	}
	if result, err := handle(c); !c.isDeferred || err != nil {
		c.finish(result, err)
	}
}

// admit takes the command through the gate of a context's session.
func (c *command) admit(x *browserContext, act session.Act) error {
	act.Method, act.Effect = c.method, cmp.Or(act.Effect, verb.Acts)
	seq, refusal := x.session.Admit(act)
	c.gate, c.verb, c.seq = x, act.Verb, seq
	if refusal != nil {
		return refusal
	}
	x.cause = seq
	return nil
}

func (c *command) finish(result fields, err error) {
	body := []byte("{}")
	if result != nil && err == nil {
		body, err = json.Marshal(result)
	}
	c.answer(body, err)
}

// answer takes a result that is JSON already.
func (c *command) answer(body []byte, err error) {
	if c.isFinished {
		return
	}
	c.isFinished = true
	c.backlog -= c.weight
	// The page's errors are its own words, which the receipt leaves out.
	if bytes.HasPrefix(body, []byte(`{"exceptionDetails"`)) {
		c.conclude(&verb.Error{Code: verb.ScriptError, Scene: verb.Scene{FromPage: true}})
	} else {
		c.conclude(asVerbError(err))
	}
	key := "result"
	if err != nil {
		told, isOwn := errors.AsType[*failure](err)
		if !isOwn {
			told = &failure{codeServer, "h5i: " + err.Error()}
		}
		key = "error"
		body, _ = json.Marshal(told) // which cannot fail
	}
	head := "{"
	if c.id != nil {
		head = fmt.Sprintf(`{"id":%d,`, *c.id)
	}
	c.send(envelope(head+`"`+key+`":`, body, c.sessionID))
}

func asVerbError(err error) *verb.Error {
	if _, isProtocols := errors.AsType[*failure](err); isProtocols {
		return &verb.Error{Code: verb.NotActionable, Scene: verb.Scene{FromPage: true}}
	}
	return verb.AsError(err, verb.Internal)
}

// conclude records the outcome of a command that has been at the gate.
func (c *command) conclude(outcome *verb.Error) {
	x := c.gate
	if x == nil {
		return
	}
	c.gate = nil
	if c.seq != 0 {
		url := ""
		if c.target != nil && c.target.location != nil {
			url = c.target.location.Public()
		}
		x.session.Conclude(c.seq, url, outcome)
	}
	plan := x.session.Plan()
	served := client.Served{Verb: c.verb, Via: plan.Caller.Via, Session: plan.Dir.ID(), Took: time.Since(c.began)}
	if outcome != nil {
		served.Code = string(outcome.Code)
	}
	c.server.gateway.Report(served)
}

func envelope(head string, body []byte, sessionID string) []byte {
	const tailRoom = 64
	message := make([]byte, 0, len(head)+len(body)+tailRoom)
	message = append(append(message, head...), body...)
	if sessionID != "" {
		quoted, _ := json.Marshal(sessionID) // which cannot fail
		message = append(append(message, `,"sessionId":`...), quoted...)
	}
	return append(message, '}')
}

type handler func(*command) (fields, error)

// with reads a handler's parameters.
func with[Params any](handle func(*command, Params) (fields, error)) handler {
	return func(c *command) (fields, error) {
		var params Params
		if err := json.Unmarshal(c.params, &params); err != nil && len(c.params) > 0 {
			return nil, invalid("Invalid parameters: %v", err)
		}
		return handle(c, params)
	}
}

// as has a page's command pass the gate first, under a verb's name.
func as(name string, effect verb.Effect, handle handler) handler {
	return func(c *command) (fields, error) {
		if err := c.admit(c.target.context, session.Act{Verb: name, Effect: effect}); err != nil {
			return nil, err
		}
		return handle(c)
	}
}
