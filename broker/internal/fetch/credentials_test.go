package fetch

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/renderer/wire"
)

const annsToken = "YW5uOnMzY3JldA==" // ann:s3cret

func (w *world) signedIn(list credential.List, config Config) *Client {
	w.t.Helper()
	list.Secrets, config.Secrets = map[string]string{"PASS": "s3cret"}, new(secret.Vault)
	var err error
	if config.Credentials, err = credential.Open(list, config.Secrets); err != nil {
		w.t.Fatal(err)
	}
	return w.client(allowAll(), config)
}

func annAt(origin string) credential.List {
	return credential.List{Logins: []credential.Login{{User: "ann", Secret: "PASS", Origin: origin}}}
}

func (w *world) guard(path string, inner http.HandlerFunc) {
	w.mux.HandleFunc(path, func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Basic "+annsToken {
			inner(out, r)
			return
		}
		out.Header().Set("WWW-Authenticate", `Basic realm="x"`)
		out.WriteHeader(http.StatusUnauthorized)
	})
}

func TestALoginStaysWithItsOrigin(t *testing.T) {
	w := newWorld(t)
	w.guard("/in", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Cache-Control", "max-age=60")
		_, _ = io.WriteString(out, "inside")
	})
	var retries []bool
	c := w.signedIn(annAt("http://a.test"), Config{Confirm: func(_ context.Context, attempt Attempt) error {
		retries = append(retries, attempt.Retry)
		return nil
	}})
	post := from("http://a.test", wire.Request{URL: "http://a.test/in", Method: "POST", Body: []byte("a=1"), Destination: wire.ForData})
	same(t, "after the challenge", get(c, post)+" "+w.last().body, "inside a=1")
	same(t, "each try is recorded and ended", fmt.Sprint(w.story(), len(w.outcomes), retries), "POST allow, POST allow2 [false true]")
	same(t, "the next needs no challenge", get(c, typed("http://a.test/in"))+fmt.Sprint(len(w.seen())), "inside3")

	for name, request := range map[string]*Request{
		"a redirect":          typed("http://a.test/?to=http://b.test/in"),
		"another port":        typed("http://a.test:8443/in"),
		"without credentials": from("http://a.test", wire.Request{URL: "http://a.test/in", Destination: wire.ForData, Credentials: "omit"}),
	} {
		response, _ := fetchText(c, request)
		same(t, name, fmt.Sprint(response.Status, w.last().Header["Authorization"]), "401 []")
	}
	like(t, "an echo that is sent on", get(c, typed("http://b.test/?"+annsToken)), "refused: the secret PASS*")
}

func TestAWrongPasswordIsNotTriedForEver(t *testing.T) {
	for challenge, want := range map[string]int{"Basic": 2, "Digest+nonce=n": 2, "Digest+nonce=n,stale=true": 4, "Bearer": 1} {
		w := newWorld(t)
		var told []Unauthorized
		c := w.signedIn(annAt("http://a.test"), Config{Unauthorized: func(u Unauthorized) { told = append(told, u) }})
		response, _ := fetchText(c, typed("http://a.test/?status=401&Www-Authenticate="+challenge))
		same(t, challenge, fmt.Sprint(response.Status, len(w.seen()), len(told), told[0].Answered), fmt.Sprint(401, want, 1, want > 1))
	}
}

func TestAWebSocketSignsIn(t *testing.T) {
	w := newWorld(t)
	w.guard("/socket", func(out http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(out, r, nil); err == nil {
			_ = conn.CloseNow()
		}
	})
	c := w.signedIn(annAt("http://a.test"), Config{})
	conn, _, err := c.handshake(t.Context(), c.newHop(from("http://a.test", wire.Request{URL: "ws://a.test/socket", Destination: wire.ForWebSocket})))
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.CloseNow()
	same(t, "story", w.story(), "GET allow, GET allow")
}

