package share

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/share/wire"
)

const hostArgument = "--as-share"

// RunChild runs a share, if that is what a program's arguments ask for.
func RunChild(args []string) (status int, isChild bool) {
	if len(args) != 1 || args[0] != hostArgument {
		return 0, false
	}
	syscall.CloseOnExec(3)
	starter := os.NewFile(3, "starter")
	o, err := wire.Receive[order](starter)
	if err != nil {
		return 1, true
	}
	h := &host{share: Share{ID: newID("sh_"), Port: o.Port, EndToEnd: !o.Tunnel, Started: time.Now().UTC()}}
	h.life, h.end = context.WithCancelCause(context.Background())
	defer os.RemoveAll(directory(o.Store, h.share.ID))
	defer h.stopCarrier()
	issued, err := h.start(o)
	if wire.Send(starter, replyOf(issued, err)) != nil || err != nil {
		return 1, true
	}
	_ = starter.Close()
	h.await()
	return 0, true
}

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:8]) }

func replyOf(issued Issued, err error) reply {
	failure, isCoded := errors.AsType[*box.Error](err)
	if err != nil && !isCoded {
		failure = box.Errorf(box.Unavailable, "%v", err)
	}
	return reply{issued, failure}
}

// host is the process of one share.
type host struct {
	box     *box.Box
	life    context.Context // its cause is why the share ended
	end     context.CancelCauseFunc
	carrier *carrier
	peer    string
	busy    sync.RWMutex // read-held by each command that is being answered

	mu     sync.Mutex
	share  Share
	grants []*grant
}

func (h *host) start(o order) (_ Issued, err error) {
	if h.box, err = o.Store.Open(o.Box); err != nil {
		return Issued{}, err
	}
	h.share.Box, h.share.BoxID = h.box.Name, h.box.ID
	dir := directory(o.Store, h.share.ID)
	// From there its sockets have short addresses, however long the state's path is.
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chdir(dir)); err != nil {
		return Issued{}, err
	}
	way, carry := "peer to peer", h.carryByPeers
	if o.Tunnel {
		way, carry = "through a Cloudflare tunnel, which is not end to end", h.carryByTunnel
	}
	if err := h.box.Note(h.life, fmt.Sprintf("share %s: opening port %d %s", h.share.ID, o.Port, way)); err != nil {
		return Issued{}, err
	}
	if err := carry(o); err != nil {
		_ = h.note("could not be opened")
		return Issued{}, err
	}
	control, err := net.Listen("unix", controlSocket)
	if err != nil {
		return Issued{}, err
	}
	go wire.Accept(control, h.obey)
	issued, err := h.invite(o.Invitation)
	if app, silence := h.dial(h.life); silence == nil {
		_ = app.Close()
	} else {
		issued.Silent = true
	}
	return issued, err
}

var errBoxStopped = errors.New("the box has stopped")

// note writes to the box's receipt. It does not start a box that has been stopped, as Note alone would.
func (h *host) note(format string, values ...any) error {
	if up, _ := h.box.Running(); !up {
		h.end(errBoxStopped)
		return errBoxStopped
	}
	return h.box.Note(context.Background(), "share "+h.share.ID+": "+fmt.Sprintf(format, values...))
}

// await returns when the share has ended and its guests have been told.
func (h *host) await() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	for check := time.Tick(time.Second); h.life.Err() == nil; {
		select {
		case <-h.life.Done():
		case <-signals:
			h.end(errStopped)
		case <-h.carrier.ended:
			h.end(errors.New("the share's carrier has ended"))
		case <-check:
			if up, _ := h.box.Running(); !up {
				h.end(errBoxStopped)
			} else if _, err := os.Stat(controlSocket); err != nil {
				h.end(errors.New("the share's files were deleted"))
			} else if !h.hasActiveGrant() {
				h.end(errors.New("every ticket has expired or been revoked"))
			}
		}
	}
	h.busy.Lock()
	_ = os.Remove(controlSocket)
	if cause := context.Cause(h.life); !errors.Is(cause, errStopped) { // obey has recorded that
		_ = h.note("ended: %v", cause)
	}
	time.Sleep(300 * time.Millisecond) // for the carrier to pass on the reason
}

var errStopped = errors.New("the host has stopped the share")

func (h *host) obey(conn net.Conn) {
	_ = conn.SetDeadline(time.Now().Add(15 * time.Second))
	question, err := wire.Receive[request](conn)
	if err != nil {
		return
	}
	h.busy.RLock()
	defer h.busy.RUnlock()
	var issued Issued
	switch {
	case h.life.Err() != nil:
		return
	case question.Invite != nil:
		issued, err = h.invite(*question.Invite)
	case question.Revoke != "":
		h.cut(question.Revoke, errRevoked)
		_ = h.note("ticket %s revoked", question.Revoke) // a full disk must not keep a guest in
	case question.Stop:
		h.end(errStopped)
		h.cut("", errStopped)
		_ = h.note("stopped")
	default:
		issued.Share = h.status()
	}
	_ = wire.Send(conn, replyOf(issued, err))
}

// dial reaches the app, on whichever loopback address it chose.
func (h *host) dial(ctx context.Context) (net.Conn, error) {
	return h.box.DialInside(ctx, h.share.Port, h.share.ID)
}
