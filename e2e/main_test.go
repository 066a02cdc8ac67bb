// Package e2e tests the built binary as its users run it. Each file in testdata
// is a testscript on one topic; README.md describes the commands that they have.
package e2e

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"h5i.dev/h5i/e2e/testenv"
)

// repository is the root of the checkout, and binDir holds the binary.
var repository, binDir string

func TestMain(m *testing.M) {
	repository, _ = filepath.Abs("..")
	var err error
	if binDir, err = os.MkdirTemp("", "h5i-e2e-"); err == nil {
		err = os.Chmod(binDir, 0o755) // for scripts that run as another user
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var build = sync.OnceValue(func() error {
	// go test reuses a result until a file that the test looked at changes.
	_ = filepath.WalkDir(repository, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.Name() == "node_modules") && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	command := exec.Command("go", "build", "-buildvcs=false", "-pgo=off", "-o", binDir, "../cmd/h5i")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})

func TestScripts(t *testing.T) {
	if err := build(); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: setup, Cmds: commands(), Condition: condition, RequireUniqueNames: true})
}

// scriptKey finds a script's state among its values.
type scriptKey struct{}

type script struct {
	t     testenv.T
	sites sites
}

func stateOf(ts *testscript.TestScript) *script { return ts.Value(scriptKey{}).(*script) }

func setup(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "state")
	env.Setenv("H5I_HOME", home)
	env.Setenv("PATH", binDir+string(os.PathListSeparator)+env.Getenv("PATH"))
	env.Setenv("REPOSITORY", repository)
	env.Setenv("RUSTUP_HOME", cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup")))
	env.Values[scriptKey{}] = &script{t: env.T()}
	env.Defer(func() {
		command := exec.Command(filepath.Join(binDir, "h5i"), "browser", "close", "--all")
		command.Env = []string{"H5I_HOME=" + home}
		_ = command.Run()
	})
	return nil
}

func condition(name string) (bool, error) {
	if path, found := strings.CutPrefix(name, "exists:"); found {
		_, err := os.Stat(path)
		return err == nil, nil
	}
	if name == "root" {
		return os.Getuid() == 0, nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
}
