// Command exposed lists the types of a module's internal packages that a program
// outside it can reach, through an alias, a field or a signature. .ci/api uses it.
//
//	go run ./e2e/exposed DIR
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: exposed DIR")
	}
	compiled := map[string]string{}
	for _, row := range goList("-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./...") {
		path, file, _ := strings.Cut(row, " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(compiled[path])
	})
	s := search{module: goList("-m")[0], seen: map[types.Type]bool{}}
	for _, path := range goList("-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...") {
		if isInternal(path) {
			continue
		}
		public, err := packages.Import(path)
		if err != nil {
			log.Fatal(err)
		}
		for _, name := range public.Scope().Names() {
			s.object(public.Scope().Lookup(name))
		}
	}
}

func goList(args ...string) []string {
	command := exec.Command("go", append([]string{"list"}, args...)...)
	command.Dir, command.Stderr = os.Args[1], os.Stderr
	out, err := command.Output()
	if err != nil {
		log.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

type search struct {
	module string
	seen   map[types.Type]bool
}

func (s search) object(o types.Object) {
	if field, ok := o.(*types.Var); o.Exported() || ok && field.Embedded() {
		s.visit(o.Type())
	}
}

func (s search) visit(t types.Type) {
	t = types.Unalias(t)
	if s.seen[t] {
		return
	}
	s.seen[t] = true
	switch t := t.(type) {
	case *types.Named:
		s.named(t)
	case *types.Struct:
		for field := range t.Fields() {
			s.object(field)
		}
	case *types.Interface:
		for method := range t.Methods() {
			s.object(method)
		}
	case *types.Signature:
		s.visit(t.Params())
		s.visit(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			s.visit(variable.Type())
		}
	case *types.Map:
		s.visit(t.Key())
		s.visit(t.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		s.visit(t.Elem())
	}
}

func (s search) named(t *types.Named) {
	for argument := range t.TypeArgs().Types() {
		s.visit(argument)
	}
	if t.Obj().Pkg() == nil {
		return
	}
	path, ours := strings.CutPrefix(t.Obj().Pkg().Path(), s.module)
	if !ours {
		return
	}
	if isInternal(path) {
		fmt.Printf(".%s.%s\n", path, t.Obj().Name()) // as apidiff writes it
	}
	s.visit(t.Underlying())
	for method := range t.Methods() {
		s.object(method)
	}
}
