package css

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/charset"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
	"h5i.dev/h5i/engine/web"
)

// Sheet is a style sheet. Script may change it, and then tells its Styles.
type Sheet struct {
	Owner    *dom.Node // nil for one that is imported or constructed
	Parent   *Sheet    // the one that imports it
	URL      string    // empty unless it was fetched
	Base     string    // what its URLs are relative to
	Media    string
	Disabled bool
	Opaque   bool // it is another origin's, so script may not read it
	Imports  map[*syntax.Rule]*Sheet

	text     string
	encoding string
	root     *syntax.Rule
	shared   bool // root is also other sheets'
	arrived  bool
	waiting  int // fetches that it and its imports still need
	failed   bool
}

// NewSheet returns a constructed sheet.
func NewSheet(base string) *Sheet { return &Sheet{Base: base, root: &syntax.Rule{}} }

// Title returns the name of the set of alternatives that a sheet is in, or "".
func (sheet *Sheet) Title() string {
	if sheet.Owner == nil || sheet.Owner.Root().Type != dom.DocumentNode {
		return ""
	}
	return sheet.Owner.Attr("title")
}

// Root returns a rule whose Rules are the sheet's own, for script to change.
func (sheet *Sheet) Root() *syntax.Rule {
	if sheet.shared && sheet.Imports == nil {
		sheet.root, sheet.shared = nil, false
	}
	if sheet.root == nil {
		sheet.root = &syntax.Rule{Rules: syntax.ParseSheet(sheet.text)}
	}
	return sheet.root
}

// rulesOf parses a sheet once for all the shadow trees that have its text.
func (s *Styles) rulesOf(sheet *Sheet) []*syntax.Rule {
	if sheet.root == nil && sheet.Owner != nil && sheet.Owner.Root().Type == dom.FragmentNode {
		if s.parsed[sheet.text] == nil {
			s.parsed[sheet.text] = &Sheet{text: sheet.text}
		}
		sheet.root, sheet.shared = s.parsed[sheet.text].Root(), true
	}
	if sheet.root == nil {
		sheet.Root()
	}
	return sheet.root.Rules
}

// SheetOf returns the sheet of a style or link element, or nil.
func (s *Styles) SheetOf(owner *dom.Node) *Sheet {
	if sheet := s.sheets[owner]; sheet != nil && sheet.arrived {
		return sheet
	}
	return nil
}

// Sheets returns the sheets of the elements in a document or shadow tree, in order.
func (s *Styles) Sheets(root *dom.Node) []*Sheet {
	sheets := slices.DeleteFunc(slices.Clone(s.scopeOf(root).sheets), func(sheet *Sheet) bool { return !sheet.arrived })
	slices.SortStableFunc(sheets, func(a, b *Sheet) int {
		if a.Owner.Precedes(b.Owner) {
			return -1
		}
		return 1
	})
	return sheets
}

// Adopted returns the constructed sheets of a document node or shadow root.
func Adopted(root *dom.Node) (sheets []*Sheet) {
	for _, adopted := range root.AdoptedSheets() {
		if sheet, ok := adopted.(*Sheet); ok {
			sheets = append(sheets, sheet)
		}
	}
	return sheets
}

// IsStyleSheet marks Sheet as a dom.StyleSheet.
func (*Sheet) IsStyleSheet() {}

// Adopt sets the constructed sheets of a document node or shadow root.
func Adopt(root *dom.Node, sheets []*Sheet) {
	adopted := make([]dom.StyleSheet, len(sheets))
	for i, sheet := range sheets {
		adopted[i] = sheet
	}
	root.SetAdoptedSheets(adopted)
	if s := Of(root.Doc); s != nil && s.scopes[root] != nil {
		s.outdateScope(s.scopes[root])
	}
}

func (s *Styles) drop(owner *dom.Node) {
	if sheet := s.sheets[owner]; sheet != nil {
		delete(s.sheets, owner)
		if sc := s.scopes[owner.Root()]; sc != nil {
			sc.sheets = slices.DeleteFunc(sc.sheets, func(other *Sheet) bool { return other == sheet })
			s.outdateScope(sc)
		}
	}
}

// update gives a style or link element the sheet that it now asks for.
func (s *Styles) update(owner *dom.Node) { s.updateAs(owner, false) }

// updateAs is update. A link that script has enabled applies even if it is an alternative.
func (s *Styles) updateAs(owner *dom.Node, isEnabled bool) {
	s.drop(owner)
	kind, _ := web.ParseMediaType(owner.Attr("type"))
	if !owner.IsConnected() || owner.Attr("type") != "" && kind.Essence != "text/css" {
		return
	}
	sheet := &Sheet{Owner: owner, Base: s.doc.BaseURL(), Media: owner.Attr("media"), encoding: s.doc.Encoding}
	if owner.Tag() == atom.Link {
		rel, href := owner.Attr("rel"), infra.Trim(owner.Attr("href"))
		if !infra.HasToken(rel, "stylesheet") || href == "" || owner.HasAttr("disabled") {
			return
		}
		// Only script could put these to use, so without it they are not worth a request.
		sheet.Disabled = infra.HasToken(rel, "alternate") && !isEnabled
		if !s.doc.Scripting && (sheet.Disabled || !s.MatchesMedia(sheet.Media)) {
			return
		}
		s.register(sheet)
		s.fetch(sheet, href)
		return
	}
	sheet.text, sheet.arrived = owner.ChildText(), true
	s.register(sheet)
	if s.fetchImports(sheet); sheet.waiting == 0 && sheet.text != "" && s.engine.OnLoad != nil {
		s.engine.OnLoad(owner, true)
	}
}

