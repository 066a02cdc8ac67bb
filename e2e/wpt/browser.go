package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

const viewport = "800x600"

// result is what one test file gave.
type result struct {
	Problem  string // why the harness did not finish
	Subtests []subtest
}

type subtest struct {
	Name    string
	Failure string // empty if it passed
}

// browser runs test files in a built h5i.
type browser struct {
	binary, home         string
	taskLimit, verbLimit string
	site                 *site
	pictures             string    // the folder for screenshots
	drawn                *sync.Map // the files that this run has put there
}

// runAll runs the tests in that many sessions at once.
func (b browser) runAll(tests []string, sessions int) []result {
	results := make([]result, len(tests))
	next := make(chan int)
	var workers sync.WaitGroup
	for worker := range min(sessions, len(tests)) {
		workers.Go(func() {
			session := fmt.Sprint("wpt", worker)
			for i := range next {
				got, err := b.runTest(session, tests[i])
				if err != nil {
					got.Problem = err.Error()
				}
				b.site.handlers.steadyNames(got.Subtests)
				steadyNames(got.Subtests, b.site.port())
				results[i] = got
			}
			_, _ = b.verb(session, "close") // it may have died
		})
	}
	for i := range tests {
		next <- i
	}
	close(next)
	workers.Wait()
	return results
}

// steadyNames makes each name the same in every run, and unlike the others of its file.
func steadyNames(subtests []subtest, port string) {
	seen := map[string]int{}
	for i := range subtests {
		name := strings.ReplaceAll(subtests[i].Name, "localhost:"+port, "localhost:PORT")
		seen[name]++
		if seen[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, seen[name])
		}
		subtests[i].Name = name
	}
}

func (b browser) environment() []string {
	variables := append(os.Environ(), "H5I_HOME="+b.home, "H5I_ANSWER_BYTES=0")
	if h := b.site.handlers; h != nil {
		variables = append(variables, "SSL_CERT_FILE="+h.certificate)
	}
	return variables
}

func (b browser) verb(session string, arguments ...string) (json.RawMessage, error) {
	arguments = append([]string{"browser", "--json", "--session", session}, arguments...)
	command := exec.CommandContext(context.Background(), b.binary, arguments...)
	command.Env = b.environment()
	command.Dir = b.pictures // a session writes only under its own folder
	output, runErr := command.Output()
	var reply struct {
		Value json.RawMessage
		Error *struct{ Message string }
	}
	if err := json.Unmarshal(output, &reply); err != nil {
		return nil, errors.Join(runErr, err)
	}
	if reply.Error != nil {
		return nil, errors.New(reply.Error.Message)
	}
	return reply.Value, nil
}

func (b browser) open(session, test string) error {
	_, err := b.verb(session, "open", b.site.addressOf(test), "--new", "--script", "--eval", "--viewport", viewport,
		"--allow", b.site.otherHosts(), "--timeout", b.verbLimit, "--script-timeout", b.taskLimit,
		"--max-tabs", "400") // the suite wants no popup blocker, and one file opens 93 windows at once
	return err
}

func (b browser) runTest(session, test string) (result, error) {
	if name, isReference := strings.CutPrefix(test, referencePrefix); isReference {
		return b.runReferenceTest(session, name)
	}
	if err := b.open(session, test); err != nil {
		return result{}, err
	}
	got, err := converse(
		func(source string) (json.RawMessage, error) { return b.evalInTest(session, source) },
		func(asked request) error { return b.input(session, asked.Verb) })
	if errors.Is(err, errNeedsProtocol) {
		return b.runOverProtocol(test)
	}
	return got, err
}

// request is what hook.js says: the file's result, unless it waits for one of the others.
type request struct {
	result
	Verb          []string
	Command       *inputCommand
	NeedsProtocol bool
}

var errNeedsProtocol = errors.New("it needs input that only the DevTools protocol gives")

// converse gives a test the input that it asks for, until it has a result.
func converse(evaluate func(source string) (json.RawMessage, error), give func(request) error) (result, error) {
	// Input does not move the page's clock, so the harness would never end a test that presses a key until something happens.
	const mostInputs = 1000
	failure := ""
	for range mostInputs {
		quoted, _ := json.Marshal(failure) // a string always can be
		value, err := evaluate("wptNext(" + string(quoted) + ")")
		if err != nil {
			return result{}, err
		}
		var asked request
		err = json.Unmarshal(value, &asked)
		if asked.NeedsProtocol {
			return result{}, errNeedsProtocol
		}
		if err != nil || len(asked.Verb) == 0 && asked.Command == nil {
			return asked.result, err
		}
		failure = ""
		if err := give(asked); err != nil {
			failure = err.Error()
		}
	}
	return result{}, errors.New("it asks for input without end")
}

// evalInTest runs script in the test's own tab, which is not the current one if the test has opened a window.
func (b browser) evalInTest(session, source string) (json.RawMessage, error) {
	const elsewhere = `"elsewhere"`
	value, err := b.verb(session, "eval", "self.wptNext ? "+source+" : "+elsewhere)
	if string(value) != elsewhere {
		return value, err
	}
	if _, err := b.verb(session, "tab", "t1"); err != nil {
		return nil, err
	}
	return b.verb(session, "eval", source)
}

// input runs a verb for a test. A test is a page like any other, and may ask for input only.
func (b browser) input(session string, verb []string) error {
	if len(verb) == 0 || !slices.Contains([]string{"click", "drag", "hover", "press", "scroll"}, verb[0]) {
		return errors.New("that is not an input verb")
	}
	_, err := b.verb(session, verb...)
	return err
}
