// Package console is the page of h5i ui, and the JSON that it polls. That JSON is no public API.
package console

import (
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"sync"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/forum"
	"h5i.dev/h5i/box/share"
	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/cmd/h5i/internal/viewer"
)

//go:embed page
var files embed.FS

// maxRows bounds each list that is sent to the page, which says what was left out.
const maxRows = 1000

type console struct {
	browser broker.Browser
	store   box.Store
	forum   *forum.Forum

	silent sync.Map // why a session's broker last gave no answer, by its id

	mu      sync.Mutex
	traffic map[string]traffic // by session
}

// Handler serves the console at "/". It admits anyone, and belongs behind a viewer.Guard.
func Handler(browser broker.Browser, store box.Store) http.Handler {
	c := &console{browser: browser, store: store, forum: forum.Open(store)}
	page, _ := fs.Sub(files, "page") // which is embedded
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /clicks.js", viewer.Script("clicks.js"))
	mux.HandleFunc("GET /view/{session}/", c.view)
	mux.Handle("GET /api/fleet", asJSON(c.fleet))
	mux.Handle("GET /api/sessions", asJSON(c.matching))
	mux.Handle("GET /api/sessions/{session}/{filter}", asJSON(c.requests))
	mux.Handle("GET /api/sessions/{session}/audit", asJSON(c.sessionAudit))
	mux.Handle("GET /api/boxes/{box}/diff", asJSON(c.diff))
	mux.Handle("GET /api/boxes/{box}/audit", asJSON(c.boxAudit))
	mux.Handle("GET /api/forum/{thread}/posts", asJSON(c.posts))
	mux.Handle("GET /api/forum/{thread}/{post}", asJSON(c.patch))
	mux.Handle("POST /api/sessions/{session}/approve/{id}", asJSON(c.answer(true)))
	mux.Handle("POST /api/sessions/{session}/deny/{id}", asJSON(c.answer(false)))
	mux.Handle("POST /api/shares/{share}/stop", action(c.stopShare))
	mux.Handle("POST /api/tickets/{ticket}/revoke", action(func(r *http.Request) error {
		_, err := share.Revoke(store, r.PathValue("ticket"))
		return err
	}))
	return mux
}

// asJSON answers with a value, or with an error's words as plain text.
func asJSON[T any](get func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := get(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(value) // the page has gone
	}
}

func action(do func(*http.Request) error) http.HandlerFunc {
	return asJSON(func(r *http.Request) (struct{}, error) { return struct{}{}, do(r) })
}

func (c *console) view(w http.ResponseWriter, r *http.Request) {
	session, err := c.browser.Watchable(r.PathValue("session"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	http.StripPrefix("/view/"+r.PathValue("session"), viewer.Handler(session)).ServeHTTP(w, r)
}

func (c *console) stopShare(r *http.Request) error {
	shares, err := share.Find(c.store, r.PathValue("share"))
	if err != nil {
		return err
	}
	return share.Stop(c.store, shares[0].ID)
}

// excerpt is the end of a list.
type excerpt[T any] struct {
	Rows    []T `json:"rows"`
	Earlier int `json:"earlier"` // how many were left out
}

func last[T any](rows []T, most int) excerpt[T] {
	earlier := max(0, len(rows)-most)
	return excerpt[T]{append([]T{}, rows[earlier:]...), earlier}
}
