package main

import (
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"h5i.dev/h5i/engine"
)

const origin = "http://localhost"

// folderHost answers a page's requests from a folder, and keeps nothing.
type folderHost struct {
	files  fs.FS
	lastID uint64
	queue  []engine.Delivery
}

func (h *folderHost) respond(address string) *engine.Response {
	response := &engine.Response{URL: address, Type: "basic", Status: http.StatusNotFound}
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, origin+"/") {
		return response
	}
	name := parsed.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	if response.Body, err = fs.ReadFile(h.files, name[1:]); err == nil {
		response.Status = http.StatusOK
		response.Headers = []engine.Header{{Name: "content-type", Value: mime.TypeByExtension(path.Ext(name))}}
	}
	return response
}

func (h *folderHost) Fetch(request engine.Request) uint64 {
	h.lastID++
	response := h.respond(request.URL)
	h.queue = append(h.queue, engine.Delivery{ID: h.lastID, Response: response})
	if request.Stream {
		h.queue = append(h.queue, engine.Delivery{ID: h.lastID, Chunk: &engine.Chunk{Data: response.Body, Last: true}})
		response.Streaming, response.Body = true, nil
	}
	return h.lastID
}

func (h *folderHost) Receive(time.Duration) (delivery engine.Delivery, arrived bool) {
	if len(h.queue) == 0 {
		return delivery, false
	}
	delivery, h.queue = h.queue[0], h.queue[1:]
	return delivery, true
}

func (*folderHost) Abort(uint64)                                    {}
func (*folderHost) Send(uint64, engine.Chunk)                       {}
func (*folderHost) Cookies(string) string                           { return "" }
func (*folderHost) SetCookie(_, _ string)                           {}
func (*folderHost) Storage(engine.StorageArea) []engine.StorageItem { return nil }
func (*folderHost) Store(engine.StorageChange)                      {}
