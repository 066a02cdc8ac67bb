package engine

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A replay repeats only what is read through loop.Sources.
func TestTimeAndChanceHaveOneSource(t *testing.T) {
	reads := regexp.MustCompile(`\btime\.(Now|Since|Until)\(|"(math|crypto)/rand`)
	// These bound work on the machine's clock, or make what Go does not let anyone repeat.
	excused := []string{
		"internal/loop/sources.go", "internal/page/settle.go", "picture.go", "internal/paint", "internal/script/canvas_image.go",
		"internal/webcrypto", "internal/forms/encode.go",
	}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		isExcused := slices.ContainsFunc(excused, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
		if err != nil || isExcused || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		if found := reads.Find(source); found != nil {
			t.Errorf("%s has %s; use the loop's Clock, Now or Random", path, found)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
