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

func (b browser) verb(session string, arguments ...string) (json.RawMessage, error) {
	arguments = append([]string{"browser", "--json", "--session", session}, arguments...)
	command := exec.CommandContext(context.Background(), b.binary, arguments...)
	command.Env = append(os.Environ(), "H5I_HOME="+b.home, "H5I_ANSWER_BYTES=0")
	if h := b.site.handlers; h != nil {
		command.Env = append(command.Env, "SSL_CERT_FILE="+h.certificate)
	}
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
	_, err := b.verb(session, "open", b.site.addressOf(test), "--new", "--script", "--eval", "--viewport", "800x600",
		"--allow", b.site.otherHosts(), "--timeout", b.verbLimit, "--script-timeout", b.taskLimit)
	return err
}

func (b browser) runTest(session, test string) (result, error) {
	if name, isReference := strings.CutPrefix(test, referencePrefix); isReference {
		return b.runReferenceTest(session, name)
	}
	if err := b.open(session, test); err != nil {
		return result{}, err
	}
	// Input does not move the page's clock, so the harness would never end a test that presses a key until something happens.
	const mostInputs = 1000
	failure := ""
	for range mostInputs {
		quoted, _ := json.Marshal(failure) // a string always can be
		value, err := b.evalInTest(session, "wptNext("+string(quoted)+")")
		if err != nil {
			return result{}, err
		}
		var message struct { // from hook.js
			result
			Verb []string // if set, the file is not done, and waits for this
		}
		err = json.Unmarshal(value, &message)
		if err != nil || len(message.Verb) == 0 {
			return message.result, err
		}
		failure = b.input(session, message.Verb)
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

// input runs a verb for a test, and returns why it failed. A test is a page like any other, and may ask for input only.
func (b browser) input(session string, verb []string) (failure string) {
	if !slices.Contains([]string{"click", "drag", "hover", "press", "scroll"}, verb[0]) {
		return "that is not an input verb"
	}
	if _, err := b.verb(session, verb...); err != nil {
		return err.Error()
	}
	return ""
}
