package lower

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// Module is a compiled module.
//
// Its program gives a function of (getters, imports, meta), which returns a generator function.
// The generator first yields an array with a getter for each of Exports; by then the module's
// functions exist, so cycles work. Resumed, it runs the body, and yields whatever that awaits.
//
// Before it is resumed, getters must have a getter for each of Imports, by index, and imports the same as
// accessors, by name. Each use of an import calls its getter, so bindings are live.
type Module struct {
	*Program
	Links
}

// Links is what a module takes from others, and gives to them.
type Links struct {
	Requests  []string  // the specifiers that it needs, in order
	Imports   []Binding // Name is the local name
	Exports   []Binding // Source is the local name, and From is empty
	Reexports []Binding
	Stars     []string // the specifiers of export * from
}

// Binding gives Name to the export Source of the module From, or to its namespace.
type Binding struct {
	Name, From, Source string
	IsNamespace        bool
}

const (
	gettersName = Hooks + "_getters"
	importsName = Hooks + "_imports"
	metaName    = Hooks + "_meta"

	// No page can declare this name, and it is the one that an anonymous default export should have.
	defaultName = "default"
)

// ReadModule returns a module's specifiers at once, so that they can be fetched while compile does the rest.
func ReadModule(url, text string) (requests []string, compile func() (*Module, error)) {
	first, err := outlineOf(source{url, text})
	if err != nil {
		return nil, func() (*Module, error) { return nil, err }
	}
	return first.Requests, func() (*Module, error) { return compileModule(first) }
}

func outlineOf(s source) (_ *outline, err error) {
	defer catch(&err)
	return parse(s, readOutline), nil
}

// parsedModule is a module's tree, which is one async function.
type parsedModule struct {
	*parsed
	*outline
	body *ast.FunctionLiteral
}

func compileModule(first *outline) (_ *Module, err error) {
	defer catch(&err)
	m := parse(first.source, func(d draft) (m parsedModule, err error) {
		m.outline = first
		if d.origin != nil {
			m.outline, err = readOutline(d)
		}
		if err == nil {
			m.parsed, m.body, err = parseAsyncBody(m.outline.draft, string(m.masked))
		}
		return m, err
	})
	m.findExportedDeclarations()
	m.checkNames()
	m.passOnImports()
	r := newRewriter(m.parsed)
	r.rewriteModule(m)
	return &Module{Program: r.compile(), Links: m.Links}, nil
}

// findExportedDeclarations adds what they declare to Exports.
func (m parsedModule) findExportedDeclarations() {
	found := 0
	for _, s := range m.body.Body.List {
		_, isVar := s.(*ast.VariableStatement)
		if !isVar && !isDeclaration(s) {
			continue
		}
		declaration, isExported := m.exported[m.inDraft(s.Idx0())]
		if !isExported {
			continue
		}
		found++
		if declaration.isAnonymous {
			m.nameDefault(s, declaration.start)
		}
		export := func(local name) {
			m.Exports = append(m.Exports, Binding{Name: textIf(declaration.isDefault, "default", local.String()), Source: local.String()})
		}
		if isVar {
			eachBindingName(s.(*ast.VariableStatement).List, export)
		} else {
			eachDeclaredName(s, export)
		}
	}
	if found < len(m.exported) {
		m.refuse("export must be followed by a declaration")
	}
}

// nameDefault undoes what the mask did to an anonymous default export, whose keyword was at start.
func (m parsedModule) nameDefault(s ast.Statement, start int) {
	moved := start - m.inDraft(s.Idx0())
	switch n := s.(type) {
	case *ast.LexicalDeclaration:
		if len(n.List) > 1 {
			m.refuse("export default takes one expression")
		}
		n.List[0].Target.(*ast.Identifier).Name = defaultName
	case *ast.FunctionDeclaration:
		n.Function.Name.Name = defaultName
		n.Function.Source = m.parsed.text[start : start+len(n.Function.Source)-moved]
		n.Function.Function += file.Idx(moved)
	case *ast.ClassDeclaration:
		n.Class.Name.Name = defaultName
		n.Class.Source = n.Class.Source[moved:]
		n.Class.Class += file.Idx(moved)
	}
}

