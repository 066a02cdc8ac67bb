// Package control is the protocol between a command and a session's broker, at both ends.
package control

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"h5i.dev/h5i/broker/internal/awake"
	"h5i.dev/h5i/broker/internal/live"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/socket"
)

// BrokerArgument starts a program as a session's broker.
const BrokerArgument = "--as-broker"

// The files that a broker inherits.
const (
	OpeningFD = 3 + iota
	ListenerFD
	RunningFD
)

// Opening is the first thing that a new broker is sent. Secrets go this way,
// since other processes can read a process's environment.
type Opening struct {
	Plan    *plan.Plan
	Command verb.Command
}

// Request is what comes down the control socket: a verb, or a watcher's request.
// Only a Watcher sends the second kind, so no front end that runs verbs can pass for a person.
type Request struct {
	verb.Command
	Live *live.Request `json:"live,omitempty"`
}

// On the control socket a command is one line of JSON. The broker sends an empty
// line at each heartbeat while it works, then an envelope on one line, and then
// the answer's bytes, which the command only has to copy out.
const (
	heartbeat = 2 * time.Second
	// Silence is how long either end waits for the other.
	Silence = 5 * heartbeat
)

type envelope struct {
	Error *verb.Error `json:"error,omitempty"`
	Scene verb.Scene  `json:"scene,omitzero"`
	Size  int         `json:"size"`
}

// The ways in which a broker gives no answer.
var (
	ErrGone   = errors.New("the broker has gone")
	ErrSilent = errors.New("the broker does not answer")
)

// Exchange sends a request to a session, and returns its answer.
func Exchange(ctx context.Context, dir store.Dir, request Request) ([]byte, error) {
	conn, err := socket.Dial(dir.Socket())
	if err != nil {
		return nil, errors.Join(ErrGone, err)
	}
	defer conn.Close()
	return Converse(ctx, conn, phrase.JSON(request))
}

// Converse sends one line on a connection to a broker, and returns its answer. If ctx ends, it hangs up.
func Converse(ctx context.Context, conn net.Conn, request []byte) ([]byte, error) {
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	patience := awake.AfterFunc(Silence, func() { _ = conn.SetDeadline(time.Now()) })
	defer patience.Stop()
	_, err := conn.Write(request)
	reader := bufio.NewReader(conn)
	var line []byte
	for err == nil && len(line) <= 1 {
		line, err = reader.ReadBytes('\n')
		patience.Renew(Silence)
	}
	var head envelope
	if err == nil {
		err = json.Unmarshal(line, &head)
	}
	answer := make([]byte, max(0, head.Size))
	if err == nil {
		_, err = io.ReadFull(reader, answer)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, verb.Cancelled()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, ErrSilent
	case err != nil:
		return nil, errors.Join(ErrGone, err)
	case head.Error != nil:
		head.Error.Scene = head.Scene
		return nil, head.Error
	}
	return answer, nil
}

// Respond sends heartbeats while work runs, and then its outcome.
func Respond(conn net.Conn, work func() ([]byte, *verb.Error)) {
	defer conn.Close()
	done := make(chan net.Buffers, 1)
	go func() {
		answer, failure := work()
		head := envelope{Error: failure, Size: len(answer)}
		if failure != nil {
			head.Scene = failure.Scene
		}
		done <- net.Buffers{phrase.JSON(head), answer}
	}()
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for {
		select {
		case outcome := <-done:
			defer awake.AfterFunc(Silence, func() { _ = conn.Close() }).Stop()
			_ = conn.SetWriteDeadline(time.Time{})
			_, _ = outcome.WriteTo(conn)
			return
		case <-beat.C:
			_ = conn.SetWriteDeadline(time.Now().Add(heartbeat))
			_, _ = conn.Write([]byte{'\n'})
		}
	}
}

// UntilHangUp returns a context that ends when a connection does, once its command has been read.
func UntilHangUp(conn net.Conn) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	return ctx
}
