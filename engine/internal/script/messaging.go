package script

import (
	"slices"

	"github.com/dop251/goja"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/weburl"
)

func (r *realm) deliverMessage(to *eventTarget, c *clone, fields ...field) {
	var ev *event
	r.run(func() {
		ports := arrayOf(r, c.ports, func(port *messagePort) Value { return port.movedTo(r) })
		ev = r.newEvent("MessageEvent", "message", 0, append(fields, field{"data", r.revive(c)}, field{"ports", ports})...)
	})
	if ev != nil {
		to.dispatch(ev)
	}
}

// postToWindow is https://html.spec.whatwg.org/#window-post-message-steps.
func (r *realm) postToWindow(target *page.Frame, a args) {
	wanted, transfer := a.strOr(1, "/"), a.at(2)
	if options := a.options(1); options.object != nil {
		wanted, transfer = options.strOr("targetOrigin", "/"), options.get("transfer")
	}
	switch wanted {
	case "*":
		wanted = ""
	case "/":
		wanted = r.doc.Origin
	default:
		url, ok := weburl.Resolve("", wanted, "")
		if !ok {
			r.throw("SyntaxError", "'%s' is not a valid target origin", wanted)
		}
		wanted = weburl.Origin(url)
	}
	message := r.capture(a.at(0), transfer)
	switch {
	case !target.IsElsewhere():
		if isAddressed(target, wanted) || target == r.frame && wanted == r.doc.Origin {
			r.engine.postMessage(r.frame, r.doc.Origin, target, message)
		}
	case len(message.ports) > 0:
		r.engine.lacks("sending a MessagePort to another site's window")
		r.throw("DataCloneError", "a port cannot be transferred to a window of another site")
	default:
		r.frame.Tell(target, page.WindowEvent{Kind: page.PostMessage, Origin: r.doc.Origin, TargetOrigin: wanted, Data: message.encode()})
	}
}

// isAddressed reports whether a message for an origin, or with "" for any, may be given to a frame.
func isAddressed(target *page.Frame, origin string) bool {
	return origin == "" || origin == target.Doc.Origin && origin != "null"
}

func (e *Engine) postMessage(source *page.Frame, origin string, target *page.Frame, message *clone) {
	target.Post(func() {
		r := e.realmOf(target)
		hasModule := slices.ContainsFunc(message.Values, func(v clonedValue) bool { return v.Kind == "WebAssembly.Module" })
		if hasModule && origin != target.Doc.Origin && (source == nil || !source.SharesAgentCluster(target)) {
			r.dispatch(r.newEvent("MessageEvent", "messageerror", 0, field{"origin", str(origin)}, field{"source", r.windowFor(source)}))
			return
		}
		r.deliverMessage(&r.eventTarget, message, field{"origin", str(origin)}, field{"source", r.windowFor(source)})
	})
}

// Deliver takes a message from a window in another renderer.
func (e *Engine) Deliver(event page.WindowEvent) {
	target := e.group.FrameAt(event.To)
	if target != nil && !target.IsElsewhere() && isAddressed(target, event.TargetOrigin) {
		e.postMessage(e.group.FrameAt(event.From), event.Origin, target, decodeClone(event.Data))
	}
}

// transferIn returns what a call of postMessage transfers, which is a list or an option.
func transferIn(a args) Value {
	if options := a.options(1); options.object != nil && options.object.GetSymbol(goja.SymIterator) == nil {
		return options.get("transfer")
	}
	return a.at(1)
}

type messagePort struct {
	eventTarget
	other   *messagePort
	inbox   []*clone
	started bool
}

// movedTo gives a transferred port an object in the realm that receives it.
func (p *messagePort) movedTo(r *realm) Value {
	if p.r != r {
		p.listeners, p.started = nil, false
		r.wrap("MessagePort", p)
	}
	return p.object
}

func (p *messagePort) flush() {
	if p.started = p.started || p.handler("message") != nil; !p.started {
		return
	}
	for _, c := range p.inbox {
		p.r.frame.Post(func() { p.r.deliverMessage(&p.eventTarget, c) })
	}
	p.inbox = nil
}

func (r *realm) defineMessagePort(c class[*messagePort]) {
	c.handlers("messageerror")
	c.attribute("onmessage", func(p *messagePort) Value {
		if l := p.handler("message"); l != nil {
			return l.callback
		}
		return null
	}, func(p *messagePort, callback Value) {
		p.setHandler("message", callback, nil)
		p.flush()
	})
	c.action("start", 0, func(p *messagePort, _ args) { p.started = true; p.flush() })
	c.action("close", 0, func(p *messagePort, _ args) {
		if p.other != nil {
			p.other.other, p.other = nil, nil
		}
	})
	c.action("postMessage", 1, func(p *messagePort, a args) {
		if sent := r.capture(a.at(0), transferIn(a)); p.other != nil {
			p.other.inbox = append(p.other.inbox, sent)
			p.other.flush()
		}
	})
}

type messageChannel struct{ first, second messagePort }

func (r *realm) defineMessageChannel(c class[*messageChannel]) {
	c.constructor(0, func(args) *messageChannel {
		channel := new(messageChannel)
		channel.first.other, channel.second.other = &channel.second, &channel.first
		r.wrap("MessagePort", &channel.first)
		r.wrap("MessagePort", &channel.second)
		return channel
	})
	c.attribute("port1", func(channel *messageChannel) Value { return channel.first.object }, nil)
	c.attribute("port2", func(channel *messageChannel) Value { return channel.second.object }, nil)
}

type broadcastChannel struct {
	eventTarget
	name string
}

func (r *realm) defineBroadcastChannel(c class[*broadcastChannel]) {
	e := r.engine
	c.constructor(1, func(a args) *broadcastChannel {
		e.channels = append(e.channels, &broadcastChannel{name: a.str(0)})
		return e.channels[len(e.channels)-1]
	})
	c.handlers("message messageerror")
	c.text("name", func(channel *broadcastChannel) string { return channel.name }, nil)
	c.action("close", 0, func(channel *broadcastChannel, _ args) {
		e.channels = slices.DeleteFunc(e.channels, func(other *broadcastChannel) bool { return other == channel })
	})
	c.action("postMessage", 1, func(channel *broadcastChannel, a args) {
		if !slices.Contains(e.channels, channel) {
			r.throw("InvalidStateError", "the channel is closed")
		}
		sent := r.capture(a.at(0), undefined)
		for _, other := range e.channels {
			if other != channel && other.name == channel.name && r.doc.IsSameOrigin(other.r.doc) {
				other.r.frame.Post(func() { other.r.deliverMessage(&other.eventTarget, sent, field{"origin", str(r.doc.Origin)}) })
			}
		}
	})
}
