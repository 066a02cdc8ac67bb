package axtree

import (
	"cmp"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/visible"
)

// Role returns an element's role, as in https://w3c.github.io/html-aam/.
// Where that gives none to something that matters, the role is the element's
// name: summary, iframe, video and audio.
func Role(n *dom.Node) string { return new(reader).role(n) }

func (r *reader) role(n *dom.Node) string {
	for token := range infra.Tokens(n.ARIA("role")) {
		switch role := infra.Lower(token); {
		case role == "none" || role == "presentation":
			if !isFocusable(n) && !hasGlobalARIA(n) {
				return "none"
			}
			return r.implicitRole(n)
		case role == "img":
			return "image"
		case role == "directory":
			return "list"
		case (role == "region" || role == "form") && !hasOwnLabel(n):
		case role == "listitem" && !inList(n):
		case traitsOf(role) != 0:
			return role
		}
	}
	return r.implicitRole(n)
}

// inList reports whether only wrappers lie between n and a list.
func inList(n *dom.Node) bool {
	for range maxClimb {
		if n = n.FlatParent(); !n.IsElement() || n.Tag() == atom.Li && n.ARIA("role") == "" {
			break
		}
		if role := cmp.Or(n.ARIA("role"), fixedRole(n.Tag())); !traitsOf(role).has(silent) {
			return role == "list" || role == "group"
		}
	}
	return false
}

func hasOwnLabel(n *dom.Node) bool {
	return infra.Trim(n.ARIA("aria-label")) != "" || len(n.References("aria-labelledby")) > 0 || n.Attr("title") != ""
}

func hasGlobalARIA(n *dom.Node) bool {
	for _, a := range n.Attrs() {
		switch a.Key {
		case "aria-label", "aria-labelledby", "aria-describedby", "aria-description", "aria-controls", "aria-current",
			"aria-details", "aria-live", "aria-owns", "aria-keyshortcuts", "aria-roledescription":
			return true
		}
	}
	return false
}

func isFocusable(n *dom.Node) bool {
	switch n.Tag() {
	case atom.Button, atom.Input, atom.Select, atom.Textarea:
		return !forms.Disabled(n)
	case atom.Summary:
		return n.IsSummaryOfDetails()
	}
	_, isLink := n.Href()
	_, hasIndex := infra.ParseInteger(n.Attr("tabindex"))
	return isLink || hasIndex || n.IsEditingHost()
}

