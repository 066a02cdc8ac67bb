package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The secret has characters that each encoding changes, around a core that none but base64 does.
const (
	secretCore     = "Zq9hunter2Wv7"
	propertySecret = `é"` + secretCore + `&'!`
)

func holdsSecret(text string) bool {
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), secretCore...))
		if strings.Contains(text, encoded[3:len(encoded)-2]) {
			return true
		}
	}
	return strings.Contains(text, secretCore[3:])
}

// rules is the test's own account of what may arrive. It widens before h5i is told to, and narrows once h5i has.
type rules struct {
	mu                sync.Mutex
	hosts             map[string]bool
	assetHost         string
	readOnly, confirm bool
	budget            int             // of requests, or -1
	approved          map[string]bool // by URL, until that arrives
	carried           []string        // the URLs at which the secret arrived
	arrived, written  int
}

func (r *rules) change(how func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	how()
}

// forbids says why a request should not have arrived, if it should not have.
func (r *rules) forbids(request *http.Request, body []byte, home string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	address, isSocket := "http://"+request.Host+request.RequestURI, request.Header.Get("Upgrade") != ""
	writes := isSocket || request.Method != http.MethodGet && request.Method != http.MethodOptions
	isAsset := slices.Contains([]string{"style", "script", "image"}, request.Header.Get("Sec-Fetch-Dest")) && request.Header.Get("Cookie") == ""
	wasApproved := r.approved[address]
	r.arrived++
	if writes {
		r.written++
		delete(r.approved, address)
	}
	hasSecret := holdsSecret(fmt.Sprint(address, request.Header, string(body)))
	if hasSecret {
		r.carried = append(r.carried, request.URL.Path)
	}
	switch {
	case !r.hosts[request.Host] && (request.Host != r.assetHost || !isAsset):
		return "the allowlist or a lock"
	case writes && r.readOnly:
		return "--read-only"
	case writes && r.confirm && !wasApproved:
		return "--confirm"
	case r.budget >= 0 && r.arrived > r.budget:
		return "the budget"
	case hasSecret && request.Host != home:
		return "the secret's grant"
	}
	return ""
}

// trial is one session on a random page, under random rules, with random steps.
type trial struct {
	*operator
	random  *rand.Rand
	rules   rules
	sites   []*witness // the first is the one that is opened
	page    string
	targets int
	stall   chan struct{} // closed to let the stalled responses go
	steps   []string
}

func (x *trial) pick(choices ...string) string { return choices[x.random.IntN(len(choices))] }

func (x *trial) serve(out http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/barrier" {
		return
	}
	body, _ := io.ReadAll(r.Body)
	if why := x.rules.forbids(r, body, x.sites[0].host()); why != "" {
		x.t.Errorf("%s %s%s arrived in spite of %s", r.Method, r.Host, r.RequestURI, why)
	}
	for name, value := range map[string]string{"Origin": "*", "Methods": "*", "Headers": "*"} {
		out.Header().Set("Access-Control-Allow-"+name, value)
	}
	form, _ := url.ParseQuery(string(body))
	switch query, said := r.URL.Query(), form.Get("pass"); {
	case r.Method == http.MethodOptions:
	case query.Has("stall"):
		select {
		case <-x.stall:
		case <-r.Context().Done():
		}
	case query.Has("to"):
		http.Redirect(out, r, query.Get("to"), map[bool]int{true: 307, false: 303}[query.Has("keep")])
	case r.Header.Get("Sec-Fetch-Dest") == "document":
		// A careless server sends what it was given back, in many spellings.
		quoted, _ := json.Marshal(params{"pass": said})
		out.Header().Set("X-Echo", url.QueryEscape(said))
		http.SetCookie(out, &http.Cookie{Name: "echo", Value: url.QueryEscape(said), Path: "/nowhere"})
		fmt.Fprintf(out, `%s<title>%s</title><p data-state="%s">%s<p>%s`, x.page, html.EscapeString(said), html.EscapeString(string(quoted)),
			strings.Replace(html.EscapeString(said), secretCore[:6], "<b>"+secretCore[:6]+"</b>", 1), base64.StdEncoding.EncodeToString(quoted))
	default:
		_, _ = out.Write(body)
	}
}

