package client

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"h5i.dev/h5i/broker/internal/agent"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// blameSandbox adds to a failure what an agent's sandbox has to do with it, in place of advice that would fail again.
func blameSandbox(failure *verb.Error) *verb.Error {
	if failure == nil || failure.Reported || failure.Scene.FromPage {
		return failure
	}
	switch {
	case failure.Code == verb.Network && agent.Sandbox().ForNetwork() != "":
		failure.Message += "\n" + agent.Sandbox().ForNetwork()
		failure.Retryable = failure.Retryable && agent.Sandbox() != agent.Codex
	case failure.Code == verb.SessionDied && strings.Contains(failure.Message, store.BrokerKilled) && agent.EndsProcesses():
		failure.Message, failure.Hint = verb.Brief(failure)+"\n"+agent.Sandbox().ForEndedProcess(), ""
	}
	return failure
}

// createRead makes the directory of a session that lasts as long as its command. If an agent's
// sandbox denies a home that the user did not name, it uses one among the temporary files, and says so.
func createRead(p *plan.Plan) (running *os.File, err error) {
	if p.Dir, running, err = p.Home.Create(store.Read); err == nil {
		return running, nil
	}
	failure, sandbox := plan.Unwritable(p.Home, err), agent.Sandbox()
	if sandbox == "" || !agent.IsDenial(err) || os.Getenv("H5I_HOME") != "" || p.Purpose != plan.Reading {
		return nil, failure
	}
	spare, isOurs := temporaryHome()
	if !isOurs {
		return nil, failure
	}
	if p.Dir, running, err = spare.Create(store.Read); err != nil {
		return nil, failure
	}
	p.Caveats = append(p.Caveats, fmt.Sprintf("the receipt is under H5I_HOME=%s, since %s", spare, sandbox.ForFolder(string(p.Home))))
	p.Home = spare
	return running, nil
}

// temporaryHome reports false if another user has taken the name first, or could read what it holds.
func temporaryHome() (home store.Home, isOurs bool) {
	path, _ := filepath.Abs(filepath.Join(os.TempDir(), fmt.Sprint("h5i-state-", os.Getuid())))
	_ = os.Mkdir(path, 0o700) // which fails if it is there already
	info, err := os.Lstat(path)
	if err != nil {
		return "", false
	}
	owner, known := info.Sys().(*syscall.Stat_t)
	return store.Home(path), info.IsDir() && info.Mode().Perm() == 0o700 && known && int(owner.Uid) == os.Getuid()
}