func (r *reader) implicitRole(n *dom.Node) string {
	if _, isLink := n.Href(); isLink {
		return "link"
	}
	switch n.Tag() {
	case atom.A:
		if isClickedForScript(n) {
			return "link"
		}
	case atom.Input:
		return inputRole(n)
	case atom.Select:
		return pick(forms.IsDropDown(n), "combobox", "listbox")
	case atom.Img:
		alt, hasAlt := n.LookupAttr("alt")
		return pick(hasAlt && alt == "" && !hasOwnLabel(n) && !isFocusable(n), "none", "image")
	case atom.Section:
		return pick(hasOwnLabel(n), "region", "generic")
	case atom.Header:
		return pick(inSection(n), "generic", "banner")
	case atom.Footer:
		return pick(inSection(n), "generic", "contentinfo")
	case atom.Aside:
		return pick(!hasOwnLabel(n) && inSectioningContent(n), "generic", "complementary")
	case atom.Summary:
		return pick(n.IsSummaryOfDetails(), "summary", "generic")
	case atom.Li:
		return pick(n.Parent == nil || n.Parent.ARIA("role") == "" || n.Parent.ARIA("role") == "list", "listitem", "none")
	case atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th:
		return r.tableRole(n)
	}
	switch {
	case n.IsEditingHost():
		return "textbox"
	case n.IsSVG("svg") && (hasOwnLabel(n) || svgTitle(n) != ""):
		return "image"
	case n.Namespace() == dom.MathML && n.LocalName() == "math":
		return "math"
	}
	return fixedRole(n.Tag())
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func fixedRole(tag atom.Atom) string {
	switch tag {
	case atom.Article, atom.Blockquote, atom.Button, atom.Caption, atom.Code, atom.Dialog, atom.Figure, atom.Form,
		atom.Main, atom.Mark, atom.Meter, atom.Option, atom.Search, atom.Strong, atom.Time, atom.Video, atom.Audio:
		return tag.String()
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return "heading"
	case atom.Address, atom.Details, atom.Fieldset, atom.Hgroup, atom.Optgroup:
		return "group"
	case atom.Ul, atom.Ol, atom.Menu:
		return "list"
	case atom.Iframe, atom.Frame:
		return "iframe"
	case atom.Aside:
		return "complementary"
	case atom.Nav:
		return "navigation"
	case atom.Textarea:
		return "textbox"
	case atom.P:
		return "paragraph"
	case atom.Hr:
		return "separator"
	case atom.Dt, atom.Dfn:
		return "term"
	case atom.Dd:
		return "definition"
	case atom.Del, atom.S:
		return "deletion"
	case atom.Ins:
		return "insertion"
	case atom.Em:
		return "emphasis"
	case atom.Sub:
		return "subscript"
	case atom.Sup:
		return "superscript"
	case atom.Output:
		return "status"
	case atom.Progress:
		return "progressbar"
	}
	return "generic"
}

func inputRole(n *dom.Node) string {
	switch kind := forms.InputType(n); kind {
	case "checkbox", "radio":
		return kind
	case "submit", "reset", "button", "image", "file":
		return "button"
	case "range":
		return "slider"
	case "hidden":
		return "none"
	default:
		if kind != "password" && n.Referent("list").Tag() == atom.Datalist {
			return "combobox"
		}
		return pick(kind == "search", "searchbox", pick(kind == "number", "spinbutton", "textbox"))
	}
}

// inSection reports whether a header or footer belongs to less than the page.
func inSection(n *dom.Node) bool { return sectionAround(n) != nil }

// inSectioningContent reports whether an aside belongs to less than the page or its main part.
func inSectioningContent(n *dom.Node) bool {
	section := sectionAround(n)
	return section != nil && section.Tag() != atom.Main
}

func sectionAround(n *dom.Node) *dom.Node {
	for i := 0; i < maxClimb && n != nil; i++ {
		switch n = n.FlatParent(); n.Tag() {
		case atom.Article, atom.Aside, atom.Main, atom.Nav, atom.Section:
			return n
		}
	}
	return nil
}

func (r *reader) tableRole(n *dom.Node) string {
	table := n
	for i := 0; i < 3 && table != nil && table.Tag() != atom.Table; i++ {
		table = table.Parent
	}
	if table.Tag() != atom.Table || !r.isDataTable(table) {
		return "generic"
	}
	switch n.Tag() {
	case atom.Table:
		return "table"
	case atom.Tr:
		return "row"
	case atom.Td:
		return pick(table.ARIA("role") == "grid" || table.ARIA("role") == "treegrid", "gridcell", "cell")
	case atom.Th:
		return pick(headsRow(n), "rowheader", "columnheader")
	}
	return "rowgroup"
}

func headsRow(header *dom.Node) bool {
	switch infra.Lower(header.Attr("scope")) {
	case "row", "rowgroup":
		return true
	case "col", "colgroup":
		return false
	}
	// An empty cell beside headers is only a corner.
	row := header.Parent
	hasData := func(cell *dom.Node) bool { return cell.Tag() == atom.Td && cell.FirstChild != nil }
	return row.Parent.Tag() != atom.Thead && (row.LastElementChild().Tag() == atom.Td || hasData(row.FirstElementChild()))
}

func (r *reader) isDataTable(table *dom.Node) bool {
	isData, known := r.tables[table]
	if !known {
		if r.tables == nil {
			r.tables = map[*dom.Node]bool{}
		}
		isData = visible.IsDataTable(table)
		r.tables[table] = isData
	}
	return isData
}

// isClickedForScript reports whether script handles clicks on an element. Where
// an ancestor listens for all of them, the cursor is the only sign.
func isClickedForScript(n *dom.Node) bool {
	return n.Has(dom.Clickable) || n.Doc.Scripting && (n.HasAttr("onclick") || n.Doc.Styler != nil && n.Doc.Styler.ShowsPointer(n))
}
