package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/broker"
)

func boxCommand() *cobra.Command {
	parent := group("box", "Confine a command, an agent or a browser's network")
	parent.Long = `Confine a command, an agent or a browser's network.

A box is a disposable git worktree with a policy that is fixed at its creation.
Its work reaches your branch only through propose and apply. What this host
cannot enforce is refused, never weakened. With --name, this command is short for create.`
	parent.Example = `  h5i box create fix
  h5i box run fix -- make test
  h5i box diff fix
  h5i box propose fix && h5i box apply fix
  h5i box rm fix`
	var options creation
	parent.Flags().StringVar(&options.Name, "name", "", "create a box with this `NAME`")
	creationFlags(parent, &options)
	list := parent.RunE
	parent.RunE = func(command *cobra.Command, words []string) error {
		if given := command.Flags().NFlag(); len(words) > 0 || given == 0 || given == 1 && command.Flags().Changed("json") {
			return list(command, words)
		} else if options.Name == "" {
			return errors.New("to create a box, add --name NAME")
		}
		return boxFailure(createBox(command, options))
	}
	addCommands(parent, "Boxes",
		boxProbeCommand(), boxInitCommand(), boxCreateCommand(), boxListCommand(), boxStatusCommand(), boxRunCommand(), boxShellCommand(),
		boxPsCommand(), boxAttachCommand(), boxLogsCommand(), boxAllowCommand(), boxForwardCommand(), boxCopyCommand(), boxViewCommand(),
		boxDiffCommand(), boxUpdateCommand(), boxProposeCommand(), boxApplyCommand(), boxExportCommand(), boxAuditCommand(), boxStopCommand(), boxRemoveCommand(),
		boxShareCommand())
	return parent
}

func boxStore() (box.Store, error) {
	dir, err := broker.StateDir()
	return box.Store(dir), err
}

func openBox(name string) (*box.Box, error) {
	store, err := boxStore()
	if err != nil {
		return nil, err
	}
	return store.Open(name)
}

// onBox completes a command whose first argument names a box.
func onBox(command *cobra.Command, run func(*cobra.Command, *box.Box, []string) error) *cobra.Command {
	if command.Args == nil {
		command.Args = cobra.ExactArgs(1)
	}
	command.ValidArgsFunction = completeBox
	command.RunE = func(command *cobra.Command, words []string) error {
		b, err := openBox(words[0])
		if err != nil {
			return err
		}
		return run(command, b, words[1:])
	}
	return command
}

