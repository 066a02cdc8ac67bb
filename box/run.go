package box

import (
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"h5i.dev/h5i/box/internal/scrub"
	"h5i.dev/h5i/sandbox/cell"
	"h5i.dev/h5i/sandbox/link"
)

// Command is a program to run in a box.
//
// The box never holds the caller's files. It gets pipes, or a terminal of its
// own if Stdin and Stdout are terminals, and Run copies between them.
type Command struct {
	Args           []string
	Env            []string // NAME=VALUE, beyond the box's own
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Detach         bool // return once it has started, and send its output to OutputLog
	Terminal       bool // give a detached command a terminal, for Attach

	Started func(job uint64)     // if set, it hears the command's number
	Refused func(hosts []string) // if set, it hears the last few hosts that the box was refused while the command ran

	purpose string   // of a command that is h5i's own, which gets no model
	shown   []string // for the receipt, in place of Args
}

// Exit is how a command ended.
type Exit = cell.Exit

// Run runs a command, and meanwhile passes this process's signals on to it.
func (b *Box) Run(command Command) (Exit, error) {
	if len(command.Args) == 0 || command.Args[0] == "" {
		return Exit{}, Errorf(Usage, "name a command, as in: h5i box run %s -- make test", b.Name)
	}
	conn, err := b.connect()
	if err != nil {
		return Exit{}, err
	}
	defer conn.Close()
	question, streams := b.runRequest(command), streams{Command: command}
	defer streams.finish()
	files, err := streams.open(&question.Command)
	if err != nil {
		return Exit{}, err
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	defer close(signals)
	defer signal.Stop(signals)
	answer, terminal, err := exchange(conn, question, files...)
	link.Close(files[:min(3, len(files))]...)
	if err == nil && answer.Exit == nil && command.Started != nil {
		command.Started(answer.Job)
	}
	if err != nil || command.Detach && answer.Exit == nil {
		link.Close(terminal...)
		return Exit{}, err
	}
	streams.start(terminal)
	go func() {
		for received := range signals {
			if received != syscall.SIGWINCH {
				_ = conn.Send(received)
			} else if len(terminal) > 0 {
				setSize(terminal[0], streams.size())
			}
		}
	}()
	if _, err := conn.Receive(&answer); err != nil || answer.Exit == nil {
		return Exit{Status: 128 + int(syscall.SIGKILL), Reason: "the box's keeper ended"}, nil
	}
	if command.Refused != nil && len(answer.Refused) > 0 {
		command.Refused(answer.Refused)
	}
	return *answer.Exit, nil
}

func (b *Box) runRequest(command Command) request {
	question := request{Op: opRun, Detach: command.Detach, Command: cell.Command{Args: command.Args, Env: append(b.environment(), command.Env...)}}
	secrets := scrub.Secrets(os.Environ())
	for _, arg := range command.Args {
		for _, secret := range secrets {
			arg = strings.ReplaceAll(arg, secret, "[secret]")
		}
		question.Shown = append(question.Shown, arg)
	}
	if command.shown != nil {
		question.Shown = command.shown
	}
	question.Purpose = command.purpose
	question.Keys, question.Upstream = b.hostCredentials(command.purpose == "")
	return question
}

// streams joins a command's files to the caller's.
type streams struct {
	Command
	terminal *os.File // the caller's, if the command is to have one
	restore  func()
	input    *os.File
	outputs  []*os.File // the ends to read, for Stdout and perhaps Stderr
	copying  sync.WaitGroup
}

// open returns the files to send with a command.
func (s *streams) open(command *cell.Command) (files []*os.File, err error) {
	in, _ := s.Stdin.(*os.File)
	out, _ := s.Stdout.(*os.File)
	if s.Detach && s.Terminal {
		command.Terminal = &cell.Size{Rows: 24, Columns: 80}
		return nil, nil
	} else if s.Detach {
		s.Stdin = nil
	} else if isTerminal(in) {
		if group, err := unix.IoctlGetInt(link.Descriptor(in), unix.TIOCGPGRP); err == nil && int32(group) != int32(syscall.Getpgrp()) {
			s.Stdin = nil // reading would stop a job in the background
		} else if isTerminal(out) {
			s.terminal = in
			command.Terminal = s.size()
			return nil, nil
		}
	}
	var ends [3][2]*os.File
	for i := range ends {
		if ends[i][0], ends[i][1], err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	s.input, s.outputs = ends[0][1], []*os.File{ends[1][0], ends[2][0]}
	files = []*os.File{ends[0][0], ends[1][1], ends[2][1]}
	if errors, _ := s.Stderr.(*os.File); s.Detach || sameFile(out, errors) { // one pipe keeps their order
		link.Close(ends[2][:]...)
		files[2], s.outputs = files[1], s.outputs[:1]
	}
	for _, file := range files {
		if err := syscall.SetNonblock(link.Descriptor(file), false); err != nil {
			return nil, err
		}
	}
	return append(files, s.outputs...), nil
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(link.Descriptor(file)) }

func sameFile(a, b *os.File) bool {
	first, _ := a.Stat()
	second, _ := b.Stat()
	return os.SameFile(first, second)
}

func (s *streams) size() *cell.Size {
	columns, rows, _ := term.GetSize(link.Descriptor(s.terminal))
	return &cell.Size{Rows: uint16(rows), Columns: uint16(columns)}
}

func setSize(terminal *os.File, size *cell.Size) {
	_ = unix.IoctlSetWinsize(link.Descriptor(terminal), unix.TIOCSWINSZ, &unix.Winsize{Row: size.Rows, Col: size.Columns})
}

func makeRaw(terminal *os.File) (restore func()) {
	fd := link.Descriptor(terminal)
	before, err := term.MakeRaw(fd)
	if err != nil {
		return func() {}
	}
	return func() { _ = term.Restore(fd, before) }
}

func (s *streams) start(terminal []*os.File) {
	if len(terminal) > 0 {
		s.input, s.outputs = terminal[0], terminal
		s.restore = makeRaw(s.terminal)
	}
	if s.input != nil {
		go func() {
			if s.Stdin != nil {
				// Wrapped, since splice would hold the pipe's lock while it waits for input.
				_, _ = io.Copy(struct{ io.Writer }{s.input}, struct{ io.Reader }{s.Stdin})
			}
			if len(terminal) == 0 {
				link.Close(s.input)
			}
		}()
	}
	for i, output := range s.outputs {
		s.copying.Go(func() { relay([]io.Writer{s.Stdout, s.Stderr}[i], output) })
	}
}

// relay copies until a deadline passes, and then what was written by then.
// It cannot wait for the end, since something in the background may hold the pipe.
func relay(to io.Writer, from *os.File) {
	if to == nil {
		to = io.Discard
	}
	_, _ = io.Copy(struct{ io.Writer }{to}, struct{ io.Reader }{from})
	const largestPipe = 1 << 20
	buffer := make([]byte, 16<<10)
	for total := 0; total < largestPipe; {
		got, _ := syscall.Read(link.Descriptor(from), buffer)
		if got <= 0 {
			return
		}
		_, _ = to.Write(buffer[:got])
		total += got
	}
}

func (s *streams) finish() {
	for _, output := range s.outputs {
		_ = output.SetReadDeadline(time.Now())
	}
	s.copying.Wait()
	link.Close(append(s.outputs, s.input)...)
	if s.restore != nil {
		s.restore()
	}
}
