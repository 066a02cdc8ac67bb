package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/box"
)

func boxCopyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "cp SOURCE TARGET", Aliases: []string{"copy"}, Short: "Copy a file or directory into a box, or out of one", Args: cobra.ExactArgs(2),
		Long: `One side is NAME:PATH, in the box's worktree, or under its ~ or /tmp. A .git
directory is never copied, and no symbolic link comes out.`,
		Example: "  h5i box cp data.csv fix:fixtures/\n  h5i box cp fix:dist ./preview\n  h5i box cp fix:/tmp/shot.png .",
		RunE: func(command *cobra.Command, words []string) error {
			from, source := splitBoxPath(words[0])
			to, target := splitBoxPath(words[1])
			if (from == "") == (to == "") || words[0] == "" || words[1] == "" {
				return box.Errorf(box.Usage, "one side is NAME:PATH, and the other a path of the host; put ./ before one that has a colon")
			}
			b, err := openBox(from + to)
			if err != nil {
				return err
			}
			transfer := b.CopyIn
			if from != "" {
				transfer = b.CopyOut
			}
			copied, err := transfer(source, target)
			if err != nil {
				return err
			}
			plain := fmt.Sprintf("Copied to %s: files: %d, bytes: %d\n", copied.Path, copied.Files, copied.Bytes)
			if len(copied.Skipped) > 0 {
				plain += fmt.Sprintf("note: not copied, as a link, .git or special file: %.400q\n", strings.Join(copied.Skipped, ", "))
			}
			return answerObject(command, copied, plain)
		},
	}
}

func splitBoxPath(word string) (name, path string) {
	if name, path, found := strings.Cut(word, ":"); found && name != "" && !strings.ContainsAny(name, "/.") {
		return name, path
	}
	return "", word
}