func (m parsedModule) refuse(message string) {
	panic(&SyntaxError{Message: message + ", in " + m.parsed.source.url})
}

// checkNames raises the early errors that goja cannot, since it does not see imports and exports.
func (m parsedModule) checkNames() {
	top := scope{statements: m.body.Body.List, variables: m.body.DeclarationList}
	imported, exported := map[string]bool{}, map[string]bool{}
	for _, b := range m.Imports {
		if b.Name == "eval" || b.Name == "arguments" {
			m.refuse("An import cannot be called '" + b.Name + "'")
		}
		if imported[b.Name] || top.declares(unistring.NewFromString(b.Name)) {
			m.refuse("Identifier '" + b.Name + "' has already been declared")
		}
		imported[b.Name] = true
	}
	for _, b := range m.Exports {
		if !imported[b.Source] && !top.declares(unistring.NewFromString(b.Source)) {
			m.refuse("Export '" + b.Source + "' is not defined")
		}
	}
	for _, b := range slices.Concat(m.Exports, m.Reexports) {
		if exported[b.Name] {
			m.refuse("Duplicate export of '" + b.Name + "'")
		}
		exported[b.Name] = true
	}
}

// passOnImports makes a re-export of each export of an import, so that it counts as the same binding.
func (m parsedModule) passOnImports() {
	imports := map[string]Binding{}
	for _, b := range m.Imports {
		imports[b.Name] = b
	}
	var own []Binding
	for _, export := range m.Exports {
		if passedOn, isImport := imports[export.Source]; isImport {
			passedOn.Name = export.Name
			m.Reexports = append(m.Reexports, passedOn)
		} else {
			own = append(own, export)
		}
	}
	m.Exports = own
}

// rewriteModule makes the program that Module describes.
func (r *rewriter) rewriteModule(m parsedModule) {
	r.inModule, r.strict = true, true
	r.imports = map[name]int{}
	for i, b := range m.Imports {
		r.imports[unistring.NewFromString(b.Name)] = i
	}
	getters := &ast.ArrayLiteral{LeftBracket: 1}
	for _, b := range m.Exports {
		getters.Value = append(getters.Value, arrow(identifier(1, unistring.NewFromString(b.Source))))
	}
	list := slices.Insert(m.body.Body.List, 0, statement(&ast.AwaitExpression{Await: 1, Argument: getters}))
	r.visitBody(context{isFunctionBody: true, isModule: true}, &list, &m.body.DeclarationList)

	// In a block of their own, functions clash with other declarations, as they must in a module.
	generator := &ast.FunctionLiteral{
		Function:        1,
		Generator:       true,
		ParameterList:   parameters(1),
		Body:            block(statement(stringLiteral(1, "use strict")), block(list...)),
		DeclarationList: m.body.DeclarationList,
	}
	var body ast.Statement = &ast.ReturnStatement{Argument: generator}
	if r.callsEval {
		// The text of an eval may name any import. This slows down every global, so it is done only here.
		body = &ast.WithStatement{Object: identifier(1, importsName), Body: body}
	}
	links := parameters(1, gettersName, importsName, metaName)
	r.replaceBody(nil, &ast.FunctionLiteral{Function: 1, ParameterList: links, Body: block(body)})
}

// importIndex reports whether a name means an import here, and which.
func (r *rewriter) importIndex(n *ast.Identifier) (index int, isImport bool) {
	index, isImport = r.imports[n.Name]
	return index, isImport && !r.isDeclared(n.Name)
}

func (r *rewriter) readImport(n *ast.Identifier) ast.Expression {
	if index, isImport := r.importIndex(n); isImport {
		return call(element(identifier(n.Idx, gettersName), index))
	}
	return n
}

// writeImport assigns to an accessor that has no setter, which throws.
func (r *rewriter) writeImport(n *ast.Identifier) ast.Expression {
	if _, isImport := r.importIndex(n); isImport {
		return member(identifier(n.Idx, importsName), n.Name)
	}
	return n
}
