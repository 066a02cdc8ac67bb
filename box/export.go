package box

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Export writes the proposal as changes.patch and as patches/ for git am, with report.md,
// policy.json and the receipts, into a directory that is new or empty. Work that was never
// proposed is proposed first. sessions are the receipts of browser sessions to include, by id.
func (b *Box) Export(dir string, sessions map[string]string) (work Work, err error) {
	if entries, err := os.ReadDir(dir); len(entries) > 0 || errors.Is(err, syscall.ENOTDIR) {
		return work, Errorf(Usage, "%s is not an empty directory; name another directory with --out", dir)
	}
	work = Work{Changes: []Change{}, Notes: []string{}}
	if b.Origin != nil {
		if work, err = b.review(false, func(now frozen, work *Work) error { return b.prepareExport(now, work, dir) }); err != nil {
			return work, err
		}
	}
	if err := b.recordOnce("export", dir); err != nil {
		return work, err
	}
	history, err := b.store.History(b.ID)
	if err != nil {
		return work, err
	}
	if err := os.CopyFS(filepath.Join(dir, "receipts"), os.DirFS(b.Receipts())); err != nil {
		return work, err
	}
	write := func(name string, content []byte) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	for id, path := range sessions {
		content, readErr := os.ReadFile(path)
		err = errors.Join(err, readErr)
		write(filepath.Join("receipts", "browser-"+id+".jsonl"), content)
	}
	write("policy.json", b.Policy.encode())
	write("report.md", []byte(b.report(work, history)))
	if work.Patch != "" {
		write("changes.patch", []byte(work.Patch))
	}
	work.Patch = ""
	return work, err
}

func (b *Box) prepareExport(now frozen, work *Work, dir string) (err error) {
	if b.Proposal == "" {
		if err := b.propose(now, ""); err != nil {
			return err
		}
	} else {
		b.noteIfStale(now, work)
	}
	work.Commit = b.Proposal
	t, to := now.tree, cmp.Or(b.Proposal, now.Base)
	if err := work.describe(t, t.Fork(to), to); err != nil {
		return err
	}
	if work.Patch, err = t.Patch(work.Base, to, true); err != nil || work.Patch == "" {
		return err
	}
	if work.Base == t.Carried {
		work.Notes = append(work.Notes, "the patches go on top of the uncommitted changes that the box began with")
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	squashed, err := t.WriteMail(filepath.Join(dir, "patches"), work.Base, to, b.defaultMessage())
	if squashed != "" {
		work.Notes = append(work.Notes, "patches/ has the proposal as one commit, since "+squashed)
	}
	return err
}

// report puts all that a box chose in indented blocks, where Markdown has no markup.
func (b *Box) report(work Work, history History) string {
	var text strings.Builder
	section := func(title, empty string, lines []string) {
		fmt.Fprintf(&text, "\n## %s\n\n", title)
		for _, line := range lines {
			fmt.Fprintf(&text, "    %s\n", printable(line))
		}
		if len(lines) == 0 {
			text.WriteString(empty + "\n")
		}
	}
	var facts, commands, allowed, refused, receipts []string
	for _, row := range b.Summary() {
		facts = append(facts, fmt.Sprintf("%-9s %s", row[0], row[1]))
	}
	if work.Patch != "" {
		facts = append(facts, fmt.Sprintf("%-9s sha256:%x", "patch", sha256.Sum256([]byte(work.Patch))))
	}
	for _, event := range history.Events {
		switch event.Decision {
		case "":
			commands = append(commands, event.String())
		case "allow":
			allowed = append(allowed, event.String())
		default:
			refused = append(refused, event.String())
		}
	}
	for _, file := range history.Files {
		receipts = append(receipts, file.String())
	}
	unseen := "None."
	if b.Policy.Tier != Supervised {
		unseen = "None on record. Only the supervised tier sees every attempt that a command makes."
	}
	fmt.Fprintf(&text, "# Box `%s`\n\nThe host wrote this report from its own records. Times are UTC.\n", b.Name)
	section("Policy", "", facts)
	section("Changes", "None.", work.Lines())
	section("For the reviewer", "Nothing stands out by its name or type.", work.Notes)
	section("Commands", "None.", commands)
	section("Refused connections", unseen, refused)
	section("Allowed connections", unseen, allowed)
	section("Receipts", "None.", receipts)
	return text.String()
}
