package e2e

import (
	"flag"
	"path/filepath"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"h5i.dev/h5i/e2e/appserver"
)

var applications = flag.String("applications", "", "the `folder` that applications/install filled, as an absolute path")

// TestApplications finishes one job in each of some large applications.
func TestApplications(t *testing.T) {
	if *applications == "" {
		t.Skip("these are slow, and run only with -applications; see README.md")
	}
	if err := build(); err != nil {
		t.Fatal(err)
	}
	cmds := commands()
	cmds["start"] = taking(1, "APPLICATION", startApplication)
	var turn sync.Mutex // each keeps two cores busy, so they run one at a time
	testscript.Run(t, testscript.Params{Dir: "testdata/applications", Cmds: cmds, Setup: func(env *testscript.Env) error {
		turn.Lock()
		env.Defer(turn.Unlock)
		env.Setenv("H5I_SECRET_PASSWORD", appserver.Password)
		return setup(env)
	}})
}

// startApplication runs a script of the folder applications until the test ends, and sets $SITE and $DATA.
func startApplication(ts *testscript.TestScript, args []string) {
	server, err := appserver.Start(filepath.Join(repository, "e2e", "applications", args[0]), *applications)
	ts.Check(err)
	ts.Defer(server.Close)
	ts.Setenv("SITE", server.Site)
	ts.Setenv("DATA", server.Data)
}
