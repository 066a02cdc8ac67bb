package egress

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/netutil"
)

// maxConnections bounds, for each listener, what a box can make the host hold open.
const maxConnections = 512

// ServeRedirected carries the connections that nftables redirected to a listener.
func (b *Boundary) ServeRedirected(listener net.Listener) { b.serve(listener, originalDestination) }

// ServeLoopback carries connections to the host's loopback address that the listener has in the box.
func (b *Boundary) ServeLoopback(listener net.Listener) {
	b.serve(listener, func(conn *net.TCPConn) (netip.AddrPort, error) { return netip.ParseAddrPort(conn.LocalAddr().String()) })
}

func (b *Boundary) serve(listener net.Listener, destination func(*net.TCPConn) (netip.AddrPort, error)) {
	slots := make(chan struct{}, maxConnections)
	for {
		conn, err := listener.Accept()
		inside, ok := conn.(*net.TCPConn)
		if errors.Is(err, net.ErrClosed) {
			return
		} else if !ok {
			time.Sleep(100 * time.Millisecond) // out of descriptors
			continue
		}
		slots <- struct{}{}
		go func() {
			defer func() { <-slots }()
			var outside net.Conn
			to, err := destination(inside)
			if err == nil {
				outside, err = b.Connect(context.Background(), to.Addr().String(), to.Port(), "")
			}
			if err != nil {
				_ = inside.SetLinger(0) // a reset, which no client takes for an empty answer
				_ = inside.Close()
				return
			}
			splice(inside, inside, outside)
		}()
	}
}

// Splice copies both ways until both have ended, and closes both.
func Splice(inside, outside net.Conn) { splice(inside, inside, outside) }

// splice copies both ways until both have ended. from is what inside sends.
func splice(from io.Reader, inside, outside net.Conn) {
	defer inside.Close()
	defer outside.Close()
	carry := func(to net.Conn, from io.Reader) {
		_, err := io.Copy(to, from)
		if half, ok := to.(interface{ CloseWrite() error }); ok && err == nil {
			_ = half.CloseWrite()
		} else {
			_ = to.Close()
		}
	}
	sent := make(chan struct{})
	go func() { carry(outside, from); close(sent) }()
	carry(inside, outside)
	<-sent
}

// ServeProxy is an HTTP proxy, for plain requests and for CONNECT. by says who holds a client's address.
func (b *Boundary) ServeProxy(listener net.Listener, by func(client string) string) {
	connect := func(ctx context.Context, address, client string) (net.Conn, error) {
		host, portText, _ := net.SplitHostPort(address)
		port, err := strconv.ParseUint(portText, 10, 16)
		if err != nil || len(host) > 253 {
			return nil, Refusal("the proxy takes HOST:PORT")
		}
		return b.Connect(ctx, host, uint16(port), by(client))
	}
	fail := func(w http.ResponseWriter, r *http.Request, err error) {
		status := http.StatusBadGateway
		if _, refused := errors.AsType[Refusal](err); refused && b.HangsUp && r.Method != http.MethodConnect {
			panic(http.ErrAbortHandler) // which is how a handler closes its connection
		} else if refused {
			status = http.StatusForbidden
		}
		http.Error(w, err.Error(), status)
	}
	quiet := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		FlushInterval: -1, ErrorHandler: fail, ErrorLog: quiet,
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true,
			DialContext: func(ctx context.Context, _, address string) (net.Conn, error) { return connect(ctx, address, "") }},
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, ErrorLog: quiet, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			forward.ServeHTTP(w, r)
			return
		}
		outside, err := connect(r.Context(), r.Host, r.RemoteAddr)
		if err != nil {
			fail(w, r, err)
			return
		}
		inside, buffered, err := http.NewResponseController(w).Hijack()
		if err != nil {
			_ = outside.Close()
			return
		}
		_, _ = io.WriteString(inside, "HTTP/1.1 200 OK\r\n\r\n")
		early, _ := buffered.Peek(buffered.Reader.Buffered())
		splice(io.MultiReader(strings.NewReader(string(early)), inside), inside, outside)
	})}
	_ = server.Serve(netutil.LimitListener(listener, maxConnections))
}

// ServeSink refuses and records all UDP. A name that is not in the hosts file ends up here.
func (b *Boundary) ServeSink(conn net.PacketConn) {
	packet := make([]byte, 1500)
	var last Attempt
	var lastAt time.Time
	for {
		size, from, err := conn.ReadFrom(packet)
		if err != nil {
			return
		}
		attempt := Attempt{Protocol: "udp", Target: "unknown", Reason: "no UDP leaves a box"}
		var parser dnsmessage.Parser
		head, err := parser.Start(packet[:size])
		question, malformed := parser.Question()
		isQuery := cmp.Or(err, malformed) == nil
		if isQuery {
			name := strings.TrimSuffix(strings.ToLower(question.Name.String()), ".")
			attempt = Attempt{Protocol: "dns", Target: name, Reason: "the name is not among those that the box's net.egress pinned"}
		}
		if attempt != last || time.Since(lastAt) > time.Second { // one look-up asks for each family
			last, lastAt = attempt, time.Now()
			_ = b.Record(attempt)
		}
		if isQuery {
			answer, _ := (&dnsmessage.Message{
				Header:    dnsmessage.Header{ID: head.ID, Response: true, RecursionDesired: head.RecursionDesired, RecursionAvailable: true, RCode: dnsmessage.RCodeNameError},
				Questions: []dnsmessage.Question{question},
			}).Pack()
			_, _ = conn.WriteTo(answer, from)
		}
	}
}
