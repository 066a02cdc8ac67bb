package http1

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

// What each response comes to is in e2e, beside what Chromium makes of it. These tests are of the connection.

const (
	ok      = "HTTP/1.1 200 OK\r\n"
	sized   = "Content-Length: 2\r\n\r\nhi"
	chunked = "Transfer-Encoding: chunked\r\n"
	chunks  = "\r\n2\r\nhi\r\n0\r\n\r\n"
)

var reusable = map[string]bool{
	ok + sized:            true,
	ok + chunked + chunks: true,
	ok + chunked + "\n2;a=b\nhi\n0\nX: y\n\n":                         true,
	ok + "Content-Length: 2\r\n" + sized:                              true,
	ok + "no colon\r\n folded\r\nA: \x01\r\n" + sized:                 true,
	"\r\nHTTP/1.1 100 Continue\r\n\r\n" + ok + sized:                  true,
	"HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\n" + sized:           true,
	"HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n":          true,
	"HTTP/1.1 205 Reset\r\n" + chunked + "\r\n":                       false,
	"HTTP/1.1 204 No Content\r\n" + sized:                             false,
	"HTTP/1.0 200 OK\r\n" + sized:                                     false,
	ok + "Connection: x, close\r\n" + sized:                           false,
	ok + sized + "\r\n":                                               false,
	ok + sized + ok + sized:                                           false,
	ok + chunked + chunked + chunks:                                   false,
	ok + chunked + "Content-Length: 2\r\n" + chunks:                   false,
	ok + "Transfer-Encoding: identity\r\n" + sized:                    false,
	ok + chunked + "\r\nzz\r\n":                                       false,
	ok + "Content-Length: 1\r\n" + sized:                              false,
	"HTTP/1.0 200 OK\r\nConnection: keep-alive\r\n" + chunked + sized: false,
}

// connect returns a connection whose server is a function.
func connect(t *testing.T, options Options, serve func(*bufio.Reader, net.Conn)) *Conn {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	server, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	go serve(bufio.NewReader(server), server)
	options.MaxHead = 1 << 10
	c := New(client, options)
	t.Cleanup(func() { _, _ = c.Close(), server.Close() })
	return c
}

func answering(responses ...string) func(*bufio.Reader, net.Conn) {
	return func(in *bufio.Reader, out net.Conn) {
		for _, response := range responses {
			_, _ = http.ReadRequest(in)
			_, _ = io.WriteString(out, response)
		}
	}
}

func exchange(ctx context.Context, c *Conn, upload io.Reader) (string, error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://a.test/", upload)
	response, err := c.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func TestOnlyAConnectionThatLeftNoDoubtIsUsedAgain(t *testing.T) {
	for response, want := range reusable {
		c := connect(t, Options{}, answering(response, ok+"Content-Length: 4\r\n\r\nnext"))
		_, _ = exchange(t.Context(), c, nil)
		if got := c.Reserve() == nil; got != want {
			t.Errorf("%q: reusable is %v", response, got)
		} else if next, err := exchange(t.Context(), c, nil); want && next != "next" {
			t.Errorf("%q: the next response is %q, %v", response, next, err)
		}
	}
}

func TestAnIdleConnectionEndsAtAnyByteOrAtItsClose(t *testing.T) {
	for _, act := range []func(net.Conn){
		func(out net.Conn) { _, _ = io.WriteString(out, ok+sized) },
		func(out net.Conn) { _ = out.Close() },
	} {
		idle, ended := make(chan struct{}), make(chan struct{}, 9)
		c := connect(t, Options{}, func(in *bufio.Reader, out net.Conn) {
			answering(ok+sized)(in, out)
			<-idle
			act(out)
		})
		_, _ = exchange(t.Context(), c, nil)
		c.OnChange(func() { ended <- struct{}{} })
		close(idle)
		if <-ended; c.Reserve() == nil {
			t.Error("it can still be reserved")
		}
	}
}

func TestWhereAHeadMayBeMissingOrCut(t *testing.T) {
	const page, cut = "<h1>An old server</h1>", ok + "A: b"
	for _, test := range []struct {
		options        Options
		response, want string
	}{
		{Options{DefaultPort: true}, page, page},
		{Options{}, page, "error"},
		{Options{DefaultPort: true}, "HTTP/1.1 100 Continue\r\n\r\n" + page, "error"},
		{Options{}, cut, ""},
		{Options{TLS: true}, cut, "error"},
		{Options{}, strings.Repeat("HTTP/1.1 100 Continue\r\n\r\n", 100) + ok + sized, "error"},
	} {
		c := connect(t, test.options, func(in *bufio.Reader, out net.Conn) {
			answering(test.response)(in, out)
			_ = out.Close()
		})
		got, err := exchange(t.Context(), c, nil)
		if err != nil {
			got = "error"
		}
		if got != test.want {
			t.Errorf("%+v gave %q, %v", test, got, err)
		}
	}
}

func TestAnUploadMayBeAnsweredEarlyOrCutOff(t *testing.T) {
	c := connect(t, Options{}, answering("HTTP/1.1 413 Too Large\r\n"+sized))
	if got, err := exchange(t.Context(), c, bytes.NewReader(make([]byte, 32<<20))); got != "hi" || c.Err() == nil {
		t.Errorf("got %q, %v; the connection's error is %v", got, err, c.Err())
	}
	c = connect(t, Options{}, answering())
	if _, err := exchange(t.Context(), c, iotest.ErrReader(errors.New("locked"))); err == nil || err.Error() != "locked" {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsABody(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := exchange(ctx, connect(t, Options{}, answering(ok+"\r\nmore to come")), nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

// canned is a server that has said all it will.
type canned struct {
	net.Conn
	io.Reader
}

func (c canned) Read(p []byte) (int, error)  { return c.Reader.Read(p) }
func (c canned) Write(p []byte) (int, error) { return len(p), nil }
func (c canned) Close() error                { return nil }

// FuzzResponse holds that the way in which bytes arrive changes nothing, and that a plain response is read as net/http reads it.
func FuzzResponse(f *testing.F) {
	for response := range reusable {
		f.Add(response)
	}
	f.Add("http\n\nbody")
	f.Add(ok + "Content-Length: +2, 2\rLocation: a\nLocation: b\n\r\n")
	f.Fuzz(func(t *testing.T, response string) {
		read := func(source io.Reader) (string, error) {
			return exchange(t.Context(), New(canned{Reader: source}, Options{MaxHead: 1 << 10}), nil)
		}
		whole, err := read(strings.NewReader(response))
		dripped, dripErr := read(iotest.OneByteReader(strings.NewReader(response)))
		if whole != dripped || (err == nil) != (dripErr == nil) || len(whole) > len(response) {
			t.Fatalf("at once: %q, %v; byte by byte: %q, %v", whole, err, dripped, dripErr)
		}
		strict, strictErr := http.ReadResponse(bufio.NewReader(strings.NewReader(response)), nil)
		isPlain := strings.HasPrefix(response, ok) && strings.Count(response, "\r") == strings.Count(response, "\r\n") &&
			!strings.Contains(response, " :") && !strings.Contains(response, "\n ") && !strings.Contains(response, "\n\t")
		if err != nil || strictErr != nil || !isPlain {
			return
		}
		if want, err := io.ReadAll(strict.Body); err == nil && string(want) != whole {
			t.Fatalf("the body is %q, and to net/http %q", whole, want)
		}
	})
}
