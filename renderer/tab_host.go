package renderer

import (
	"errors"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
)

// tabHost is the way to the broker for the page in one tab.
type tabHost struct {
	*host
	tab int
}

func (h tabHost) Fetch(request engine.Request) uint64 {
	h.lastID++
	sent := toWireRequest(request)
	sent.ID = h.lastID
	if h.tape != nil && sent.Destination == wire.ForWebSocket {
		h.tape.arrivals.sockets[sent.ID] = true
	}
	if err := h.conn.Send(&wire.Up{Tab: h.tab, Request: &sent}); errors.Is(err, wire.ErrTooLarge) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.queue = append(h.queue, engine.Delivery{ID: sent.ID, Response: &engine.Response{Error: err.Error()}})
	}
	return sent.ID
}

func (h tabHost) Abort(id uint64) { h.send(&wire.Up{Tab: h.tab, Abort: &wire.Abort{ID: id}}) }

func (h tabHost) Send(id uint64, c engine.Chunk) {
	chunk := &wire.Chunk{ID: id, Data: c.Data, Binary: c.Binary, By: wire.Cause(c.By), Last: c.Last, CloseCode: c.CloseCode}
	h.send(&wire.Up{Tab: h.tab, Send: chunk})
}

func (h tabHost) ask(question *wire.Question) *wire.Answer {
	if h.conn.Send(&wire.Up{Tab: h.tab, Question: question}) == nil {
		if answer := <-h.answers; answer != nil {
			return answer
		}
	}
	return &wire.Answer{}
}

func (h tabHost) Cookies(url string) string { return h.ask(&wire.Question{CookiesFor: url}).Cookies }

func (h tabHost) FontNames() []string { return h.ask(&wire.Question{FontNames: true}).FontNames }

func (h tabHost) FontFile(index int) []byte { return h.ask(&wire.Question{FontFile: &index}).FontFile }

func (h tabHost) SetCookie(url, cookie string) {
	h.send(&wire.Up{Tab: h.tab, SetCookie: &wire.SetCookie{URL: url, Cookie: cookie}})
}

func (h tabHost) Storage(area engine.StorageArea) []engine.StorageItem {
	items := h.ask(&wire.Question{Storage: new(wire.StorageArea(area))}).Items
	return convert(items, func(item wire.StorageItem) engine.StorageItem { return engine.StorageItem(item) })
}

func (h tabHost) Store(change engine.StorageChange) {
	store := &wire.Store{Area: wire.StorageArea(change.Area), Item: wire.StorageItem(change.Item), Remove: change.Remove, Clear: change.Clear}
	h.send(&wire.Up{Tab: h.tab, Store: store})
}

func (h tabHost) OpenWindow(name string, opener engine.Address, noOpener bool) (engine.Window, engine.Host) {
	return h.OpenSandboxedWindow(name, opener, noOpener, 0)
}

func (h tabHost) OpenSandboxedWindow(name string, opener engine.Address, noOpener bool, sandbox engine.Sandbox) (engine.Window, engine.Host) {
	asked := &wire.OpenWindow{Name: name, Frame: opener.Frame, NoOpener: noOpener, Sandbox: wire.Sandbox(sandbox)}
	opened := h.ask(&wire.Question{OpenWindow: asked}).Window
	if opened == nil {
		return engine.Window{}, nil
	}
	return fromWireWindow(*opened), tabHost{h.host, opened.Tab}
}
