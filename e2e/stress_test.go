//go:build linux

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"h5i.dev/h5i/receipt"
)

var stress = flag.Bool("stress", false, "run the stress tests at full length")

func rounds(usual, full int) int {
	if *stress {
		return full
	}
	return usual
}

// operator runs h5i in a home of its own.
type operator struct {
	t    *testing.T
	home string
	env  []string
}

func newOperator(t *testing.T, env ...string) *operator {
	if err := build(); err != nil {
		t.Fatal(err)
	}
	u := &operator{t: t, home: t.TempDir(), env: env}
	t.Cleanup(func() { u.run("close", "--all") })
	return u
}

type reply struct {
	OK          bool
	BrokerPID   int `json:"broker_pid"`
	RendererPID int `json:"renderer_pid"`
	Error       struct{ Code, Message string }
	output      string
}

func (u *operator) run(arguments ...string) (r reply) {
	command := exec.Command(filepath.Join(binDir, "h5i"), append([]string{"browser", "--json"}, arguments...)...)
	command.Env = append(u.env, "H5I_HOME="+u.home)
	output, _ := command.CombinedOutput()
	if r.output = string(output); json.Unmarshal(output, &r) != nil {
		u.t.Errorf("%v did not print one JSON object: %s", arguments, output)
	}
	return r
}

func (u *operator) must(arguments ...string) reply {
	r := u.run(arguments...)
	if !r.OK {
		u.t.Fatalf("%v: %s", arguments, r.output)
	}
	return r
}

// witness is a server that remembers what reached it.
type witness struct {
	*httptest.Server
	mu   sync.Mutex
	seen map[string]int
}

func newWitness(t *testing.T, handle http.HandlerFunc) *witness {
	w := &witness{seen: map[string]int{}}
	w.Server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		w.seen["http://"+r.Host+r.RequestURI]++
		w.mu.Unlock()
		handle(out, r)
	}))
	t.Cleanup(w.Close)
	return w
}

// checkAccounted reads every receipt, and fails for a request that arrived more often than one allows it.
func (u *operator) checkAccounted(witnesses ...*witness) {
	allowed := map[string]int{}
	paths, _ := filepath.Glob(filepath.Join(u.home, "sessions", "*", "receipt.jsonl"))
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		if _, err := receipt.Read(strings.NewReader(string(data)), receipt.Expect{}, func(record receipt.Record) {
			if q := record.Request; q != nil && q.Decision == receipt.Allow && !q.Cached {
				allowed[strings.Replace(q.URL, "ws:", "http:", 1)]++
			}
		}); err != nil {
			u.t.Errorf("%s: %v", path, err)
		}
	}
	arrived := 0
	for _, w := range witnesses {
		w.mu.Lock()
		for address, count := range w.seen {
			if arrived += count; count > allowed[address] {
				u.t.Errorf("%s arrived %d times, and is allowed %d times in the receipts", address, count, allowed[address])
			}
		}
		w.mu.Unlock()
	}
	if u.t.Logf("%d requests arrived, and %d receipts opened", arrived, len(paths)); arrived == 0 {
		u.t.Error("no request arrived")
	}
}

func isRunning(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestKilledSessionsLoseNoRequest(t *testing.T) {
	u, random := newOperator(t), rand.New(rand.NewPCG(1, 1))
	site := newWitness(t, func(out http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(out, `<!doctype html><button onclick="for (let i = 0; i < 8; i++) (function more() { fetch('/' + Math.random()).then(more) })()">Go</button>`)
	})
	for round := range rounds(6, 500) {
		u.must("open", site.URL+"/", "--script", "--new")
		status, clicked := u.must("status"), make(chan reply)
		go func() { clicked <- u.run("click", "button") }()
		time.Sleep(time.Duration(random.IntN(80_000)) * time.Microsecond)
		if err := syscall.Kill([]int{status.BrokerPID, status.RendererPID}[round%2], syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		if r := <-clicked; r.Error.Code != "session-died" && !r.OK {
			t.Errorf("round %d: the click gave %s", round, r.output)
		}
		for deadline := time.Now().Add(30 * time.Second); isRunning(status.BrokerPID) || isRunning(status.RendererPID); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("round %d left a process", round)
			}
		}
	}
	u.checkAccounted(site)
}

