package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"h5i.dev/h5i/e2e/testenv"
)

// markup is put wherever a page or an agent can put text.
const markup = `<img id=injected src=x onerror=alert(1)>`

// consoleTab is the console in Chromium, with a shell on the same state.
type consoleTab struct {
	*chromium
	dir, url string
	server   *exec.Cmd
}

func (c *consoleTab) command(script string) *exec.Cmd {
	command := exec.Command("sh", "-ec", script)
	command.Dir = c.dir
	command.Env = []string{"PATH=" + binDir + ":" + os.Getenv("PATH"), "HOME=" + c.dir, "H5I_HOME=" + c.dir + "/state", "MARKUP=" + markup}
	return command
}

func (c *consoleTab) shell(script string) string {
	c.t.Helper()
	out, err := c.command(script).CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func openConsole(t *testing.T) *consoleTab {
	c := &consoleTab{chromium: startChromium(t), dir: t.TempDir()}
	if err := buildBoth(); err != nil {
		t.Fatal(err)
	}
	c.server = c.command("exec h5i ui --json")
	output, _ := c.server.StdoutPipe()
	if err := c.server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = c.server.Process.Kill(), c.server.Wait()
		_ = c.command("h5i browser close --all; h5i box rm --force fix").Run()
	})
	var started struct{ URL string }
	if line, _ := bufio.NewReader(output).ReadBytes('\n'); json.Unmarshal(line, &started) != nil || started.URL == "" {
		t.Fatalf("ui printed %s", line)
	}
	c.url = started.URL
	c.call("Page.navigate", params{"url": c.url}, nil)
	return c
}

// shows waits for an element that has some text, and checks that no text has become markup.
func (c *consoleTab) shows(selector, text string) {
	c.t.Helper()
	c.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))`, selector, text))
	c.await(`!document.querySelector("main img, #injected")`)
}

// follow clicks on the link or button that has some text, once it is enabled.
func (c *consoleTab) follow(selector, text string) {
	c.t.Helper()
	c.click(fmt.Sprintf(`(e => e && (e.scrollIntoView({block: "center"}), (box => [box.x + box.width/2, box.y + box.height/2])(e.getBoundingClientRect())))(
		[...document.querySelectorAll(%q)].find(e => !e.disabled && e.textContent.includes(%q)))`, selector, text))
}

func TestConsole(t *testing.T) {
	t.Parallel()
	c := openConsole(t)
	for _, part := range []struct {
		name string
		test func(*consoleTab)
	}{
		{"guard", consoleGuard}, {"empty", consoleWhenEmpty}, {"session", consoleSession}, {"question", consoleQuestion},
		{"finding", consoleFinding}, {"box", consoleBox}, {"review", consoleReview}, {"ending", consoleEnding},
	} {
		t.Run(part.name, func(t *testing.T) {
			c.t = t
			part.test(c)
		})
	}
}

func consoleGuard(c *consoleTab) {
	root := strings.Join(strings.Split(c.url, "/")[:3], "/")
	for _, attempt := range []struct{ method, url, origin string }{
		{"GET", root + "/api/fleet", ""}, {"GET", root + "/WRONG/api/fleet", ""}, {"GET", c.url + "api/fleet", "http://other.test"},
		{"POST", c.url + "api/shares/fix/stop", ""}, {"POST", c.url + "api/shares/fix/stop", "http://127.0.0.1:1"},
	} {
		request, _ := http.NewRequest(attempt.method, attempt.url, nil)
		if attempt.origin != "" {
			request.Header.Set("Origin", attempt.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			c.t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != http.StatusForbidden {
			c.t.Errorf("%v got %s", attempt, response.Status)
		}
	}
}

func consoleWhenEmpty(c *consoleTab) {
	for section, command := range map[string]string{
		"Approvals": "--confirm", "Sessions": "h5i browser open", "Boxes": "h5i box create", "Shares": "h5i box share", "Forum": "h5i forum create",
	} {
		c.follow("aside a", section)
		c.shows("h1", section)
		c.shows(".empty pre", command)
	}
	const redOfBackground = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]`
	c.await(redOfBackground + ` > 200`)
	c.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": "dark"}}}, nil)
	c.await(redOfBackground + ` < 50`)
	c.clickOn("#theme")
	c.await(redOfBackground + ` > 200`)
}

