package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"h5i.dev/h5i/receipt"
)

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func probe(address, path string) (status int, body string) {
	response, err := http.Get("http://" + address + path)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

func TestAServerIsMonitoredAndDrained(t *testing.T) {
	t.Parallel()
	arrived, answer := make(chan struct{}), make(chan struct{})
	site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(arrived)
			<-answer
		}
		fmt.Fprint(out, `<!doctype html><title>Private title</title><form method=post><button>Pay</button></form>`)
	})
	key, monitor := newOperator(t), freeAddress(t)
	key.must("key")
	u := newOperator(t, "H5I_SIGNING_KEY_FILE="+filepath.Join(key.home, "signing.key"))
	log, _ := os.Create(filepath.Join(t.TempDir(), "log"))
	a := u.serveLogging(log, "--allow", strings.TrimPrefix(site.URL, "http://"), "--confirm",
		"--require-sandbox", "--monitor", monitor, "--log", "json")
	u.await("readiness", func() bool { status, _ := probe(monitor, "/readyz"); return status == http.StatusOK })

	a.call(controllerToken, "open", params{"url": site.URL})
	a.call(controllerToken, "open", params{"url": site.URL, "session": "b"})
	a.call(controllerToken, "navigate", params{"url": "https://elsewhere.example/"})
	a.call(controllerToken, "click", params{"target": "button"})
	_, metrics := probe(monitor, "/metrics")
	for _, wanted := range []string{
		"h5i_sessions 2", "h5i_approvals_waiting 1", "h5i_requests_sent_total 2", "h5i_requests_refused_total 1", `h5i_memory_bytes \d{7,9}`,
		`h5i_verbs_total{verb="open",outcome="ok"} 2`, `h5i_verbs_total{verb="navigate",outcome="refused"} 1`, "h5i_verb_duration_seconds_count 4",
	} {
		if !regexp.MustCompile("(?m)^" + wanted + "$").MatchString(metrics) {
			t.Errorf("the metrics lack %s:\n%s", wanted, metrics)
		}
	}

	slow := make(chan reply)
	go func() { slow <- a.call(controllerToken, "navigate", params{"url": "/slow", "session": "b"}) }()
	<-arrived
	_ = a.process.Process.Signal(syscall.SIGTERM)
	u.await("the drain", func() bool { return a.call(controllerToken, "list", nil).Error.Code == "unavailable" })
	ready, _ := probe(monitor, "/readyz")
	if live, _ := probe(monitor, "/livez"); live != http.StatusOK || ready != http.StatusServiceUnavailable {
		t.Errorf("in the drain, liveness is %d and readiness %d", live, ready)
	}
	close(answer)
	if r, err := <-slow, a.process.Wait(); !r.OK || err != nil {
		t.Errorf("%v: %s", err, r.output)
	}

	signed := 0
	u.eachRecord(func(_ string, r receipt.Record) {
		if r.Seal != nil && strings.Contains(key.must("key").output, r.Seal.Key) && r.Seal.Key != "" {
			signed++
		}
	})
	if signed != 2 {
		t.Errorf("%d of the 2 receipts are sealed with the given key", signed)
	}
	checkLog(t, log.Name())
}

