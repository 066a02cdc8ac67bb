package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"h5i.dev/h5i/sandbox/host/daemon"
	"h5i.dev/h5i/sandbox/spawn"
)

// ErrOutOfMemory is how a renderer ends that has reached its cap.
var ErrOutOfMemory = errors.New("out of memory")

// Renderer is this binary, started again with spawn.RendererArgument. On Linux it is killed when this process ends.
type Renderer struct {
	PID     int
	In, Out *os.File
	stderr  *os.File

	mu        sync.Mutex
	reaped    bool // after which its PID may be another's
	lastWords string
	status    syscall.WaitStatus
	usage     syscall.Rusage
}

// StartRenderer starts one, which the caller must Wait for.
func StartRenderer() (*Renderer, error) {
	select {
	case child := <-spawn.Ahead:
		return adopt(child), nil
	default:
		return start(nil, spawn.RendererArgument)
	}
}

func start(as *syscall.Credential, arguments ...string) (*Renderer, error) {
	path, err := daemon.Self()
	if err != nil {
		return nil, err
	}
	var child spawn.Child
	started := make(chan struct{})
	parentThread() <- func() {
		child, err = spawn.Start(path, append([]string{os.Args[0]}, arguments...), as)
		close(started)
	}
	if <-started; err != nil {
		return nil, err
	}
	return adopt(child), nil
}

func adopt(child spawn.Child) *Renderer {
	pipe := func(i int) *os.File { return os.NewFile(uintptr(child.Pipes[i]), "renderer") } //nolint:gosec // a descriptor
	return &Renderer{PID: child.PID, In: pipe(0), Out: pipe(1), stderr: pipe(2)}
}

// parentThread runs functions on a thread that never exits. The kernel sends the
// parent-death signal when the thread that forked ends, and Go does end threads.
var parentThread = sync.OnceValue(func() chan<- func() {
	work := make(chan func())
	go func() {
		runtime.LockOSThread()
		for do := range work {
			do()
		}
	}()
	return work
})

// Kill ends it, if it has not ended.
func (r *Renderer) Kill() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.reaped {
		_ = syscall.Kill(r.PID, syscall.SIGKILL)
	}
}

// Wait returns when it has ended, with nil if it did so in order. It leaves In and Out open.
func (r *Renderer) Wait() error {
	first, _ := io.ReadAll(io.LimitReader(r.stderr, 4096))
	_, _ = io.Copy(io.Discard, r.stderr)
	_ = r.stderr.Close()
	r.Kill() // in case it has only closed that pipe; one that is exiting keeps its status
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reaped, r.lastWords = true, string(first)
	_, err := syscall.Wait4(r.PID, &r.status, 0, &r.usage)
	switch {
	case err != nil || r.status == 0:
		return err
	case isOutOfMemory(r.lastWords):
		return ErrOutOfMemory
	case r.status.Signaled():
		return fmt.Errorf("signal: %v", r.status.Signal())
	}
	return fmt.Errorf("exit status %d", r.status.ExitStatus())
}

// isOutOfMemory reports whether a dead renderer's stderr shows that it reached
// its cap. The runtime says so first.
func isOutOfMemory(stderr string) bool {
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "fatal error: ") && !strings.HasPrefix(line, "runtime") {
			continue
		}
		for _, sign := range []string{"out of memory", "cannot allocate memory", "failed to allocate", "pthread_create failed"} {
			if strings.Contains(line, sign) {
				return true
			}
		}
	}
	return false
}
