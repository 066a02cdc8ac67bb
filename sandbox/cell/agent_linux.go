package cell

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"h5i.dev/h5i/sandbox/link"
)

// agent starts a cell's commands and reaps its processes. All of its state
// belongs to one goroutine, on one thread, as ptrace demands.
type agent struct {
	spec    Spec
	work    chan func()
	running map[int]*job  // by pid
	started uint64        // commands so far
	due     []deadline    // soonest first
	pause   time.Duration // until the limits are next checked

	sessions map[int]uint64 // each command's, in a cell that sets no commandMark
}

type job struct {
	conn   *link.Conn
	number uint64
	reason string // why the agent killed some of it
}

type deadline struct {
	at     time.Time
	number uint64
}

func runAgent(spec Spec, control *link.Conn) error {
	runtime.LockOSThread()
	// The commands have the same user, and must not read this process or take its link.
	if err := errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)); err != nil {
		return err
	}
	a := &agent{spec: spec, work: make(chan func()), running: map[int]*job{}, pause: shortestPause, sessions: map[int]uint64{}}
	children := make(chan os.Signal, 1)
	signal.Notify(children, syscall.SIGCHLD)
	// Caught, not ignored, since a command would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	if err := control.Send(reply{}); err != nil {
		return err
	}
	hungUp := make(chan struct{})
	go func() {
		defer close(hungUp)
		for {
			var question request
			files, err := control.Receive(&question)
			if err != nil || len(files) == 0 {
				return
			}
			a.work <- func() { a.answer(question, files[0], files[1:]) }
		}
	}()
	var watch <-chan time.Time
	for {
		select {
		case do := <-a.work:
			do()
		case <-children:
		case <-watch:
			watch, a.pause = nil, longestPause
			a.enforce()
		case <-hungUp:
			for range 100 {
				if a.kill(func(process) bool { return true }, "") == 0 {
					break
				}
			}
			return nil
		}
		if a.reap() && watch == nil {
			watch = time.After(a.pause)
		}
	}
}

func (a *agent) answer(question request, replies *os.File, files []*os.File) {
	defer link.Close(files...)
	conn, err := link.FromFile(replies)
	if err != nil {
		return
	}
	switch question.Op {
	case opRun:
		a.run(question.Command, files, conn)
		return
	case opCount:
		_ = conn.Send(reply{Count: len(descendants())})
	case opList:
		_ = conn.Send(reply{Members: a.members()})
	case opSignal:
		a.signalAll(question.Number, question.Signal)
		_ = conn.Send(reply{})
	case opSocket:
		fd, err := unix.Socket(question.Family, question.Type|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
		if err != nil {
			_ = conn.Send(reply{Error: "socket: " + err.Error()})
			break
		}
		socket := os.NewFile(uintptr(fd), "socket")
		_ = conn.Send(reply{}, socket)
		link.Close(socket)
	}
	_ = conn.Close()
}

func (a *agent) run(command Command, stdio []*os.File, conn *link.Conn) {
	a.started++
	pid, terminal, failure := a.spawn(command, stdio)
	_ = conn.Send(reply{Exit: failure, Number: a.started}, terminal...)
	link.Close(terminal...)
	if failure != nil {
		_ = conn.Close()
		return
	}
	j := &job{conn: conn, number: a.started}
	a.running[pid] = j
	if !a.marks() {
		a.sessions[pid] = j.number
	}
	if limit := a.spec.Limits.Time; limit > 0 {
		a.due = append(a.due, deadline{time.Now().Add(limit), j.number})
	}
	go func() {
		for {
			var received syscall.Signal
			if _, err := conn.Receive(&received); err != nil {
				return
			}
			a.work <- func() {
				if a.running[pid] == j {
					_ = syscall.Kill(-pid, received)
				}
			}
		}
	}()
}

// reap collects what has ended, and reports whether anything is left.
func (a *agent) reap() bool {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			a.due = nil
			clear(a.sessions)
			return false
		} else if pid <= 0 {
			return true
		}
		if j := a.running[pid]; j != nil && !status.Stopped() {
			exit := Exit{Status: status.ExitStatus(), Reason: j.reason}
			if status.Signaled() {
				exit.Status = 128 + int(status.Signal())
			}
			_ = j.conn.Send(reply{Exit: &exit})
			_ = j.conn.Close()
			delete(a.running, pid)
		}
	}
}