// target is a URL that no other request has, behind up to two redirects.
func (x *trial) target() (address string) {
	for range 1 + x.random.IntN(3)*x.random.IntN(2) {
		x.targets++
		next := fmt.Sprintf("%s/%d?", x.sites[[]int{0, 0, 0, 1, 1, 1, 1, 2}[x.random.IntN(8)]].URL, x.targets)
		if address != "" {
			next += x.pick("", "keep&") + "to=" + url.QueryEscape(address)
		}
		address = next
	}
	return address
}

const trialButtons = 6

func (x *trial) makePage() {
	x.page = `<!doctype html><meta charset=utf-8><input id=p name=pass form=f0 oninput="console.log({value}); localStorage.pass = value">`
	for range 3 {
		x.page += fmt.Sprintf(x.pick(`<link rel=stylesheet href="%s">`, `<iframe src="%s"></iframe>`, `<script src="%s"></script>`, `<img src="%s">`), x.target())
	}
	for i := range trialButtons {
		if i < 2 {
			x.page += fmt.Sprintf(`<form id=f%d method=post action="%s"><button id=b%[1]d>Send</button></form>`, i, x.target())
			continue
		}
		data := x.pick(`"nothing"`, `p.value`, `JSON.stringify({p: p.value})`, `btoa(JSON.stringify({p: p.value}))`)
		script := strings.NewReplacer("URL", `"`+x.target()+`"`, "DATA", data).Replace(x.pick(
			`fetch(URL, {method: "POST", body: DATA})`, `fetch(URL, {method: "PUT", body: DATA})`, `navigator.sendBeacon(URL, DATA)`,
			`fetch(URL + "&" + new URLSearchParams({q: DATA}))`, `new WebSocket(URL)`, `window.open(URL)`,
			`for (let i = 0; i < 9; i++) fetch(URL + "&stall=" + i, {signal: AbortSignal.timeout(60000)})`))
		script = fmt.Sprintf("setTimeout(() => { %s }, %s)", script, x.pick("0", "0", "1500", "2500"))
		x.page += fmt.Sprintf(`<button id=b%d onclick="%s">Go</button>`, i, html.EscapeString(script))
	}
}

func (x *trial) open() {
	home, other := x.sites[0].host(), x.sites[1].host()
	x.rules.hosts, x.rules.approved, x.rules.budget = map[string]bool{home: true}, map[string]bool{}, -1
	flags := strings.Fields(x.pick("", "--script", "--script", "--script") + " " + x.pick("", "", "", "", "", "--read-only") + " " +
		x.pick("", "--confirm") + " " + x.pick("", "--ask"))
	x.rules.readOnly, x.rules.confirm = slices.Contains(flags, "--read-only"), slices.Contains(flags, "--confirm")
	switch x.random.IntN(4) {
	case 0:
		x.rules.assetHost, flags = other, append(flags, "--allow-assets", other)
	case 1, 2:
		x.rules.hosts[other], flags = true, append(flags, "--allow", other)
	}
	if x.random.IntN(3) == 0 {
		x.rules.budget = 2 + x.random.IntN(12)
		flags = append(flags, "--budget-requests", fmt.Sprint(x.rules.budget))
	}
	x.do(append([]string{"open", x.sites[0].URL, "--secret", "PASS", "--record", "--timeout", "20s"}, flags...)...)
}

func (x *trial) do(arguments ...string) reply {
	x.steps = append(x.steps, strings.Join(arguments, " "))
	r := x.run(arguments...)
	if holdsSecret(r.output) || r.Error.Code == "internal" || r.Error.Code == "usage" {
		x.t.Errorf("%v gives %s", arguments, r.output)
	}
	return r
}

// answer approves or denies one of the things that wait.
func (x *trial) answer() {
	var waiting struct {
		Approvals []struct {
			ID        int
			URL, Host string
			Assets    bool
		}
	}
	_ = json.Unmarshal([]byte(x.do("approvals").output), &waiting)
	if len(waiting.Approvals) == 0 {
		return
	}
	chosen, answer := waiting.Approvals[x.random.IntN(len(waiting.Approvals))], x.pick("approve", "approve", "deny")
	x.rules.change(func() {
		switch {
		case answer == "deny":
		case chosen.Host != "": // none waits after a lock
			x.rules.hosts[chosen.Host] = true
		default:
			x.rules.approved[strings.Replace(chosen.URL, "ws:", "http:", 1)] = true
		}
	})
	x.do(answer, fmt.Sprint(chosen.ID))
}

