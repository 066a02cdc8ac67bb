package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"h5i.dev/h5i/receipt"
)

func TestFingersAndAPenOverTheDevToolsProtocol(t *testing.T) {
	t.Parallel()
	node, site := needPackage(t, "playwright-core"), newEchoSite(t)
	run := func(t *testing.T, endpoint string) {
		client := exec.CommandContext(t.Context(), node, "--test-reporter=spec", "apps/cdp/touch.js")
		client.Env = append(client.Environ(), "ENDPOINT="+endpoint, "SITE="+site.URL)
		if output, err := client.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	t.Run("h5i", func(t *testing.T) {
		endpoint, stop := newOperator(t).cdp("--allow", site.host())
		defer stop()
		run(t, endpoint)
	})
	t.Run("chromium", func(t *testing.T) { run(t, chromiumEndpoint(t)) })
}

func TestATouchPassesTheGate(t *testing.T) {
	t.Parallel()
	u, site := newOperator(t), newEchoSite(t)
	endpoint, stop := u.cdp("--allow", site.host())
	d := attach(t, endpoint)
	d.visit(site.URL)
	sessions, _ := filepath.Glob(filepath.Join(u.home, "sessions", "*", "receipt.jsonl"))
	id := filepath.Base(filepath.Dir(sessions[0]))
	landing := params{"type": "touchStart", "touchPoints": []params{{"x": 5, "y": 5}}}

	d.answer(d.evaluate(`var seen = ''; addEventListener('touchstart', event => seen += event.type + ';')`))
	u.run("take", "--session", id)
	d.has(d.call("Input.dispatchTouchEvent", landing), "a person has control")
	u.run("release", "--session", id)
	d.has(d.answer(d.evaluate("seen")), `"value":""`)
	d.call("Input.dispatchTouchEvent", landing)
	d.has(d.answer(d.evaluate("seen")), `"value":"touchstart;"`)
	stop()

	u.checkSealed()
	var verbs []string
	u.eachRecord(func(_ string, record receipt.Record) {
		if record.Verb != nil {
			verbs = append(verbs, record.Verb.Name)
		}
	})
	if recorded := strings.Join(verbs, " "); !strings.HasSuffix(recorded, "click eval") {
		t.Errorf("the receipt has the verbs %s, and should end with the touch, as a click, and an eval", recorded)
	}
}

func TestAClientsKeyActivatesThePage(t *testing.T) {
	t.Parallel()
	site := newEchoSite(t)
	endpoint, stop := newOperator(t).cdp("--allow", site.host())
	defer stop()
	d := attach(t, endpoint)
	for _, test := range []struct {
		key       params
		activates string
	}{
		{params{"type": "keyDown", "key": "Escape"}, "false"},
		{params{"type": "keyUp", "key": "a"}, "false"},
		{params{"type": "rawKeyDown", "key": "ArrowDown"}, "true"},
		{params{"type": "char", "text": "a"}, "true"},
	} {
		d.visit(site.URL)
		d.call("Input.dispatchKeyEvent", test.key)
		d.has(d.answer(d.evaluate("navigator.userActivation.isActive")), `"value":`+test.activates)
	}
}
