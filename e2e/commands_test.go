package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"h5i.dev/h5i/e2e/testenv"
)

type command = func(ts *testscript.TestScript, negated bool, args []string)

func commands() map[string]command {
	return map[string]command{
		"h5i":        h5i,
		"fails":      taking(3, "STATUS CODE ARG...", fails),
		"json":       taking(2, "VARIABLE PATH", jsonValue),
		"ref":        taking(3, "VARIABLE ROLE NAME", ref),
		"serve":      taking(1, "[-tls] NAME [DIR]", serve),
		"repeat":     taking(3, "FILE COUNT TEXT", repeat),
		"eventually": taking(2, "PATTERN PROGRAM ARG...", eventually),
		"gone":       taking(1, "PID...", gone),
		"need":       taking(1, "PATH | PROGRAM ARG...", need),
		"examples":   taking(2, "URL PATTERN", examples),
		"transcript": taking(2, "URL FILE", transcript),
		"goenv":      taking(0, "", goenv),
		"unserve":    taking(1, "NAME", unserve),
		"replays":    taking(1, "ID|FILE", replays),
	}
}

func taking(least int, usage string, run func(*testscript.TestScript, []string)) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least {
			ts.Fatalf("it takes %s, and cannot be negated", usage)
		}
		run(ts, args)
	}
}

func h5i(ts *testscript.TestScript, negated bool, args []string) {
	if err := ts.Exec("h5i", args...); (err != nil) != negated {
		ts.Fatalf("unexpected outcome: %v", err)
	}
}

func fails(ts *testscript.TestScript, args []string) {
	exit, failed := errors.AsType[*exec.ExitError](ts.Exec("h5i", append([]string{"--json"}, args[2:]...)...))
	if !failed || strconv.Itoa(exit.ExitCode()) != args[0] || lookUp(ts, "error.code") != args[1] {
		ts.Fatalf("want exit status %s and code %s; got %v", args[0], args[1], exit)
	}
}

// lookUp follows a path such as requests.0.url through the JSON on stdout.
func lookUp(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		} else if value = object[key]; value == nil {
			ts.Fatalf("the answer has no %s", path)
		}
	}
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func jsonValue(ts *testscript.TestScript, args []string) { ts.Setenv(args[0], lookUp(ts, args[1])) }

func ref(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("h5i", "browser", "snapshot", "--interactive", "--max-bytes", "0", "--json"))
	var snapshot struct {
		Nodes []struct{ Role, Name, Ref string }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &snapshot))
	for _, node := range snapshot.Nodes {
		if node.Role == args[1] && node.Name == args[2] {
			ts.Setenv(args[0], "@"+node.Ref)
			return
		}
	}
	ts.Fatalf("there is no %s %q", args[1], args[2])
}

// replays runs a recording several times, since a fault here would be one of timing.
func replays(ts *testscript.TestScript, args []string) {
	for range rounds(2, 20) {
		ts.Check(ts.Exec("h5i", append([]string{"browser", "replay"}, args...)...))
	}
}

func repeat(ts *testscript.TestScript, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	text, err := strconv.Unquote(`"` + args[2] + `"`)
	ts.Check(err)
	file, err := os.OpenFile(ts.MkAbs(args[0]), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	ts.Check(err)
	_, err = file.WriteString(strings.Repeat(text, count))
	ts.Check(errors.Join(err, file.Close()))
}

// await polls. Its patience is far above any real wait, so that a busy machine fails no test.
func await(ts *testscript.TestScript, what string, done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting for %s", what)
		}
	}
}

func eventually(ts *testscript.TestScript, args []string) {
	pattern, err := regexp.Compile(args[0])
	ts.Check(err)
	await(ts, args[0], func() bool { return ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")) })
}

func gone(ts *testscript.TestScript, pids []string) {
	for _, pid := range pids {
		await(ts, "the end of process "+pid, func() bool {
			// In a container with no init, nothing reaps an orphan.
			state, err := os.ReadFile("/proc/" + pid + "/status")
			return err != nil || strings.Contains(string(state), "State:\tZ")
		})
	}
}

func need(ts *testscript.TestScript, args []string) {
	_, err := os.Stat(args[0])
	if len(args) > 1 || !strings.HasPrefix(args[0], "/") {
		err = ts.Exec(args[0], args[1:]...)
	}
	if err != nil {
		testenv.Missing(stateOf(ts).t, "this machine cannot do", args, err)
	}
}

func goenv(ts *testscript.TestScript, _ []string) {
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOENV", "GOFLAGS", "GOPROXY").Output()
	ts.Check(err)
	var settings map[string]string
	ts.Check(json.Unmarshal(out, &settings))
	for name, value := range settings {
		ts.Setenv(name, value)
	}
}
