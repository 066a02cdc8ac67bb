package box

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"h5i.dev/h5i/box/internal/modelproxy"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/cell"
	"h5i.dev/h5i/sandbox/egress"
	"h5i.dev/h5i/sandbox/link"
)

const (
	keeperArgument = "--as-box-keeper"
	idleTime       = 10 * time.Minute
)

// RunChild runs a box's keeper, or a part inside a box, if that is what a
// program's arguments ask for. A program that uses boxes must call this first,
// because those are that same program started again.
func RunChild(args []string) (status int, isChild bool) {
	if len(args) != 4 || args[0] != keeperArgument {
		return cell.RunChild(args)
	}
	if err := keep(Store(args[1]), args[2], args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "h5i:", err)
		return 1, true
	}
	return 0, true
}

// keeper is the process outside a box that holds it open and writes its receipt.
type keeper struct {
	box      *Box
	log      *receipt.Log
	cell     *cell.Cell
	boundary egress.Boundary
	output   outputLog
	stop     chan string // with the reason

	model        *modelproxy.Proxy
	modelAddress string
	sessions     sync.Map // the browser session that holds each local address
	refusals     atomic.Int64
	jobs         jobTable
	allowing     sync.Mutex

	mu       sync.Mutex
	clients  int
	lastUsed time.Time
	closing  bool
	serving  sync.WaitGroup
}

func keep(store Store, name, id string) error {
	syscall.CloseOnExec(runningFD) // and it stays open until the process ends
	first, err := link.FromFile(os.NewFile(firstClientFD, "client"))
	if err != nil {
		return errors.New("only h5i box can start a keeper")
	}
	inherited := os.NewFile(listenerFD, "listener")
	listener, err := net.FileListener(inherited)
	if link.Close(inherited); err != nil {
		return err
	}
	_ = syscall.Ftruncate(runningFD, 0)
	_, _ = syscall.Pwrite(runningFD, []byte(strconv.Itoa(os.Getpid())), 0)

	k := &keeper{stop: make(chan string, 1), lastUsed: time.Now()}
	if k.box, err = store.Open(name); err == nil && k.box.ID != id {
		err = Errorf(NoBox, "box %s has been removed, and another has its name", name)
	}
	if err == nil {
		err = k.start()
	}
	if err != nil {
		return errors.Join(err, first.Send(reply{Error: coded(err, Unavailable)}))
	}
	k.admit(first)
	go func() {
		for {
			conn, err := listener.(*net.UnixListener).AcceptUnix()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(100 * time.Millisecond) // out of descriptors
				continue
			}
			k.admit(&link.Conn{UnixConn: conn})
		}
	}()
	ending, reason := k.await()
	k.mu.Lock()
	k.closing = true
	k.mu.Unlock()
	_ = listener.Close()
	k.cell.Stop()
	k.serving.Wait()
	_, err = k.log.Seal(ending, reason)
	return err
}

func (k *keeper) start() (err error) {
	if k.log, err = k.box.startReceipt(); err != nil {
		return err
	}
	k.output.path = k.box.OutputLog()
	k.boundary.List, k.boundary.Record = k.box.Effective().rules(), k.recordAttempt
	k.boundary.Advice, k.boundary.HangsUp = k.box.allowAdvice, k.box.Policy.Tier == Process
	pinned := k.pin(context.Background())
	spec, err := k.box.spec(pinned)
	if err == nil {
		k.cell, err = cell.Start(spec, func(socket string) {
			_ = k.recordAttempt(egress.Attempt{Protocol: "socket", Target: socket, Reason: "a supervised box has only TCP, UDP and Unix sockets"})
		})
	}
	if err == nil {
		if err = k.listen(); err != nil {
			k.cell.Stop()
		}
	}
	if err != nil {
		_, _ = k.log.Seal(receipt.Died, err.Error())
		if known, ok := errors.AsType[*Error](err); ok {
			return known
		}
		return Errorf(Unavailable, "this host cannot run the %s tier: %v", k.box.Policy.Tier, err)
	}
	return nil
}

// await returns when the box is to stop.
func (k *keeper) await() (receipt.Ending, string) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	for check := time.Tick(10 * time.Second); ; {
		select {
		case reason := <-k.stop:
			return receipt.Closed, reason
		case received := <-signals:
			return receipt.Closed, fmt.Sprintf("its keeper was sent a signal (%v)", received)
		case <-k.cell.Ended():
			return receipt.Died, "the agent inside it ended"
		case <-check:
			if _, err := os.Stat(k.box.path(recordFile)); errors.Is(err, os.ErrNotExist) {
				return receipt.Closed, "its files were deleted"
			} else if k.closeIfIdle() {
				return receipt.Expired, "it was idle"
			}
		}
	}
}

func (k *keeper) closeIfIdle() bool {
	k.mu.Lock()
	used := k.lastUsed
	k.mu.Unlock()
	if time.Since(used) < idleTime || k.box.Policy.Tier == MicroVM { // whose processes are out of sight
		return false
	}
	processes, _ := k.cell.Processes()
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closing = processes == 0 && k.clients == 0 && k.lastUsed.Equal(used)
	return k.closing
}

// admit serves a client, unless the box is stopping. One that is not greeted tries again.
func (k *keeper) admit(conn *link.Conn) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closing {
		_ = conn.Close()
		return
	}
	k.clients++
	k.serving.Go(func() {
		defer conn.Close()
		_ = conn.SetReadDeadline(time.Now().Add(20 * time.Second))
		var question request
		if conn.Send(reply{}) == nil {
			if files, err := conn.Receive(&question); err == nil {
				_ = conn.SetReadDeadline(time.Time{})
				k.serve(conn, question, files)
			}
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		if k.clients--; question.Op != opCount && question.Op != opJobs { // watching a box does not keep it up
			k.lastUsed = time.Now()
		}
	})
}

func (k *keeper) serve(conn *link.Conn, question request, files []*os.File) {
	switch question.Op {
	case opRun:
		k.run(conn, question, files)
		return
	case opAttach:
		k.attach(conn, question.Job)
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 25*time.Second)
	defer cancel()
	var answer reply
	var err error
	switch link.Close(files...); question.Op {
	case opDial:
		var socket *os.File
		if socket, err = k.dial(ctx, question); err == nil {
			_ = conn.Send(answer, socket)
			link.Close(socket)
			return
		}
	case opResolve:
		answer.Addresses, err = k.boundary.Resolve(ctx, question.Host, question.Session)
	case opNote:
		_, err = k.log.AppendSync(receipt.Note{Text: question.Text})
	case opCount:
		answer.Count, err = k.cell.Processes()
	case opAllow:
		err = k.allow(ctx, question.Text)
	case opJobs:
		answer.Jobs, err = k.listJobs()
	case opEnd:
		err = k.endJob(question.Job)
	case opStop:
		select {
		case k.stop <- "it was stopped":
		default:
		}
	default:
		err = Errorf(Unavailable, "the box was started by an older h5i; run: h5i box stop %s", k.box.Name)
	}
	if refusal, ok := errors.AsType[egress.Refusal](err); ok {
		err = Errorf(Refused, "%v", refusal)
	} else if errors.Is(err, receipt.ErrUnwritable) {
		err = unwritable(err)
	}
	answer.Error = coded(err, Network)
	_ = conn.Send(answer)
}
