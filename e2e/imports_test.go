package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// mayImport is the table in docs/architecture.md. A name that ends in / includes the packages below it.
var mayImport = map[string][]string{
	"cmd":      {"box/", "broker/", "engine/", "man/", "receipt/", "renderer/", "sandbox/", "skill/"},
	"broker":   {"receipt/", "sandbox/", "renderer/wire", "engine/note", "engine/web"},
	"renderer": {"engine/", "sandbox/"},
	"box":      {"receipt/", "sandbox/"},
	"engine":   nil, "receipt": nil, "sandbox": nil, "skill": nil, "man": nil, "deploy": nil,
}

// mustNotImport keeps the engine from files and sockets, and the broker from parsing what a page sent.
var mustNotImport = map[string][]string{
	"engine": {"os", "os/exec", "net", "syscall", "golang.org/x/sys/"},
	"broker": {"golang.org/x/net/html", "github.com/andybalholm/cascadia", "github.com/dop251/", "github.com/evanw/", "github.com/tdewolff/", "image/"},
}

func TestImportsFollowTheArchitecture(t *testing.T) {
	eachSource(t, func(path string, file *ast.File) {
		folder, _, _ := strings.Cut(path, "/")
		allowed, known := mayImport[folder]
		if !known {
			t.Errorf("%s is in a folder that the architecture does not have", path)
		}
		if file.Name.Name == "main" && folder != "cmd" { // a generator
			return
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			ours, isOurs := strings.CutPrefix(imported, "h5i.dev/h5i/")
			if isOurs && !among(ours, append(allowed, folder+"/")) || among(imported, mustNotImport[folder]) {
				t.Errorf("%s may not import %s", path, imported)
			}
		}
	})
}

func among(imported string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return imported == name || strings.HasSuffix(name, "/") && strings.HasPrefix(imported+"/", name)
	})
}

// dials matches the standard ways to open a connection or look up a name.
var dials = regexp.MustCompile(`\b(net\.(Dial\w*|Lookup\w*|\w*Resolver|Resolve\w*|ListenPacket|ListenUDP)|tls\.Dial\w*|websocket\.Dial|` +
	`http\.(Get|Head|Post|PostForm|Client|Transport|DefaultClient|DefaultTransport)|httputil\.\w*ReverseProxy|http2\.Transport)\b`)

func TestTheArchitectureListsTheCodeThatDials(t *testing.T) {
	page, err := os.ReadFile(repository + "/docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## The code that reaches the network")
	section, _, _ = strings.Cut(section, "\n## ")
	eachSource(t, func(path string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			if use, ok := node.(*ast.SelectorExpr); ok && dials.MatchString(types.ExprString(use)) && !strings.Contains(section, "`"+path+"`") {
				t.Errorf("%s uses %s, and docs/architecture.md does not list it", path, types.ExprString(use))
			}
			return true
		})
	})
}

// eachSource visits the product's Go files.
func eachSource(t *testing.T, visit func(path string, file *ast.File)) {
	err := fs.WalkDir(os.DirFS(repository), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "testdata", "node_modules", "e2e", "bench"}, entry.Name()):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), repository+"/"+path, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(path, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
