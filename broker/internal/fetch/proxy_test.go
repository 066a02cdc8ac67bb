package fetch

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"h5i.dev/h5i/renderer/wire"
)

// splice joins a proxy's client to the world's server at a port.
func (w *world) splice(client net.Conn, port string) {
	server, _ := w.dial(context.Background(), publicAddress+":"+port)
	go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
	go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
}

func TestTunnelsThroughAProxy(t *testing.T) {
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		w := newWorld(t)
		w.trust()
		w.mux.HandleFunc("/socket", func(out http.ResponseWriter, r *http.Request) {
			if conn, err := websocket.Accept(out, r, nil); err == nil {
				_ = conn.CloseNow()
			}
		})
		var asked []string
		proxy := start(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			asked = append(asked, r.Method+" "+r.RequestURI)
			if r.Header.Get("Proxy-Authorization") != "Basic dTpw" {
				out.WriteHeader(http.StatusProxyAuthRequired)
			} else if _, port, _ := net.SplitHostPort(r.Host); r.Method == http.MethodConnect {
				client, _, _ := http.NewResponseController(out).Hijack()
				_, _ = io.WriteString(client, "HTTP/1.0 200 Connection established\nsloppy\n\n")
				w.splice(client, port)
			}
		}))
		defer proxy.Close()
		through := func(address string) *Client {
			w.env["ALL_PROXY"] = address
			return dialOnly(w.client(allowAll(), Config{}), "tcp", proxy.Listener.Addr().String())
		}
		c := through(strings.Replace(proxy.URL, "//", "//u:p@", 1))
		response, _ := fetchText(c, typed("http://a.test/"))
		same(t, "forwarded", response.Status, 200)
		same(t, "https", get(c, typed("https://example.com/?body=ok"))+w.last().Proto, "okHTTP/2.0")
		conn, _, err := c.handshake(t.Context(), c.newHop(from("http://a.test/", wire.Request{URL: "ws://a.test/socket", Destination: "websocket"})))
		if err != nil {
			t.Fatal(err)
		}
		_ = conn.CloseNow()
		same(t, "the server saw", w.last().RequestURI+w.last().Header.Get("Proxy-Authorization"), "/socket")
		same(t, "the proxy saw", fmt.Sprint(asked), "[GET http://a.test/ CONNECT example.com:443 CONNECT a.test:80]")
		like(t, "with no login", get(through(proxy.URL), typed("https://example.com/")), "network: the proxy would not*407*wants a login*")
	}
}

func TestASOCKSProxyResolvesNames(t *testing.T) {
	w := newWorld(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	asked := make(chan string, 1)
	go func() { // RFC 1928 and 1929
		client, _ := listener.Accept()
		in := bufio.NewReader(client)
		counted := func(skip int) []byte {
			_, _ = in.Discard(skip)
			size, _ := in.ReadByte()
			data := make([]byte, size)
			_, _ = io.ReadFull(in, data)
			return data
		}
		counted(1)
		_, _ = client.Write([]byte{5, 2})
		user, password := counted(1), counted(0)
		_, _ = client.Write([]byte{1, 0})
		asked <- fmt.Sprintf("%s:%s@%s", user, password, counted(4))
		_, _ = in.Discard(2)
		_, _ = client.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
		w.splice(client, "80")
	}()
	w.env["all_proxy"] = "socks5h://u:p@" + listener.Addr().String()
	c := dialOnly(w.client(allowAll(), Config{}), "tcp", listener.Addr().String())
	same(t, "the page", get(c, typed("http://a.test/?body=ok"))+w.last().RequestURI, "ok/?body=ok")
	same(t, "what it was asked, and look-ups", fmt.Sprint(<-asked, " ", w.lookups), "u:p@a.test 0")
}

func TestNothingGoesDirectForABadProxySetting(t *testing.T) {
	w := newWorld(t)
	w.env["HTTPS_PROXY"] = "http://ann:pa#s%s@proxy.test"
	like(t, "the error", get(w.client(allowAll(), Config{}), typed("http://a.test/")), "network: *HTTPS_PROXY is not a proxy's address*")
	same(t, "look-ups and connections", w.lookups+w.dials, 0)
}
