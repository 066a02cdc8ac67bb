package htmlparse

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

func (p *Parser) openTemplate() {
	if !p.declareShadowRoot() {
		p.insert()
	}
	p.pushMarker()
	p.framesetOK, p.mode = false, inTemplate
	p.templateModes = append(p.templateModes, inTemplate)
}

// declareShadowRoot opens a template that is not inserted, and whose contents
// go into a shadow root of the current element.
func (p *Parser) declareShadowRoot() bool {
	kind, _ := p.tok.attr("shadowrootmode")
	kind = infra.Lower(kind)
	if kind != "open" && kind != "closed" || !p.options.ShadowRoots || len(p.open) == 1 || len(p.open) > maxDepth {
		return false
	}
	template := p.doc.NewElement(dom.HTML, "template", p.tok.attrs...)
	var target *string
	if id, present := template.LookupAttr("shadowrootreferencetarget"); present {
		target = &id
	}
	shadow, err := p.current().AttachShadow(dom.ShadowOptions{
		Closed:         kind == "closed",
		Declarative:    true,
		DelegatesFocus: template.HasAttr("shadowrootdelegatesfocus"),
		Clonable:       template.HasAttr("shadowrootclonable"),
		Serializable:   template.HasAttr("shadowrootserializable"),
		NoRegistry:     template.HasAttr("shadowrootcustomelementregistry"),

		ReferenceTarget: target,
	})
	if err != nil {
		return false
	}
	if p.shadowOf == nil {
		p.shadowOf = map[*dom.Node]*dom.Node{}
	}
	p.shadowOf[template] = shadow.Node
	p.open = append(p.open, template)
	return true
}

func (p *Parser) closeTemplate() bool {
	index := p.lastOpen(atom.Template)
	if index < 0 {
		return false
	}
	p.popTo(index)
	p.clearFormattingToMarker()
	p.templateModes = p.templateModes[:len(p.templateModes)-1]
	p.resetMode()
	return true
}

func (p *Parser) inTemplate() {
	t, next := &p.tok, inBody
	switch {
	case t.kind == endOfInput:
		if p.closeTemplate() {
			p.handle()
		}
		return
	case t.kind == html.EndTagToken && t.tag != atom.Template:
		return
	case t.kind != html.StartTagToken || t.belongsInHead() || len(p.templateModes) == 0:
		p.inBody()
		return
	case t.isStart(atom.Caption, atom.Colgroup, atom.Tbody, atom.Tfoot, atom.Thead):
		next = inTable
	case t.tag == atom.Col:
		next = inColumnGroup
	case t.tag == atom.Tr:
		next = inTableBody
	case t.tag == atom.Td || t.tag == atom.Th:
		next = inRow
	}
	p.templateModes[len(p.templateModes)-1] = next
	p.reprocess(next)
}
