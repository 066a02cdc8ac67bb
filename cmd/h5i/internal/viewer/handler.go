package viewer

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"h5i.dev/h5i/broker"
)

//go:embed page
var files embed.FS

const (
	// maxAttached bounds the files of one input together, which travel in base64. dialog.js has the same figure.
	maxAttached  = 32 << 20
	maxInput     = maxAttached/3*4 + 1<<20
	writeTimeout = 30 * time.Second
)

// Handler serves the view of a session at "/". Its links are relative, so it can
// be mounted anywhere. It admits anyone, and belongs behind a Guard.
func Handler(session broker.Watchable) http.Handler {
	mux := http.NewServeMux()
	for pattern, file := range map[string]struct{ name, kind string }{
		"/{$}": {"index.html", "text/html"}, "/viewer.js": {"viewer.js", "text/javascript"}, "/viewer.css": {"viewer.css", "text/css"},
		"/dialog.js": {"dialog.js", "text/javascript"}, "/tabs.js": {"tabs.js", "text/javascript"},
	} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, _ *http.Request) {
			content, _ := files.ReadFile("page/" + file.name) // which is embedded
			w.Header().Set("Content-Type", file.kind+"; charset=utf-8")
			_, _ = w.Write(content)
		})
	}
	mux.HandleFunc("GET /socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			converse(r.Context(), conn, session)
		}
	})
	return mux
}

// converse sends each scene as JSON, followed by its picture if that is new, and takes inputs as JSON.
func converse(ctx context.Context, conn *websocket.Conn, session broker.Watchable) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn.SetReadLimit(maxInput)
	inputs := make(chan broker.Input, maxQueued)
	go func() {
		defer close(inputs)
		for {
			var input broker.Input
			if _, message, err := conn.Read(ctx); err != nil || json.Unmarshal(message, &input) != nil {
				return
			}
			select {
			case inputs <- input:
			case <-ctx.Done():
			}
		}
	}()
	err := follow(ctx, session, inputs, func(scene broker.Scene) error {
		ctx, cancel := context.WithTimeout(ctx, writeTimeout)
		defer cancel()
		picture := scene.PNG
		scene.PNG = nil
		message, err := json.Marshal(scene)
		if err == nil {
			err = conn.Write(ctx, websocket.MessageText, message)
		}
		if err == nil && picture != nil {
			err = conn.Write(ctx, websocket.MessageBinary, picture)
		}
		return err
	})
	reason := "The view was stopped."
	if _, fromBroker := errors.AsType[*broker.Error](err); fromBroker && session.Ended() {
		reason = "The session has ended."
	}
	_ = conn.Close(websocket.StatusNormalClosure, reason)
}
