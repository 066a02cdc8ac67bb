package devtools

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/script"
)

// stringTable holds each of a snapshot's strings once.
type stringTable struct {
	all     []string
	indices map[string]int
}

func (s *stringTable) of(text string) int {
	if _, known := s.indices[text]; !known {
		s.indices[text], s.all = len(s.all), append(s.all, text)
	}
	return s.indices[text]
}

// rare is a column that few rows have.
type rare struct {
	Index []int `json:"index"`
	Value []int `json:"value"`
}

func newRare() rare { return rare{[]int{}, []int{}} }

func (r *rare) add(row, value int) { r.Index, r.Value = append(r.Index, row), append(r.Value, value) }

// nodeColumns is the protocol's DOMSnapshot.NodeTreeSnapshot.
type nodeColumns struct {
	Parent          []int   `json:"parentIndex"`
	Type            []int   `json:"nodeType"`
	Name            []int   `json:"nodeName"`
	Value           []int   `json:"nodeValue"`
	ID              []int64 `json:"backendNodeId"`
	Attributes      [][]int `json:"attributes"`
	InputValue      rare    `json:"inputValue"`
	InputChecked    rare    `json:"inputChecked"`
	OptionSelected  rare    `json:"optionSelected"`
	IsClickable     rare    `json:"isClickable"`
	ContentDocument rare    `json:"contentDocumentIndex"`
}

// layoutColumns is its LayoutTreeSnapshot.
type layoutColumns struct {
	Node   []int        `json:"nodeIndex"`
	Styles [][]int      `json:"styles"`
	Bounds [][4]float64 `json:"bounds"`
	Text   []int        `json:"text"`
}

// documentSnapshot collects one document.
type documentSnapshot struct {
	target     *target
	strings    *stringTable
	documents  map[*dom.Document]int
	properties []string

	nodes  nodeColumns
	layout layoutColumns
}

func (c *call) snapshot(params struct{ ComputedStyles []string }) (fields, error) {
	table, frames := &stringTable{indices: map[string]int{}}, c.allFrames()
	indices, documents := map[*dom.Document]int{}, []fields{}
	for i, f := range frames {
		indices[f.Doc] = i
	}
	for _, f := range frames {
		s := &documentSnapshot{
			target: c.target, strings: table, documents: indices, properties: params.ComputedStyles,
			nodes: nodeColumns{
				InputValue: newRare(), InputChecked: newRare(), OptionSelected: newRare(), IsClickable: newRare(), ContentDocument: newRare(),
			},
			layout: layoutColumns{Node: []int{}, Styles: [][]int{}, Bounds: [][4]float64{}, Text: []int{}},
		}
		s.add(f.Doc.Node, -1)
		view := layout.Of(f.Doc)
		x, y := view.Scroll()
		documents = append(documents, fields{
			"documentURL": table.of(f.Doc.URL), "title": table.of(f.Doc.Title()), "baseURL": table.of(f.Doc.BaseURL()),
			"encodingName": table.of(f.Doc.Encoding), "frameId": table.of(f.id), "contentLanguage": -1, "publicId": -1, "systemId": -1,
			"nodes": s.nodes, "layout": s.layout, "scrollOffsetX": x, "scrollOffsetY": y,
			"contentWidth": view.Extent().Right(), "contentHeight": view.Extent().Bottom(),
		})
	}
	return fields{"documents": documents, "strings": table.all}, nil
}

func (s *documentSnapshot) add(n *dom.Node, parent int) {
	columns, row := &s.nodes, len(s.nodes.ID)
	value, attributes := -1, []int{}
	if n.IsCharacterData() {
		value = s.strings.of(n.Data())
	}
	if n.IsElement() {
		for _, text := range attributeList(n) {
			attributes = append(attributes, s.strings.of(text))
		}
		s.addState(n, row)
	}
	columns.Parent, columns.Type = append(columns.Parent, parent), append(columns.Type, int(n.Type))
	columns.Name, columns.Value = append(columns.Name, s.strings.of(script.NodeName(n))), append(columns.Value, value)
	columns.ID, columns.Attributes = append(columns.ID, s.target.idOf(n)), append(columns.Attributes, attributes)
	s.addLayout(n, row, value)
	for child := range n.FlatChildren() {
		s.add(child, row)
	}
}

func (s *documentSnapshot) addState(n *dom.Node, row int) {
	columns := &s.nodes
	if forms.InputType(n) != "" {
		columns.InputValue.add(row, s.strings.of(forms.Value(n)))
	}
	if forms.IsCheckable(n) && forms.Checked(n) {
		columns.InputChecked.add(row, 1)
	}
	if n.LocalName() == "option" && forms.Selected(n) {
		columns.OptionSelected.add(row, 1)
	}
	if _, isLink := n.Href(); isLink || n.Has(dom.Clickable) || forms.ButtonType(n) != "" || forms.InputType(n) != "" {
		columns.IsClickable.add(row, 1)
	}
	if index, isShown := s.documents[n.ContentDocument()]; isShown {
		columns.ContentDocument.add(row, index)
	}
}

func (s *documentSnapshot) addLayout(n *dom.Node, row, text int) {
	rects := s.target.in.rectsOf(n)
	if len(rects) == 0 {
		return
	}
	view, styled, styles := layout.Of(n.Doc), n, []int{}
	if !n.IsElement() {
		styled = n.FlatParent()
	}
	for _, property := range s.properties {
		styles = append(styles, s.strings.of(view.ComputedValue(styled, 0, property)))
	}
	x, y := view.Scroll()
	r := geom.Around(rects)
	s.layout.Node, s.layout.Styles = append(s.layout.Node, row), append(s.layout.Styles, styles)
	s.layout.Bounds, s.layout.Text = append(s.layout.Bounds, [4]float64{r.X + x, r.Y + y, r.Width, r.Height}), append(s.layout.Text, text)
}
