package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/sandbox/host/safetext"
)

func jobID(b *box.Box, word string) (uint64, error) {
	id, err := strconv.ParseUint(word, 10, 64)
	if err != nil {
		return 0, box.Errorf(box.Usage, "%.60q is not the number of a command; this lists them: h5i box ps %s", word, b.Name)
	}
	return id, nil
}

func boxPsCommand() *cobra.Command {
	return onBox(&cobra.Command{Use: "ps NAME", Short: "List the commands that are running in a box", Example: "  h5i box ps fix", SuggestFor: []string{"top", "jobs"}},
		func(command *cobra.Command, b *box.Box, _ []string) error {
			jobs, err := b.Jobs()
			if err != nil {
				return err
			}
			return answerObject(command, struct {
				Commands []box.Job `json:"commands"`
			}{jobs}, cmp.Or(jobTable(jobs), "Nothing is running in box "+b.Name+".\n"))
		})
}

func jobTable(jobs []box.Job) string {
	var plain strings.Builder
	columns := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	for i, job := range jobs {
		if i == 0 {
			_, _ = fmt.Fprintln(columns, "ID\tSTATE\tAGE\tPROCESSES\tMEMORY\tCOMMAND")
		}
		var memory int64
		for _, process := range job.Processes {
			memory += process.Memory
		}
		line := strings.Join(strings.Fields(cmp.Or(strings.Join(job.Args, " "), job.Processes[0].Line)), " ")
		age := time.Since(cmp.Or(job.Started, time.Now())).Round(time.Second)
		_, _ = fmt.Fprintf(columns, "%d\t%s\t%v\t%d\t%d MiB\t%.100s\n", job.ID, job.State, age, len(job.Processes), memory>>20, line)
	}
	_ = columns.Flush()
	return plain.String()
}

func boxAttachCommand() *cobra.Command {
	return onBox(&cobra.Command{
		Use: "attach NAME [ID]", Short: "Join a command that was started with --detach", Args: cobra.RangeArgs(1, 2),
		Long: `It shows the latest output and follows it, and exits as the command does. With no
ID it takes the newest. A command that was started with --tty also gets what you
type, and Ctrl-] leaves it running; any other is left running by Ctrl-C.`,
		Example: "  h5i box run fix --detach --tty -- claude\n  h5i box attach fix",
	}, func(command *cobra.Command, b *box.Box, words []string) error {
		if asJSON(command) {
			return box.Errorf(box.Usage, "attach has no JSON form; use: h5i box logs %s --json", b.Name)
		}
		id, err := detachedJob(b, words)
		if err != nil {
			return err
		}
		exit, err := b.Attach(command.Context(), id, command.InOrStdin(), command.OutOrStdout())
		switch {
		case err != nil:
			return err
		case exit == nil:
			_, _ = fmt.Fprintf(command.ErrOrStderr(), "\nh5i: it is still running; to end it: h5i box stop %s %d\n", b.Name, id)
			return nil
		case exit.Reason != "":
			_, _ = fmt.Fprintln(command.ErrOrStderr(), "h5i:", safetext.Visible(exit.Reason))
		}
		if exit.Status != 0 {
			return exitStatus(exit.Status)
		}
		return nil
	})
}

func detachedJob(b *box.Box, words []string) (uint64, error) {
	if len(words) > 0 {
		return jobID(b, words[0])
	}
	jobs, err := b.Jobs()
	if err != nil {
		return 0, err
	}
	for _, job := range slices.Backward(jobs) {
		if job.State == "detached" {
			return job.ID, nil
		}
	}
	return 0, box.Errorf(box.Usage, "box %s has no detached command running; this shows what the last ones printed: h5i box logs %[1]s", b.Name)
}

func boxStopCommand() *cobra.Command {
	return onBox(&cobra.Command{
		Use: "stop NAME [ID]", Short: "End one command, or every process in a box, and keep its files", Args: cobra.RangeArgs(1, 2),
		Example: "  h5i box stop fix\n  h5i box stop fix 3", SuggestFor: []string{"kill"},
		Long: `With an ID from h5i box ps, it ends that command and all that it started. Without
one, the next command starts the box again, and pins its hosts afresh.`,
	}, func(command *cobra.Command, b *box.Box, words []string) error {
		if len(words) == 0 {
			if err := b.Stop(); err != nil {
				return err
			}
			return answer(command, "stopped", b.Name, "Stopped box "+b.Name+".\n")
		}
		id, err := jobID(b, words[0])
		if err == nil {
			err = b.StopJob(id)
		}
		if err != nil {
			return err
		}
		return answerObject(command, struct {
			Stopped string `json:"stopped"`
			ID      uint64 `json:"id"`
		}{b.Name, id}, fmt.Sprintf("Stopped command %d in box %s.\n", id, b.Name))
	})
}
