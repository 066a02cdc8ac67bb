package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"h5i.dev/h5i/sandbox"
	"h5i.dev/h5i/sandbox/prime"
)

// Process is where a renderer runs: a child, or a goroutine.
type Process struct {
	PID    int
	From   io.Reader
	To     io.Writer
	Kill   func()
	Exited chan struct{}
	exit   error // set once Exited is closed
}

// Spawn starts a renderer as a child.
func Spawn() (*Process, error) {
	child, err := sandbox.StartRenderer()
	if err != nil {
		return nil, err
	}
	p := &Process{PID: child.PID, From: child.Out, To: child.In, Kill: child.Kill, Exited: make(chan struct{})}
	go func() {
		prime.Stack()
		p.exit = child.Wait()
		close(p.Exited)
		closeAll(child.Out, child.In)
	}()
	return p, nil
}

// RunInside starts one as a goroutine.
func RunInside(serve func(io.Reader, io.Writer) error) (*Process, error) {
	down, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	from, up, err := os.Pipe()
	if err != nil {
		closeAll(down, to)
		return nil, err
	}
	go func() {
		defer closeAll(down, up)
		defer func() { _ = recover() }() // the broker then finds the pipe closed
		_ = serve(down, up)
	}()
	p := &Process{PID: os.Getpid(), From: from, To: to, Exited: make(chan struct{})}
	p.Kill = sync.OnceFunc(func() { closeAll(from, to); close(p.Exited) })
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// ExplainExit says why a renderer whose pipe has failed went.
func (p *Process) ExplainExit(memoryLimit string) string {
	select {
	case <-p.Exited:
	case <-time.After(time.Second):
		p.Kill()
		return "the renderer closed its pipe"
	}
	switch {
	case errors.Is(p.exit, sandbox.ErrOutOfMemory):
		return fmt.Sprintf("the renderer ran out of memory at its limit of %s; --max-memory allows more", memoryLimit)
	case p.exit != nil:
		return fmt.Sprintf("the renderer ended (%v)", p.exit)
	}
	return "the renderer ended"
}
