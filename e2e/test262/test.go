package main

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// absentFeatures are those that h5i has no part of. Their tests count as failures without being run.
var absentFeatures = []string{
	"Temporal", "SharedArrayBuffer", "Atomics", "ShadowRealm", "resizable-arraybuffer", "immutable-arraybuffer",
	"tail-call-optimization", "source-phase-imports", "import-defer", "import-text", "import-bytes",
}

// slowFolder's hundreds of files each match every code point, which takes seconds. They are run only if it is named.
const slowFolder = "built-ins/RegExp/property-escapes/generated"

// test is one file, as driver.js takes it. INTERPRETING.md in the checkout has the meaning of its metadata.
type test struct {
	Path     string
	Source   string
	Includes []string
	Flags    []string
	Throws   string // the type of error that a negative test expects

	features []string
	failure  string // "" if it passed
}

var (
	frontMatter  = regexp.MustCompile(`(?s)/\*---(.*?)---\*/`)
	negativeType = regexp.MustCompile(`negative:\s+(?:phase: \w+\s+)?type: (\w+)`)
	listField    = regexp.MustCompile(`(?m)^ ?(includes|flags|features):\s*(?:\[([^\]]*)\]|((?:\s*- .*)+))`)
)

// readTests reads one in every so many of the tests under a folder of test/.
func readTests(checkout fs.FS, folder string, every int) (tests []*test, err error) {
	seen := 0
	err = fs.WalkDir(checkout, path.Join("test", folder), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".js" || strings.Contains(name, "_FIXTURE") {
			return err
		}
		seen++
		if (seen-1)%every != 0 {
			return nil
		}
		source, err := fs.ReadFile(checkout, name)
		tests = append(tests, parseTest(name, string(source)))
		return err
	})
	return tests, err
}

func parseTest(name, source string) *test {
	metadata := strings.ReplaceAll(frontMatter.FindString(source), "\r", "\n")
	lists := map[string][]string{}
	for _, field := range listField.FindAllStringSubmatch(metadata, -1) {
		items := strings.NewReplacer(",", " ", "- ", " ").Replace(field[2] + field[3])
		lists[field[1]] = strings.Fields(items)
	}
	t := &test{Path: name, Source: source, Includes: lists["includes"], Flags: lists["flags"], features: lists["features"]}
	if negative := negativeType.FindStringSubmatch(metadata); negative != nil {
		t.Throws = negative[1]
	}
	return t
}

// isLeftOut reports whether a test is not run as part of a folder.
func (t *test) isLeftOut(folder string) bool {
	if strings.HasPrefix(t.Path, "test/"+slowFolder) && !strings.HasPrefix(folder, slowFolder) {
		return true
	}
	return slices.ContainsFunc(t.features, func(feature string) bool { return slices.Contains(absentFeatures, feature) })
}
