// Package lower is the one way from a page's source to a program that goja can run.
//
// goja parses the source (parse.go). One walk of its tree (visit_*.go) keeps track of
// scopes, and replaces what goja lacks or gets wrong; each such rewrite has a file. goja
// then compiles the tree, so positions and the text of functions stay the page's.
//
// Text changes in three cases only. The keywords of modules, which goja does not know, are
// masked with text of the same length. Source that goja still cannot parse goes through
// esbuild first. And since eval takes only text, a tree that changed is printed for it.
//
// Everything here is safe on any goroutine.
package lower

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// Hooks names the global whose members rewritten code uses. Vue's templates, which
// run in a with statement, claim every name that does not start with an underscore.
const Hooks = "__h5i"

// Program is compiled source.
type Program struct {
	*goja.Program
	ReadsLastMatch bool // it uses RegExp.$1 or its kin
}

// SyntaxError is why source was refused, with its place in the page's text if that is known.
type SyntaxError struct {
	Message string
	file.Position
}

func (e *SyntaxError) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s (%s)", e.Message, e.Position)
}

// Script compiles a classic script.
func Script(url, text string) (_ *Program, err error) {
	defer catch(&err)
	r := newRewriter(parse(source{url, text}, parseScript))
	r.visitProgram()
	return r.compile(), nil
}

func (r *rewriter) compile() *Program {
	program, err := goja.CompileAST(r.tree, false)
	if refusal, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		r.fail(file.Idx(refusal.Offset+1), "%s", refusal.Message)
	} else if err != nil {
		panic(err)
	}
	return &Program{Program: program, ReadsLastMatch: r.readsLastMatch}
}

// fail abandons the source, because of what is at a place in the page's text.
func (p *parsed) fail(at file.Idx, format string, values ...any) {
	panic(&SyntaxError{fmt.Sprintf(format, values...), p.tree.File.Position(int(at) - 1)})
}

// catch is deferred at each way into this package. Errors travel as panics within it, so
// that the walk need not pass them up, and goja and esbuild panic on some odd source too.
func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *SyntaxError:
		*err = fault
	default:
		*err = &SyntaxError{Message: "h5i cannot compile this script, which may be valid; please report it"}
	}
}

// replaceBody makes the program that of one expression, after the helpers that esbuild may have added.
func (r *rewriter) replaceBody(helpers []ast.Statement, value ast.Expression) {
	r.tree.Body = append(helpers, statement(value))
}
