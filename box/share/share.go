// Package share lets a guest reach one port of a box.
//
// Each share is a process on the host. It alone checks tickets, writes to the
// box's receipt and dials into the box. Its carrier, h5i-p2p or cloudflared, only
// brings it connections. It keeps nothing on disk but its sockets, in shares/ID/.
package share

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/internal/scrub"
	"h5i.dev/h5i/box/share/wire"
	"h5i.dev/h5i/sandbox/egress"
	"h5i.dev/h5i/sandbox/host/daemon"
	"h5i.dev/h5i/sandbox/host/socket"
)

// maxLifetime bounds a ticket.
const maxLifetime = 7 * 24 * time.Hour

// Share is a port that is being shared. It holds no secret.
type Share struct {
	ID        string    `json:"id"`
	Box       string    `json:"box"`
	BoxID     string    `json:"box_id"`
	Port      uint16    `json:"port"`
	EndToEnd  bool      `json:"end_to_end"`    // false for a tunnel
	URL       string    `json:"url,omitempty"` // of a tunnel, without its token
	Addresses []string  `json:"addresses,omitempty"`
	Started   time.Time `json:"started"`
	Grants    []Grant   `json:"tickets"`
	Refusals  int       `json:"refusals"`
}

// Grant is what the host knows of a ticket or link.
type Grant struct {
	ID      string    `json:"id"`
	Label   string    `json:"label,omitempty"`
	Expires time.Time `json:"expires"`
	State   string    `json:"state"`  // active, expired or revoked
	Visits  int       `json:"visits"` // connections, or through a tunnel requests
	Live    int       `json:"live"`
}

// Invitation asks for a ticket.
type Invitation struct {
	Label    string
	Lifetime time.Duration
}

// Issued is a new ticket, or for a tunnel a link. It cannot be shown again.
type Issued struct {
	Share    Share     `json:"share"`
	TicketID string    `json:"ticket_id"`
	Ticket   string    `json:"ticket,omitempty"`
	Link     string    `json:"link,omitempty"`
	Expires  time.Time `json:"expires"`
	Silent   bool      `json:"silent,omitempty"` // nothing answered on the port as the share began
}

// Options say what to share, and by which way.
type Options struct {
	Invitation
	Port           uint16
	Tunnel         bool
	Relays, Listen []string // multiaddresses
}

// order tells a new share's process what to do.
type order struct {
	Options
	Store   box.Store
	Box     string
	Carrier string // the program's path
}

type request struct {
	Invite *Invitation
	Revoke string
	Stop   bool
}

type reply struct {
	Issued
	Error *box.Error
}

const controlSocket, gateSocket = "control", "gate"

func (i Invitation) check() error {
	if i.Lifetime < time.Second || i.Lifetime > maxLifetime {
		return box.Errorf(box.Usage, "--expires takes from 1s to 7d, such as 30m")
	} else if len(i.Label) > 60 || wire.Printable(i.Label) != i.Label {
		return box.Errorf(box.Usage, "--label takes one line of up to 60 bytes")
	}
	return nil
}

// Transport returns the path of h5i-p2p, which is beside this program.
func Transport() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	path := filepath.Join(filepath.Dir(self), "h5i-p2p")
	if _, missing := exec.LookPath(path); err != nil || missing != nil {
		return "", box.Errorf(box.Unavailable, "sharing needs the program %s; install.sh installs it, or in a checkout run: go build -o %[1]s ./cmd/h5i-p2p", path)
	}
	return path, nil
}

func checkPort(b *box.Box, port uint16) error {
	if port == 0 {
		return box.Errorf(box.Usage, "add --port N: the port on which the app listens inside the box")
	} else if !b.HasOwnNetwork() {
		return box.Errorf(box.Refused, "box %s uses the host's network, so its port %d is the host's; create one with --isolation supervised, or with net.mode = \"deny\"", b.Name, port)
	}
	rules, _ := egress.Parse(b.Effective().Egress) // checked when the box was made
	for _, rule := range rules {
		if _, isLoopback := egress.Loopback(rule.Host); isLoopback && slices.Contains(rule.Ports(), port) {
			return box.Errorf(box.Refused, "port %d of box %s leads to the host's, by its net.egress; run the app on another", port, b.Name)
		}
	}
	return nil
}