func TestAHeaderGoesOnlyWhereAndWhenItShould(t *testing.T) {
	w := newWorld(t)
	c := w.signedIn(credential.List{Opened: "http://app.test", Headers: []credential.Header{
		{Name: "X-Key", Value: "k $H5I_SECRET_PASS", Origin: "http://a.test"},
	}}, Config{})
	data := func(top, method string) *Request {
		return from(top, wire.Request{URL: "http://a.test/", Method: method, Destination: wire.ForData, Mode: cors, Credentials: "omit"})
	}
	for _, step := range []struct {
		name    string
		request *Request
		want    string
	}{
		{"opened", typed("http://a.test/"), "k s3cret"},
		{"a redirect", typed("http://a.test/?to=http://www.a.test/"), ""},
		{"its own page", data("http://a.test", "POST"), "k s3cret"},
		{"the opened page", data("http://app.test", "POST"), "k s3cret"},
		{"another site's page", data("http://b.test", "POST"), ""},
		{"a preflight", data("http://app.test", "PUT"), ""},
	} {
		before := len(w.seen())
		get(c, step.request)
		same(t, step.name+" arrives", len(w.seen()) > before, true)
		same(t, step.name, w.last().Header.Get("X-Key"), step.want)
	}
}

func newClientCertificate(t *testing.T) []byte {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	der, err := x509.CreateCertificate(rand.Reader, new(x509.Certificate), new(x509.Certificate), public, private)
	if err != nil {
		t.Fatal(err)
	}
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
}

// askingServer says how many certificates each request came with.
func askingServer(t *testing.T, ask tls.ClientAuthType, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: ask}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func countCertificates(out http.ResponseWriter, r *http.Request) {
	out.Header().Set("Access-Control-Allow-Origin", "*")
	_, _ = fmt.Fprint(out, len(r.TLS.PeerCertificates))
}

func withCertificate(t *testing.T) credential.List {
	return credential.List{Certificates: []credential.Certificate{{Origin: "https://example.com", PEM: newClientCertificate(t)}}}
}

func TestACertificateSharesNoConnectionAndNoTLSSession(t *testing.T) {
	w := newWorld(t)
	w.tls = askingServer(t, tls.RequestClientCert, countCertificates)
	w.trust()
	c := w.signedIn(withCertificate(t), Config{})
	anonymous := from("https://b.test", wire.Request{URL: "https://example.com/", Destination: wire.ForData, Mode: cors, Credentials: "omit"})
	same(t, "its origin", get(c, typed("https://example.com/")), "1")
	same(t, "another site's request without credentials", get(c, anonymous), "0")
	same(t, "another name on the same server", get(c, typed("https://www.example.com/")), "0")
	same(t, "its origin again", get(c, typed("https://example.com/")), "1")
}

func TestAMissingCertificateNamesTheFlag(t *testing.T) {
	w := newWorld(t)
	w.tls = askingServer(t, tls.RequireAnyClientCert, countCertificates)
	w.trust()
	like(t, "failure", get(w.client(allowAll(), Config{}), typed("https://example.com/")), "network: *--client-cert*")
}

func TestAProxyIsNotShownTheCertificate(t *testing.T) {
	w := newWorld(t)
	server := askingServer(t, tls.RequestClientCert, countCertificates)
	var shown atomic.Int64
	w.tls = askingServer(t, tls.RequestClientCert, func(out http.ResponseWriter, r *http.Request) {
		shown.Add(int64(len(r.TLS.PeerCertificates)))
		far, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		near, _, _ := http.NewResponseController(out).Hijack()
		_, _ = io.Copy(near, strings.NewReader("HTTP/1.1 200 OK\r\n\r\n"))
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	})
	w.trust()
	w.env["HTTPS_PROXY"] = "https://proxy.example.com"
	c := w.signedIn(withCertificate(t), Config{})
	c.config.Dial = func(ctx context.Context, _ string) (net.Conn, error) {
		return systemDial(ctx, w.tls.Listener.Addr().String())
	}
	same(t, "the server's count", get(c, typed("https://example.com/")), "1")
	same(t, "the proxy's count", shown.Load(), 0)
}
