package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/forum"
	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/sandbox/host/safetext"
)

func changeLines(work box.Work) string {
	return cmp.Or(strings.Join(work.Lines(), "\n"), "No changes.") + "\n" + noteLines(work.Notes)
}

func boxDiffCommand() *cobra.Command {
	var stat bool
	command := onBox(&cobra.Command{
		Use: "diff NAME [PATH...]", Short: "Show how a box's files differ from the commit it began with", Args: cobra.MinimumNArgs(1),
		Example: "  h5i box diff fix\n  h5i box diff fix --stat\n  h5i box diff fix src '*.css'",
		Long: `It covers every file that the box tracks or does not ignore, committed or not.
Notes name the work that it cannot hold, such as other branches and stashes.
Control characters are spelled out; export writes the exact patch.`,
	}, func(command *cobra.Command, b *box.Box, paths []string) error {
		work, err := b.DiffPaths(paths...)
		if err != nil {
			return err
		} else if stat {
			work.Patch = ""
			return answerObject(command, work, changeLines(work))
		} else if !asJSON(command) {
			_, _ = fmt.Fprint(command.ErrOrStderr(), safetext.Visible(noteLines(work.Notes)))
		}
		return answerObject(command, work, work.Patch)
	})
	command.Flags().BoolVar(&stat, "stat", false, "only list the files")
	return command
}

func boxUpdateCommand() *cobra.Command {
	return onBox(&cobra.Command{
		Use: "update NAME", Short: "Merge the branch that a box began from into the box", Example: "  h5i box update fix", SuggestFor: []string{"pull", "rebase", "sync"},
		Long: `The box's uncommitted work is committed there first. Conflicts are left in its
files, for the agent to resolve, and the exit status is then 1.`,
	}, func(command *cobra.Command, b *box.Box, _ []string) error {
		work, err := b.Update()
		if err != nil {
			return err
		}
		branch := cmp.Or(b.Origin.Branch, "HEAD")
		if work.Commit == "" {
			return answerObject(command, work, fmt.Sprintf("%sBox %s already has all of %s.\n", noteLines(work.Notes), b.Name, branch))
		}
		return answerObject(command, work, fmt.Sprintf("%sMerged %s at %.12s into box %s.\n", changeLines(work), branch, work.Commit, b.Name))
	})
}

func boxProposeCommand() *cobra.Command {
	var message string
	var keepCommits bool
	command := onBox(&cobra.Command{
		Use: "propose NAME", Short: "Freeze a box's work as a commit to review", Example: "  h5i box propose fix -m 'Fix the parser'",
		Long: "No branch moves. apply and export use this commit, whatever the box does next.",
	}, func(command *cobra.Command, b *box.Box, _ []string) error {
		propose := b.Propose
		if keepCommits {
			propose = b.ProposeCommits
		}
		work, err := propose(message)
		if err != nil {
			return err
		}
		var commits strings.Builder
		for _, commit := range work.Commits {
			fmt.Fprintf(&commits, "commit    %s\n", commit)
		}
		return answerObject(command, struct {
			box.Work
			Ref string `json:"ref"`
		}{work, b.ProposalRef()}, fmt.Sprintf("%sProposed %.12s. Review it: git diff %.12s %.12[2]s\nThen: h5i box apply %[4]s\n",
			commits.String()+changeLines(work), work.Commit, work.Base, b.Name))
	})
	command.Flags().StringVarP(&message, "message", "m", "", "the commit's message, as `TEXT`")
	command.Flags().BoolVar(&keepCommits, "keep-commits", false, "keep the box's own commits, and add one for what it has not committed")
	return command
}

func boxApplyCommand() *cobra.Command {
	return onBox(&cobra.Command{
		Use: "apply NAME", Short: "Merge a box's proposal onto the branch it began from", Example: "  h5i box apply fix", SuggestFor: []string{"merge"},
		Long: "No hook, filter or merge driver runs. On a conflict, nothing changes.",
	}, func(command *cobra.Command, b *box.Box, _ []string) error {
		work, err := b.Apply()
		if err != nil {
			return err
		}
		branch := cmp.Or(b.Origin.Branch, "HEAD")
		if work.Commit == "" {
			return answerObject(command, work, noteLines(work.Notes)+branch+" already has the proposal.\n")
		}
		return answerObject(command, work, fmt.Sprintf("%sApplied. %s is now at %.12s.\n", changeLines(work), branch, work.Commit))
	})
}

