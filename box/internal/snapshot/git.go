// Package snapshot moves work between a repository and a box's worktree.
//
// The worktree has a repository of its own, which is the box's to spoil: after
// making it, the host never runs git there. The host looks at the files through
// a private repository, with no configuration, so nothing that they name is run.
// It reads the box's index and refs the same way, from a mirror.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrNoGit is the error of a host without git.
var ErrNoGit = errors.New("git is not installed, and a box of a repository needs it")

// ErrOldGit is the error of a git that would ignore the variables with which hooks and the user's configuration are turned off.
var ErrOldGit = errors.New("a box of a repository needs git 2.32 or later")

func checkVersion() error {
	out, err := git{}.run("version")
	if err != nil {
		return err
	}
	var major, minor int
	if _, err := fmt.Sscanf(out, "git version %d.%d", &major, &minor); err != nil || major < 2 || major == 2 && minor < 32 {
		return fmt.Errorf("%w, and this is %.60q; install a newer one, or use --no-repo", ErrOldGit, out)
	}
	return nil
}

// git runs git in one place.
type git struct {
	dir      string
	env      []string
	settings []string // KEY=VALUE, over any configuration
	input    string
	from     io.Reader // in place of input
	to       io.Writer // takes what it prints
	bounded  bool      // it reads the box's objects, which can be made to unfold without end
}

// The bounds.
const (
	longestRun    = time.Minute
	longestOutput = 256 << 20
)

// isolated is git without the user's configuration.
func isolated(dir string, env ...string) git {
	return git{
		dir: dir,
		env: append([]string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1"}, env...),
		// Git reads these from ~/.config/git even when no configuration names them.
		settings: []string{"core.excludesFile=" + os.DevNull, "core.attributesFile=" + os.DevNull},
	}
}

func (g git) with(input string) git {
	g.input = input
	return g
}

// raw returns what git printed, even if it failed.
func (g git) raw(args ...string) (string, error) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var out, complaint output
	if g.bounded {
		out.full, complaint.full = stop, stop
		defer time.AfterFunc(longestRun, stop).Stop()
	}
	command := exec.CommandContext(ctx, "git", args...)
	command.Stdout, command.Stderr = &out, &complaint
	command.Dir, command.Stdin = g.dir, strings.NewReader(g.input)
	if g.from != nil {
		command.Stdin = g.from
	}
	if g.to != nil {
		command.Stdout = g.to
	}
	// From a hook, these would name the caller's repository and index.
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_AUTHOR_") && !strings.HasPrefix(entry, "GIT_COMMITTER_") &&
			!strings.HasPrefix(entry, "GIT_CONFIG_GLOBAL=") && !strings.HasPrefix(entry, "GIT_CEILING_") && !strings.HasPrefix(entry, "GIT_EXEC_PATH=")
	})
	// A repository may keep its hooks in the tree, where a box's work lands.
	settings := append([]string{"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "submodule.recurse=false", "gc.auto=0", "maintenance.auto=false"}, g.settings...)
	command.Env = append(append(command.Env, g.env...), "LC_ALL=C", fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)))
	for i, setting := range settings {
		at := strings.LastIndexByte(setting, '=')
		command.Env = append(command.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[:at]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[at+1:]))
	}
	err := command.Run()
	if ctx.Err() != nil {
		return "", fmt.Errorf("git %s took over %v, or printed over %d MiB", args[0], longestRun, longestOutput>>20)
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = &failure{exit.ExitCode(), fmt.Sprintf("git %s: %s", args[0], strings.TrimSpace(complaint.text.String()))}
	} else if errors.Is(err, exec.ErrNotFound) {
		err = ErrNoGit
	}
	return out.text.String(), err
}

// output keeps what git prints, and calls full once that is too much.
type output struct {
	text strings.Builder
	full func()
}

func (o *output) Write(more []byte) (int, error) {
	if o.full != nil && o.text.Len() > longestOutput {
		o.full()
		return len(more), nil
	}
	return o.text.Write(more)
}

func (g git) run(args ...string) (string, error) {
	out, err := g.raw(args...)
	return strings.TrimSuffix(out, "\n"), err
}

// isAncestor reports whether one commit is the other, or leads to it.
func (g git) isAncestor(earlier, later string) bool {
	_, err := g.run("merge-base", "--is-ancestor", earlier, later)
	return err == nil
}

// each runs commands until one fails.
func (g git) each(commands ...[]string) error {
	for _, args := range commands {
		if _, err := g.run(args...); err != nil {
			return err
		}
	}
	return nil
}

type failure struct {
	status  int
	message string
}

func (f *failure) Error() string { return f.message }

func statusOf(err error) int {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.status
	}
	return -1
}

func fields(nulSeparated string) []string {
	return strings.FieldsFunc(nulSeparated, func(r rune) bool { return r == 0 })
}
