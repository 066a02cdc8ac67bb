package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A test that needs input which no verb gives, such as a finger or two buttons at once, runs in h5i cdp.

type params = map[string]any

// inputCommand is one of the DevTools protocol's, from driver.js.
type inputCommand struct {
	Method string
	Params params
}

// protocolMessage is an answer or an event.
type protocolMessage struct {
	ID     int
	Method string
	Result json.RawMessage
	Error  *struct{ Message string }
}

// protocolPage is a page of h5i cdp.
type protocolPage struct {
	conn      *websocket.Conn
	session   string
	lastID    int
	patience  time.Duration // for one message
	hasLoaded bool
}

// runOverProtocol runs a test from its start, in a server of its own.
func (b browser) runOverProtocol(test string) (result, error) {
	patience, err := time.ParseDuration(b.verbLimit)
	if err != nil {
		return result{}, err
	}
	endpoint, stop, err := b.startProtocolServer()
	if err != nil {
		return result{}, err
	}
	defer stop()
	conn, _, err := websocket.Dial(context.Background(), endpoint, nil)
	if err != nil {
		return result{}, err
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	page := &protocolPage{conn: conn, patience: patience}
	if err := page.open(b.site.addressOf(test)); err != nil {
		return result{}, err
	}
	return converse(page.evaluate, func(asked request) error { return page.input(asked.Command) })
}

func (b browser) startProtocolServer() (endpoint string, stop func(), err error) {
	own := "localhost:" + b.site.port()
	server := exec.CommandContext(context.Background(), b.binary, "cdp", "--viewport", viewport,
		"--allow", own+","+b.site.otherHosts(), "--timeout", b.verbLimit, "--script-timeout", b.taskLimit)
	server.Env = b.environment()
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("h5i cdp gave no address: %w", err)
	}
	return strings.TrimSpace(line), stop, nil
}

func (p *protocolPage) open(address string) error {
	var target struct{ TargetID, SessionID string }
	if err := p.call("Target.createTarget", params{"url": "about:blank"}, &target); err != nil {
		return err
	}
	if err := p.call("Target.attachToTarget", params{"targetId": target.TargetID, "flatten": true}, &target); err != nil {
		return err
	}
	p.session = target.SessionID
	err := errors.Join(p.call("Page.enable", nil, nil),
		p.call("Page.addScriptToEvaluateOnNewDocument", params{"source": "self.wptHasProtocol = true"}, nil))
	if err != nil {
		return err
	}
	p.hasLoaded = false
	err = p.call("Page.navigate", params{"url": address}, nil)
	for err == nil && !p.hasLoaded {
		_, err = p.read()
	}
	return err
}

func (p *protocolPage) read() (message protocolMessage, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), p.patience)
	defer cancel()
	err = wsjson.Read(ctx, p.conn, &message)
	p.hasLoaded = p.hasLoaded || message.Method == "Page.loadEventFired"
	return message, err
}

// call sends a command, and decodes its result unless that is nil.
func (p *protocolPage) call(method string, arguments params, result any) error {
	p.lastID++
	err := wsjson.Write(context.Background(), p.conn, params{"id": p.lastID, "method": method, "params": arguments, "sessionId": p.session})
	var reply protocolMessage
	for err == nil && reply.ID != p.lastID {
		reply, err = p.read()
	}
	switch {
	case err != nil:
		return err
	case reply.Error != nil:
		return errors.New(reply.Error.Message)
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}

func (p *protocolPage) evaluate(source string) (json.RawMessage, error) {
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	err := p.call("Runtime.evaluate", params{"expression": source, "returnByValue": true, "awaitPromise": true}, &answer)
	if err == nil && answer.ExceptionDetails != nil {
		err = errors.New(answer.ExceptionDetails.Exception.Description)
	}
	return answer.Result.Value, err
}

// input sends a command for a test, which may ask for input only.
func (p *protocolPage) input(command *inputCommand) error {
	allowed := []string{"Input.dispatchKeyEvent", "Input.dispatchMouseEvent", "Input.dispatchTouchEvent"}
	if command == nil || !slices.Contains(allowed, command.Method) {
		return errors.New("that is not an input command")
	}
	return p.call(command.Method, command.Params, nil)
}
