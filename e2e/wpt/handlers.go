package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	_ "embed"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

//go:embed handlers.py
var handlersSource string

// needsHandlers reports whether a folder's tests are of talking to servers, and so need more than files.
func needsHandlers(folder string) bool {
	served := []string{"fetch/", "xhr/", "service-workers/", "html/browsers/", "html/semantics/forms/", "html/webappapis/", "custom-elements/"}
	return slices.ContainsFunc(served, func(top string) bool { return strings.HasPrefix(folder+"/", top) })
}

// handlers is handlers.py, which stands in front of a site.
type handlers struct {
	ports       [4]string // two for http, and two for https
	certificate string
	process     *exec.Cmd
	input       io.Closer
}

// handlerHost serves the tests. Each name directly under localhost is a site of its own, and the suite's subdomains must be of one.
const handlerHost = "web-platform.localhost"

// hostNamed fills in {{hosts[site][subdomain]}}.
func hostNamed(site, subdomain string) string {
	host := handlerHost
	if site != "" {
		host = site + ".localhost"
	}
	return strings.TrimPrefix(subdomain+"."+host, ".")
}

func handlerHosts() (all []string) {
	for _, subdomain := range []string{"", "www", "www1", "www2", "www1.www1", "www2.www1"} {
		all = append(all, hostNamed("", subdomain), hostNamed("alt", subdomain))
	}
	return all
}

// serveWithHandlers is serve, with the checkout's Python handlers running too. It keeps a file in scratch.
func serveWithHandlers(checkout, scratch string) (*site, error) {
	s, err := serve(checkout)
	if err != nil {
		return nil, err
	}
	h := &handlers{certificate: filepath.Join(scratch, "certificate.pem")}
	h.process = exec.CommandContext(context.Background(), "python3", "-B", "-c", handlersSource, checkout, s.port(), h.certificate)
	h.process.Stderr = os.Stderr
	if err := h.start(); err != nil {
		s.Close()
		return nil, fmt.Errorf("these tests need python3, for their handlers: %w", err)
	}
	s.handlers = h
	return s, nil
}

func (h *handlers) start() (err error) {
	if err := writeCertificate(h.certificate); err != nil {
		return err
	}
	if h.input, err = h.process.StdinPipe(); err != nil {
		return err
	}
	output, err := h.process.StdoutPipe()
	if err == nil {
		err = h.process.Start()
	}
	if err == nil {
		_, err = fmt.Fscan(output, &h.ports[0], &h.ports[1], &h.ports[2], &h.ports[3])
	}
	return err
}

func (h *handlers) stop() {
	_ = h.input.Close()
	_ = h.process.Wait()
}

// substitute fills in a match of placeholder, unless it tells of the request.
func (h *handlers) substitute(parts []string) string {
	switch parts[1] {
	case "ports":
		return h.port(parts[2], parts[3])
	case "host", "domains":
		return hostNamed("", parts[2])
	case "hosts":
		return hostNamed(parts[2], parts[3])
	}
	return parts[0]
}

// port fills in {{ports[scheme][index]}}.
func (h *handlers) port(scheme, index string) string {
	i := 0
	if scheme == "https" || scheme == "wss" {
		i = 2
	}
	if index == "1" {
		i++
	}
	return h.ports[i]
}

func (h *handlers) addressOf(test string) string {
	if strings.Contains(test, ".https.") {
		return "https://" + handlerHost + ":" + h.port("https", "0") + "/" + test
	}
	return "http://" + handlerHost + ":" + h.port("http", "0") + "/" + test
}

func (h *handlers) allowlist() string {
	var all []string
	for _, port := range h.ports {
		for _, host := range append(handlerHosts(), "127.0.0.1") {
			all = append(all, host+":"+port)
		}
	}
	return strings.Join(all, ",")
}

func writeCertificate(path string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	own := &x509.Certificate{
		NotAfter: time.Now().Add(24 * time.Hour), DNSNames: handlerHosts(), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	own.Subject.CommonName = "wpt"
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, own, own, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(certificateErr, keyErr); err != nil {
		return err
	}
	content := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return os.WriteFile(path, append(content, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...), 0o600)
}

// steadyNames takes this run's host and ports out of the names of subtests. h may be nil.
func (h *handlers) steadyNames(subtests []subtest) {
	for i := 0; h != nil && i < len(subtests); i++ {
		subtests[i].Name = strings.ReplaceAll(subtests[i].Name, handlerHost, "localhost")
		for number, port := range h.ports {
			subtests[i].Name = strings.ReplaceAll(subtests[i].Name, ":"+port, fmt.Sprint(":PORT", number))
		}
	}
}
