package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

const expectedHeader = `# What each Web Platform Test gives. The runner writes this file, with -update; e2e/README.md has the format.
# test, how many subtests pass, a digest of their names, whether the file finishes, a digest of each subtest that fails
`

// expectation is one line of expected.txt. It has digests in place of names, which would be megabytes of the suite's text.
type expectation struct {
	passed   int
	digest   string // of the names of the subtests that pass
	finishes bool
	failing  []string // a digest of each name, sorted
}

// digest stands for a set of names.
func digest(names ...string) string {
	text, _ := json.Marshal(slices.Sorted(slices.Values(names))) // strings always can be
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:4])
}

func (r result) passing() (names []string) {
	for _, s := range r.Subtests {
		if s.Failure == "" {
			names = append(names, s.Name)
		}
	}
	return names
}

func expectationOf(r result) expectation {
	passing := r.passing()
	e := expectation{passed: len(passing), digest: digest(passing...), finishes: r.Problem == ""}
	for _, s := range r.Subtests {
		if s.Failure != "" {
			e.failing = append(e.failing, digest(s.Name))
		}
	}
	slices.Sort(e.failing)
	return e
}

func (e expectation) fails(name string) bool {
	_, found := slices.BinarySearch(e.failing, digest(name))
	return found
}

// expectations is expected.txt, by test.
type expectations map[string]expectation

func readExpectations(path string) (expectations, error) {
	all := expectations{}
	err := eachLine(path, func(line string) error {
		fields := append(strings.Split(line, "\t"), "") // the last is left out if nothing fails
		if len(fields) < 5 || fields[3] != "finishes" && fields[3] != "unfinished" {
			return fmt.Errorf("%q is not an expectation; delete the line, and run its test with -update", line)
		}
		passed, err := strconv.Atoi(fields[1])
		failing := slices.Sorted(strings.FieldsSeq(fields[4]))
		all[fields[0]] = expectation{passed: passed, digest: fields[2], finishes: fields[3] == "finishes", failing: failing}
		return err
	})
	return all, err
}

func (all expectations) write(path string) error {
	text := []byte(expectedHeader)
	for _, test := range slices.Sorted(maps.Keys(all)) {
		e := all[test]
		ending := "unfinished"
		if e.finishes {
			ending = "finishes"
		}
		line := fmt.Sprintf("%s\t%d\t%s\t%s\t%s", test, e.passed, e.digest, ending, strings.Join(e.failing, " "))
		text = fmt.Appendln(text, strings.TrimSpace(line))
	}
	return os.WriteFile(path, text, 0o644) //nolint:gosec // a source file
}

// under returns the tests of a folder or a file.
func (all expectations) under(folder string) (tests []string) {
	for _, test := range slices.Sorted(maps.Keys(all)) {
		file, _, _ := strings.Cut(test, "?")
		if file == pageOf(folder) || strings.HasPrefix(file, folder+"/") {
			tests = append(tests, test)
		}
	}
	return tests
}

// flaky is flaky.txt: by test, the names of the subtests that are not compared. An empty name stands for the whole file.
type flaky map[string][]string

func readFlaky(path string) (flaky, error) {
	marks := flaky{}
	err := eachLine(path, func(line string) error {
		test, name, hasName := strings.Cut(line, ` "`)
		if hasName {
			var err error
			if name, err = strconv.Unquote(`"` + name); err != nil {
				return fmt.Errorf("%q is not a test, then a subtest in quotes", line)
			}
		}
		marks[test] = append(marks[test], name)
		return nil
	})
	return marks, err
}

func (marks flaky) of(test string) (marked []string) {
	for pattern, names := range marks {
		start, isPrefix := strings.CutSuffix(pattern, "*")
		if pattern == test || isPrefix && strings.HasPrefix(test, start) {
			marked = append(marked, names...)
		}
	}
	return marked
}

func (marks flaky) coverAllOf(test string) bool { return slices.Contains(marks.of(test), "") }

// without returns the part of a test's result that is steady.
func (marks flaky) without(test string, r result) result {
	if marks.coverAllOf(test) {
		return result{}
	}
	marked := marks.of(test)
	r.Subtests = slices.DeleteFunc(slices.Clone(r.Subtests), func(s subtest) bool { return slices.Contains(marked, s.Name) })
	return r
}

// eachLine visits the lines of a file that are neither empty nor comments.
func eachLine(path string, visit func(line string) error) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%w; run from the root of h5i's checkout, or give -expected", err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if err := visit(line); err != nil {
			return fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return nil
}
