// Package serve is a session's own process: its control socket, and the ways in which it expires.
package serve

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

	"h5i.dev/h5i/broker/internal/control"
	"h5i.dev/h5i/broker/internal/live"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// maxCommand leaves room for the files that a person attaches in the live view.
const maxCommand = 48 << 20

// broker serves one session.
type broker struct {
	session *session.Session
	plan    *plan.Plan
	view    *live.View
}

// Run is the life of a session's broker.
func Run(host session.Host) error {
	first, listener, err := inherit()
	if err != nil {
		return err
	}
	var opening control.Opening
	if err := json.NewDecoder(first).Decode(&opening); err != nil {
		return err
	}
	b := &broker{plan: opening.Plan}
	defer os.Remove(b.plan.Dir.Socket())
	control.Respond(first, func() ([]byte, *verb.Error) {
		if b.session, err = session.Begin(host, b.plan); err != nil {
			return nil, verb.AsError(err, verb.Internal)
		}
		b.view = live.Attach(b.session)
		return b.open(first, opening.Command)
	})
	if err != nil {
		return err
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	go b.endWithServer()
	b.accept(listener, stop)
	return nil
}

// Here serves commands for a session whose broker is a server's own process, until that session ends.
func Here(s *session.Session, listener net.Listener) {
	b := &broker{session: s, plan: s.Plan(), view: live.Attach(s)}
	b.accept(listener, nil)
}

// inherit takes the sockets that the command passed down.
func inherit() (first net.Conn, listener net.Listener, err error) {
	syscall.CloseOnExec(control.RunningFD) // and it stays open until the process ends
	inherited := os.NewFile(control.OpeningFD, "command")
	if first, err = net.FileConn(inherited); err != nil {
		return nil, nil, errors.New("only h5i browser open can start a broker")
	}
	_ = inherited.Close()
	inherited = os.NewFile(control.ListenerFD, "control")
	defer inherited.Close()
	listener, err = net.FileListener(inherited)
	return first, listener, err
}

// open loads the first page, without which the session is over.
func (b *broker) open(opener net.Conn, command verb.Command) ([]byte, *verb.Error) {
	// No close could reach the session before its first page has loaded.
	defer context.AfterFunc(control.UntilHangUp(opener), func() { b.end(store.Closed, "the call that was opening it was cancelled") })()
	answer, failure := b.session.Perform(context.Background(), command)
	if failure != nil {
		b.end(store.Closed, "its first page could not be opened")
	}
	return answer, failure
}

// end leaves a failure to the session's record, where the next command finds it.
func (b *broker) end(state store.State, reason string) { _ = b.session.End(state, reason) }

// accept serves commands until the session ends.
func (b *broker) accept(listener net.Listener, stop <-chan os.Signal) {
	go func() {
		b.expire(stop)
		_ = b.session.EndedError() // which waits for the end to be recorded
		_ = listener.Close()
	}()
	var commands sync.WaitGroup
	defer commands.Wait()
	for {
		conn, err := listener.Accept()
		if err != nil {
			b.end(store.Died, fmt.Sprintf("its control socket failed: %v", err))
			return
		}
		commands.Go(func() { b.answer(conn) })
	}
}

func (b *broker) answer(conn net.Conn) {
	defer conn.Close()
	var request control.Request
	keepReading := context.AfterFunc(b.session.Alive(), func() { _ = conn.SetReadDeadline(time.Now()) })
	err := json.NewDecoder(io.LimitReader(conn, maxCommand)).Decode(&request)
	keepReading()
	if err != nil {
		return
	}
	control.Respond(conn, func() ([]byte, *verb.Error) {
		if request.Live != nil {
			return b.view.Answer(request.Live)
		}
		return b.session.Perform(control.UntilHangUp(conn), request.Command)
	})
}