func completeBox(_ *cobra.Command, words []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if store, err := boxStore(); err == nil && len(words) == 0 {
		boxes, _, _ := store.List()
		for _, b := range boxes {
			names = append(names, b.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// creation is what the flags of create say.
type creation struct {
	box.Options
	box.Contents
}

func creationFlags(command *cobra.Command, options *creation) {
	flags := command.Flags()
	flags.StringVar(&options.Profile, "profile", "", "the `NAME` of a profile in .h5i/env.toml, or default, agent-claude or agent-codex")
	flags.StringVar((*string)(&options.Isolation), "isolation", "", "a `TIER` other than the profile's: workspace, process, supervised, container, microvm")
	flags.StringVar(&options.Image, "image", "", "a local `IMAGE` of Podman's, for the container and microvm tiers")
	flags.BoolVar(&options.Uncommitted, "uncommitted", false, "also bring your uncommitted changes, and the new files that are not ignored")
	flags.StringArrayVar(&options.Include, "include", nil, "also copy an untracked file or directory at `PATH`, which stays out of the work; repeatable")
	flags.BoolVar(&options.NoRepository, "no-repo", false, "start empty, even in a git repository")
	flags.BoolVar(&options.AllowUnconfined, "allow-unconfined", false, "accept the workspace tier, which confines nothing")
}

func boxCreateCommand() *cobra.Command {
	var options creation
	command := &cobra.Command{
		Use: "create NAME", Short: "Make a box from the current commit", Args: cobra.ExactArgs(1), SuggestFor: []string{"new", "add"},
		Long: `It finds the agent and the project's tool chains, grants them read-only, and copies
node_modules and .venv. Outside a git repository the box starts empty, which is
all that a browser needs.`,
		Example: "  h5i box create fix\n  h5i box create agent --profile agent-claude\n  h5i box create ci --isolation container --image golang",
		RunE: func(command *cobra.Command, words []string) error {
			options.Name = words[0]
			return createBox(command, options)
		},
	}
	creationFlags(command, &options)
	return command
}

func createBox(command *cobra.Command, options creation) error {
	store, err := boxStore()
	if err == nil {
		options.Dir, err = os.Getwd()
	}
	if err != nil {
		return err
	}
	options.Isolation = box.Tier(strings.ToLower(string(options.Isolation)))
	options.SetupOutput = command.ErrOrStderr()
	b, err := store.CreateWith(options.Options, options.Contents)
	if err != nil {
		return err
	}
	status := statusOf(b)
	next := "Run something in it: h5i box shell " + b.Name
	if agent := b.Policy.Agent; agent != "" {
		next = fmt.Sprintf("Start the agent: h5i box run %s -- %s", b.Name, agent)
	}
	return answerObject(command, status, status.plain()+next+"\n")
}

func boxInitCommand() *cobra.Command {
	var name, agent string
	var printOnly bool
	command := &cobra.Command{
		Use: "init", Short: "Write a commented profile for this project", Args: cobra.NoArgs,
		Long: `It adds to .h5i/env.toml, from the project's files, its devcontainer.json and the
agents that are installed. A box needs no profile; write one to change what it gets.`,
		Example: "  h5i box init\n  h5i box init --agent codex --profile codex",
		RunE: func(command *cobra.Command, _ []string) error {
			store, err := boxStore()
			if err != nil {
				return err
			}
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			draft, err := store.DraftProfile(dir, name, box.Agent(strings.ToLower(agent)))
			if err != nil {
				return err
			} else if printOnly {
				return answerObject(command, draft, draft.Text)
			} else if err := draft.Save(); err != nil {
				return err
			}
			return answerObject(command, draft, fmt.Sprintf("%s\nAdded to %s. Use it: h5i box create NAME --profile %s\n", draft.Text, draft.Path, draft.Profile))
		},
	}
	command.Flags().StringVar(&name, "profile", "", "the profile's `NAME`, if not default")
	command.Flags().StringVar(&agent, "agent", "", "the `AGENT`: claude, codex or none, if not the first that is installed")
	command.Flags().BoolVar(&printOnly, "print", false, "only print it")
	return command
}

// boxStatus is a box as status and ls show it.
type boxStatus struct {
	*box.Box
	State     string   `json:"state"`
	Processes int      `json:"processes"`
	Tier      box.Tier `json:"tier"`
	Lane      string   `json:"lane"`
	Limits    string   `json:"limits"`
	Worktree  string   `json:"worktree"`
	Receipts  string   `json:"receipts"`

	Work *box.Work `json:"work,omitempty"` // only status looks
}

func statusOf(b *box.Box) boxStatus {
	status := boxStatus{Box: b, State: "stopped", Tier: b.Policy.Tier, Lane: b.Policy.Lane(), Limits: b.Policy.LimitsBy(), Worktree: b.Worktree(), Receipts: b.Receipts()}
	if running, processes := b.Running(); running {
		status.State, status.Processes = "running", processes
	}
	return status
}

func (s boxStatus) plain() (text string) {
	state := s.State
	if s.Processes > 0 {
		state += fmt.Sprintf(", processes: %d", s.Processes)
	}
	for _, row := range append(s.Summary(), [2]string{"state", state}, [2]string{"worktree", s.Worktree}, [2]string{"receipts", s.Receipts}) {
		text += fmt.Sprintf("%-9s %s\n", row[0], row[1])
	}
	if s.Work == nil {
		return text + noteLines(s.Notes)
	}
	if s.Work.Changes != nil {
		text += fmt.Sprintf("%-9s files changed: %d\n", "work", len(s.Work.Changes))
	}
	return text + noteLines(s.Notes) + noteLines(s.Work.Notes)
}

// workOf sums up a box's work. A status is worth showing even if the work cannot be read.
func workOf(b *box.Box) *box.Work {
	if b.Origin == nil {
		return nil
	}
	work, err := b.Diff()
	if err != nil {
		return &box.Work{Notes: []string{"its work could not be read: " + err.Error()}}
	}
	work.Patch = ""
	return &work
}

func boxStatusCommand() *cobra.Command {
	return onBox(&cobra.Command{Use: "status NAME", Short: "Show a box's policy, what enforces it, and its state", Example: "  h5i box status fix"},
		func(command *cobra.Command, b *box.Box, _ []string) error {
			status := statusOf(b)
			status.Work = workOf(b)
			return answerObject(command, status, status.plain())
		})
}

func boxListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "ls", Aliases: []string{"list"}, Short: "List the boxes", Args: cobra.NoArgs, Example: "  h5i box ls",
		RunE: func(command *cobra.Command, _ []string) error {
			store, err := boxStore()
			if err != nil {
				return err
			}
			boxes, damaged, err := store.List()
			if err != nil {
				return err
			}
			var plain strings.Builder
			statuses, notes, columns := []boxStatus{}, []string{}, tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
			for i, b := range boxes {
				if i == 0 {
					_, _ = fmt.Fprintln(columns, "NAME\tTIER\tPROFILE\tSTATE\tCREATED\tREPOSITORY")
				}
				statuses = append(statuses, statusOf(b))
				_, _ = fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%s\t%s\n", b.Name, b.Policy.Tier, b.Policy.Profile, statuses[i].State,
					b.Created.Local().Format("2006-01-02 15:04"), cmp.Or(b.Origin, &box.Origin{Repository: "-"}).Repository)
			}
			_ = columns.Flush()
			for _, err := range damaged {
				notes = append(notes, err.Error())
			}
			return answerObject(command, struct {
				Boxes []boxStatus `json:"boxes"`
				Notes []string    `json:"notes"`
			}{statuses, notes}, cmp.Or(plain.String(), "No boxes. Make one: h5i box create NAME\n")+noteLines(notes))
		},
	}
}

func boxProbeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "probe", Short: "Try each tier, and say what this host can run", Args: cobra.NoArgs, Example: "  h5i box probe", SuggestFor: []string{"doctor"},
		RunE: func(command *cobra.Command, _ []string) error {
			findings, plain := box.Probe(), ""
			for _, finding := range findings {
				verdict := "no"
				if finding.Available {
					verdict = "yes"
				}
				plain += fmt.Sprintf("%-11s %-4s %s\n", finding.Tier, verdict, finding.Detail)
				if finding.Limits != "" && finding.Tier != box.Workspace {
					plain += fmt.Sprintf("%16s limits by %s\n", "", finding.Limits)
				}
				for _, note := range finding.Notes {
					plain += fmt.Sprintf("%16s %s\n", "", note)
				}
			}
			return answerObject(command, struct {
				Tiers []box.Finding `json:"tiers"`
			}{findings}, plain)
		},
	}
}