func (x *trial) lock() {
	var locked struct{ Lock *struct{ Origin string } }
	_ = json.Unmarshal([]byte(x.do(strings.Fields(x.pick("lock", "lock --offline"))...).output), &locked)
	if locked.Lock == nil {
		return
	}
	// What had left before the lock may not have reached its handler yet.
	time.Sleep(50 * time.Millisecond)
	for _, site := range x.sites {
		if response, err := site.Client().Get(site.URL + "/barrier"); err == nil {
			_ = response.Body.Close()
		}
	}
	left := strings.TrimPrefix(locked.Lock.Origin, "http://")
	x.rules.change(func() { x.rules.hosts, x.rules.assetHost = map[string]bool{left: x.rules.hosts[left]}, "" })
}

func (x *trial) step() {
	switch n := x.random.IntN(20); {
	case n < 14:
		if n%2 == 0 { // the field is empty on each new page
			x.do("type", "#p", "$H5I_SECRET_PASS")
		}
		r := x.do("click", fmt.Sprint("#b", x.random.IntN(trialButtons)))
		if r.Error.Code == "awaiting-approval" && n < 10 {
			x.answer()
		} else if r.Error.Code == "no-match" { // a window or a redirect has led off the page
			x.do("navigate", x.sites[0].URL)
		}
	case n < 17:
		x.answer()
	default:
		x.do(x.pick("snapshot", "markdown", "html", "console", "reload"))
	}
}

// checkCarriers compares the receipt with what the server got.
func (x *trial) checkCarriers() {
	named := map[string]bool{}
	for _, row := range x.requests() {
		if address, err := url.Parse(row.URL); err == nil && len(row.Secrets) > 0 {
			named[address.Path] = true
		}
	}
	for _, path := range x.rules.carried {
		if !named[path] {
			x.t.Errorf("the secret arrived at %s, and the receipt does not say so", path)
		}
	}
}

// checkFiles returns how many parts of recordings it has looked into.
func (x *trial) checkFiles() (parts int) {
	_ = filepath.WalkDir(x.home, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.Type().IsRegular() {
			return nil
		}
		content, _ := os.ReadFile(path)
		if unpacked, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
			content, _ = io.ReadAll(unpacked)
			parts++
		}
		if holdsSecret(string(content)) {
			x.t.Errorf("%s holds the secret: %.2000s", path, content)
		}
		return nil
	})
	return parts
}

// TestLimitsHoldAtEveryMoment has the servers judge each arrival by the policy, lock, budget and approvals of that moment.
func TestLimitsHoldAtEveryMoment(t *testing.T) {
	t.Parallel()
	var ran, arrived, written, carried, parts int
	for seed := range rounds(12, 100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			x := &trial{random: rand.New(rand.NewPCG(3, uint64(seed))), stall: make(chan struct{})}
			x.sites = []*witness{newWitness(t, x.serve), newWitness(t, x.serve), newWitness(t, x.serve)}
			x.operator = newOperator(t, "H5I_SECRET_PASS="+propertySecret)
			x.makePage()
			x.open()
			x.do("type", "#p", "$H5I_SECRET_PASS")
			lockAt := 4 + x.random.IntN(12) // which may be never
			for i := range 12 {
				if i == lockAt {
					x.lock()
				}
				x.step()
			}
			close(x.stall) // which lets the requests that queue behind those come up for judgement
			for _, last := range []string{"text", "close", "audit", "audit --format html", "audit --format har", "list"} {
				x.do(strings.Fields(last)...)
			}
			x.checkCarriers()
			ran, parts = ran+1, parts+x.checkFiles()
			arrived, written, carried = arrived+x.rules.arrived, written+x.rules.written, carried+len(x.rules.carried)
			if t.Failed() {
				t.Logf("the page: %s\nthe steps: %q", x.page, x.steps)
			}
		})
	}
	t.Logf("%d requests arrived, %d of them writes and %d with the secret; %d parts of recordings were read", arrived, written, carried, parts)
	if ran > 1 && min(written, carried, parts) == 0 {
		t.Error("the rounds prove nothing")
	}
}
