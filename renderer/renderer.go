// Package renderer is the child process that holds a page. It confines itself,
// and then turns the broker's calls into calls of the engine.
package renderer

import (
	"errors"
	"io"
	"time"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/internal/heap"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox"
)

// Serve talks to a broker until it hangs up.
func Serve(from io.Reader, to io.Writer) error {
	conn := wire.RendererEnd(from, to)
	first, err := conn.Receive()
	if err != nil {
		return quiet(err)
	}
	if first.Start == nil {
		return errors.New("the renderer is started by h5i itself, and is of no use alone")
	}
	wake, releaseAtRest := func() {}, func() {}
	if isOwnProcess(first.Start) {
		keeper := heap.Keep(first.Start.Script, first.Start.MemoryLimit)
		wake, releaseAtRest = keeper.Wake, keeper.ReleaseAtRest
	}
	if err := conn.Send(&wire.Up{Ready: prepare(first.Start)}); err != nil {
		return quiet(err)
	}
	s := &server{host: newHost(conn), site: engine.NewSite(configFor(first.Start))}
	if first.Start.Taped {
		s.host.tape = &tape{born: time.Now(), arrivals: arrivals{sockets: map[uint64]bool{}}}
	}
	go s.host.listen()
	for job := range s.host.calls {
		wake()
		s.host.call = job.ctx
		reply := s.answerOnTape(job.ctx, job.call)
		if err = conn.Send(&wire.Up{Reply: reply}); errors.Is(err, wire.ErrTooLarge) {
			reply.Nodes, reply.Text, reply.Saved, reply.Navigation, reply.Picture = nil, "", nil, nil, nil
			reply.Others, reply.Events = nil, nil
			reply.Failure = &wire.Failure{Code: "limit", Message: "the answer is too large: " + err.Error()}
			err = conn.Send(&wire.Up{Reply: reply})
		}
		if err != nil {
			return quiet(err)
		}
		releaseAtRest()
	}
	return quiet(s.host.err)
}

func quiet(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) {
		return nil
	}
	return err
}

// isOwnProcess is false for a renderer inside its broker, which is given no cap.
func isOwnProcess(start *wire.Start) bool { return start.MemoryLimit > 0 }

// prepare sets the process up, before it has seen anything of a page.
func prepare(start *wire.Start) *wire.Ready {
	if isOwnProcess(start) {
		time.Local = time.UTC
		if zone, err := time.LoadLocationFromTZData(start.TimeZone, start.TimeZoneData); err == nil {
			time.Local = zone
		}
	}
	if !start.Confine {
		if isOwnProcess(start) {
			_ = sandbox.LimitMemory(start.MemoryLimit) // an unconfined session promises no cap
		}
		return &wire.Ready{}
	}
	if err := sandbox.ConfineRenderer(start.MemoryLimit); err != nil {
		return &wire.Ready{Reason: err.Error()}
	}
	return &wire.Ready{Confined: true}
}

func configFor(start *wire.Start) engine.Config {
	return engine.Config{Script: start.Script, ScriptTimeout: start.ScriptTimeout, Width: start.Width, Height: start.Height,
		UserAgent: start.UserAgent, Language: start.Language, TimeZone: start.TimeZone}
}
