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
	mux.Handle("GET /{$}", file("index.html", "text/html"))
	mux.Handle("GET /viewer.css", file("viewer.css", "text/css"))
	for _, name := range []string{"viewer.js", "approvals.js", "clicks.js", "dialog.js", "tabs.js"} {
		mux.Handle("GET /"+name, Script(name))
	}
	mux.HandleFunc("GET /socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			converse(r.Context(), conn, session)
		}
	})
	return mux
}

// Script serves one of the view's modules, which the console may share.
func Script(name string) http.Handler { return file(name, "text/javascript") }

func file(name, kind string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		content, _ := files.ReadFile("page/" + name) // which is embedded
		w.Header().Set("Content-Type", kind+"; charset=utf-8")
		_, _ = w.Write(content)
	}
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
	} else if fromBroker && ctx.Err() == nil {
		reason = "The session's broker does not answer. Reload to try again."
	}
	_ = conn.Close(websocket.StatusNormalClosure, reason)
}
