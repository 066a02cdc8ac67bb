package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"h5i.dev/h5i/receipt"
)

const (
	controllerToken = "controller-0123456789abcdef0123456789"
	observerToken   = "observer-0123456789abcdef0123456789"
)

func (u *operator) command(arguments ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(binDir, "h5i"), arguments...)
	command.Env = append([]string{"H5I_HOME=" + u.home}, u.env...)
	return command
}

func (u *operator) privateFile(content string) string {
	path := filepath.Join(u.t.TempDir(), "token")
	if err := os.WriteFile(path, []byte(content+"\n"), 0o600); err != nil {
		u.t.Fatal(err)
	}
	return path
}

// eachRecord verifies every receipt: of sessions, of reads and of servers.
func (u *operator) eachRecord(visit func(path string, record receipt.Record)) {
	paths, _ := filepath.Glob(filepath.Join(u.home, "*", "*", "receipt.jsonl"))
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		if _, err := receipt.Read(bytes.NewReader(data), receipt.Expect{}, func(record receipt.Record) { visit(path, record) }); err != nil {
			u.t.Errorf("%s: %v", path, err)
		}
	}
}

func (u *operator) await(what string, done func() bool) {
	u.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// api is a running h5i serve.
type api struct {
	*operator
	process *exec.Cmd
	url     string
	client  *http.Client
}

func (u *operator) serve(flags ...string) *api { return u.serveLogging(os.Stderr, flags...) }

func (u *operator) serveLogging(log *os.File, flags ...string) *api {
	a := &api{operator: u, process: u.command(append([]string{"serve", "--json", "--listen", "127.0.0.1:0",
		"--token-file", u.privateFile(controllerToken), "--observer-token-file", u.privateFile(observerToken)}, flags...)...)}
	a.process.Stderr = log
	output, _ := a.process.StdoutPipe()
	if err := a.process.Start(); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() {
		if a.process.ProcessState == nil {
			a.stop()
		}
	})
	var started struct{ URL string }
	if line, _ := bufio.NewReader(output).ReadBytes('\n'); json.Unmarshal(line, &started) != nil || started.URL == "" {
		u.t.Fatalf("serve printed %s", line)
	}
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	a.url, a.client = started.URL, &http.Client{Transport: transport}
	if path, isUnix := strings.CutPrefix(a.url, "unix:"); isUnix {
		a.url, transport.DialContext = "http://localhost", func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", path) }
	}
	return a
}

func (a *api) stop() {
	a.client.CloseIdleConnections()
	_ = a.process.Process.Signal(syscall.SIGTERM)
	if err := a.process.Wait(); err != nil {
		a.t.Errorf("serve ended with %v", err)
	}
}

// send takes headers as "Name: value".
func (a *api) send(method, path, body string, headers ...string) (status int, r reply) {
	request, _ := http.NewRequest(method, a.url+path, strings.NewReader(body))
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else {
			request.Header.Add(name, value)
		}
	}
	response, err := a.client.Do(request)
	if err != nil {
		return 0, reply{output: err.Error()}
	}
	defer response.Body.Close()
	output, _ := io.ReadAll(response.Body)
	_ = json.Unmarshal(output, &r)
	r.output = string(output)
	return response.StatusCode, r
}

func (a *api) call(token, verb string, arguments params) reply {
	body, _ := json.Marshal(arguments)
	status, r := a.send("POST", "/v1/"+verb, string(body), "Authorization: Bearer "+token)
	if r.OK != (status == http.StatusOK) {
		a.t.Errorf("%s: HTTP %d for %s", verb, status, r.output)
	}
	return r
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func (a *api) mcp(token string) *mcp.ClientSession {
	return a.connect(&mcp.StreamableClientTransport{Endpoint: a.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)}})
}

func (u *operator) stdio(flags ...string) *mcp.ClientSession {
	return u.connect(&mcp.CommandTransport{Command: u.command(append([]string{"mcp"}, flags...)...), TerminateDuration: time.Minute})
}

func (u *operator) connect(transport mcp.Transport) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(context.Background(), transport, nil)
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = session.Close() })
	return session
}
