package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"h5i.dev/h5i/e2e/testenv"
)

// TestApps drives the production build of one small app in each framework, and of a board of cards in each library that drags.
func TestApps(t *testing.T) {
	if _, err := os.Stat("apps/node_modules"); err != nil {
		testenv.Missing(t, "the frameworks are not installed; run npm ci in e2e/apps")
	}
	built := t.TempDir()
	vite := exec.Command(testenv.Program(t, "node"), "node_modules/vite/bin/vite.js", "build", "--outDir", built)
	vite.Dir = "apps"
	if output, err := vite.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := build(); err != nil {
		t.Fatal(err)
	}
	run := func(scripts, app string) {
		t.Run(app, func(t *testing.T) {
			testscript.Run(t, testscript.Params{Dir: filepath.Join("testdata", scripts), Cmds: commands(), Setup: func(env *testscript.Env) error {
				env.Setenv("APP", app)
				env.Setenv("BUILT", built)
				return setup(env)
			}})
		})
	}
	for app := range strings.FieldsSeq("react hydration vue svelte preact lit jquery htmx alpine") {
		run("apps", app)
	}
	for board := range strings.FieldsSeq("sortable/index.html sortable/index.html?fallback dndkit/index.html dndkit/index.html?delay") {
		run("boards", board)
	}
}