func boxExportCommand() *cobra.Command {
	var out string
	command := onBox(&cobra.Command{
		Use: "export NAME", Short: "Write a box's patch, a report and its receipts to a directory", Example: "  h5i box export fix --out ../review",
		Long: "It exports the proposal, and makes one if there is none. patches/ has it for git am.",
	}, func(command *cobra.Command, b *box.Box, _ []string) error {
		dir, err := filepath.Abs(cmp.Or(out, "h5i-export-"+b.Name))
		if err != nil {
			return err
		}
		sessions, err := broker.SessionsIn(b.ID)
		if err != nil {
			return err
		}
		receipts := map[string]string{}
		for _, session := range sessions {
			receipts[session.ID] = session.Receipt
		}
		work, err := b.Export(dir, receipts)
		if err != nil {
			return err
		}
		return answerObject(command, struct {
			box.Work
			Directory string `json:"directory"`
		}{work, dir}, changeLines(work)+"Exported. Start with "+filepath.Join(dir, "report.md")+"\n")
	})
	command.Flags().StringVar(&out, "out", "", "a `DIR` that is new or empty, if not h5i-export-NAME")
	return command
}

func boxAuditCommand() *cobra.Command {
	var denied bool
	command := onBox(&cobra.Command{
		Use: "audit NAME", Short: "List a box's commands and connections, and verify its receipts", Example: "  h5i box audit fix --denied",
	}, func(command *cobra.Command, b *box.Box, _ []string) error {
		store, _ := boxStore() // it held the box
		history, err := store.History(b.ID)
		if err != nil {
			return err
		}
		var plain strings.Builder
		history.Events = slices.DeleteFunc(history.Events, func(e box.Event) bool { return denied && e.Decision != "deny" })
		for _, event := range history.Events {
			plain.WriteString(event.String() + "\n")
		}
		if denied {
			plain.WriteString(allowCommands(b, history.Events))
		}
		unsealed := 0
		for _, file := range history.Files {
			if file.Seal == nil {
				unsealed++
			}
			if file.Problem != "" {
				return broker.Errorf(broker.ReceiptInvalid, "%s", filepath.Join(b.Receipts(), file.String()))
			}
		}
		caveat := "A box's receipts are not signed, so anyone who can write there could have rewritten them."
		if unsealed > 0 {
			caveat += fmt.Sprintf(" Unsealed, and so may have been shortened: %d of %d.", unsealed, len(history.Files))
		}
		fmt.Fprintf(&plain, "Times are UTC. Every chain is unbroken, in %s\n%s\n", b.Receipts(), caveat)
		return answerObject(command, struct {
			box.History
			Notes []string `json:"notes"`
		}{history, []string{caveat}}, plain.String())
	})
	command.Flags().BoolVar(&denied, "denied", false, "only what was refused")
	return command
}

func boxRemoveCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use: "rm NAME...", Aliases: []string{"remove"}, Short: "Delete boxes, and keep their receipts", SuggestFor: []string{"delete"},
		Example: "  h5i box rm fix\n  h5i box rm one two", Args: cobra.MinimumNArgs(1),
		Long: "It ends each box's processes and browser sessions. A box that is refused does not keep the others.",
		ValidArgsFunction: func(command *cobra.Command, _ []string, start string) ([]string, cobra.ShellCompDirective) {
			return completeBox(command, nil, start)
		},
		RunE: func(command *cobra.Command, names []string) error { return removeBoxes(command, names, force) },
	}
	command.Flags().BoolVarP(&force, "force", "f", false, "even if it has unapplied work, other branches or stashes")
	return command
}

func removeBoxes(command *cobra.Command, names []string, force bool) error {
	store, err := boxStore()
	if err != nil {
		return err
	}
	var removed []string
	var failures []error
	plain := ""
	for _, name := range names {
		if slices.Contains(removed, name) {
			continue
		}
		b, err := store.Remove(name, force)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		closeSessionsIn(command.Context(), b)
		_ = forum.Open(store).Forget(b) // the box has gone, and h5i forum status tells of a damaged forum
		removed = append(removed, name)
		plain += "Removed box " + name + ". Its receipts stay in " + safetext.Visible(b.Receipts()) + "\n"
	}
	if err := errors.Join(failures...); err != nil {
		code := box.Config
		if first, isCoded := errors.AsType[*box.Error](err); isCoded {
			code = first.Code
		}
		return box.Errorf(code, "%s", strings.TrimSpace(err.Error()+"\n"+plain))
	} else if len(names) == 1 {
		return answer(command, "removed", names[0], plain)
	}
	return answer(command, "removed", removed, plain)
}
