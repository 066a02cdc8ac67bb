package lower

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/tdewolff/parse/v2/js"
)

// outline is a module's imports and exports, and its text with those masked so that goja can parse it.
type outline struct {
	draft
	Links
	masked   []byte
	exported map[int]exportedDeclaration // by the offset at which the masked text has the declaration
}

// exportedDeclaration is a declaration after export, whose names the tree will tell.
type exportedDeclaration struct {
	isDefault   bool
	isAnonymous bool // the mask has given it a name
	start       int  // where the page has its first keyword
}

// outliner reads one declaration after another.
type outliner struct {
	*outline
	tokens *tokens
	next   int
}

func readOutline(d draft) (_ *outline, err error) {
	defer catch(&err)
	text := d.text
	if rest, found := strings.CutPrefix(text, "#!"); found {
		text = "//" + rest
	}
	t, isWhole := scan(text)
	o := &outliner{outline: &outline{draft: d, masked: []byte(text), exported: map[int]exportedDeclaration{}}, tokens: t}
	if !isWhole {
		return nil, &SyntaxError{Message: "h5i cannot find the imports of " + d.source.url}
	}
	for o.next < len(t.list) {
		first, following := o.next, t.kind(o.next+1)
		switch {
		case t.isKeyword(first, js.ImportToken) && following != js.OpenParenToken && following != js.DotToken:
			o.expectStatementStart()
			o.readImport(first)
		case t.isKeyword(first, js.ExportToken):
			o.expectStatementStart()
			o.readExport(first)
		default:
			o.next = max(first, t.partner(first)) + 1 // they are never in brackets
		}
	}
	return o.outline, nil
}

func (o *outliner) unexpected() {
	offset := o.tokens.start(min(o.next, len(o.tokens.list)-1))
	if o.origin != nil {
		offset = o.origin(offset)
	}
	panic(&SyntaxError{"Unexpected token " + o.tokens.text(o.next), o.source.file().Position(offset)})
}

// expectStatementStart passes the first keyword. The mask would hide that it is the body of an if or the like.
func (o *outliner) expectStatementStart() {
	before := o.tokens.kind(o.next - 1)
	if before == js.ElseToken || before == js.DoToken || before == js.ColonToken || o.tokens.endsCondition(o.next-1) {
		o.unexpected()
	}
	o.next++
}

func (o *outliner) accept(word string) bool {
	found := o.tokens.text(o.next) == word
	if found {
		o.next++
	}
	return found
}

func (o *outliner) expect(word string) {
	if !o.accept(word) {
		o.unexpected()
	}
}

// mask blanks the tokens from first up to the next, and starts them with text, which is never longer.
func (o *outliner) mask(first int, text string) {
	span := o.masked[o.tokens.start(first):o.tokens.end(o.next-1)]
	for i := copy(span, text); i < len(span); i++ {
		span[i] = ' '
	}
}

// endStatement masks a declaration that leaves nothing to run.
func (o *outliner) endStatement(first int) {
	isLast := o.next == len(o.tokens.list)
	if !isLast && !o.accept(";") && !strings.ContainsAny(o.text[o.tokens.end(o.next-1):o.tokens.start(o.next)], "\r\n\u2028\u2029") {
		o.unexpected()
	}
	o.mask(first, ";")
}

