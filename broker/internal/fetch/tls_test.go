package fetch

import (
	"bufio"
	"bytes"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/e2e/testenv"
)

// sharedKey is that of every certificate here, since making one is slow.
var sharedKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	return key
})

// issue makes a certificate for a host, or for an authority if the name has no dot. A nil issuer is itself.
func issue(name string, issuer *x509.Certificate, issuerURLs ...string) *x509.Certificate {
	template := &x509.Certificate{
		SerialNumber: big.NewInt(0x7abbccdd), Subject: pkix.Name{CommonName: name}, IssuingCertificateURL: issuerURLs,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), BasicConstraintsValid: true,
	}
	if template.IsCA = !strings.Contains(name, "."); !template.IsCA {
		template.DNSNames = []string{name}
	}
	if issuer == nil {
		issuer = template
	}
	der, _ := x509.CreateCertificate(rand.Reader, template, issuer, sharedKey().Public(), sharedKey())
	certificate, _ := x509.ParseCertificate(der)
	return certificate
}

// pemFile writes a certificate with its key.
func pemFile(t *testing.T, certificate *x509.Certificate) string {
	content := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})
	content = append(content, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(sharedKey())})...)
	path := filepath.Join(t.TempDir(), "certificate.pem")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (w *world) trustRoot() *x509.Certificate {
	root := issue("root", nil)
	w.env["SSL_CERT_FILE"] = pemFile(w.t, root)
	return root
}

// present replaces the world's TLS server with one that shows a chain.
func (w *world) present(chain ...[]byte) {
	w.tls = httptest.NewUnstartedServer(w)
	w.tls.EnableHTTP2, w.tls.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	w.tls.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: chain, PrivateKey: sharedKey()}}}
	w.tls.StartTLS()
	w.t.Cleanup(w.tls.Close)
}

func (w *world) offer(path string, body []byte) {
	w.mux.HandleFunc(path, func(out http.ResponseWriter, _ *http.Request) { _, _ = out.Write(body) })
}

func TestANegativeSerialNumberIsTaken(t *testing.T) {
	w := newWorld(t)
	leaf := issue("a.test", w.trustRoot())
	negate := func(der []byte) []byte {
		return bytes.Replace(der, []byte("\x7a\xbb\xcc\xdd"), []byte("\xfa\xbb\xcc\xdd"), 1)
	}
	digest := sha256.Sum256(negate(leaf.RawTBSCertificate))
	signature, _ := sharedKey().Sign(rand.Reader, digest[:], crypto.SHA256)
	w.present(bytes.Replace(negate(leaf.Raw), leaf.Signature, signature, 1))
	same(t, "the serial's sign", w.tls.Certificate().SerialNumber.Sign(), -1)
	same(t, "the page", get(w.client(allowAll(), Config{}), typed("https://a.test/?body=ok")), "ok")
}

func TestMissingIntermediatesAreFetchedThroughTheGate(t *testing.T) {
	w := newWorld(t)
	upper := issue("upper", w.trustRoot(), "http://ca.test/root")
	lower := issue("lower", upper, "ldap://ca.test/upper", "http://ca.test/gone", "http://ca.test/upper")
	w.present(issue("a.test", lower, "http://ca.test/lower").Raw)
	w.offer("/lower", lower.Raw)
	w.offer("/upper", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: upper.Raw}))

	_, err := w.client(policy.Options{Allow: []string{"a.test"}}, Config{}).Do(t.Context(), typed("https://a.test/"))
	failure, _ := errors.AsType[*Error](err)
	like(t, "refused", failure.Message, "the certificate of a.test is not trusted: the server left out*ca.test is not in the allowlist*")
	same(t, "the flag", failure.Refusal.Flag, "--allow-assets ca.test")
	same(t, "records and hits", fmt.Sprint(w.story(), " ", len(w.seen())), "GET allow, GET deny 0")

	c := w.client(policy.Options{Allow: []string{"a.test"}, AllowAssets: []string{"ca.test"}}, Config{})
	c.config.Credentials, _ = credential.Open(credential.List{Headers: []credential.Header{{Name: "Cookie", Value: "b=2", Origin: "http://ca.test"}}}, c.config.Secrets)
	c.config.Jar.SetDocumentCookie(parse("http://ca.test/"), parse("http://ca.test/"), "a=1")
	same(t, "admitted", get(c, typed("https://a.test/?body=ok")), "ok")
	w.tls.CloseClientConnections()
	same(t, "on a new connection", get(c, typed("https://a.test/?body=again")), "again")
	var asked []string
	for _, hit := range w.seen()[:3] {
		d := w.decisions[hit.recorded-1]
		same(t, "its record", fmt.Sprint(d.URL, " ", d.Destination), hit.url+" certificate")
		asked = append(asked, hit.URL.Path+hit.Header.Get("Cookie")+hit.Referer())
	}
	same(t, "fetched", fmt.Sprint(asked, len(w.seen())), "[/lower /gone /upper] 6") // of the three, only the one that failed is asked for again
}

