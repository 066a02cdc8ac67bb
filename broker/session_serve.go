package broker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"h5i.dev/h5i/broker/internal/awake"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/supervise"
	"h5i.dev/h5i/sandbox/spawn"
)

const (
	brokerArgument = "--as-broker"
	maxCommand     = 16 << 20
)

// RunChild runs a broker or a renderer, if that is what a program's arguments
// ask for, and returns its exit status. A program that calls Run must call this
// first, because both are that same program started again.
func (b Browser) RunChild(args []string) (status int, isChild bool) {
	var err error
	switch {
	case len(args) == 0:
		return 0, false
	case args[0] == spawn.RendererArgument:
		err = b.Renderer(os.Stdin, os.Stdout)
	case args[0] == supervise.Argument:
		return supervise.Main(args[1:]), true
	case args[0] == brokerArgument:
		err = b.serve()
	default:
		return 0, false
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "h5i:", err)
		return 1, true
	}
	return 0, true
}

// serve is the life of a session's broker.
func (b Browser) serve() error {
	syscall.CloseOnExec(runningFD) // and it stays open until the process ends
	inherited := os.NewFile(firstCommandFD, "command")
	first, err := net.FileConn(inherited)
	if err != nil {
		return errors.New("only h5i browser open can start a broker")
	}
	_ = inherited.Close()
	inherited = os.NewFile(listenerFD, "control")
	listener, err := net.FileListener(inherited)
	if err != nil {
		return err
	}
	_ = inherited.Close()

	p := new(plan)
	if err := json.NewDecoder(first).Decode(p); err != nil {
		return err
	}
	defer os.Remove(p.Dir.Socket())
	var s *session
	respond(first, func() ([]byte, *Error) {
		if s, err = b.begin(p); err != nil {
			return nil, asError(err, Internal)
		}
		if p.Server != "" {
			defer s.endIfAbandoned(first)()
		}
		answer, failure := s.perform(s.page, p.Command)
		if failure != nil {
			_ = s.end(store.Closed, "its first page could not be opened")
		}
		return answer, failure
	})
	if err != nil {
		return err
	}
	s.accept(listener)
	return nil
}

// endIfAbandoned ends a server's session if the call that is opening it goes away,
// until stop is called. No close could reach it before its first page has loaded.
func (s *session) endIfAbandoned(opener net.Conn) (stop func() bool) {
	return context.AfterFunc(untilHangUp(opener), func() { _ = s.end(store.Closed, "the call that was opening it was cancelled") })
}

// untilHangUp returns a context that ends when a connection does, once its command has been read.
func untilHangUp(conn net.Conn) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	return ctx
}

// accept serves commands until the session ends.
func (s *session) accept(listener net.Listener) {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	if server := s.plan.Server; server != "" {
		go func() {
			if server.AwaitEnd(s.plan.Args.duration(argLifetime)) {
				_ = s.end(store.Closed, "the server that opened it has gone")
			}
		}()
	}
	go func() {
		s.expire(stop)
		<-s.ended
		_ = listener.Close()
	}()
	var commands sync.WaitGroup
	defer commands.Wait()
	for {
		conn, err := listener.Accept()
		if err != nil {
			_ = s.end(store.Died, fmt.Sprintf("its control socket failed: %v", err))
			return
		}
		commands.Go(func() {
			defer conn.Close()
			var request controlRequest
			keepReading := context.AfterFunc(s.ctx, func() { _ = conn.SetReadDeadline(time.Now()) })
			err := json.NewDecoder(io.LimitReader(conn, maxCommand)).Decode(&request)
			if keepReading(); err == nil {
				respond(conn, func() ([]byte, *Error) { return s.answer(untilHangUp(conn), request) })
			}
		})
	}
}

// expire returns when the session is over, having ended it if its time ran out.
func (s *session) expire(stop <-chan os.Signal) {
	idle, lifetime := s.plan.Args.duration(argIdleTimeout), s.plan.Args.duration(argLifetime)
	total, unused := time.NewTimer(lifetime-time.Since(s.status().Started)), time.NewTimer(idle)
	for s.ctx.Err() == nil {
		select {
		case <-total.C:
			_ = s.end(store.Expired, "it reached its --lifetime of "+s.plan.Args.text(argLifetime))
		case <-unused.C:
			if left := idle - s.idleFor(); left > 0 {
				unused.Reset(left)
			} else {
				_ = s.end(store.Expired, "it was idle for its --idle-timeout of "+s.plan.Args.text(argIdleTimeout))
			}
		case received := <-stop:
			_ = s.end(store.Closed, fmt.Sprintf("its broker was sent a signal (%v)", received))
		case <-s.ctx.Done():
		}
	}
}

// respond sends heartbeats while work runs, and then its outcome.
func respond(conn net.Conn, work func() ([]byte, *Error)) {
	defer conn.Close()
	done := make(chan net.Buffers, 1)
	go func() {
		answer, failure := work()
		head := envelope{Error: failure, Size: len(answer)}
		if failure != nil {
			head.Scene = failure.scene
		}
		done <- net.Buffers{encodeJSON(head), answer}
	}()
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for {
		select {
		case outcome := <-done:
			defer awake.AfterFunc(silence, func() { _ = conn.Close() }).Stop()
			_ = conn.SetWriteDeadline(time.Time{})
			_, _ = outcome.WriteTo(conn)
			return
		case <-beat.C:
			_ = conn.SetWriteDeadline(time.Now().Add(heartbeat))
			_, _ = conn.Write([]byte{'\n'})
		}
	}
}