// Start shares a port until its last ticket ends, or the box stops. A program that calls it must call RunChild first.
func Start(store box.Store, b *box.Box, options Options) (Issued, error) {
	err := options.check()
	if err == nil {
		err = checkPort(b, options.Port)
	}
	if err != nil {
		return Issued{}, err
	}
	o := order{Options: options, Store: store, Box: b.Name}
	if !options.Tunnel {
		o.Carrier, err = Transport()
	} else if o.Carrier, err = exec.LookPath("cloudflared"); err != nil {
		err = box.Errorf(box.Unavailable, "--tunnel needs cloudflared on the PATH; install it, or share peer to peer without --tunnel")
	}
	if err != nil {
		return Issued{}, err
	}
	ours, theirs, err := socket.Pair()
	if err != nil {
		return Issued{}, err
	}
	defer ours.Close()
	if err := errors.Join(daemon.Start([]string{hostArgument}, "/", scrub.Withhold(os.Environ()), theirs), theirs.Close()); err != nil {
		return Issued{}, err
	}
	return exchange(ours, o)
}

func exchange[T any](conn io.ReadWriter, question T) (Issued, error) {
	var answer reply
	if wire.Send(conn, question) != nil || json.NewDecoder(conn).Decode(&answer) != nil {
		return Issued{}, box.Errorf(box.Unavailable, "the share has ended, or does not answer; see: h5i box share ls")
	} else if answer.Error != nil {
		return Issued{}, answer.Error
	}
	return answer.Issued, nil
}

func directory(store box.Store, id string) string { return filepath.Join(string(store), "shares", id) }

func ask(store box.Store, id string, question request) (Issued, error) {
	dir := directory(store, id)
	conn, err := socket.Dial(filepath.Join(dir, controlSocket))
	if errors.Is(err, syscall.ECONNREFUSED) { // its process was killed, unless it is only now starting
		if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.RemoveAll(dir)
		}
	}
	if err != nil {
		return Issued{}, err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(15 * time.Second))
	return exchange(conn, question)
}

// List returns the active shares, oldest first.
func List(store box.Store) ([]Share, error) {
	entries, err := os.ReadDir(directory(store, ""))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	shares := []Share{}
	for _, entry := range entries {
		if answer, err := ask(store, entry.Name(), request{}); err == nil {
			shares = append(shares, answer.Share)
		}
	}
	slices.SortFunc(shares, func(a, b Share) int { return a.Started.Compare(b.Started) })
	return shares, nil
}

// Find returns the shares that name means: that of an id, or those of a box.
func Find(store box.Store, name string) ([]Share, error) {
	shares, err := List(store)
	if shares = slices.DeleteFunc(shares, func(s Share) bool { return s.ID != name && s.Box != name }); err == nil && len(shares) == 0 {
		err = box.Errorf(box.Usage, "no share or shared box is named %.60q; see: h5i box share ls", name)
	}
	return shares, err
}

// Invite issues another ticket for a share.
func Invite(store box.Store, id string, invitation Invitation) (Issued, error) {
	if err := invitation.check(); err != nil {
		return Issued{}, err
	}
	return ask(store, id, request{Invite: &invitation})
}

// Revoke ends the tickets with that id or label, and returns their ids once their connections are cut.
func Revoke(store box.Store, name string) (ids []string, err error) {
	shares, err := List(store)
	for _, s := range shares {
		for _, g := range s.Grants {
			if g.ID == name || name != "" && strings.EqualFold(g.Label, name) {
				_, failure := ask(store, s.ID, request{Revoke: g.ID})
				ids, err = append(ids, g.ID), errors.Join(err, failure)
			}
		}
	}
	if len(ids) == 0 && err == nil {
		err = box.Errorf(box.Usage, "no ticket has that id or label; h5i box share ls lists them, and h5i box share stop ends a whole share")
	}
	return ids, err
}

// Stop ends a share, and returns once its connections are cut.
func Stop(store box.Store, id string) error {
	_, err := ask(store, id, request{Stop: true})
	return err
}
