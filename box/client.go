package box

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"syscall"
	"time"

	"h5i.dev/h5i/box/internal/scrub"
	"h5i.dev/h5i/sandbox/cell"
	"h5i.dev/h5i/sandbox/host/daemon"
	"h5i.dev/h5i/sandbox/host/disk"
	"h5i.dev/h5i/sandbox/host/socket"
	"h5i.dev/h5i/sandbox/link"
)

const (
	socketFile  = "keeper.sock"
	runningFile = "running.lock" // held by the keeper, whose pid it holds
)

type operation string

const (
	opRun     operation = "run"
	opDial    operation = "dial"
	opResolve operation = "resolve"
	opNote    operation = "note"
	opCount   operation = "count"
	opStop    operation = "stop"
	opAllow   operation = "allow"
	opJobs    operation = "jobs"
	opEnd     operation = "end"
	opAttach  operation = "attach"
)

// request is what a connection to a keeper is for.
type request struct {
	Op operation

	Command  cell.Command
	Shown    []string // the arguments, for the receipt
	Detach   bool
	Purpose  string            // of a command that h5i runs itself
	Keys     map[string]string // the host's credentials, by variable
	Upstream string            // of the model's API
	Job      uint64

	Host, Session string
	Port          uint16
	Text          string
	Inside        bool // never to a loopback port that leads to the host's
}

type reply struct {
	Error     *Error
	Exit      *cell.Exit
	Addresses []netip.Addr
	Count     int
	Job       uint64
	Jobs      []Job
	Refused   []string // hosts, while a command ran
}

var errNoKeeper = errors.New("the box is stopped")

// reach connects to a keeper that is running, or about to.
func (b *Box) reach() (*link.Conn, error) {
	dialled, err := socket.Dial(b.path(socketFile))
	if err != nil {
		return nil, errNoKeeper
	}
	conn := &link.Conn{UnixConn: dialled}
	var greeting reply
	if _, err := conn.Receive(&greeting); err != nil || greeting.Error != nil {
		if _ = conn.Close(); err != nil { // it was just leaving
			return nil, errNoKeeper
		}
		return nil, greeting.Error
	}
	return conn, nil
}

// connect reaches the keeper, starting it if need be.
func (b *Box) connect() (*link.Conn, error) {
	for attempt := 0; ; attempt++ {
		conn, err := b.reach()
		if !errors.Is(err, errNoKeeper) {
			return conn, err
		} else if attempt == 500 {
			return nil, Errorf(Unavailable, "the keeper of box %s does not answer; try: h5i box stop %[1]s", b.Name)
		}
		running, err := disk.Lock(b.path(runningFile), syscall.LOCK_EX|syscall.LOCK_NB)
		if errors.Is(err, syscall.EWOULDBLOCK) { // one is coming or going
			time.Sleep(30 * time.Millisecond)
			continue
		} else if err != nil {
			return nil, Errorf(NoBox, "box %s has been removed, or cannot be used: %v", b.Name, err)
		}
		if conn, err = b.launch(running); !errors.Is(err, errNoKeeper) {
			return conn, err
		}
		return nil, Errorf(Unavailable, "the keeper of box %s ended as it started", b.Name)
	}
}

// The files that a keeper inherits.
const (
	firstClientFD = 3 + iota
	listenerFD
	runningFD
)

func (b *Box) launch(running *os.File) (*link.Conn, error) {
	defer running.Close()
	_ = os.Remove(b.path(socketFile))
	listener, err := socket.Listen(b.path(socketFile))
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	conn, theirs, err := link.Pair()
	if err != nil {
		return nil, err
	}
	err = daemon.Start([]string{keeperArgument, string(b.store), b.Name, b.ID}, "/", scrub.Withhold(os.Environ()), theirs, listener, running)
	link.Close(theirs)
	var greeting reply
	if err == nil {
		if _, failure := conn.Receive(&greeting); failure != nil {
			err = errNoKeeper
		} else if greeting.Error != nil {
			err = greeting.Error
		}
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func exchange(conn *link.Conn, question request, files ...*os.File) (answer reply, _ []*os.File, err error) {
	if err = conn.Send(question, files...); err == nil {
		files, err = conn.Receive(&answer)
	}
	if err != nil {
		return answer, nil, Errorf(Unavailable, "the box has stopped")
	} else if answer.Error != nil {
		return answer, nil, answer.Error
	}
	return answer, files, nil
}

func (b *Box) ask(ctx context.Context, question request) (reply, []*os.File, error) {
	conn, err := b.connect()
	if err != nil {
		return reply{}, nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	return exchange(conn, question)
}

// Dial opens a TCP connection from inside the box. Loopback is the box's own,
// and anything else leaves through its boundary. The box's receipt ascribes the
// connection to session, if that is not empty.
func (b *Box) Dial(ctx context.Context, host string, port uint16, session string) (net.Conn, error) {
	return b.dial(ctx, request{Op: opDial, Host: host, Port: port, Session: session})
}

// DialInside connects to a server of the box's own, on either of its loopback addresses, and never to one of the host's.
func (b *Box) DialInside(ctx context.Context, port uint16, session string) (net.Conn, error) {
	conn, err := b.dial(ctx, request{Op: opDial, Host: "127.0.0.1", Port: port, Session: session, Inside: true})
	if err != nil && coded(err, Network).Code == Network {
		if conn, other := b.dial(ctx, request{Op: opDial, Host: "::1", Port: port, Session: session, Inside: true}); other == nil {
			return conn, nil
		}
	}
	return conn, err
}

func (b *Box) dial(ctx context.Context, question request) (net.Conn, error) {
	_, files, err := b.ask(ctx, question)
	if err != nil {
		return nil, err
	}
	defer link.Close(files...)
	return net.FileConn(files[0])
}

// Resolve returns the addresses that the box's boundary has for a name.
func (b *Box) Resolve(ctx context.Context, host, session string) ([]netip.Addr, error) {
	answer, _, err := b.ask(ctx, request{Op: opResolve, Host: host, Session: session})
	return answer.Addresses, err
}

// Note appends text to the box's receipt, and returns once it is on disk.
func (b *Box) Note(ctx context.Context, text string) error {
	_, _, err := b.ask(ctx, request{Op: opNote, Text: text})
	return err
}

// HasOwnNetwork reports whether the box's network is not simply the host's.
func (b *Box) HasOwnNetwork() bool { return b.Policy.privateNet() }

// Running reports whether the box is up, and how many processes it has.
func (b *Box) Running() (running bool, processes int) {
	conn, err := b.reach()
	if err != nil {
		return false, 0
	}
	defer conn.Close()
	answer, _, err := exchange(conn, request{Op: opCount})
	return err == nil, answer.Count
}

// Stop ends all that runs in the box, and seals its receipt. The next use starts it again.
func (b *Box) Stop() error {
	// Meanwhile the lock is held, so the pid is still the keeper's.
	force := time.AfterFunc(30*time.Second, func() {
		text, _ := os.ReadFile(b.path(runningFile))
		if pid, _ := strconv.Atoi(string(text)); pid > 0 {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	defer force.Stop()
	if conn, err := b.reach(); err == nil {
		_, _, _ = exchange(conn, request{Op: opStop})
		_ = conn.Close()
	}
	running, err := disk.Lock(b.path(runningFile), syscall.LOCK_EX)
	if err == nil {
		return running.Close()
	} else if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}
