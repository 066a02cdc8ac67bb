package main

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// resultOf reads names of subtests, with ! before each that fails. "timeout" makes the file unfinished.
func resultOf(text string) (r result) {
	for word := range strings.FieldsSeq(text) {
		if word == "timeout" {
			r.Problem = word
		} else if name, fails := strings.CutPrefix(word, "!"); fails {
			r.Subtests = append(r.Subtests, subtest{Name: name, Failure: "wrong"})
		} else {
			r.Subtests = append(r.Subtests, subtest{Name: name})
		}
	}
	steadyNames(r.Subtests, "80")
	return r
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		name, before, now  string
		seenBefore         bool
		regressions, gains []string
	}{
		{name: "another order", before: "a !b c", now: "c a !b"},
		{name: "a failure vanishes", before: "a !b", now: "a"},
		{name: "a swap that keeps the count", before: "a !b", now: "!a b",
			regressions: []string{`"a" fails`}, gains: []string{`"b" now passes`}},
		{name: "one name twice", before: "a a", now: "a !a", regressions: []string{`"a #2" fails`}},
		{name: "vanished", before: "a b", now: "a", seenBefore: true, regressions: []string{`"b" has vanished`}},
		{name: "vanished, never seen", before: "a b", now: "a", regressions: []string{"1 of the 2 subtests"}},
		{name: "replaced", before: "a b", now: "a c d", seenBefore: true,
			regressions: []string{`"b" has vanished`}, gains: []string{`"c" is new`, `"d" is new`}},
		{name: "replaced, never seen", before: "a b", now: "a c", regressions: []string{"some subtests that passed"}},
		{name: "unfinished", before: "a", now: "a timeout", regressions: []string{"no longer finishes"}},
		{name: "gets further", before: "a timeout", now: "a !b", seenBefore: true, gains: []string{"now finishes"}},
		{name: "grows, never seen", before: "a", now: "!a b",
			regressions: []string{`"a" fails`}, gains: []string{"1 subtests are new"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			names := nameCache(t.TempDir())
			want := expectationOf(resultOf(c.before))
			if c.seenBefore {
				compare(want, resultOf(c.before), names)
			}
			got := compare(want, resultOf(c.now), names)
			if !slices.EqualFunc(got.regressions, c.regressions, strings.HasPrefix) {
				t.Errorf("regressions are %q, want %q", got.regressions, c.regressions)
			}
			if !slices.EqualFunc(got.gains, c.gains, strings.HasPrefix) {
				t.Errorf("gains are %q, want %q", got.gains, c.gains)
			}
		})
	}
}

func TestExpectationsAreReadAsWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "expected.txt")
	want := expectations{
		"dom/a.any.html?x y": expectationOf(resultOf("a !b !c timeout")),
		"domain/b.html":      expectationOf(resultOf("a")),
	}
	if err := want.write(path); err != nil {
		t.Fatal(err)
	}
	got, err := readExpectations(path)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	for _, folder := range []string{"dom", "dom/a.any.js"} {
		if tests := got.under(folder); !slices.Equal(tests, []string{"dom/a.any.html?x y"}) {
			t.Errorf("under %s are %q", folder, tests)
		}
	}
}

func TestFlakySubtestsAreNotCompared(t *testing.T) {
	path := filepath.Join(t.TempDir(), "flaky.txt")
	if err := os.WriteFile(path, []byte("# why\r\none.html \"b\"\r\nal*\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	marks, err := readFlaky(path)
	if err != nil {
		t.Fatal(err)
	}
	for test, want := range map[string]string{"one.html": "a timeout", "all.html": "", "other.html": "a !b timeout"} {
		if got := marks.without(test, resultOf("a !b timeout")); !reflect.DeepEqual(got, resultOf(want)) {
			t.Errorf("%s gives %v, want %s", test, got, want)
		}
	}
}

func TestEveryDefaultFolderHasExpectations(t *testing.T) {
	all, err := readExpectations("expected.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range defaultFolders {
		if len(all.under(folder)) == 0 {
			t.Errorf("expected.txt has nothing for %s", folder)
		}
	}
	if _, err := readFlaky("flaky.txt"); err != nil {
		t.Error(err)
	}
}
