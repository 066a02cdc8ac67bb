package box

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"h5i.dev/h5i/sandbox/link"
)

// Job is a command that is running in a box, or that has left processes running.
type Job struct {
	ID        uint64       `json:"id"`    // counted from 1 each time that the box starts
	State     string       `json:"state"` // foreground, detached, or background for what it left
	Terminal  bool         `json:"terminal,omitempty"`
	Started   time.Time    `json:"started,omitzero"`
	Args      []string     `json:"args"`
	Processes []JobProcess `json:"processes"`
}

// JobProcess is one process of a Job.
type JobProcess struct {
	PID    int    `json:"pid"`    // as the box knows it
	Memory int64  `json:"memory"` // bytes in use
	Line   string `json:"line"`   // its arguments, which it can rewrite
}

// Jobs lists what is running, oldest first. It does not start a box.
func (b *Box) Jobs() ([]Job, error) {
	conn, err := b.reach()
	if err != nil {
		return []Job{}, nil //nolint:nilerr // it is stopped
	}
	defer conn.Close()
	answer, _, err := exchange(conn, request{Op: opJobs})
	return append([]Job{}, answer.Jobs...), err
}

// StopJob ends one command and all that it started, with TERM and after three seconds KILL.
func (b *Box) StopJob(id uint64) error {
	conn, err := b.reach()
	if err != nil {
		return b.noJob(id)
	}
	defer conn.Close()
	_, _, err = exchange(conn, request{Op: opEnd, Job: id})
	return err
}

func (b *Box) noJob(id uint64) *Error {
	return Errorf(Usage, "box %s has no command %d running; this lists them: h5i box ps %[1]s", b.Name, id)
}

// Attach shows the latest output of a detached command and follows it. If the command has a
// terminal, it also gets the input. The Exit is nil if the caller left first, by Ctrl-] or a signal.
func (b *Box) Attach(ctx context.Context, id uint64, stdin io.Reader, stdout io.Writer) (*Exit, error) {
	conn, err := b.reach()
	if err != nil {
		return nil, b.noJob(id)
	}
	defer conn.Close()
	_, files, err := exchange(conn, request{Op: opAttach, Job: id})
	if err != nil {
		return nil, err
	}
	ctx, leave := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer leave()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	s := streams{outputs: files[:1]}
	defer s.finish()
	if len(files) > 1 {
		defer s.takeTerminal(files[1], stdin, stdout)()
		go func() {
			if typeInto(files[1], stdin) {
				leave()
			}
		}()
	}
	s.copying.Go(func() { relay(stdout, files[0]) })
	var answer reply
	if _, err := conn.Receive(&answer); err != nil && ctx.Err() == nil {
		return nil, Errorf(Unavailable, "the box has stopped")
	}
	return answer.Exit, nil
}

// resetModes undoes what a full-screen program sets: the other screen, a hidden
// cursor, reports of the mouse and of focus, bracketed paste, keyboard protocols and colours.
const resetModes = "\x1b[?1047l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[<u\x1b[>4m\x1b[m"

// takeTerminal makes the caller's terminal raw, if it has one, and keeps the command's at its size until stop is called.
func (s *streams) takeTerminal(theirs *os.File, stdin io.Reader, stdout io.Writer) (stop func()) {
	s.input = theirs
	in, _ := stdin.(*os.File)
	if out, _ := stdout.(*os.File); !isTerminal(in) || !isTerminal(out) {
		return func() {}
	}
	s.terminal = in
	restore := makeRaw(in)
	s.restore = func() {
		_, _ = io.WriteString(stdout, resetModes)
		restore()
	}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		// A program draws its screen again only if the size changes.
		narrower := s.size()
		narrower.Columns = max(narrower.Columns, 2) - 1
		setSize(theirs, narrower)
		time.Sleep(100 * time.Millisecond)
		for open := true; open; _, open = <-resized {
			setSize(theirs, s.size())
		}
	}()
	return func() {
		signal.Stop(resized)
		close(resized)
	}
}

// typeInto copies input until it ends, or has Ctrl-], in any of the ways that terminals spell that.
func typeInto(terminal *os.File, input io.Reader) (detached bool) {
	buffer := make([]byte, 4096)
	for input != nil && link.Descriptor(terminal) >= 0 {
		got, err := input.Read(buffer)
		typed := buffer[:got]
		for _, key := range []string{"\x1d", "\x1b[93;5u", "\x1b[27;5;93~"} {
			var found bool
			typed, _, found = bytes.Cut(typed, []byte(key))
			detached = detached || found
		}
		if _, failure := terminal.Write(typed); detached || err != nil || failure != nil {
			break
		}
	}
	return detached
}
