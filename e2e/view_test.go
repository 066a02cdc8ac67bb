package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"h5i.dev/h5i/broker"
)

const (
	loginName, loginPassword = "marta", "Tr0ub4dor&3 é+"
	loginPage                = `<!doctype html><meta charset=utf-8><title>Log in</title><body style="background:#00f">
		<style>input, select, button { position: absolute; left: 100px; width: 300px; height: 60px }</style>
		<img src="http://pictures.invalid/logo.png">
		<form action=/session><input name=user aria-label=User style="top:100px" oninput="fetch('/suggest?q=' + this.value)">
		<input name=pass type=password aria-label=Password style="top:200px">
		<select name=realm style="top:300px"><option>Home<option>Work</select><button style="top:400px">Log in</button></form>`
)

// watched is a session on a site with a login form.
type watched struct {
	t          *testing.T
	home, site string
}

func openLoginSite(t *testing.T, flags ...string) *watched {
	if err := build(); err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, noCookie := r.Cookie("sid")
		switch query := r.URL.Query(); {
		case query.Get("user") == loginName && query.Get("pass") == loginPassword && query.Get("realm") == "Work":
			w.Header().Set("Set-Cookie", "sid=7; HttpOnly")
			http.Redirect(w, r, "/account", http.StatusSeeOther)
		case noCookie == nil:
			_, _ = io.WriteString(w, `<body style="background:#0f0"><h1>Your account</h1><p>Your password is `+loginPassword)
		default:
			_, _ = io.WriteString(w, loginPage)
		}
	}))
	w := &watched{t, t.TempDir(), site.URL}
	t.Cleanup(site.Close)
	t.Cleanup(func() { w.run("close", "--all") })
	w.expect("Loaded a page", append([]string{"open", site.URL}, flags...)...)
	return w
}

func (w *watched) command(args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(binDir, "h5i"), append([]string{"browser"}, args...)...)
	command.Env = []string{"H5I_HOME=" + w.home}
	return command
}

func (w *watched) run(args ...string) string {
	output, _ := w.command(args...).CombinedOutput()
	return string(output)
}

func (w *watched) expect(wanted string, args ...string) string {
	w.t.Helper()
	output := w.run(args...)
	if !strings.Contains(output, wanted) {
		w.t.Fatalf("%v: wanted %q in:\n%s", args, wanted, output)
	}
	return output
}

// view starts the viewer, which must end by itself when the session does, and returns its address.
func (w *watched) view() string {
	command := w.command("view", "--json")
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		w.run("close")
		defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
		if err := command.Wait(); err != nil {
			w.t.Errorf("the viewer did not end with its session: %v", err)
		}
	})
	var started struct{ URL string }
	if line, _ := bufio.NewReader(output).ReadBytes('\n'); json.Unmarshal(line, &started) != nil || started.URL == "" {
		w.t.Fatalf("view printed %s", line)
	}
	return started.URL
}

func (w *watched) expectNothingTypedOnDisk(typed ...string) {
	files, _ := filepath.Glob(filepath.Join(w.home, "*", "*", "*.json*"))
	if len(files) == 0 {
		w.t.Fatal("the session has no files")
	}
	for _, file := range files {
		content, _ := os.ReadFile(file)
		for _, text := range typed {
			if strings.Contains(string(content), text) {
				w.t.Errorf("%s holds %q:\n%s", file, text, content)
			}
		}
	}
}

func TestAPersonLogsInThroughChromium(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	w := openLoginSite(t, "--script")
	address := w.view()
	says := func(id, text string) {
		browser.await(fmt.Sprintf(`document.getElementById(%q).textContent.includes(%q)`, id, text))
	}
	shows := func(color string) {
		browser.await(`String(document.querySelector("canvas").getContext("2d").getImageData(900, 600, 1, 1).data) == "` + color + `"`)
	}
	clickPage := func(x, y int) {
		browser.click(fmt.Sprintf(`(box => [box.x + %d*box.width/1280, box.y + %d*box.width/1280])(document.querySelector("canvas").getBoundingClientRect())`, x, y))
	}

	browser.call("Page.navigate", params{"url": address[:strings.LastIndex(address[:len(address)-1], "/")]}, nil)
	browser.await(`document.body.innerText.includes("lacks its token")`)
	browser.call("Page.navigate", params{"url": w.site + "/suggest"}, nil)
	browser.await(`document.title == "Log in"`)
	if outcome := browser.await(fmt.Sprintf(`new Promise(done => Object.assign(new WebSocket("ws%ssocket"), {onopen: () => done("open"), onerror: () => done("refused")}))`,
		address[len("http"):])); string(outcome) != `"refused"` {
		t.Errorf("another origin's socket is %s", outcome)
	}

	browser.call("Page.navigate", params{"url": address}, nil)
	says("origin", w.site)
	says("control", "The agent has control")
	says("requests", "Refused GET http://pictures.invalid/logo.png")
	shows("0,0,255,255")
	clickPage(200, 130)
	says("notes", "does not have control")

	browser.clickOn("#take")
	says("control", "the agent can read")
	w.expect("human-in-control", "click", "button")
	w.expect("Password", "snapshot")
	browser.clickOn("#login")
	says("control", "the agent cannot see")
	for _, verb := range []string{"snapshot", "html", "screenshot", "console"} {
		w.expect("human-in-control", verb)
	}

	clickPage(200, 130)
	browser.press(strings.Split(loginName+"x", "")...)
	browser.press("Backspace", "Tab")
	browser.press(strings.Split(loginPassword, "")...)
	clickPage(200, 330)
	browser.clickOn("#choices option:last-child")
	clickPage(200, 430)
	shows("0,255,0,255")
	says("path", "/account")
	browser.clickOn("#release")
	says("control", "The agent has control")

	w.expect("/account", "reload")
	w.expect("Your account", "snapshot")
	w.expect("Your password is [password]", "text")
	if audit := w.expect("to log in", "audit"); !strings.Contains(audit, "/suggest?[withheld]") {
		t.Errorf("the audit lacks the requests made during the login:\n%s", audit)
	}
	w.expectNothingTypedOnDisk("q=m", loginName, "Tr0ub4")
	w.run("close")
	says("control", "The session has ended")
}

