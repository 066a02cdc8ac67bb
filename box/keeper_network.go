package box

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/cell"
	"h5i.dev/h5i/sandbox/egress"
)

// The keeper's ports on a box's own loopback.
const (
	modelPort = cell.RedirectPort + 1
	proxyPort = cell.RedirectPort + 2
)

const (
	modelDestination   = "model"
	serviceDestination = "service"
	// maxRefusals keeps a box from filling the disk through its receipt.
	maxRefusals = 100_000
)

func loopback(port uint16) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port)
}

// record makes an allowed request durable before it is made.
func (k *keeper) record(request receipt.Request) (err error) {
	request.Lane = HostObserved
	if request.Decision == receipt.Allow {
		_, err = k.log.AppendSync(request)
	} else if count := k.refusals.Add(1); count < maxRefusals {
		_, err = k.log.Append(request)
	} else if count == maxRefusals {
		_, err = k.log.Append(receipt.Note{Text: fmt.Sprintf("after %d refusals, further ones are not recorded until the box starts again", maxRefusals)})
	}
	return err
}

func decision(allowed bool) receipt.Decision {
	if allowed {
		return receipt.Allow
	}
	return receipt.Deny
}

func (k *keeper) recordAttempt(a egress.Attempt) error {
	if !a.Allowed && a.By == "" {
		k.noteRefusal(hostToAllow(a.Protocol, a.Target))
	}
	return k.record(receipt.Request{Method: strings.ToUpper(a.Protocol), URL: a.Target, Destination: a.By, Decision: decision(a.Allowed), Reason: a.Reason})
}

// pin resolves a supervised box's hosts, and returns them as lines of a hosts file.
func (k *keeper) pin(ctx context.Context) string {
	if k.box.Policy.Tier != Supervised {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	hosts, failures := k.boundary.Pin(ctx)
	if hosts != "" {
		_, _ = k.log.Append(receipt.Note{Text: "pinned " + strings.ReplaceAll(strings.TrimSpace(hosts), "\n", ", ")})
	}
	for _, failure := range failures {
		_, _ = k.log.Append(receipt.Note{Text: "not pinned, and so out of commands' reach until the box starts again: " + failure.Error()})
	}
	return hosts
}

// listen opens the keeper's sockets inside the box, before anything else can take their ports.
func (k *keeper) listen() (failure error) {
	p := k.box.Policy
	serve := func(address netip.AddrPort, server func(net.Listener)) error {
		listener, err := k.cell.Listen(address)
		if err == nil {
			go server(listener)
		}
		return err
	}
	if p.Agent != "" || len(p.Services) > 0 {
		k.model = k.credentialProxy()
		address := loopback(modelPort)
		if !p.privateNet() {
			address = loopback(0)
		}
		listener, err := k.cell.Listen(address)
		if err != nil {
			return err
		}
		k.modelAddress = listener.Addr().String()
		go k.model.Serve(listener)
		if p.Agent == Codex && !p.privateNet() { // where the port is new each time
			_ = k.box.pointCodex(k.modelAddress) // a box that has spoiled the file must still start
		}
	}
	if !p.privateNet() || p.Tier == MicroVM {
		return nil
	}
	failure = serve(loopback(proxyPort), func(listener net.Listener) {
		k.boundary.ServeProxy(listener, func(client string) string {
			found, _ := k.sessions.Load(client)
			session, _ := found.(string)
			return session
		})
	})
	for _, address := range hostLoopbacks(k.boundary.Rules()) {
		failure = errors.Join(failure, serve(address, k.boundary.ServeLoopback))
	}
	if p.Tier != Supervised {
		return failure
	}
	for _, own := range []netip.Addr{loopback(0).Addr(), netip.IPv6Loopback()} {
		sink, err := k.cell.ListenPacket(netip.AddrPortFrom(own, cell.SinkPort))
		if err == nil {
			go k.boundary.ServeSink(sink)
			err = serve(netip.AddrPortFrom(own, cell.RedirectPort), k.boundary.ServeRedirected)
		}
		if own.Is4() { // the kernel may have no IPv6
			failure = errors.Join(failure, err)
		}
	}
	return failure
}

// hostLoopbacks are the loopback addresses that lead to the host's, since net.egress lists them.
func hostLoopbacks(rules egress.List) (addresses []netip.AddrPort) {
	for _, rule := range rules {
		for _, port := range rule.Ports() {
			if address, is := egress.Loopback(rule.Host); is && !slices.Contains(addresses, netip.AddrPortFrom(address, port)) {
				addresses = append(addresses, netip.AddrPortFrom(address, port))
			}
		}
	}
	return addresses
}

// dial connects from inside the box, for a client on the host.
func (k *keeper) dial(ctx context.Context, question request) (*os.File, error) {
	host, port, session := question.Host, question.Port, question.Session
	target := net.JoinHostPort(host, strconv.Itoa(int(port)))
	address, isLoopback := egress.Loopback(host)
	to := netip.AddrPortFrom(address, port)
	staysInside := isLoopback && !slices.Contains(hostLoopbacks(k.boundary.Rules()), to)
	switch {
	case staysInside && k.box.HasOwnNetwork() && port >= cell.RedirectPort && port <= proxyPort:
		return nil, Errorf(Refused, "port %d of a box is h5i's own", port)
	case !staysInside && question.Inside:
		return nil, Errorf(Refused, "port %d of box %s leads to the host's own", port, k.box.Name)
	case !staysInside && !k.box.HasOwnNetwork():
		return nil, Errorf(Usage, "box %s shares the host's network, so dial %s directly", k.box.Name, target)
	case !staysInside:
		to = loopback(proxyPort)
	}
	conn, err := k.cell.Dial(ctx, to)
	if err != nil {
		return nil, Errorf(Network, "nothing answers at %s inside box %s (%v); its loopback is its own, so start the server with h5i box run", target, k.box.Name, err)
	}
	defer conn.Close()
	if !staysInside {
		err = k.passBoundary(ctx, conn, target, session)
	} else if session != "" {
		err = k.recordAttempt(egress.Attempt{Protocol: "tcp", Target: target, By: session, Allowed: true, Reason: "inside the box"})
	}
	if err != nil {
		return nil, err
	}
	return conn.File()
}

// passBoundary asks the box's proxy for a tunnel, as a command inside could.
func (k *keeper) passBoundary(ctx context.Context, conn *net.TCPConn, target, session string) error {
	k.sessions.Store(conn.LocalAddr().String(), session)
	defer k.sessions.Delete(conn.LocalAddr().String())
	deadline, _ := ctx.Deadline()
	_ = conn.SetDeadline(deadline)
	if strings.ContainsAny(target, " \r\n") {
		return Errorf(Usage, "%q is no host", target)
	}
	if _, err := fmt.Fprintf(conn, "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n\r\n", target); err != nil {
		return err
	}
	// A byte at a time, so as to take nothing of what the server says first.
	response, err := http.ReadResponse(bufio.NewReader(byteReader{conn}), &http.Request{Method: http.MethodConnect})
	if err != nil || response.StatusCode == http.StatusOK {
		return err
	}
	reason, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
	if response.StatusCode == http.StatusForbidden {
		return egress.Refusal(strings.TrimSpace(string(reason)))
	}
	return errors.New(strings.TrimSpace(string(reason)))
}

type byteReader struct{ io.Reader }

func (r byteReader) Read(buffer []byte) (int, error) {
	return r.Reader.Read(buffer[:min(1, len(buffer))])
}
