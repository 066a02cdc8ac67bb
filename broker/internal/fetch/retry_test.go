package fetch

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"

	"h5i.dev/h5i/e2e/testenv"
	"h5i.dev/h5i/renderer/wire"
)

// turnAway has the world's TLS server meet so many requests of HTTP/2 with a frame, and answer the others with 204.
func (w *world) turnAway(times int64, send func(frames *http2.Framer, stream uint32) (hangUp bool)) {
	var met atomic.Int64
	serve := func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
		_, _ = io.ReadFull(conn, make([]byte, len(http2.ClientPreface)))
		frames := http2.NewFramer(conn, conn)
		_ = frames.WriteSettings()
		for frame, err := frames.ReadFrame(); err == nil; frame, err = frames.ReadFrame() {
			head := frame.Header()
			switch {
			case head.StreamID == 0 || !head.Flags.Has(http2.FlagDataEndStream):
			case met.Add(1) > times:
				var block bytes.Buffer
				_ = hpack.NewEncoder(&block).WriteField(hpack.HeaderField{Name: ":status", Value: "204"})
				_ = frames.WriteHeaders(http2.HeadersFrameParam{StreamID: head.StreamID, BlockFragment: block.Bytes(), EndStream: true, EndHeaders: true})
			case send(frames, head.StreamID):
				return
			}
		}
	}
	w.tls = httptest.NewUnstartedServer(w)
	w.tls.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	w.tls.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": serve}
	w.tls.StartTLS()
	w.t.Cleanup(w.tls.Close)
	w.trust()
}

func post(url string) *Request {
	return from(url, wire.Request{Method: "POST", URL: url, Body: []byte("a=1")})
}

func TestWhatAServerOfHTTP2DidNotProcessIsSentAgain(t *testing.T) {
	type sender = func(*http2.Framer, uint32) bool
	reset := func(code http2.ErrCode) sender {
		return func(frames *http2.Framer, stream uint32) bool { return frames.WriteRSTStream(stream, code) != nil }
	}
	goAway := func(last uint32, code http2.ErrCode) sender {
		return func(frames *http2.Framer, _ uint32) bool {
			return frames.WriteGoAway(last, code, []byte("HTTP_1_1_REQUIRED")) != nil || last > 0
		}
	}
	for name, test := range map[string]struct {
		times   int64
		send    sender
		want    string
		records int
		reason  retryReason
	}{
		"refused":                 {2, reset(http2.ErrCodeRefusedStream), "", 3, notProcessed},
		"gone away":               {2, goAway(0, http2.ErrCodeNo), "", 3, notProcessed},
		"gone away in error":      {1, goAway(0, http2.ErrCodeInternal), "", 2, notProcessed},
		"HTTP/1.1 for the stream": {9, reset(http2.ErrCodeHTTP11Required), "by HTTP/1.1", 2, wantsHTTP1},
		"HTTP/1.1 for all":        {9, goAway(0, http2.ErrCodeHTTP11Required), "by HTTP/1.1", 2, wantsHTTP1},
		"perhaps processed":       {1, goAway(1, http2.ErrCodeNo), "network: *", 1, ""},
		"reset in error":          {1, reset(http2.ErrCodeInternal), "network: *", 1, ""},
		"reset for the protocol":  {1, reset(http2.ErrCodeProtocol), "network: *", 1, ""},
		"always refused":          {99, reset(http2.ErrCodeRefusedStream), "network: *REFUSED_STREAM*", 1 + maxUnprocessed, notProcessed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.turnAway(test.times, test.send)
			approvals := 0
			c := w.client(allowAll(), Config{Confirm: func(_ context.Context, attempt Attempt) error {
				if !attempt.Retry {
					approvals++
				}
				return nil
			}})
			like(t, "the answer", get(c, post("https://example.com/?body=by+HTTP/1.1")), test.want)
			same(t, "records, outcomes and approvals", fmt.Sprint(len(w.decisions), len(w.outcomes), approvals), fmt.Sprint(test.records, test.records, 1))
			like(t, "the last record", w.decisions[len(w.decisions)-1].Reason, "*"+string(test.reason))
			if test.reason == wantsHTTP1 {
				get(c, post("https://example.com/"))
				same(t, "the next goes straight there", fmt.Sprint(len(w.decisions), w.last().body), "3a=1")
			}
		})
	}
}

func TestA408OnAnOldConnectionIsRetriedIfThatIsSafe(t *testing.T) {
	for method, want := range map[string]int{"GET": 200, "POST": 408} {
		w := newWorld(t)
		var met atomic.Bool
		w.mux.HandleFunc("/late", func(out http.ResponseWriter, _ *http.Request) {
			if !met.Swap(true) {
				out.WriteHeader(http.StatusRequestTimeout)
			}
		})
		c := w.client(allowAll(), Config{})
		get(c, typed("http://a.test/"))
		response, _ := fetchText(c, from("http://a.test/", wire.Request{Method: method, URL: "http://a.test/late"}))
		same(t, method, fmt.Sprint(response.Status, len(w.decisions)), fmt.Sprint(want, len(w.seen())))
	}
}

