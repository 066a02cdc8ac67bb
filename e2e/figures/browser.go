package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// browser is what both h5i and Chromium are asked to do, at 1280 by 720.
type browser interface {
	open(url string, withScript bool) error
	// eval decodes the value of an expression, which must be truthy.
	eval(expression string, value any) error
	// nodes returns the accessibility tree, in order.
	nodes() ([]node, error)
	click(target node) error
	// enter types text into a field, and presses Enter.
	enter(field node, text string) error
}

type node struct{ Role, Name, Ref string }

// h5i runs the verbs of a built binary, in a home of its own.
type h5i struct{ binary, home string }

type answer struct {
	Text  string
	Value json.RawMessage
	Nodes []node
	Error *struct{ Message string }
}

func newH5i(binary string) (*h5i, error) {
	if _, err := exec.LookPath(binary); err != nil {
		return nil, fmt.Errorf("%w; build it with go build ./cmd/h5i, and name it with -h5i", err)
	}
	home, err := os.MkdirTemp("", "h5i-figures-")
	return &h5i{binary, home}, err
}

func (h *h5i) close() {
	_, _ = h.verb("close") // there may be no session
	_ = os.RemoveAll(h.home)
}

func (h *h5i) verb(arguments ...string) (reply answer, err error) {
	command := exec.CommandContext(context.Background(), h.binary, append([]string{"browser", "--json"}, arguments...)...)
	command.Env = append(os.Environ(), "H5I_HOME="+h.home, "H5I_ANSWER_BYTES=0")
	output, runErr := command.Output()
	if err := json.Unmarshal(output, &reply); err != nil {
		return reply, errors.Join(runErr, err)
	}
	if reply.Error != nil {
		return reply, fmt.Errorf("%s: %s", arguments[0], reply.Error.Message)
	}
	return reply, nil
}

func (h *h5i) open(url string, withScript bool) error {
	arguments := []string{"open", url, "--new"}
	if withScript {
		arguments = append(arguments, "--script", "--eval")
	}
	_, err := h.verb(arguments...)
	return err
}

func (h *h5i) eval(expression string, value any) error {
	reply, err := h.verb("eval", expression)
	if err != nil {
		return err
	}
	return json.Unmarshal(reply.Value, value)
}

func (h *h5i) nodes() ([]node, error) {
	reply, err := h.verb("snapshot", "--max-bytes", "0")
	return reply.Nodes, err
}

func (h *h5i) click(target node) error {
	_, err := h.verb("click", "@"+target.Ref)
	return err
}

func (h *h5i) enter(field node, text string) error {
	if _, err := h.verb("type", "@"+field.Ref, text); err != nil {
		return err
	}
	_, err := h.verb("press", "Enter")
	return err
}
