package lower

import (
	"slices"

	"github.com/dop251/goja/file"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
)

// transform has esbuild rewrite what goja's parser does not know. Printing the rest anew also
// gets past that parser's slips, and for source that is plain wrong esbuild has the better message.
func transform(s source) draft {
	result := api.Transform(s.text, api.TransformOptions{
		Sourcefile:     "script.js",
		Target:         api.ESNext,
		Supported:      map[string]bool{"using": false, "decorators": false},
		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
		LegalComments:  api.LegalCommentsNone,
	})
	if len(result.Errors) > 0 {
		panic(syntaxErrorOf(s, result.Errors[0]))
	}
	text := string(result.Code)
	return draft{source: s, text: text, origin: originOf(text, s.text, result.Map)}
}

func syntaxErrorOf(s source, message api.Message) *SyntaxError {
	err := &SyntaxError{Message: message.Text}
	if at := message.Location; at != nil {
		err.Position = file.Position{Filename: s.url, Line: at.Line, Column: at.Column + 1}
	}
	return err
}

// originOf returns a function from offsets in output to those in input. What
// has no origin, such as esbuild's helpers, is put at the start.
func originOf(output, input string, sourceMap []byte) func(int) int {
	mappings, err := sourcemap.Parse("", sourceMap)
	if err != nil {
		return func(int) int { return 0 } // an empty output has no mappings
	}
	outputLines, inputLines := lineStarts(output), lineStarts(input)
	return func(offset int) int {
		line, _ := slices.BinarySearch(outputLines, offset+1)
		_, _, line, column, found := mappings.Source(line, offset-outputLines[line-1])
		if !found || line > len(inputLines) {
			return 0
		}
		// The column counts UTF-16 units, so it never passes the end of a line of UTF-8.
		return inputLines[line-1] + column
	}
}

// lineStarts ends lines where the language does.
func lineStarts(text string) []int {
	starts := []int{0}
	for i, c := range text {
		switch {
		case c == '\r' && i+1 < len(text) && text[i+1] == '\n':
		case c == '\r' || c == '\n' || c == '\u2028' || c == '\u2029':
			starts = append(starts, i+len(string(c)))
		}
	}
	return starts
}
