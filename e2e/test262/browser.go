package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// browser is one session of the binary.
type browser struct {
	binary, home, session string
	site                  *site
}

// runBatch runs tests in one page, each in a frame of its own. If the page is lost, it tries each half by itself.
func (b browser) runBatch(tests []*test) error {
	b.site.offer(b.session, tests)
	_, err := b.verb("open", b.site.URL+"/", "--new", "--script", "--eval", "--timeout", "30m", "--script-timeout", "20s")
	if err != nil {
		return fmt.Errorf("cannot open a session: %w", err)
	}
	failures, err := b.outcomes(len(tests))
	switch {
	case err == nil:
		for i, t := range tests {
			t.failure = failures[i]
		}
		return nil
	case len(tests) == 1:
		tests[0].failure = "UNFINISHED " + err.Error()
		return nil
	}
	half := len(tests) / 2
	return errors.Join(b.runBatch(tests[:half]), b.runBatch(tests[half:]))
}

func (b browser) outcomes(count int) (failures []string, err error) {
	value, err := b.verb("eval", fmt.Sprintf("runBatch(%q)", b.session))
	if err == nil {
		err = json.Unmarshal(value, &failures)
	}
	if err == nil && len(failures) != count {
		err = fmt.Errorf("the page gave %d outcomes for %d tests", len(failures), count)
	}
	return failures, err
}

func (b browser) close() { _, _ = b.verb("close") } // it may have died

func (b browser) verb(arguments ...string) (value json.RawMessage, err error) {
	arguments = append([]string{"browser", "--json", "--session", b.session}, arguments...)
	command := exec.CommandContext(context.Background(), b.binary, arguments...)
	command.Env = append(os.Environ(), "H5I_HOME="+b.home, "H5I_ANSWER_BYTES=0")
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
