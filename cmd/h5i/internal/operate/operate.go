// Package operate is what a server needs to run unattended: probes, metrics, a log, a drain, and removing old receipts.
package operate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/sandbox/host/input"
)

// Flags are the operator's.
type Flags struct{ listen, log, drain, keep string }

// AddFlags adds them to a server's command.
func AddFlags(set *pflag.FlagSet) *Flags {
	f := new(Flags)
	set.StringVar(&f.listen, "monitor", "", "an `ADDRESS` such as :9457 for /livez, /readyz and /metrics, which need no token")
	set.StringVar(&f.log, "log", "", "write a line for each verb to standard error, in this `FORMAT`: json or text")
	set.StringVar(&f.drain, "drain", "20s", "after SIGTERM, how long verbs in progress may take to finish (`TIME`)")
	set.StringVar(&f.keep, "keep-receipts", "", "delete sessions and reads, with their receipts, this long after they end (`TIME`, such as 30d)")
	return f
}

// Server is a gateway in operation.
type Server struct {
	// Log is never nil.
	Log *slog.Logger

	browser     broker.Browser
	gateway     *broker.Gateway
	drain, keep time.Duration
	monitor     *http.Server
	metrics     metrics
	isReady     atomic.Bool
}

// Start checks the flags and starts to answer probes. Close must follow.
func (f *Flags) Start(browser broker.Browser, gateway *broker.Gateway, logTo io.Writer, version string) (*Server, error) {
	s := &Server{browser: browser, gateway: gateway, drain: input.Duration(f.drain), keep: input.Duration(f.keep)}
	s.metrics.version = version
	switch {
	case s.drain == 0 && f.drain != "0" && f.drain != "0s":
		return nil, broker.Errorf(broker.Usage, "--drain takes a time such as 20s, or 0")
	case s.keep == 0 && f.keep != "":
		return nil, broker.Errorf(broker.Usage, "--keep-receipts takes a time such as 30d")
	case f.log == "":
		s.Log = slog.New(slog.DiscardHandler)
	case strings.EqualFold(f.log, "json"):
		s.Log = slog.New(slog.NewJSONHandler(logTo, nil))
	case strings.EqualFold(f.log, "text"):
		s.Log = slog.New(slog.NewTextHandler(logTo, nil))
	default:
		return nil, broker.Errorf(broker.Usage, "--log is json or text")
	}
	gateway.Observe(s.hear)
	if f.listen == "" {
		return s, nil
	}
	listener, err := net.Listen("tcp", f.listen)
	if err != nil {
		return nil, broker.Errorf(broker.Unavailable, "%v; give --monitor another address, such as :9457", err)
	}
	s.Log.Info("monitoring", "address", listener.Addr().String())
	s.monitor = &http.Server{Handler: s.routes(), ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, MaxHeaderBytes: 16 << 10}
	go func() { _ = s.monitor.Serve(listener) }() // which ends only with Close
	return s, nil
}

func (s *Server) hear(served broker.Served) {
	s.metrics.count(served)
	s.Log.Info("verb", "verb", served.Verb, "via", served.Via, "session", served.Session, "outcome", outcomeOf(served),
		"ms", served.Took.Milliseconds())
}

// Run runs a front end until it returns or a signal comes. After SIGTERM, verbs in progress first get time to finish.
func (s *Server) Run(ctx context.Context, frontEnd func(context.Context) error) error {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		s.awaitStop(ctx, signals)
	}()
	if s.keep > 0 {
		go s.removeOld(ctx)
	}
	s.isReady.Store(true)
	s.Log.Info("ready", "version", s.metrics.version)
	defer s.isReady.Store(false)
	return frontEnd(ctx)
}

func (s *Server) awaitStop(ctx context.Context, signals <-chan os.Signal) {
	select {
	case <-ctx.Done():
		return
	case received := <-signals:
		s.isReady.Store(false)
		s.Log.Info("stopping", "signal", received.String())
		if received != syscall.SIGTERM {
			return
		}
	}
	ctx, stop := context.WithTimeout(ctx, s.drain)
	defer stop()
	go func() {
		defer stop()
		select {
		case <-signals: // a second one does not wait
		case <-ctx.Done():
		}
	}()
	if !s.gateway.Drain(ctx) {
		s.Log.Warn("cancelling the verbs that are still in progress")
	}
}

// Close ends the gateway's sessions, which seals their receipts. Until then the server still counts as alive.
func (s *Server) Close() {
	s.gateway.Close()
	s.Log.Info("stopped")
	if s.monitor != nil {
		_ = s.monitor.Close()
	}
}

func (s *Server) removeOld(ctx context.Context) {
	const longestPause = time.Hour
	for ticks := time.Tick(max(time.Second, min(s.keep, longestPause))); ; {
		var answer bytes.Buffer
		var gc struct{ Removed []string }
		command := broker.Command{Verb: "gc", Args: broker.Args{"older-than": {s.keep.String()}}, JSON: true}
		if err := s.browser.Run(ctx, command, &answer); err != nil {
			s.Log.Error("old receipts could not be removed", "error", err.Error())
		}
		_ = json.Unmarshal(answer.Bytes(), &gc) // which is empty after a failure
		for _, id := range gc.Removed {
			s.Log.Info("removed", "session", id)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) routes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /livez", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := s.readiness(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		load, err := s.gateway.Load()
		if err != nil {
			http.Error(w, errNoState.Error(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(s.metrics.text(load))
	})
	return routes
}

// errNoState names no path, since anyone may read it.
var errNoState = errors.New("the state directory cannot be written, so no receipt can be kept")

// readiness stays true of a server that has all its sessions, since their callers must still reach it.
func (s *Server) readiness() error {
	if !s.isReady.Load() {
		return errors.New("the server is starting or stopping")
	}
	if !s.gateway.CanRecord() {
		return errNoState
	}
	return nil
}
