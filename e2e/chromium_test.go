package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"h5i.dev/h5i/e2e/devtools"
	"h5i.dev/h5i/e2e/testenv"
)

// chromium is one tab of a real browser, whose errors end the test.
type chromium struct {
	t   *testing.T
	tab *devtools.Tab
}

type params = map[string]any

func startChromium(t *testing.T) *chromium {
	tab, err := devtools.Start(testenv.Program(t, "chromium"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	return &chromium{t, tab}
}

func (c *chromium) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *chromium) call(method string, arguments params, result any) {
	c.t.Helper()
	c.must(c.tab.Call(method, arguments, result))
}

// await returns the value of an expression, as JSON, once it is truthy.
func (c *chromium) await(expression string) []byte {
	c.t.Helper()
	value, err := c.tab.Await(expression)
	c.must(err)
	return value
}

// click presses the mouse at the point [x, y] that an expression gives.
func (c *chromium) click(expression string) {
	c.t.Helper()
	var at [2]float64
	_ = json.Unmarshal(c.await(expression), &at)
	c.must(c.tab.Click(at[0], at[1]))
}

func (c *chromium) clickOn(selector string) {
	c.t.Helper()
	c.click(`(box => box.width && [box.x + box.width/2, box.y + box.height/2])(document.querySelector("` + selector + `").getBoundingClientRect())`)
}

func (c *chromium) press(keys ...string) {
	for _, key := range keys {
		c.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key}, nil)
		c.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key}, nil)
	}
}

// doubleClick presses twice at the place of an element, and lets the page change in between. The second press
// has a count of 1 where the system does not count clicks. Each has its own time, so a slow machine changes nothing.
func (c *chromium) doubleClick(selector string, secondCount int, between func()) {
	c.t.Helper()
	var at [2]float64
	_ = json.Unmarshal(c.await(`(e => e && (e.scrollIntoView({block: "center"}), (box => [box.x + box.width/2, box.y + box.height/2])(
		e.getBoundingClientRect())))(document.querySelector("`+selector+`:enabled"))`), &at)
	began := float64(time.Now().UnixMilli()) / 1000
	press := func(count int, moment float64) {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			event := params{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": count, "timestamp": moment}
			c.call("Input.dispatchMouseEvent", event, nil)
		}
	}
	press(1, began)
	between()
	press(secondCount, began+0.2)
}

var pictures = flag.String("pictures", "", "save what Chromium shows at some steps in this directory")

func (c *chromium) picture(step string) {
	if *pictures == "" {
		return
	}
	var shot struct{ Data []byte }
	c.call("Page.captureScreenshot", nil, &shot)
	c.must(os.WriteFile(filepath.Join(*pictures, strings.ReplaceAll(c.t.Name(), "/", "-")+"-"+step+".png"), shot.Data, 0o600))
}