// TestRandomPagesStayInTheReceipt makes pages that reach out in every way, through redirects, under random policies.
func TestRandomPagesStayInTheReceipt(t *testing.T) {
	const secret = "hunter2-Zq9!é"
	u, random := newOperator(t, "H5I_SECRET_PASS="+secret), rand.New(rand.NewPCG(2, 2))
	showsSecret := func(text string) bool {
		return strings.Contains(text, "hunter2") || strings.Contains(text, "aHVudGVyMi")
	}
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	type arrival struct {
		round, host string
		onlyReads   bool
	}
	var arrivals sync.Map
	flagsOf := map[string][]string{}
	serve := func(out http.ResponseWriter, r *http.Request) {
		if round := r.URL.Query().Get("round"); round != "" {
			arrivals.Store(arrival{round, r.Host, r.Method == http.MethodGet && r.Header.Get("Upgrade") == ""}, true)
		}
		out.Header().Set("Access-Control-Allow-Origin", "*")
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(out, r, to, http.StatusTemporaryRedirect)
			return
		}
		fmt.Fprint(out, "<!doctype html><meta charset=utf-8>", r.URL.Query().Get("page"), r.PostFormValue("pass"))
	}
	home, other, stranger := newWitness(t, serve), newWitness(t, serve), newWitness(t, serve)
	for round := range rounds(8, 300) {
		page := `<form method=post action=/in><input name=pass oninput="document.title = btoa(unescape(encodeURIComponent(value))); console.log(value);
			localStorage.pass = value; document.cookie = 'pass=' + encodeURIComponent(value); fetch('/', {method: 'POST', body: value})"><button>In</button></form>`
		for i := range 8 {
			target := fmt.Sprintf("%s/%d?round=%d", pick(home.URL, other.URL, stranger.URL), i, round)
			for range random.IntN(3) {
				target = fmt.Sprintf("%s/?round=%d&to=%s", pick(home.URL, other.URL, stranger.URL), round, url.QueryEscape(target))
			}
			page += strings.ReplaceAll(pick(`<link rel=stylesheet href="U">`, `<style>@import "U";</style>`, `<iframe src="U"></iframe>`,
				`<script src="U"></script>`, `<script type=module src="U"></script>`, `<img src="U" onerror=0>`, `<script>fetch("U", {method: "PUT"})</script>`,
				`<script>navigator.sendBeacon("U")</script>`, `<script>new WebSocket("U")</script>`, `<meta http-equiv=refresh content="2;U">`), `"U"`, `"`+target+`"`)
		}
		flags := strings.Fields(pick("", "--script", "--script") + " " + pick("", "--read-only") + " " + pick("", "--allow HOST", "--allow-assets HOST"))
		if last := len(flags) - 1; last >= 0 && flags[last] == "HOST" {
			flags[last] = strings.TrimPrefix(other.URL, "http://")
		}
		flagsOf[fmt.Sprint(round)] = flags
		u.must(append([]string{"open", home.URL + "/?page=" + url.QueryEscape(page), "--new", "--secret", "PASS"}, flags...)...)
		for _, verb := range [][]string{{"type", "input", "$H5I_SECRET_PASS"}, {"snapshot"}, {"html"}, {"console"}, {"click", "button"}, {"markdown"}, {"requests"}, {"audit"}, {"status"}} {
			if output := u.run(verb...).output; showsSecret(output) {
				t.Errorf("round %d: %v shows the secret: %s", round, verb, output)
			}
		}
	}
	u.must("close")
	if u.checkAccounted(home, other, stranger); len(stranger.seen) > 0 {
		t.Errorf("a host that no policy allowed saw %v", stranger.seen)
	}
	for key := range arrivals.Range {
		a := key.(arrival)
		flags := flagsOf[a.round]
		if "http://"+a.host != home.URL && !slices.Contains(flags, a.host) || !a.onlyReads && slices.Contains(flags, "--read-only") {
			t.Errorf("%+v arrived under %v", a, flags)
		}
	}
	stored, _ := filepath.Glob(filepath.Join(u.home, "sessions", "*", "*.json*"))
	for _, path := range stored {
		if content, _ := os.ReadFile(path); showsSecret(string(content)) {
			t.Errorf("%s holds the secret", path)
		}
	}
}

func usage(t *testing.T, pid int) (kilobytes, descriptors int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, after, _ := strings.Cut(string(status), "RssAnon:")
	if _, scanErr := fmt.Sscan(after, &kilobytes); err != nil || scanErr != nil {
		t.Fatal(err, scanErr)
	}
	open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	return kilobytes, len(open)
}

func TestLongSessionsStayFlat(t *testing.T) {
	site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		if fmt.Fprint(out, "<!doctype html><link rel=stylesheet href=/s.css>", strings.Repeat("<p><a href=/x>link</a> text", 300)); r.URL.Path != "/frame" {
			fmt.Fprint(out, `<iframe src=/frame></iframe><script>kept = new Array(5e4).fill(1); setInterval(() => {}, 500); fetch("/frame")</script>`)
		}
	})
	for _, flags := range [][]string{nil, {"--script"}} {
		u, navigations := newOperator(t), rounds(40, 2000)
		u.must(append([]string{"open", site.URL}, flags...)...)
		status := u.must("status")
		// The collector makes memory swing, so the highest of each half is compared.
		var kilobytes, descriptors [2]int
		for i := range navigations {
			u.must("navigate", fmt.Sprint("/", i))
			brokerSize, brokerOpen := usage(t, status.BrokerPID)
			rendererSize, rendererOpen := usage(t, status.RendererPID)
			half := 2 * i / navigations
			kilobytes[half], descriptors[half] = max(kilobytes[half], brokerSize+rendererSize), max(descriptors[half], brokerOpen+rendererOpen)
		}
		t.Logf("%v: at most %v kB and %v descriptors in each half", flags, kilobytes, descriptors)
		if kilobytes[1] > kilobytes[0]*3/2+16<<10 || descriptors[1] > descriptors[0]+4 {
			t.Errorf("%v: the session grew", flags)
		}
	}
}