func consoleSession(c *consoleTab) {
	var orders atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			orders.Add(1)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<title>`+markup+`</title><body style="background:#00f"><link rel=stylesheet href='http://styles.invalid/?<img/id=injected>'>
			<form method=post action=/order><input name=item value='`+markup+`'><button>Order</button></form>`)
	}))
	defer site.Close()
	c.follow("aside a", "Overview")
	c.shell("h5i browser open " + site.URL + " --session shop --confirm; ! h5i browser click button")
	c.shows(".session header", markup)
	c.shows(".session header", "engine-claimed")
	c.shows(".session .refused", "styles.invalid/?%3Cimg")
	c.await(`new Set([...document.querySelectorAll(".requests li")].map(e => getComputedStyle(e).backgroundColor)).size == 2`)
	c.shows(".approval dd", markup)
	c.await(`document.title.startsWith("(1)")`)
	c.follow(".approval button", "Deny")
	c.await(`!document.querySelector(".approval")`)

	// The live view outlasts the polls that bring and take away an approval.
	c.follow(".session a", "Live view")
	const view = `document.querySelector("iframe").contentDocument`
	c.await(view + `.querySelector("canvas").getContext("2d").getImageData(600, 400, 1, 1).data.join() == "0,0,255,255"`)
	c.await(view + `.kept = true`)
	c.shell("! h5i browser click button")
	c.shows(".approval header", "POST "+site.URL+"/order")
	sentBefore := orders.Load()
	c.follow(".approval button", "Approve")
	c.shows("#toast", "was sent")
	c.await(`!document.querySelector(".approval") && ` + view + `.kept`)
	if sentBefore != 0 || orders.Load() != 1 {
		c.t.Errorf("%d orders were sent before the approval, and %d in all", sentBefore, orders.Load())
	}

	c.follow(".tabs a", "Refused")
	c.await(`document.querySelector(".requests .refused") && !document.querySelector(".requests li:not(.refused)")`)
	c.follow(".tabs a", "Audit")
	c.shows(".notice.good", "unbroken")
	c.shows(".lines", "console")
	c.shell("h5i browser close; sed -i 2d state/sessions/*/receipt.jsonl")
	c.shows("main header", "closed")
	c.shows(".notice.bad", "INVALID")
}

// consoleQuestion answers one question of --ask in the console, and another in its live view.
func consoleQuestion(c *consoleTab) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<p>Hello") }))
	defer site.Close()
	first, second := strings.Replace(site.URL, "127.0.0.1", "a.localhost", 1), strings.Replace(site.URL, "127.0.0.1", "b.localhost", 1)
	c.follow("aside a", "Approvals")
	c.shell("h5i browser open " + site.URL + " --session asking --ask; ! h5i browser navigate " + first)
	c.shows(".approval header", "Admit a.localhost")
	c.follow(".approval button", "Admit")
	c.shows("#toast", "was admitted")

	c.shell("h5i browser navigate " + first + "; ! h5i browser navigate " + second)
	c.shows(".approval header", "Admit b.localhost")
	c.follow(".approval a", "asking")
	const button = `document.querySelector("iframe")?.contentDocument.querySelector("#held button.approve:enabled")`
	c.await(button + `?.textContent == "Admit" && !` + button + `.click()`)
	c.await(`!document.querySelector(".approval") && !` + button)
	c.shell("h5i browser navigate " + second + "; h5i browser close")
}

func consoleBox(c *consoleTab) {
	testenv.Program(c.t, "git")
	if out, err := c.command(`mkdir repo; cd repo; git init -q; git -c user.name=Test -c user.email=test@example.com commit -qm first --allow-empty
		h5i box create fix`).CombinedOutput(); err != nil {
		testenv.Missing(c.t, "this machine cannot make a box:", string(out))
	}
	shared := c.shell(`h5i box run fix -- sh -c 'printf "%s\342\200\256\n" "$0" >"$0"' "$MARKUP"
		h5i forum create "$MARKUP" --ceiling default; h5i forum attach fix --as coder
		echo "+$MARKUP" | h5i box run fix -- h5i forum post "Stamped by the admin $MARKUP" --patch -
		! h5i box run fix -- h5i forum post --approve
		git init -q --bare remote; h5i forum sync remote
		H5I_HOME=$PWD/other sh -c 'h5i forum sync remote; h5i forum post "From afar."; h5i forum sync'; h5i forum sync
		h5i box share fix --port 3000 --listen /ip4/127.0.0.1/tcp/0 --label "$MARKUP"; h5i box share invite fix`)
	if !strings.Contains(shared, "nothing listens on port 3000") {
		c.t.Errorf("share did not say that the port is silent:\n%s", shared)
	}
	c.follow("aside a", "Boxes")
	c.shows("tr", "process tierhost-observed")
	c.follow("td a", "fix")
	c.shows("td", markup)
	c.shows(".lines .added", "+"+markup+`\u{202e}`)
	c.follow(".tabs a", "Audit")
	c.shows("tr.refused", "refused a post")

	c.follow("aside a", "Forum")
	c.follow("td a", markup)
	c.shows("h1", markup)
	c.shows(".post .words", "Stamped by the admin "+markup)
	c.await(`(stamp => /^coder.*worker.*Stamped by this host.*box fix/.test(stamp) && !stamp.includes("admin"))(document.querySelector(".stamp").textContent)`)
	c.shows(".post.remote .stamp", "Unverified")
	c.shows(".event.refused", "coder")
	c.follow(".post a", "Show the patch")
	c.shows(".post .lines", "+"+markup)

	c.follow("aside a", "Shares")
	c.shows("td", markup)
	c.follow("td button", "Revoke")
	c.shows("td", "revoked")
	if list := c.shell("h5i box share ls"); strings.Count(list, "revoked") != 1 || strings.Count(list, "active") != 1 {
		c.t.Errorf("after one was revoked, the tickets are %q", list)
	}
	c.shell("h5i box share fix --port 3001 --listen /ip4/127.0.0.1/tcp/0")
	const stops = `document.querySelectorAll("header button:enabled").length`
	c.await(stops + ` == 2`)
	c.doubleClick("header button", 2, func() { c.await(`document.querySelectorAll("article").length == 1 && ` + stops) })
	// Longer than a double click takes, or the next click would be taken for a part of it.
	c.await(`new Promise(done => setTimeout(() => done(` + stops + ` == 1), 700))`)
	c.follow("button", "Stop sharing")
	c.shows(".empty", "Nothing is shared")
}

// consoleFinding looks among ended sessions, of which consoleSession has left one with an invalid receipt.
func consoleFinding(c *consoleTab) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><title>Parcel tracking</title><link rel=stylesheet href=http://cdn.ads.invalid/>
			<form><input name=q value=7><button>Find</button></form>`)
	}))
	defer site.Close()
	c.shell("h5i browser open " + site.URL + " --session parcels; h5i browser click button; h5i browser close")
	c.follow("aside a", "Sessions")
	const rows = `[...document.querySelectorAll("tbody tr")]`
	c.await(rows + `.some(row => /^parcelss_\w+Parcel tracking.*closed21/.test(row.textContent))`)
	c.await(`[...document.querySelectorAll("time")].every(time => time.title.endsWith(" UTC"))`)
	c.clickOn("[name=search]")
	c.call("Input.insertText", params{"text": "TRACKING parcel"}, nil)
	c.shows(".found", "Found 1 of 3")
	c.await(`document.activeElement.value == "TRACKING parcel"`)
	for _, test := range []struct {
		filters map[string]string
		want    string
	}{
		{map[string]string{"host": "ADS.invalid", "refused": "true", "after": "1h"}, "parcels"},
		{map[string]string{"host": "ads.invalid", "wrote": "true"}, ""},
		{map[string]string{"host": site.URL, "wrote": "true"}, "parcels"},
		{map[string]string{"before": "2020-01-02"}, ""},
		{map[string]string{"search": "asking"}, "asking"},
		{map[string]string{"after": "2999-01-02 15:04"}, ""},
	} {
		filters, _ := json.Marshal(test.filters)
		c.await(`(document.querySelectorAll(".finder input").forEach(field => {
			const value = ` + string(filters) + `[field.name] ?? "";
			field.type == "checkbox" ? field.checked = !!value : field.value = value;
			field.dispatchEvent(new Event("input", {bubbles: true}));
		}), true)`)
		c.await(fmt.Sprintf(`document.querySelector(".found") && %s.map(row => row.querySelector("a").textContent).join() == %q`, rows, test.want))
		command := "h5i browser list"
		for name, value := range test.filters {
			command += fmt.Sprintf(" '--%s=%s'", name, value)
		}
		if list := c.shell(command); strings.Count(list, " s_") != len(strings.Fields(test.want)) || !strings.Contains(list, test.want) {
			c.t.Errorf("%s gives:\n%s", command, list)
		}
	}
	c.clickOn("[name=before]")
	c.call("Input.insertText", params{"text": "soon"}, nil)
	c.shows(".notice.bad", "--before takes a time")

	id := strings.TrimSpace(c.shell(`h5i browser list --search shop | grep 'receipt invalid' | grep -o 's_[a-z0-9]*'`))
	c.await(`location.hash = "#/sessions/` + id + `"`)
	for _, tab := range []string{"Refused", "Live view", "Policy", "Requests", "Audit"} {
		c.follow(".tabs a", tab)
		c.shows(".tabs [aria-current]", tab)
		c.shows(".notice.bad", "invalid at line 2")
	}
	c.shows(".lines .refused", "UNPROVEN")

	// Whoever can strip the signature can also drop the final hash that is kept beside it.
	id = strings.TrimSpace(c.shell(`id=$(h5i browser list --search parcels | grep -o 's_[a-z0-9]*'); cd state/sessions/$id
		sed -i '$s/,"key":"[^}]*//' receipt.jsonl; sed -i 's/,"final_hash":"[^"]*"//' session.json; echo $id`))
	c.await(`location.hash = "#/sessions/` + id + `/audit"`)
	c.shows("main header .badge.warn", "not signed")
	c.shows(".notice.warn", "but not signed")
}

