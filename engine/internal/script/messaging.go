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
	admitted := wanted == "*" || wanted == "/" && r.canAccess(target)
	if wanted != "*" && wanted != "/" {
		url, ok := weburl.Resolve("", wanted, "")
		if !ok {
			r.throw("SyntaxError", "'%s' is not a valid target origin", wanted)
		}
		admitted = weburl.Origin(url) == target.Doc.Origin && target.Doc.Origin != "null"
	}
	if c := r.capture(a.at(0), transfer); admitted {
		target.Post(func() {
			receiver := r.engine.realmOf(target)
			receiver.deliverMessage(&receiver.eventTarget, c, field{"origin", str(r.doc.Origin)}, field{"source", receiver.windowFor(r.frame)})
		})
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
			if other != channel && other.name == channel.name && r.canAccess(other.r.frame) {
				other.r.frame.Post(func() { other.r.deliverMessage(&other.eventTarget, sent, field{"origin", str(r.doc.Origin)}) })
			}
		}
	})
}
