//go:build linux

package main

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/engine"
)

// host answers a page's requests to loopback one at a time, and keeps nothing but cookies.
type host struct {
	client http.Client
	lastID uint64
	queue  []engine.Delivery
}

func newHost() *host {
	jar, _ := cookiejar.New(nil) // it fails for no options
	return &host{client: http.Client{Jar: jar}}
}

func (h *host) respond(request engine.Request) *engine.Response {
	if !strings.HasPrefix(request.URL, "http://127.0.0.1:") {
		return &engine.Response{Error: "it is not on loopback"}
	}
	response, err := h.exchange(request)
	if err != nil {
		return &engine.Response{Error: err.Error()}
	}
	return response
}

func (h *host) exchange(request engine.Request) (*engine.Response, error) {
	outgoing, err := http.NewRequestWithContext(context.Background(), request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	for _, header := range request.Headers {
		outgoing.Header.Add(header.Name, header.Value)
	}
	incoming, err := h.client.Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer incoming.Body.Close()
	response := &engine.Response{URL: incoming.Request.URL.String(), Type: "basic", Status: incoming.StatusCode}
	for name := range incoming.Header {
		response.Headers = append(response.Headers, engine.Header{Name: strings.ToLower(name), Value: incoming.Header.Get(name)})
	}
	if incoming.Header.Get("Content-Type") != "text/event-stream" { // which has no end
		response.Body, err = io.ReadAll(incoming.Body)
	}
	return response, err
}

func (h *host) Fetch(request engine.Request) uint64 {
	h.lastID++
	response := h.respond(request)
	h.queue = append(h.queue, engine.Delivery{ID: h.lastID, Response: response})
	if request.Stream {
		h.queue = append(h.queue, engine.Delivery{ID: h.lastID, Chunk: &engine.Chunk{Data: response.Body, Last: true}})
		response.Streaming, response.Body = true, nil
	}
	return h.lastID
}

func (h *host) Receive(time.Duration) (delivery engine.Delivery, arrived bool) {
	if len(h.queue) == 0 {
		return delivery, false
	}
	delivery = h.queue[0]
	h.queue = slices.Delete(h.queue, 0, 1) // which lets go of its body
	return delivery, true
}

func (*host) Abort(uint64)                                    {}
func (*host) Send(uint64, engine.Chunk)                       {}
func (*host) Cookies(string) string                           { return "" }
func (*host) SetCookie(_, _ string)                           {}
func (*host) Storage(engine.StorageArea) []engine.StorageItem { return nil }
func (*host) Store(engine.StorageChange)                      {}