// consoleReview goes on with the box of consoleBox.
func consoleReview(c *consoleTab) {
	if c.command("h5i box audit fix").Run() != nil {
		testenv.Missing(c.t, "this machine cannot make a box")
	}
	c.shell(`cd repo; git config user.name Test; git config user.email test@example.com; h5i box propose fix`)
	c.follow("aside a", "Boxes")
	c.shows("td .badge", "proposed")
	c.shell(`h5i box apply fix; h5i box run fix -- sh -c 'for n in $(seq 1201); do : >f$n; done'; mv repo moved`)
	c.follow("td a", "fix")
	c.shows(".notice.bad", "move it back")
	c.shell("mv moved repo")
	c.follow("button", "Refresh")
	c.shows("p", "1,202 files changed")
	c.shows(".notice.warn", "leaves out the last 202 files")
	c.follow(".tabs a", "Audit")
	c.shows(".notice", "not signed")
	c.shows("td.mono", " UTC")
	c.follow("aside a", "Boxes")
	c.shows("td .badge", "applied")
	c.await(`!document.querySelector("main").textContent.includes("proposed")`)
}

func consoleEnding(c *consoleTab) {
	_ = c.server.Process.Signal(os.Interrupt)
	if err := c.server.Wait(); err != nil {
		c.t.Error(err)
	}
	c.shows(".notice", "The console has stopped")
}