const nginxConfig = `daemon off; pid DIR/pid; error_log DIR/errors; events {}
http {
	access_log DIR/access;
	client_body_temp_path DIR; proxy_temp_path DIR; fastcgi_temp_path DIR; uwsgi_temp_path DIR; scgi_temp_path DIR;
	server { listen unix:DIR/socket ssl http2; ssl_certificate PEM; ssl_certificate_key PEM; MORE return 200 $server_protocol; }
}`

// daemon is a real server, with its files in a folder.
type daemon struct {
	*os.Process
	dir string
}

func startNginx(w *world, more string) daemon {
	t := w.t
	program, err := exec.LookPath("/usr/sbin/nginx") // which is not on every user's PATH
	if err != nil {
		program = testenv.Program(t, "nginx")
	}
	dir, err := os.MkdirTemp("", "nginx") // a short path, for the socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	config := strings.NewReplacer("DIR", dir, "PEM", pemFile(t, issue("a.test", w.trustRoot())), "MORE", more).Replace(nginxConfig)
	_ = os.WriteFile(dir+"/config", []byte(config), 0o600)
	return runDaemon(t, dir, exec.Command(program, "-e", dir+"/errors", "-c", dir+"/config"))
}

func runDaemon(t *testing.T, dir string, server *exec.Cmd) daemon {
	server.Stderr = t.Output()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() })
	n := daemon{server.Process, dir}
	n.await(t, "its start", func() bool { return n.read("pid") != "" })
	return n
}

func (n daemon) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(n.dir, name))
	return string(content)
}

func (n daemon) await(t *testing.T, what string, holds func() bool) {
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s; the server says: %s", what, n.read("errors"))
		}
	}
}

// postAtOnce checks that each request is answered, and that nginx has processed each exactly once.
func (n daemon) postAtOnce(t *testing.T, c *Client, count int) {
	var running sync.WaitGroup
	for i := range count {
		running.Go(func() { same(t, "a POST", get(c, post(fmt.Sprint("https://a.test/", i))), "HTTP/2.0") })
	}
	running.Wait()
	n.await(t, "its log", func() bool { return t.Failed() || strings.Count(n.read("access"), "POST") >= count })
	for i := range count {
		same(t, "times processed", strings.Count(n.read("access"), fmt.Sprint("POST /", i, " ")), 1)
	}
}

// distantConn keeps what a server sends on its way, and so the news of its close, while hold is set.
type distantConn struct {
	net.Conn
	hold, holding atomic.Bool
	lost          atomic.Int64 // bytes that were written meanwhile
}

func (d *distantConn) Read(p []byte) (int, error) {
	n, err := d.Conn.Read(p)
	for ; d.hold.Load(); time.Sleep(time.Millisecond) {
		d.holding.Store(true)
	}
	return n, err
}

func (d *distantConn) Write(p []byte) (int, error) {
	n, err := d.Conn.Write(p)
	if d.holding.Load() {
		d.lost.Add(int64(len(p)))
		return len(p), nil
	}
	return n, err
}

func TestNoPOSTIsLostToAGracefulReloadOfNginx(t *testing.T) {
	w := newWorld(t)
	server, c := startNginx(w, ""), w.client(allowAll(), Config{})
	first := new(distantConn)
	c.config.Dial = func(context.Context, string) (net.Conn, error) {
		conn, err := net.Dial("unix", server.dir+"/socket")
		if first.Conn == nil {
			first.Conn, conn = conn, first
		}
		return conn, err
	}
	same(t, "before", get(c, typed("https://a.test/")), "HTTP/2.0")
	first.hold.Store(true)
	defer first.hold.Store(false)
	_ = server.Signal(syscall.SIGHUP)
	server.await(t, "its GOAWAY", first.holding.Load)
	go func() {
		for ; t.Context().Err() == nil && (first.lost.Load() == 0 || strings.Count(w.story(), "POST") < 5); time.Sleep(time.Millisecond) {
		}
		first.hold.Store(false)
	}()
	server.postAtOnce(t, c, 5)
	same(t, "records: one GET, and two for each POST", len(w.decisions), 11)
}

func TestNoPOSTIsLostToTheLimitsOfNginx(t *testing.T) {
	for _, limit := range []string{"keepalive_requests 10;", "http2_max_concurrent_streams 4;"} {
		w := newWorld(t)
		server := startNginx(w, limit)
		server.postAtOnce(t, dialOnly(w.client(allowAll(), Config{}), "unix", server.dir+"/socket"), 30)
	}
}
