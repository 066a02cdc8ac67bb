package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"h5i.dev/h5i/broker"
)

const tellingLoginPage = `<!doctype html><title>Front</title>
	<input id=code style="position: absolute; left: 100px; top: 100px; width: 300px; height: 60px">
	<button style="position: absolute; top: 400px" onclick="console.log('later', code.value)">Log</button>
	<script>let tries = 0;
	code.oninput = () => {
		console.log("typed", code.value.slice(0, -1));
		localStorage["draft" + ++tries] = sessionStorage.draft = JSON.stringify({code: code.value});
		localStorage.theme = "kept-dark";
		document.cookie = "draft=" + code.value + "; max-age=999";
		history.replaceState(null, "", "/inner-step");
		document.title = "Inner " + tries;
		if (tries == 1) code.value = "";
	};</script>`

func TestAPrivateLoginLeavesNothingTyped(t *testing.T) {
	t.Parallel()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, tellingLoginPage)
	}))
	t.Cleanup(site.Close)
	for _, ending := range []string{"release", "close"} {
		w := &watched{t, t.TempDir(), site.URL}
		t.Cleanup(func() { w.run("close", "--all") })
		w.expect("Loaded a page", "open", site.URL, "--script", "--identity", "work")
		viewer := openTab(t, w.view())
		w.expect("h5i browser view", "login")
		viewer.await(func(s broker.Scene) bool { return s.Holder && s.Private })
		viewer.send(broker.Input{Kind: "click", X: 200, Y: 130},
			broker.Input{Kind: "paste", Text: "first-271828"}, broker.Input{Kind: "paste", Text: "again-481516"})
		viewer.await(func(s broker.Scene) bool { return s.Title == "Inner 2" && strings.HasSuffix(s.URL, "/inner-step") })

		for _, command := range []string{"status", "list", "text", "login", "approvals"} {
			if output := w.run(command) + w.run(command, "--json"); strings.Contains(strings.ToLower(output), "inner") {
				t.Errorf("%s shows the page:\n%s", command, output)
			}
		}
		w.expectNothingTypedOnDisk("271828", "481516", "Inner")
		if ending == "release" {
			w.expect("that is not saved", "release")
			w.expect("Inner 2", "status")
			w.expect("button", "click", "button")
			if logged := w.expect("later [withheld]", "console"); strings.Contains(logged, "typed") {
				t.Errorf("the console tells of the login:\n%s", logged)
			}
		}
		w.run("close")
		w.expectNothingTypedOnDisk("271828", "481516")
		w.expect("Loaded a page", "open", site.URL, "--script", "--eval", "--identity", "work")
		w.expect("kept-dark", "eval", "localStorage.theme")
	}
}