func (s *Styles) register(sheet *Sheet) {
	s.sheets[sheet.Owner] = sheet
	sc := s.scopeOf(sheet.Owner.Root())
	sc.sheets = append(sc.sheets, sheet)
	s.outdateScope(sc)
}

func (sheet *Sheet) top() *Sheet {
	for sheet.Parent != nil {
		sheet = sheet.Parent
	}
	return sheet
}

// maxSheetsInFlight bounds what sheets that import each other can ask for.
const maxSheetsInFlight = 1000

func (s *Styles) fetch(sheet *Sheet, ref string) {
	url, ok := weburl.Resolve(sheet.Base, ref, sheet.encoding)
	depth := 0
	for outer := sheet.Parent; outer != nil; outer = outer.Parent {
		depth++
		ok = ok && outer.URL != url
	}
	if !ok || depth > 16 || s.loading > maxSheetsInFlight {
		return
	}
	top, request := sheet.top(), resource.Request{URL: url, Destination: resource.ForStyle}
	if sheet.Parent != nil {
		request.Referrer = sheet.Parent.URL
	} else {
		request.ReferrerPolicy = sheet.Owner.Attr("referrerpolicy")
		request.Mode, request.Credentials = resource.CrossOrigin(sheet.Owner)
	}
	sheet.URL = url
	top.waiting++
	s.loading++
	s.engine.loader.Load(s.doc, request, func(response *resource.Response) {
		top.waiting--
		s.loading--
		if s.sheets[top.Owner] != top {
			return
		}
		top.failed = !s.receive(sheet, response) || top.failed
		s.outdateScope(s.scopeOf(top.Owner.Root()))
		s.doc.Revise()
		if top.waiting == 0 && s.engine.OnLoad != nil {
			s.engine.OnLoad(top.Owner, !top.failed)
		}
	})
}

func (s *Styles) receive(sheet *Sheet, response *resource.Response) (ok bool) {
	kind, typed := mimetype.Parse(response.Headers.Get("content-type"))
	sameOrigin := weburl.Origin(response.URL) == s.doc.Origin
	if !response.OK() || typed && kind.Essence != "text/css" && (s.doc.Mode != dom.Quirks || !sameOrigin) {
		return false
	}
	sheet.text, sheet.encoding = charset.DecodeCSS(response.Body, kind.Parameter("charset"), cmp.Or(sheet.encoding, charset.UTF8))
	sheet.Opaque, sheet.arrived = response.Type == "opaque", true
	if strings.HasPrefix(response.URL, "http") {
		sheet.Base = response.URL
	}
	s.fetchImports(sheet)
	return true
}

func (s *Styles) fetchImports(sheet *Sheet) {
	if !mentionsImport(sheet.text) {
		return
	}
	sheet.Imports = map[*syntax.Rule]*Sheet{}
	for _, rule := range sheet.Root().Rules {
		if rule.HasBlock || rule.At == "namespace" {
			return
		}
		s.Import(sheet, rule)
	}
}

// Import fetches the sheet that one of a sheet's rules asks for, if any.
func (s *Styles) Import(sheet *Sheet, rule *syntax.Rule) {
	wanted, ok := ParseImport(rule)
	if !ok || !Supports(wanted.Supports) || !s.MatchesMedia(wanted.Media) {
		return
	}
	if sheet.Imports == nil {
		sheet.Imports = map[*syntax.Rule]*Sheet{}
	}
	imported := &Sheet{Parent: sheet, Base: sheet.Base, Media: wanted.Media, encoding: sheet.encoding}
	sheet.Imports[rule] = imported
	s.fetch(imported, wanted.Ref)
}

func mentionsImport(text string) bool {
	for after := range strings.SplitSeq(text, "@") {
		if infra.EqualFold(after[:min(6, len(after))], "import") {
			return true
		}
	}
	return false
}

// Import is the prelude of an @import rule.
type Import struct {
	Ref, Layer, Supports, Media string
	Layered                     bool
}

// ParseImport reads a rule that is an @import.
func ParseImport(rule *syntax.Rule) (wanted Import, ok bool) {
	values := syntax.Trim(syntax.Parse(rule.Prelude))
	if rule.At != "import" || len(values) == 0 || values[0].Kind != syntax.URL && values[0].Kind != syntax.String {
		return wanted, false
	}
	wanted.Ref, values = values[0].Text, syntax.Trim(values[1:])
	if len(values) > 0 && (values[0].IsKeyword("layer") || values[0].IsFunction("layer")) {
		wanted.Layered, wanted.Layer, values = true, infra.Trim(syntax.Join(values[0].Inside)), syntax.Trim(values[1:])
	}
	if len(values) > 0 && values[0].IsFunction("supports") {
		wanted.Supports, values = "("+syntax.Join(values[0].Inside)+")", values[1:]
	}
	wanted.Media = infra.Trim(syntax.Join(values))
	return wanted, true
}
