package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"h5i.dev/h5i/broker"
)

// deskPage has one thing to do in each row of 60 pixels, and puts what was last done in its address.
const deskPage = `<!doctype html><title>Desk</title>
	<style>body { margin: 0 } body > * { display: block; box-sizing: border-box; width: 416px; height: 60px; margin: 0; font: 20px monospace }</style>
	<button onclick="say(confirm('Delete it?') && prompt('Why?', 'old'))">Delete</button>
	<input type=file onchange="files[0].text().then(text => say(files[0].name + '-' + text))" oncancel="say('no-file')">
	<input type=range value=0 onchange="say('slid-' + value)">
	<input type=date onchange="say(value)">
	<input value="one two three" oninput="say(value)">
	<p draggable=true ondragstart="event.dataTransfer.setData('text', 'card')" oncontextmenu="say('menu'); return false">Card</p>
	<p ondragover="return false" ondrop="say('got-' + (event.dataTransfer.files[0]?.name ?? event.dataTransfer.getData('text'))); return false">Done</p>
	<script>
		const say = text => void (location.hash = String(text).replaceAll(" ", "-"));
		onresize = () => say("resized");
	</script>`

func openDesk(t *testing.T, flags ...string) *watched {
	if err := build(); err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, deskPage) }))
	w := &watched{t, t.TempDir(), site.URL}
	t.Cleanup(site.Close)
	t.Cleanup(func() { w.run("close", "--all") })
	w.expect("Loaded a page", append([]string{"open", site.URL, "--script"}, flags...)...)
	return w
}

func writeNote(t *testing.T) (path string) {
	path = filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(path, []byte("Hello"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAPersonUsesTheWholePageThroughChromium(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	w := openDesk(t)
	says := func(id, text string) {
		t.Helper()
		browser.await(fmt.Sprintf(`document.getElementById(%q).textContent.includes(%q)`, id, text))
	}
	browser.call("Page.navigate", params{"url": w.view()}, nil)
	says("control", "The agent has control")
	browser.clickOn("#take")
	says("control", "You have control")

	var corner [3]float64 // and the picture's scale
	_, _ = fmt.Sscanf(string(browser.await(`(box => [box.x, box.y, box.width / 1280])(document.querySelector("canvas").getBoundingClientRect())`)),
		"[%g,%g,%g]", &corner[0], &corner[1], &corner[2])
	mouse := func(kind, button string, x, y float64, count int) {
		browser.call("Input.dispatchMouseEvent",
			params{"type": kind, "button": button, "clickCount": count, "x": corner[0] + x*corner[2], "y": corner[1] + y*corner[2]}, nil)
	}
	click := func(button string, x, y float64, times int) {
		for count := 1; count <= times; count++ {
			mouse("mousePressed", button, x, y, count)
			mouse("mouseReleased", button, x, y, count)
		}
	}
	drag := func(x, y, toX, toY float64) {
		mouse("mousePressed", "left", x, y, 1)
		mouse("mouseMoved", "left", toX, toY, 0)
		mouse("mouseReleased", "left", toX, toY, 1)
	}

	click("left", 200, 30, 1)
	says("dialog", "Delete it?")
	browser.clickOn("#dialog-accept")
	says("dialog", "Why?")
	browser.call("Input.insertText", params{"text": "stale"}, nil)
	browser.clickOn("#dialog-accept")
	says("path", "#stale")

	click("left", 200, 90, 1)
	says("dialog", "asks for a file")
	var picker struct{ Result struct{ ObjectID string } }
	browser.call("Runtime.evaluate", params{"expression": `document.getElementById("dialog-files")`}, &picker)
	browser.call("DOM.setFileInputFiles", params{"objectId": picker.Result.ObjectID, "files": []string{writeNote(t)}}, nil)
	says("path", "#note.txt-Hello")

	drag(8, 150, 600, 150)
	says("path", "#slid-100")
	click("left", 20, 210, 1)
	browser.press(strings.Split("3/092027", "")...)
	says("path", "#2027-03-09")
	click("left", 68, 270, 2)
	browser.press("2")
	says("path", "#one-2-three")
	click("left", 3, 270, 1)
	browser.press("0")
	says("path", "#0one-2-three")
	click("right", 200, 330, 1)
	says("path", "#menu")
	drag(200, 330, 200, 390)
	says("path", "#got-card")
	browser.clickOn("#fit")
	says("path", "#resized")
	browser.await(`document.querySelector("canvas").width != 1280`)

	w.expect("uploaded note.txt (5 bytes; sha256 185f8db3", "audit")
}

func TestADialogWaitsForThePersonAlone(t *testing.T) {
	t.Parallel()
	w := openDesk(t, "--max-response", "4K")
	view := openTab(t, w.view())
	reaches := func(fragment string) {
		t.Helper()
		view.await(func(s broker.Scene) bool { return strings.HasSuffix(s.URL, "#"+fragment) && s.Dialog == nil })
	}
	open := func(y float64, kind string) (id int) {
		t.Helper()
		view.send(broker.Input{Kind: "click", X: 200, Y: y})
		view.await(func(s broker.Scene) bool {
			if s.Dialog != nil && s.Dialog.Kind == kind {
				id = s.Dialog.ID
			}
			return id != 0
		})
		return id
	}
	drop := func(y float64, name string, size int) {
		view.send(broker.Input{Kind: "drop", X: 200, Y: y, Files: &[]broker.AttachedFile{{Name: name, Data: make([]byte, size)}}})
	}
	notes := func(text string) {
		t.Helper()
		view.await(func(s broker.Scene) bool { return strings.Contains(fmt.Sprint(s.Notes), text) })
	}
	view.send(broker.Input{Kind: "take"})

	// Neither an agent's read nor an answer that was meant for another dialog ends it.
	id := open(30, "confirm")
	w.expect("answers its dialog", "snapshot")
	view.send(broker.Input{Kind: "accept", Count: id + 1}, broker.Input{Kind: "dismiss", Count: id})
	reaches("false")

	view.send(broker.Input{Kind: "dismiss", Count: open(90, "file")})
	reaches("no-file")
	drop(390, "../photo.png", 10)
	reaches("got-photo.png")
	drop(30, "refused.png", 10)
	notes("nothing there takes dropped files")
	drop(390, "large.png", 5000)
	notes("may have 4K together")

	// Handing back dismisses it, and the agent's own dialogs do not wait.
	open(30, "confirm")
	w.run("release")
	reaches("false")
	w.expect("was dismissed", "click", "button")
	if audit := w.expect("uploaded photo.png", "audit"); strings.Contains(audit, "large.png") {
		t.Errorf("a file that was too large is on record:\n%s", audit)
	}
}