func TestAFetchedCertificateIsNotTrustedForThat(t *testing.T) {
	w := newWorld(t)
	root, stranger := w.trustRoot(), issue("stranger", nil)
	middle := issue("middle", root)
	w.offer("/stranger", stranger.Raw)
	w.offer("/middle", middle.Raw)
	w.mux.HandleFunc("/endless/{name}", func(out http.ResponseWriter, r *http.Request) {
		above := r.PathValue("name") + "x"
		_, _ = out.Write(issue(r.PathValue("name"), issue(above, nil), "http://ca.test/endless/"+above).Raw)
	})
	for want, leaf := range map[string]*x509.Certificate{
		"network: *unknown authority*SSL_CERT_FILE*": issue("a.test", stranger, "http://ca.test/stranger"),
		"network: *valid for b.test*":                issue("b.test", middle, "http://ca.test/middle"),
		"network: *answered with no certificate*":    issue("a.test", middle, "http://ca.test/?body=hello"),
		"network: *unknown authority*":               issue("a.test", issue("x", nil), "http://ca.test/endless/x"),
		"network: *cannot be fetched*not trusted*":   issue("a.test", middle, "http://ca.test/?to=https://a.test/"),
		"refused: *private address*":                 issue("a.test", middle, w.plain.URL+"/middle"),
	} {
		w.present(leaf.Raw)
		like(t, leaf.IssuingCertificateURL[0], get(w.client(allowAll(), Config{}), typed("https://a.test/")), want)
	}
	for _, hit := range w.seen() {
		same(t, "the host that was asked", hit.Host, "ca.test")
	}
}

func TestAnIntermediateMayComeInABundle(t *testing.T) {
	middle := issue("middle", nil)
	bundle, err := exec.Command(testenv.Program(t, "openssl"), "crl2pkcs7", "-nocrl", "-outform", "DER", "-certfile", pemFile(t, middle)).Output()
	if found, _ := parseIssuers(bundle); err != nil || len(found) != 1 || !found[0].Equal(middle) {
		t.Errorf("got %v, %v", found, err)
	}
}

// dialOnly has a client reach one server of the test's own, whatever it asks for.
func dialOnly(c *Client, network, address string) *Client {
	c.config.Dial = func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	return c
}

// startOpenSSL returns the address of OpenSSL's own web server, whose page describes the connection.
func startOpenSSL(t *testing.T, certificate *x509.Certificate, flags ...string) string {
	flags = append([]string{"s_server", "-www", "-accept", "127.0.0.1:0", "-cert", pemFile(t, certificate)}, flags...)
	server := exec.CommandContext(t.Context(), testenv.Program(t, "openssl"), flags...)
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "ACCEPT "); found {
			return address
		}
	}
	t.Fatal("openssl did not start")
	return ""
}

func TestRSAKeyExchangeIsTheLastChoice(t *testing.T) {
	w := newWorld(t)
	leaf := issue("a.test", w.trustRoot())
	for offered, want := range map[string]string{
		"AES128-GCM-SHA256": "AES128-GCM-SHA256", "AES256-SHA": "AES256-SHA", "AES128-GCM-SHA256:ECDHE-RSA-AES128-SHA": "ECDHE-RSA-AES128-SHA",
	} {
		c := dialOnly(w.client(allowAll(), Config{}), "tcp", startOpenSSL(t, leaf, "-tls1_2", "-cipher", offered))
		like(t, offered, get(c, typed("https://a.test/")), "*Cipher is "+want+"\n*")
	}
}

// apacheConfig asks for a client certificate on one path, which TLS 1.2 does by renegotiating, and HTTP/2 cannot do.
const apacheConfig = `ServerName a.test
ServerRoot DIR
DefaultRuntimeDir DIR
PidFile DIR/pid
ErrorLog DIR/errors
LoadModule mpm_event_module MODULES/mod_mpm_event.so
LoadModule authz_core_module MODULES/mod_authz_core.so
LoadModule headers_module MODULES/mod_headers.so
LoadModule http2_module MODULES/mod_http2.so
LoadModule ssl_module MODULES/mod_ssl.so
User nobody
Group nogroup
StartServers 1
Listen ADDRESS
Protocols h2 http/1.1
SSLEngine on
SSLProtocol TLSv1.2
SSLCertificateFile LEAF
SSLCACertificateFile AUTHORITY
Header always set Seen "expr=%{SERVER_PROTOCOL} %{SSL:SSL_CLIENT_S_DN_CN}"
<Location /private>
	SSLVerifyClient optional
</Location>
`

func startApache(w *world, root *x509.Certificate) (address string) {
	t, dir := w.t, w.t.TempDir()
	program := testenv.Program(t, "/usr/sbin/apache2") // Debian's, whose modules are at a known place
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address = free.Addr().String()
	_ = free.Close()
	config := strings.NewReplacer("DIR", dir, "MODULES", "/usr/lib/apache2/modules", "ADDRESS", address,
		"LEAF", pemFile(t, issue("a.test", root)), "AUTHORITY", w.env["SSL_CERT_FILE"]).Replace(apacheConfig)
	_ = os.WriteFile(dir+"/config", []byte(config), 0o600)
	runDaemon(t, dir, exec.Command(program, "-X", "-f", dir+"/config"))
	return address
}

func TestApacheMayAskForHTTP1AndThenRenegotiate(t *testing.T) {
	w := newWorld(t)
	root := w.trustRoot()
	own, _ := os.ReadFile(pemFile(t, issue("ann.test", root)))
	given := credential.List{Certificates: []credential.Certificate{{Origin: "https://a.test", PEM: own}}}
	c := dialOnly(w.signedIn(given, Config{}), "tcp", startApache(w, root))
	response, text := fetchText(c, typed("https://a.test/"))
	like(t, "a public path: "+text, response.Header("seen"), "HTTP/2*")
	response, text = fetchText(c, post("https://a.test/private"))
	same(t, "the private one: "+text, response.Header("seen"), "HTTP/1.1 ann.test")
	same(t, "records", w.story()+w.decisions[len(w.decisions)-1].Reason, "GET allow, POST allow, POST allow"+"retry, as "+string(wantsHTTP1))
}
