package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var comparedRoles = strings.Fields("link button heading textbox searchbox checkbox radio combobox tab menuitem")

// fold leaves the first 80 characters of a name, without case, white space or characters that do not show.
func fold(name string) string {
	letters := []rune(strings.ToLower(norm.NFKC.String(name)))
	letters = slices.DeleteFunc(letters, func(c rune) bool { return unicode.IsSpace(c) || unicode.Is(unicode.Cf, c) })
	return string(letters[:min(len(letters), 80)])
}

func controlsOf(b browser, url string) (bag, error) {
	if err := b.open(url, false); err != nil {
		return nil, err
	}
	nodes, err := b.nodes()
	controls := bag{}
	for _, n := range nodes {
		if slices.Contains(comparedRoles, n.Role) {
			controls[n.Role+" "+fold(n.Name)]++
		}
	}
	return controls, err
}

func someOf(b bag) []string { return slices.Sorted(maps.Keys(b))[:min(len(b), 3)] }

// measureSnapshot leaves out the pages in which neither browser finds anything. One that h5i cannot open scores 0.
func measureSnapshot(out io.Writer, ours, theirs browser, folders []string) error {
	paths, err := findPages(folders...)
	if err != nil {
		return err
	}
	site := servePages(paths)
	defer site.Close()
	var scores []float64
	for i, path := range paths {
		want, err := controlsOf(theirs, site.urlOf(i))
		if err != nil {
			return fmt.Errorf("%s, in Chromium: %w", path, err)
		}
		got, err := controlsOf(ours, site.urlOf(i))
		score := f1(got.shareIn(want), want.shareIn(got))
		switch {
		case err != nil:
			score = 0
			_, _ = fmt.Fprintf(out, "%s: %q\n", path, err)
		case len(got)+len(want) == 0:
			continue
		case score < 0.98:
			_, _ = fmt.Fprintf(out, "%s: F1 %.3f, lacks %q, adds %q\n", path, score, someOf(want.without(got)), someOf(got.without(want)))
		}
		scores = append(scores, score)
	}
	_, err = fmt.Fprintf(out, "mean F1 %.3f, on the %d of %d pages that have a control or a heading\n", mean(scores), len(scores), len(paths))
	return err
}
