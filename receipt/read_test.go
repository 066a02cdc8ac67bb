package receipt

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

// keptHead is the final hash of testdata/v1.jsonl, which is never regenerated:
// every later h5i must go on reading it.
const keptHead = "5bb808958663a508739b21d0e6700ede702e3bf51221452917435a67317ddec7"

func kept(t testing.TB) string {
	data, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1IsStillRead(t *testing.T) {
	var types []string
	summary, err := Read(strings.NewReader(kept(t)), Expect{Sealed: true, Head: keptHead}, func(r Record) { types = append(types, r.Type) })
	const want = "start sandbox verb request address response message transfer note result handover seal"
	if err != nil || strings.Join(types, " ") != want || summary.Seal.Reason != Closed {
		t.Fatal(summary, types, err)
	}
}

func TestVectors(t *testing.T) {
	whole := kept(t)
	lines := slices.Collect(strings.Lines(whole))
	first := func(n int) string { return strings.Join(lines[:n], "") }
	// last ends the file at line n, changed, so that no later hash gives it away.
	last := func(n int, old, changed string) string {
		return first(n-1) + strings.Replace(lines[n-1], old, changed, 1)
	}
	for _, test := range []struct {
		name, text string
		expect     Expect
		line       uint64 // 0 if it passes
		problem    string
	}{
		{"unsealed", first(5), Expect{}, 0, ""},
		{"cut off", first(5) + lines[5][:30], Expect{}, 0, ""},
		{"zeros after a crash", first(5) + "\x00\x00\x00", Expect{}, 0, ""},
		{"empty", "", Expect{}, 1, "empty"},
		{"seal removed", first(11), Expect{Sealed: true}, 12, "seal is missing"},
		{"seal cut off", whole[:len(whole)-1], Expect{Sealed: true}, 12, "seal is missing"},
		{"seal edited", last(12, "closed", "died"), Expect{Head: keptHead}, 12, "final hash"},
		{"edited", strings.Replace(whole, `"POST"`, `"GET"`, 1), Expect{}, 4, "changed"},
		{"removed", first(2) + strings.Join(lines[3:], ""), Expect{}, 3, "removed"},
		{"repeated", first(3) + lines[2], Expect{}, 4, "added"},
		{"head removed", strings.Join(lines[1:], ""), Expect{}, 1, "removed"},
		{"after the seal", whole + "x", Expect{}, 13, "follows the seal"},
		{"blank line", first(2) + "\n", Expect{}, 3, "not a record"},
		{"CRLF", strings.ReplaceAll(whole, "\n", "\r\n"), Expect{}, 1, "CRLF"},
		{"another kind of file", "\x89PNG\r\n", Expect{}, 1, "not a record"},
		{"BOM", "\ufeff" + whole, Expect{}, 1, "byte order mark"},
		{"newer", `{"v":3,"seq":"other"}` + "\n", Expect{}, 1, "newer h5i"},
		{"no version", "{}\n", Expect{}, 1, "no format version"},
		{"not the first", last(1, `"prev":""`, `"prev":"00"`), Expect{}, 1, "line before"},
		{"no start", last(1, `"start","start":{"session"`, `"note","note":{"text"`), Expect{}, 1, "must be the start"},
		{"unknown key", last(4, `"method"`, `"x":1,"method"`), Expect{}, 4, "spelling"},
		{"repeated key", last(4, `"decision"`, `"decision":"deny","decision"`), Expect{}, 4, "spelling"},
		{"recased key", last(4, `"url"`, `"URL"`), Expect{}, 4, "spelling"},
		{"wrong body", last(4, `"type":"request"`, `"type":"note"`), Expect{}, 4, "does not match"},
		{"unknown decision", last(4, `"allow"`, `"maybe"`), Expect{}, 4, "not one of"},
		{"later cause", last(4, `"cause":3`, `"cause":9`), Expect{}, 4, "not before"},
		{"too long", first(1) + strings.Repeat("x", maxLine+1), Expect{}, 2, "longer than"},
	} {
		summary, err := Verify(strings.NewReader(test.text), test.expect)
		var invalid *InvalidError
		if test.line == 0 {
			if err != nil || summary.Records != 5 || summary.Seal != nil || summary.CutOff == strings.HasSuffix(test.text, "\n") {
				t.Errorf("%s: %+v, %v", test.name, summary, err)
			}
		} else if !errors.As(err, &invalid) || invalid.Line != test.line || !strings.Contains(invalid.Problem, test.problem) {
			t.Errorf("%s: got %v, want line %d: %s", test.name, err, test.line, test.problem)
		}
	}
}

// FuzzRead shows that no file but the kept one verifies against its final hash.
func FuzzRead(f *testing.F) {
	whole := []byte(kept(f))
	f.Add(whole)
	f.Add(whole[:len(whole)/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := Verify(bytes.NewReader(data), Expect{Head: keptHead})
		var invalid *InvalidError
		if (err == nil) != bytes.Equal(data, whole) || err != nil && !errors.As(err, &invalid) {
			t.Fatal(err)
		}
	})
}
