package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// exitStatus ends h5i as a command in a box ended, and prints nothing.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

func boxRunCommand() *cobra.Command {
	var inside box.Command
	command := onBox(&cobra.Command{
		Use: "run NAME -- CMD...", Short: "Run a command in a box", SuggestFor: []string{"exec"},
		Long: `The exit status and signals pass through. Commands in one box share its files
and its network, so a server that one starts is there for the next, and for
h5i browser open --in NAME.`,
		Example: "  h5i box run fix -- go test ./...\n  h5i box run fix --detach -- python3 -m http.server 3000",
		Args: func(command *cobra.Command, words []string) error {
			if dash := command.ArgsLenAtDash(); len(words) < 2 || dash != 1 && dash != -1 {
				return errors.New("no box, or no command")
			}
			return nil
		},
	}, func(command *cobra.Command, b *box.Box, words []string) error {
		inside.Args = words
		return runInBox(command, b, inside)
	})
	command.Flags().BoolVarP(&inside.Detach, "detach", "d", false, "return once it has started; h5i box logs shows its output")
	command.Flags().BoolVarP(&inside.Terminal, "tty", "t", false, "with --detach, give it a terminal, to which h5i box attach connects")
	command.Flags().StringArrayVarP(&inside.Env, "env", "e", nil, "set a variable, as `NAME=VALUE`; repeatable")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return fmt.Errorf("%w; put -- before the command", err) })
	return command
}

func boxShellCommand() *cobra.Command {
	return onBox(&cobra.Command{
		Use: "shell NAME", Short: "Open a shell in a box", Example: "  h5i box shell fix",
		Long: "It runs on a terminal of its own, so the box cannot type into yours.",
	}, func(command *cobra.Command, b *box.Box, _ []string) error {
		return runInBox(command, b, box.Command{Args: b.Shell()})
	})
}

func runInBox(command *cobra.Command, b *box.Box, inside box.Command) error {
	for _, entry := range inside.Env {
		if strings.Index(entry, "=") < 1 {
			return broker.Errorf(broker.Usage, "--env takes NAME=VALUE")
		}
	}
	if inside.Terminal && !inside.Detach {
		return broker.Errorf(broker.Usage, "--tty is for --detach; any other command has a terminal when you do")
	}
	warnOfMissingKey(command, b.Policy.Agent, inside.Args[0])
	var job uint64
	var refused []string
	inside.Refused = func(hosts []string) { refused = hosts }
	if inside.Detach {
		inside.Started = func(id uint64) { job = id }
	}
	var stdout, stderr firstMegabytes
	inside.Stdin, inside.Stdout, inside.Stderr = command.InOrStdin(), command.OutOrStdout(), command.ErrOrStderr()
	if asJSON(command) {
		inside.Stdout, inside.Stderr = &stdout, &stderr
	}
	if err := wakeForum(b, inside.Env); err != nil {
		return err
	}
	exit, err := b.Run(inside)
	if err != nil {
		return err
	}
	if exit.Reason != "" && !asJSON(command) {
		_, _ = fmt.Fprintln(command.ErrOrStderr(), "h5i:", safetext.Visible(exit.Reason))
	}
	if !asJSON(command) {
		for _, host := range refused {
			_, _ = fmt.Fprintf(command.ErrOrStderr(), "h5i: the box was refused %s; to allow it: h5i box allow %s %[1]s\n", host, b.Name)
		}
		if job != 0 && inside.Terminal {
			_, _ = fmt.Fprintf(command.ErrOrStderr(), "h5i: to join it: h5i box attach %s %d\n", b.Name, job)
		}
	}
	if err := answerObject(command, struct {
		Status    int      `json:"status"`
		Reason    string   `json:"reason,omitempty"`
		Stdout    string   `json:"stdout"`
		Stderr    string   `json:"stderr"`
		Truncated bool     `json:"truncated,omitempty"`
		ID        uint64   `json:"id,omitempty"` // of a detached command
		Refused   []string `json:"refused,omitempty"`
	}{exit.Status, exit.Reason, string(stdout.kept), string(stderr.kept), stdout.cut || stderr.cut, job, refused}, ""); err != nil || exit.Status == 0 {
		return err
	}
	return exitStatus(exit.Status)
}

// warnOfMissingKey speaks before the agent offers a login, which cannot work in a box.
func warnOfMissingKey(command *cobra.Command, agent box.Agent, program string) {
	names := agent.KeyVariables()
	if agent != "" && program == string(agent) && !slices.ContainsFunc(names, func(name string) bool { return os.Getenv(name) != "" }) {
		_, _ = fmt.Fprintf(command.ErrOrStderr(), "h5i: %s has no key, and a saved login does not enter a box; set %s\n", agent, strings.Join(names, " or "))
	}
}

// firstMegabytes keeps the start of a command's output.
type firstMegabytes struct {
	kept []byte
	cut  bool
}

func (f *firstMegabytes) Write(data []byte) (int, error) {
	room := 16<<20 - len(f.kept)
	f.kept, f.cut = append(f.kept, data[:min(len(data), room)]...), f.cut || len(data) > room
	return len(data), nil
}

func boxLogsCommand() *cobra.Command {
	return onBox(&cobra.Command{Use: "logs NAME", Short: "Print the latest output of what runs in the background", Example: "  h5i box logs fix"},
		func(command *cobra.Command, b *box.Box, _ []string) error {
			older, _ := os.ReadFile(b.OutputLog() + ".old") // either may not exist yet
			newer, _ := os.ReadFile(b.OutputLog())
			output := string(older) + string(newer)
			return answer(command, "output", output, safetext.Visible(output))
		})
}