func checkLog(t *testing.T, path string) {
	log, _ := os.ReadFile(path)
	var told []string
	for line := range strings.Lines(string(log)) {
		var entry struct{ Msg, Verb, Outcome, Session string }
		if err := json.Unmarshal([]byte(line), &entry); err != nil || strings.Contains(line, "Private") {
			t.Errorf("%v: %s", err, line)
		}
		if entry.Verb != "list" {
			told = append(told, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %.2s", entry.Msg, entry.Verb, entry.Outcome, entry.Session)), ":"))
		}
	}
	const wanted = "monitoring ready verb:open:ok:s_ verb:open:ok:s_ verb:navigate:refused:s_ verb:click:awaiting-approval:s_ " +
		"stopping verb:navigate:ok:s_ stopped"
	if got := strings.Join(told, " "); got != wanted {
		t.Errorf("the log has %s", got)
	}
}

func TestOldReceiptsGoOnlyIfAsked(t *testing.T) {
	t.Parallel()
	site, _ := newPlainSite(t)
	u := newOperator(t)
	u.must("read", site.URL)
	u.must("open", site.URL)
	receipts := func() []string {
		paths, _ := filepath.Glob(filepath.Join(u.home, "*", "*", "receipt.jsonl"))
		return paths
	}
	for _, path := range receipts() {
		_ = os.Chtimes(path, time.Time{}, time.Now().Add(-48*time.Hour))
	}
	u.must("read", site.URL)
	if u.serve().stop(); len(receipts()) != 3 {
		t.Errorf("without the flag, these are left: %v", receipts())
	}
	a := u.serve("--keep-receipts", "1d")
	u.await("the old read to go", func() bool { return len(receipts()) < 3 })
	if a.stop(); len(receipts()) != 2 || !u.run("text").OK {
		t.Errorf("a new read or a live session has gone too: %v", receipts())
	}
}

// proportionalSize adds up the memory of processes, with each shared page divided among them.
func proportionalSize(pids []string) (kilobytes int) {
	for _, pid := range pids {
		file, err := os.Open("/proc/" + pid + "/smaps_rollup")
		if err != nil {
			continue
		}
		for lines := bufio.NewScanner(file); lines.Scan(); {
			if fields := strings.Fields(lines.Text()); fields[0] == "Pss:" {
				size, _ := strconv.Atoi(fields[1])
				kilobytes += size
			}
		}
		_ = file.Close()
	}
	return kilobytes
}

func TestServeHoldsHundredsOfSessions(t *testing.T) {
	if !*stress {
		t.Skip("it needs -stress, and 8 GB")
	}
	const sessions, callers = 500, 16
	page, err := os.ReadFile("/usr/share/doc/python3.11/html/tutorial/introduction.html")
	if err != nil {
		t.Skip("it needs python3.11-doc")
	}
	files := http.FileServer(http.Dir("/usr/share/doc/python3.11/html"))
	site, u := newWitness(t, files.ServeHTTP), newOperator(t)
	a := u.serve("--allow", strings.TrimPrefix(site.URL, "http://"), "--max-sessions", fmt.Sprint(sessions), "--timeout", "2m")
	pids := make([]string, 2*sessions)
	inEach := func(verb string, arguments params) time.Duration {
		var done sync.WaitGroup
		began := time.Now()
		for first := range callers {
			done.Go(func() {
				for i := first; i < sessions; i += callers {
					own := params{"session": fmt.Sprint("u", i)}
					maps.Copy(own, arguments)
					r := a.call(controllerToken, verb, own)
					if !r.OK {
						t.Errorf("%s in %d: %s", verb, i, r.output)
					} else if verb == "status" {
						pids[2*i], pids[2*i+1] = fmt.Sprint(r.BrokerPID), fmt.Sprint(r.RendererPID)
					}
				}
			})
		}
		done.Wait()
		return time.Since(began)
	}
	opening := inEach("open", params{"url": site.URL + "/tutorial/introduction.html"})
	reading := inEach("snapshot", nil)
	inEach("status", nil)
	time.Sleep(5 * time.Second) // the sessions come to rest
	var brokers, renderers []string
	for i := range sessions {
		brokers, renderers = append(brokers, pids[2*i]), append(renderers, pids[2*i+1])
	}
	perSession := func(pids ...string) float64 { return float64(proportionalSize(pids)) / 1024 / sessions }
	t.Logf("a page of %d kB; MB for each session: %.1f in its broker, %.1f in its renderer, %.2f in the server; all opened in %v, read in %v",
		len(page)>>10, perSession(brokers...), perSession(renderers...), perSession(fmt.Sprint(a.process.Process.Pid)), opening, reading)
	inEach("navigate", params{"url": "/tutorial/index.html"})
	began, seals := time.Now(), 0
	a.stop()
	u.eachRecord(func(_ string, r receipt.Record) {
		if r.Seal != nil {
			seals++
		}
	})
	if t.Logf("stopped in %v", time.Since(began)); seals != sessions {
		t.Errorf("%d receipts are sealed", seals)
	}
}
