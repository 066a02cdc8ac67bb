package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"h5i.dev/h5i/e2e/devtools"
)

type params = devtools.Params

// rest is how long a page with script gets to react, since Chromium does not say when it has.
const rest = 500 * time.Millisecond

type chromium struct{ tab *devtools.Tab }

func startChromium(out io.Writer, program string) (*chromium, error) {
	tab, err := devtools.Start(program)
	if err != nil {
		return nil, fmt.Errorf("%w; install Chromium, or name it with -chromium", err)
	}
	var version struct{ Product string }
	err = errors.Join(
		tab.Call("Browser.getVersion", nil, &version),
		tab.Call("Emulation.setDeviceMetricsOverride", params{"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false}, nil),
		tab.Call("Emulation.setScrollbarsHidden", params{"hidden": true}, nil),
		tab.Call("Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil),
	)
	if err != nil {
		tab.Close()
		return nil, err
	}
	_, _ = fmt.Fprintln(out, "compared with", version.Product)
	return &chromium{tab}, nil
}

func (c *chromium) open(url string, withScript bool) error {
	var loaded bool
	err := errors.Join(
		c.tab.Call("Emulation.setScriptExecutionDisabled", params{"value": !withScript}, nil),
		c.eval("window.isEarlierPage = true", &loaded),
		c.tab.Call("Page.navigate", params{"url": url}, nil),
	)
	if err != nil {
		return err
	}
	return c.eval(`!window.isEarlierPage && document.readyState === "complete"`, &loaded)
}

func (c *chromium) eval(expression string, value any) error {
	encoded, err := c.tab.Await(expression)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, value)
}

type accessible struct {
	NodeID           string
	Ignored          bool
	Role, Name       struct{ Value string }
	ChildIDs         []string
	BackendDOMNodeID int
}

func (c *chromium) nodes() (nodes []node, err error) {
	var tree struct{ Nodes []accessible }
	if err := c.tab.Call("Accessibility.getFullAXTree", nil, &tree); err != nil || len(tree.Nodes) == 0 {
		return nil, err
	}
	byID := map[string]accessible{}
	for _, n := range tree.Nodes {
		byID[n.NodeID] = n
	}
	var visit func(accessible)
	visit = func(n accessible) {
		if !n.Ignored {
			nodes = append(nodes, node{n.Role.Value, n.Name.Value, strconv.Itoa(n.BackendDOMNodeID)})
		}
		for _, id := range n.ChildIDs {
			visit(byID[id])
		}
	}
	visit(tree.Nodes[0])
	return nodes, nil
}

func (c *chromium) click(target node) error {
	var box struct {
		Model struct{ Border [8]float64 }
	}
	if err := c.tab.Call("DOM.getBoxModel", params{"backendNodeId": json.Number(target.Ref)}, &box); err != nil {
		return err
	}
	defer time.Sleep(rest)
	corners := box.Model.Border
	return c.tab.Click((corners[0]+corners[4])/2, (corners[1]+corners[5])/2)
}

func (c *chromium) enter(field node, text string) error {
	err := c.tab.Call("DOM.focus", params{"backendNodeId": json.Number(field.Ref)}, nil)
	press := func(key, typed string, code int) {
		down := params{"type": "keyDown", "key": key, "text": typed, "windowsVirtualKeyCode": code}
		up := params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}
		err = errors.Join(err, c.tab.Call("Input.dispatchKeyEvent", down, nil), c.tab.Call("Input.dispatchKeyEvent", up, nil))
	}
	for _, letter := range text {
		press(string(letter), string(letter), 0)
	}
	press("Enter", "\r", 13)
	time.Sleep(rest)
	return err
}
