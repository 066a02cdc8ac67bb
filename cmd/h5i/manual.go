package main

//go:generate go test -run TestGeneratedFilesAreFresh -update

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/man"
)

func manCommand() *cobra.Command {
	return &cobra.Command{
		Use: "man", Short: "Print the man page", Args: cobra.NoArgs, Example: "  h5i man | man -l -",
		RunE: func(command *cobra.Command, _ []string) error {
			page := manual(newRoot()).Roff() // of a tree that running has not added to
			return answer(command, "roff", page, page)
		},
	}
}

// manual gathers the help of every command under root.
func manual(root *cobra.Command) man.Manual {
	browser, _, _ := root.Find([]string{"browser"})
	_, aboutVerbs, _ := strings.Cut(browser.Long, "\n\n")
	m := man.Manual{
		Name: root.Name(), Summary: strings.ToLower(root.Short[:1]) + root.Short[1:], Description: root.Long + "\n\n" + aboutVerbs, Examples: root.Example,
		Tables: []man.Table{{Title: "Common options", Rows: commonOptions(root, browser)}, exitStatuses(), environment()},
	}
	var gather func(*cobra.Command)
	gather = func(command *cobra.Command) {
		defer func() {
			for _, child := range command.Commands() {
				gather(child)
			}
		}()
		if isGroup := command.HasSubCommands() && command.Use == command.Name(); isGroup || command.Hidden || command.Name() == "help" {
			return
		}
		title := command.GroupID
		if title == "" {
			title = "Other commands"
		}
		if last := len(m.Groups) - 1; last < 0 || m.Groups[last].Title != title {
			m.Groups = append(m.Groups, man.Group{Title: title})
		}
		entry := man.Command{
			Synopsis: command.Parent().CommandPath() + " " + command.Use, Description: command.Long, Examples: command.Example,
			Options: slices.DeleteFunc(options(command.Flags()), func(row man.Row) bool { return slices.Contains(m.Tables[0].Rows, row) }),
		}
		if entry.Description == "" {
			entry.Description = command.Short + "."
		}
		group := &m.Groups[len(m.Groups)-1]
		group.Commands = append(group.Commands, entry)
	}
	gather(root)
	return m
}

// commonOptions are those of every command, and those of every verb on a page.
func commonOptions(root, browser *cobra.Command) []man.Row {
	click, _, _ := browser.Find([]string{"click"})
	return append(options(root.PersistentFlags()), options(click.LocalNonPersistentFlags())...)
}

func options(flags *pflag.FlagSet) (rows []man.Row) {
	flags.VisitAll(func(flag *pflag.Flag) {
		placeholder, meaning := pflag.UnquoteUsage(flag)
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			meaning += " (default " + flag.DefValue + ")"
		}
		rows = append(rows, man.Row{Term: strings.TrimSpace("--" + flag.Name + " " + placeholder), Meaning: meaning})
	})
	return rows
}

func exitStatuses() man.Table {
	rows := []man.Row{{Term: "0", Meaning: "success, which includes a page with an HTTP status such as 404"}}
	for _, code := range broker.Codes() {
		if last, status := &rows[len(rows)-1], strconv.Itoa(code.ExitStatus()); last.Term == status {
			last.Meaning += ", " + string(code)
		} else {
			rows = append(rows, man.Row{Term: status, Meaning: string(code)})
		}
	}
	return man.Table{Title: "Exit status", Rows: rows}
}

func environment() man.Table {
	return man.Table{Title: "Environment", Rows: []man.Row{
		{Term: "H5I_SESSION", Meaning: "the session for commands that have no --session"},
		{Term: "H5I_HOME", Meaning: "where sessions and receipts are kept; else $XDG_STATE_HOME/h5i, or ~/.local/state/h5i"},
		{Term: "H5I_SECRET_NAME", Meaning: "the value that --secret NAME grants"},
		{Term: "H5I_ANSWER_BYTES", Meaning: "the most that a whole answer takes; 0 is no limit. Over MCP, and in Claude Code and Codex, 24000"},
		{Term: "H5I_BROWSER_NO_SPLIT", Meaning: "with 1, run the renderer inside the broker, unconfined"},
		{Term: "H5I_RELAY", Meaning: "the relays for box share, separated by commas"},
		{Term: "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY, NO_PROXY", Meaning: "a proxy, behind which addresses cannot be pinned"},
		{Term: "SSL_CERT_FILE", Meaning: "a PEM file of certificate authorities to trust"},
	}}
}
