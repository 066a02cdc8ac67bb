// Package devtools drives one tab of Chromium by the DevTools protocol, over a pipe. The tab reaches 127.0.0.1 only.
package devtools

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// patience is how long one call may take.
const patience = 5 * time.Minute

// complaintsFile, in the profile, gets Chromium's standard error.
const complaintsFile = "stderr.log"

// Params is the arguments of a call.
type Params = map[string]any

// ErrRefused marks an error that Chromium answered with, after which the tab still works.
var ErrRefused = errors.New("refused")

// Tab is a browser with one tab.
type Tab struct {
	process           *exec.Cmd
	profile           string
	commands, replies *os.File
	reader            *bufio.Reader
	session           string
	lastID            int
}

// Start runs a Chromium with an empty profile.
func Start(program string) (*Tab, error) {
	profile, err := os.MkdirTemp("", "h5i-chromium")
	if err != nil {
		return nil, err
	}
	theirInput, commands, _ := os.Pipe()
	replies, theirOutput, _ := os.Pipe()
	process := exec.CommandContext(context.Background(), program,
		"--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--remote-debugging-pipe",
		"--no-proxy-server", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--window-size=1280,800", "--user-data-dir="+profile)
	process.Env = append(os.Environ(), "HOME="+profile)
	if complaints, err := os.Create(filepath.Join(profile, complaintsFile)); err == nil {
		defer complaints.Close()
		process.Stderr = complaints
	}
	process.ExtraFiles = []*os.File{theirInput, theirOutput}
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err = process.Start()
	_, _ = theirInput.Close(), theirOutput.Close()
	tab := &Tab{process: process, profile: profile, commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	if err == nil {
		err = tab.attach()
	}
	if err != nil {
		tab.Close()
		return nil, err
	}
	return tab, nil
}

func (t *Tab) attach() error {
	var target struct{ TargetID, SessionID string }
	if err := t.Call("Target.createTarget", Params{"url": "about:blank"}, &target); err != nil {
		return err
	}
	err := t.Call("Target.attachToTarget", Params{"targetId": target.TargetID, "flatten": true}, &target)
	t.session = target.SessionID
	return err
}

// Close ends the browser and its helpers, and removes its profile.
func (t *Tab) Close() {
	if t.process.Process != nil {
		_ = syscall.Kill(-t.process.Process.Pid, syscall.SIGKILL)
		_ = t.process.Wait()
	}
	_, _ = t.commands.Close(), t.replies.Close()
	_ = os.RemoveAll(t.profile)
}

// Call sends a command, and decodes its result unless that is nil. Events are dropped.
func (t *Tab) Call(method string, arguments Params, result any) error {
	t.lastID++
	command := Params{"id": t.lastID, "method": method, "params": arguments}
	if t.session != "" {
		command["sessionId"] = t.session
	}
	message, err := json.Marshal(command)
	if err == nil {
		_, err = t.commands.Write(append(message, 0))
	}
	_ = t.replies.SetReadDeadline(time.Now().Add(patience))
	for err == nil {
		var reply struct {
			ID            int
			Result, Error json.RawMessage
		}
		message, err = t.reader.ReadBytes(0)
		switch {
		case err != nil || json.Unmarshal(message[:len(message)-1], &reply) != nil || reply.ID != t.lastID:
		case reply.Error != nil:
			return fmt.Errorf("%s: %w: %s", method, ErrRefused, reply.Error)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) {
		complaints, _ := os.ReadFile(filepath.Join(t.profile, complaintsFile))
		return fmt.Errorf("%s: %w, as Chromium has exited. Its last words:\n%s", method, err, complaints[max(0, len(complaints)-2000):])
	}
	return fmt.Errorf("%s: %w", method, err)
}

// Await returns the value of an expression, as JSON, once it is truthy. It waits for a minute.
func (t *Tab) Await(expression string) ([]byte, error) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(30 * time.Millisecond) {
		value, err := t.evaluate("(" + expression + ") || undefined")
		if value != nil || err != nil && !errors.Is(err, ErrRefused) { // it refuses while a page is replaced
			return value, err
		}
	}
	text, _ := t.evaluate("document.body.innerText")
	return nil, fmt.Errorf("never true: %s\nthe page says: %s", expression, text)
}

func (t *Tab) evaluate(expression string) ([]byte, error) {
	var answer struct {
		Result struct{ Value json.RawMessage }
	}
	err := t.Call("Runtime.evaluate", Params{"expression": expression, "returnByValue": true, "awaitPromise": true}, &answer)
	return answer.Result.Value, err
}

// Click presses and releases the mouse at a point of the viewport.
func (t *Tab) Click(x, y float64) error {
	send := func(kind string) error {
		return t.Call("Input.dispatchMouseEvent", Params{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
	return errors.Join(send("mousePressed"), send("mouseReleased"))
}
