package box

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Summary lists a box's facts as names and values.
func (b *Box) Summary() (rows [][2]string) {
	p := b.Policy
	add := func(name string, values ...string) {
		if value := strings.Join(values, ", "); value != "" {
			rows = append(rows, [2]string{name, value})
		}
	}
	add("box", b.Name+" ("+b.ID+")")
	add("tier", string(p.Tier))
	add("profile", p.Profile)
	add("image", p.Image)
	add("agent", string(p.Agent))
	add("network", cmp.Or(strings.Join(p.Egress, ", "), string(p.Net)))
	add("allowed", b.Allowed...)
	for _, name := range slices.Sorted(maps.Keys(p.Services)) {
		add("service", name+" at "+p.Services[name].URL, "with $H5I_SECRET_"+p.Services[name].Secret)
	}
	add("lane", p.Lane())
	var read, write []string
	for _, path := range p.Writable {
		write = append(write, filepath.Join(b.inside("work"), path))
	}
	for _, grant := range p.Grants {
		if grant.Writable {
			write = append(write, grant.Path)
		} else {
			read = append(read, grant.Path)
		}
	}
	if p.Tier == Workspace {
		add("warning", "this tier confines nothing")
	} else {
		add("read", read...)
		for _, tool := range p.Tools {
			add("tool", tool.describe())
		}
		for _, cache := range p.Caches {
			add("cache", "~/"+cache.Path+" from "+cache.Source, "whose changes stay in the box")
		}
		add("write", append(write, b.inside("home"), "/tmp")...)
		add("limits", fmt.Sprintf("%d MiB, %d processes, %v a command; by %s", p.Memory>>20, p.Processes, p.Time, p.LimitsBy()))
	}
	add("copied", p.Include...)
	add("env", slices.Sorted(maps.Keys(p.Env))...)
	add("setup", printable(p.Setup))
	add("policy", b.Digest)
	if o := b.Origin; o != nil {
		add("from", fmt.Sprintf("%s, %s at %.12s", o.Repository, cmp.Or(o.Branch, "detached"), o.Base))
		add("proposal", b.Proposal)
	}
	return rows
}

func (t Tool) describe() string {
	var paths []string
	for _, grant := range t.Read {
		paths = append(paths, grant.Path)
	}
	if paths == nil {
		return t.Name + ": " + t.Program
	}
	return t.Name + ", read-only: " + strings.Join(paths, ", ")
}

// String tells an event in one line of printable text.
func (e Event) String() string {
	words := []string{e.Time.UTC().Format(time.DateTime), e.Kind}
	if e.Decision != "" {
		words = append(words, string(e.Decision), printable(e.Target))
	}
	for _, arg := range e.Args {
		if strings.ContainsAny(arg, ` "`) || arg == "" || printable(arg) != arg {
			arg = strconv.Quote(arg)
		}
		words = append(words, arg)
	}
	if e.Session != "" {
		words = append(words, "by", printable(e.Session))
	}
	if e.Detail != "" {
		words = append(words, "("+printable(e.Detail)+")")
	}
	return strings.Join(words, " ")
}

// String tells a receipt's state in one line.
func (f ReceiptFile) String() string {
	switch {
	case f.Problem != "":
		return f.Name + " INVALID: " + printable(f.Problem)
	case f.Seal != nil:
		return fmt.Sprintf("%s sealed, %d records, %s", f.Name, f.Records, f.Head)
	}
	return fmt.Sprintf("%s unbroken but unsealed, %d records, %s", f.Name, f.Records, f.Head)
}

// Lines returns one printable line for each change.
func (w Work) Lines() (lines []string) {
	for _, c := range w.Changes {
		size := fmt.Sprintf("+%d -%d", c.Added, c.Removed)
		if c.Binary {
			size = "binary"
		}
		path := printable(c.Path)
		if c.From != "" {
			path = printable(c.From) + " -> " + path
		}
		lines = append(lines, fmt.Sprintf("%-8s  %s  (%s)", c.Status, path, size))
	}
	return lines
}

// printable quotes text that has anything but visible characters.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) || r == '\ufffd' }) {
		return strconv.Quote(text)
	}
	return text
}
