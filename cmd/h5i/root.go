package main

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/broker"
)

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return strings.TrimPrefix(release, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "dev"
}

// rootFor builds only what the commonest command lines need. The whole tree takes a tenth of h5i's start-up.
func rootFor(args []string) *cobra.Command {
	if slices.Equal(args, []string{"--version"}) {
		return bareRoot()
	}
	if len(args) > 1 && args[0] == "browser" {
		if verbs := slices.DeleteFunc(broker.Verbs(), func(verb broker.Verb) bool { return verb.Name != args[1] }); len(verbs) > 0 {
			root := bareRoot()
			root.AddCommand(browserCommand(verbs))
			return root
		}
	}
	return newRoot()
}

func newRoot() *cobra.Command {
	root := bareRoot()
	root.AddCommand(
		browserCommand(broker.Verbs()),
		mcpCommand(),
		serveCommand(),
		cdpCommand(),
		verifyCommand(),
		boxCommand(),
		forumCommand(),
		joinCommand(),
		uiCommand(),
		skillCommand(),
		manCommand(),
		completionCommand(),
		versionCommand(),
	)
	checkArguments(root)
	refuseUnknownTopics(root)
	return root
}

func bareRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := group("h5i", "A secure, auditable headless browser for AI agents")
	root.Long = `h5i is a secure, auditable headless browser for AI agents.

Pages are parsed and run in a confined process that has no files and no network.
Every request passes an allowlist and is written to a receipt before it is sent.`
	root.Example = `  h5i browser read https://example.com
  h5i browser open https://example.com
  h5i browser snapshot
  h5i browser click @e1
  h5i browser close`
	root.Version = version()
	root.SetVersionTemplate("h5i {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().Bool("json", false, "print one JSON object, on failure too")
	root.CompletionOptions.DisableDefaultCmd = true
	return root
}

// group returns a command that only holds others. Left to itself, cobra would
// answer a mistyped subcommand with the help and status 0.
func group(name, summary string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: summary, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2,
		DisableFlagsInUseLine: true,
		FParseErrWhitelist:    cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(command *cobra.Command, words []string) error {
			switch {
			case len(words) > 0:
				return unknownCommand(command, words[0])
			case asJSON(command):
				return fmt.Errorf("%s needs a command", command.CommandPath())
			}
			return command.Help()
		},
	}
}

// refuseUnknownTopics has help fail for what is no command. Since groups take any words, cobra would show the group's help.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, words []string) error {
		if found, rest, _ := root.Find(words); len(rest) > 0 && found.HasSubCommands() {
			return unknownCommand(found, rest[0])
		}
		return nil
	}
}

func unknownCommand(parent *cobra.Command, word string) error {
	return fmt.Errorf("%s has no command %q%s", parent.CommandPath(), word, suggestion(parent, word))
}

func suggestion(parent *cobra.Command, word string) string {
	if verb, rest, err := parent.Root().Find([]string{"browser", word}); !parent.HasParent() && err == nil && len(rest) == 0 {
		return "; did you mean " + verb.CommandPath() + "?"
	}
	if near := parent.SuggestionsFor(word); len(near) > 0 {
		return "; did you mean " + strings.Join(near, " or ") + "?"
	}
	return ""
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return answer(command, "version", version(), "h5i "+version()+"\n")
		},
	}
}

// addCommands adds a titled group of commands whose errors are those of package box.
func addCommands(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		run := command.RunE
		command.RunE = func(command *cobra.Command, words []string) error { return boxFailure(run(command, words)) }
		command.GroupID = title
		command.Long = strings.TrimSpace(command.Short + ".\n\n" + command.Long)
		command.Flags().SortFlags = false
		parent.AddCommand(command)
	}
}
