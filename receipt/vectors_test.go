package receipt

import (
	"errors"
	"fmt"
	"io"
	"net/mail"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// TestNamedVectors gives each file the verdict that it asks for. testdata/README.md has the format.
func TestNamedVectors(t *testing.T) {
	paths, _ := filepath.Glob("testdata/vectors/*")
	if len(paths) == 0 {
		t.Fatal("there are no vectors")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := os.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			vector, err := mail.ReadMessage(file)
			if err != nil {
				t.Fatal(err)
			}
			field := vector.Header.Get
			padding, _ := strconv.Atoi(field("padding"))
			content := io.MultiReader(vector.Body, strings.NewReader(strings.Repeat("x", padding)))
			expect := Expect{Sealed: field("sealed") == "true", Head: field("hash"), Key: field("key")}

			got, problem := verdictOf(Verify(content, expect))
			if got != field("verdict") || !strings.Contains(problem, field("problem")) {
				t.Errorf("got %s: %s\nwant %s: %s", got, problem, field("verdict"), field("problem"))
			}
		})
	}
}

func verdictOf(summary Summary, err error) (verdict, problem string) {
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		return fmt.Sprint("invalid at line ", invalid.Line), invalid.Problem
	}
	switch {
	case err != nil:
		return "unreadable", err.Error()
	case summary.CutOff:
		return fmt.Sprint("cut off in line ", summary.Records+1), ""
	case summary.Seal == nil:
		return "unbroken but unsealed", ""
	}
	return "unbroken and sealed", ""
}
