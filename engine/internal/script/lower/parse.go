package lower

import (
	"errors"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
)

// source is text as the page gave it.
type source struct{ url, text string }

// draft is the text that stands for a source: its own, or else esbuild's.
type draft struct {
	source source
	text   string
	origin func(offset int) int // from esbuild's text to the source's, or nil
}

// parsed is a draft's tree. Its File is the source's, but until the walk has
// passed over them its nodes have the positions and words that the parser saw.
type parsed struct {
	draft
	tree       *ast.Program
	prefix     int    // the length of what was put before the draft
	importMask string // the name that stands for the keyword import, or ""
}

// parse reads a source with read, and turns to esbuild only if that fails, since esbuild doubles the cost.
func parse[T any](s source, read func(draft) (T, error)) T {
	result, err := read(draft{source: s, text: s.text})
	if err == nil {
		return result
	}
	result, err = read(transform(s))
	if err != nil {
		panic(err)
	}
	return result
}

func parseScript(d draft) (*parsed, error) { return parseBetween("", d, d.text, "") }

// parseAsyncBody parses text, which is the draft's with any masks, as the body of an
// async function. That function is the tree's only statement.
func parseAsyncBody(d draft, text string) (*parsed, *ast.FunctionLiteral, error) {
	p, err := parseBetween("async function body(){", d, text, "\n}")
	if err != nil {
		return nil, nil, err
	}
	wrapper := p.tree.Body[0].(*ast.FunctionDeclaration).Function
	if len(p.tree.Body) > 1 {
		return nil, nil, p.errorAt(wrapper.Body.RightBrace, "Unexpected token }")
	}
	return p, wrapper, nil
}

func parseBetween(prefix string, d draft, text, suffix string) (*parsed, error) {
	p := &parsed{draft: d, prefix: len(prefix)}
	if rest, found := strings.CutPrefix(text, "#!"); found {
		text = "//" + rest
	}
	text, p.importMask = maskImportKeyword(text)

	// Without the option, goja opens whatever file a sourceMappingURL comment names.
	tree, err := parser.ParseFile(nil, d.source.url, prefix+text+suffix, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		return nil, p.errorAt(file.Idx(list[0].Offset+1), list[0].Message)
	} else if err != nil {
		return nil, err
	}
	p.tree = tree
	if p.isDisplaced() {
		tree.File = d.source.file()
	}
	return p, nil
}

func (s source) file() *file.File { return file.NewFile(s.url, s.text, 1) }

// errorAt takes a position as the parser saw it.
func (p *parsed) errorAt(at file.Idx, message string) *SyntaxError {
	return &SyntaxError{message, p.source.file().Position(int(p.inSource(at)) - 1)}
}