func TestViewerRefusesStrangers(t *testing.T) {
	t.Parallel()
	address := openLoginSite(t).view()
	root := address[:strings.LastIndex(address[:len(address)-1], "/")]
	for _, c := range []struct {
		name, url, header, value string
		status                   int
	}{
		{"the address", address, "Accept", "*/*", 200},
		{"no token", root + "/", "Accept", "*/*", 403},
		{"a wrong token", address[:len(address)-2] + "/viewer.js", "Accept", "*/*", 403},
		{"another host", address, "Host", "rebound.example", 403},
		{"another origin", address, "Origin", "http://127.0.0.1:1", 403},
		{"an opaque origin", address, "Origin", "null", 403},
		{"a socket with no origin", address + "socket", "Upgrade", "websocket", 403},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, c.url, nil)
		if request.Header.Set(c.header, c.value); c.header == "Host" {
			request.Host = c.value
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != c.status {
			t.Errorf("%s: status %d, want %d", c.name, response.StatusCode, c.status)
		}
	}
}

// tab is a viewer's socket, used without a browser.
type tab struct {
	t      *testing.T
	ctx    context.Context
	conn   *websocket.Conn
	frames int
}

func openTab(t *testing.T, address string) *tab {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	origin := strings.Join(strings.Split(address, "/")[:3], "/")
	conn, _, err := websocket.Dial(ctx, address+"socket", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial closes it
	if err != nil {
		t.Fatal(err)
	}
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &tab{t: t, ctx: ctx, conn: conn}
}

func (v *tab) send(inputs ...broker.Input) {
	for _, input := range inputs {
		_ = wsjson.Write(v.ctx, v.conn, input)
	}
}

func (v *tab) await(holds func(broker.Scene) bool) {
	v.t.Helper()
	for {
		var scene broker.Scene
		switch kind, message, err := v.conn.Read(v.ctx); {
		case err != nil:
			v.t.Fatal(err)
		case kind == websocket.MessageBinary:
			v.frames++
		case json.Unmarshal(message, &scene) == nil && holds(scene):
			return
		}
	}
}

func TestOnlyTheHolderDrives(t *testing.T) {
	t.Parallel()
	w := openLoginSite(t)
	address := w.view()
	first, second := openTab(t, address), openTab(t, address)
	isRefused := func(s broker.Scene) bool { return strings.Contains(fmt.Sprint(s.Notes), "does not have control") }

	w.expect("h5i browser view", "login")
	first.await(func(s broker.Scene) bool { return s.Holder && s.Private })
	first.send(broker.Input{Kind: "click", X: 200, Y: 130}, broker.Input{Kind: "paste", Text: "one-time-481516"})
	second.await(func(s broker.Scene) bool { return s.Control == "human" && !s.Holder })
	second.send(broker.Input{Kind: "click", X: 200, Y: 430}, broker.Input{Kind: "release"})
	second.await(isRefused)
	w.expect("human-in-control", "text")

	first.send(broker.Input{Kind: "release"})
	first.await(func(s broker.Scene) bool { return s.Control == "agent" })
	if page := w.expect(`textbox "User"`, "snapshot"); !strings.Contains(page, "•") || strings.Contains(page+w.run("html"), "481516") || strings.Contains(page, "/session") {
		t.Errorf("what was typed shows, or the other view's click counted:\n%s", page)
	}
	w.expect("Loaded a page", "submit", "form")
	w.expectNothingTypedOnDisk("481516")
	if first.frames == 0 || first.frames > 6 {
		t.Errorf("%d frames were sent for a page that changed a few times", first.frames)
	}
}

func TestAViewerLeavesTheNewsOfTabsForTheAgent(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(other.Close)
	elsewhere := strings.Replace(other.URL, "127.0.0.1", "localhost", 1)
	w := openLoginSite(t, "--eval", "--allow", elsewhere)
	isAt := func(site string) func(broker.Scene) bool {
		return func(s broker.Scene) bool { return strings.HasPrefix(s.URL, site) }
	}
	w.expect("Done", "eval", `onclick = () => open("`+elsewhere+`")`)
	viewer := openTab(t, w.view())
	w.expect("A person has control", "take")
	viewer.await(func(s broker.Scene) bool { return s.Holder })
	viewer.send(broker.Input{Kind: "click", X: 600, Y: 600})
	viewer.await(isAt(elsewhere))
	w.expect("tab t2 became current in place of t1", "text")

	var status struct {
		PID int `json:"renderer_pid"`
	}
	if err := json.Unmarshal([]byte(w.run("status", "--json")), &status); err != nil || status.PID == 0 {
		t.Fatal("status names no renderer", err)
	}
	renderer, _ := os.FindProcess(status.PID)
	_ = renderer.Kill()
	viewer.await(isAt(w.site))
	viewer.send(broker.Input{Kind: "scroll", Y: 10}, broker.Input{Kind: "release"})
	viewer.await(func(s broker.Scene) bool { return s.Control == "agent" })
	w.expect("tab t2 was lost", "click", "button")
}