// readName reads a word, or a string that stands for one.
func (o *outliner) readName() string {
	kind, text := o.tokens.kind(o.next), o.tokens.text(o.next)
	if kind != js.StringToken && !js.IsIdentifierName(kind) {
		o.unexpected()
	}
	if strings.Contains(text, `\`) {
		text = o.unescaped(text)
	} else if kind == js.StringToken {
		text = text[1 : len(text)-1]
	}
	o.next++
	return text
}

// unescaped has goja read a name or a string, as the key of a property.
func (o *outliner) unescaped(text string) string {
	tree, err := parser.ParseFile(nil, "", "({"+text+":0})", 0, parser.WithDisableSourceMaps)
	if err != nil {
		o.unexpected()
	}
	object := tree.Body[0].(*ast.ExpressionStatement).Expression.(*ast.ObjectLiteral)
	return keyName(object.Value[0].(*ast.PropertyKeyed).Key, false).String()
}

// readList reads what follows the brace of {a, b as c}.
func (o *outliner) readList() (bindings []Binding) {
	for !o.accept("}") {
		b := Binding{Source: o.readName()}
		b.Name = b.Source
		if o.accept("as") {
			b.Name = o.readName()
		}
		bindings = append(bindings, b)
		if !o.accept(",") {
			o.expect("}")
			break
		}
	}
	return bindings
}

// readSpecifier reads the end of a declaration, and gives its bindings their module.
func (o *outliner) readSpecifier(first int, bindings []Binding) (specifier string) {
	if o.tokens.kind(o.next) != js.StringToken {
		o.unexpected()
	}
	specifier = o.readName()
	for i := range bindings {
		bindings[i].From = specifier
	}
	if !slices.Contains(o.Requests, specifier) {
		o.Requests = append(o.Requests, specifier)
	}
	// Attributes are passed over, since the type of the response decides what a module is.
	if o.tokens.kind(o.next+1) == js.OpenBraceToken && (o.accept("with") || o.accept("assert")) {
		o.next = o.tokens.partner(o.next) + 1
	}
	o.endStatement(first)
	return specifier
}

func (o *outliner) readImport(first int) {
	var bindings []Binding
	if o.tokens.kind(o.next) != js.StringToken {
		bindings = o.readImportClause()
		o.expect("from")
	}
	o.readSpecifier(first, bindings)
	o.Imports = append(o.Imports, bindings...)
}

func (o *outliner) readImportClause() (bindings []Binding) {
	if js.IsIdentifier(o.tokens.kind(o.next)) {
		bindings = append(bindings, Binding{Name: o.readName(), Source: "default"})
		if !o.accept(",") {
			return bindings
		}
	}
	if o.accept("*") {
		o.expect("as")
		return append(bindings, Binding{Name: o.readName(), IsNamespace: true})
	}
	o.expect("{")
	return append(bindings, o.readList()...)
}

func (o *outliner) readExport(first int) {
	switch {
	case o.accept("*"):
		o.readExportAll(first)
	case o.accept("{"):
		bindings := o.readList()
		if o.tokens.kind(o.next+1) == js.StringToken && o.accept("from") {
			o.readSpecifier(first, bindings)
			o.Reexports = append(o.Reexports, bindings...)
		} else {
			o.endStatement(first)
			o.Exports = append(o.Exports, bindings...)
		}
	case o.accept("default"):
		o.readExportDefault(first)
	default:
		o.mask(first, ";")
		o.exported[o.tokens.start(o.next)] = exportedDeclaration{}
	}
}

func (o *outliner) readExportAll(first int) {
	if !o.accept("as") {
		o.expect("from")
		o.Stars = append(o.Stars, o.readSpecifier(first, nil))
		return
	}
	binding := Binding{Name: o.readName(), IsNamespace: true}
	o.expect("from")
	binding.From = o.readSpecifier(first, nil)
	o.Reexports = append(o.Reexports, binding)
}

func (o *outliner) readExportDefault(first int) {
	keyword := o.next
	declaration := exportedDeclaration{isDefault: true, start: o.tokens.start(keyword)}
	head := o.readDeclarationHead()
	if head != "" && js.IsIdentifier(o.tokens.kind(o.next)) {
		o.next = keyword
		o.mask(first, ";")
		o.exported[declaration.start] = declaration
		return
	}
	// The room that "export default" took is enough for a name.
	declaration.isAnonymous = true
	o.mask(first, textIf(head == "", ";const _=", ";"+head+" _"))
	o.exported[o.tokens.start(first)+len(";")] = declaration
}

// readDeclarationHead reads the keywords that start a function or a class, and returns "" if there are none.
func (o *outliner) readDeclarationHead() (head string) {
	if o.accept("class") {
		return "class"
	}
	if o.tokens.kind(o.next+1) == js.FunctionToken && o.accept("async") {
		head = "async "
	}
	if !o.accept("function") {
		return ""
	}
	return head + textIf(o.accept("*"), "function*", "function")
}
