package paint

import (
	"slices"

	"h5i.dev/h5i/engine/internal/layout"
)

// written is the text that is in a picture, in which a host can look for what must not be shown.
type written struct {
	boxes map[*layout.Box]bool // that were drawn, and the boxes around them
	roots []*layout.Box
	order []*layout.Box // of drawing
	loose []string      // which no box holds, as in SVG
}

// mayShow records a text as drawn, unless it is to be hidden.
func (p *Painter) mayShow(text string) bool {
	if slices.Contains(p.Hide, text) {
		return false
	}
	p.written.loose = append(p.written.loose, text)
	return true
}

// mayShowBox is mayShow for a box of text.
func (p *Painter) mayShowBox(b *layout.Box) bool {
	if slices.Contains(p.Hide, b.Text()) {
		return false
	}
	w := &p.written
	w.order = append(w.order, b)
	if w.boxes == nil {
		w.boxes = map[*layout.Box]bool{}
	}
	for ; b != nil && !w.boxes[b]; b = b.Parent {
		w.boxes[b] = true
		if b.Parent == nil {
			w.roots = append(w.roots, b)
		}
	}
	return true
}

// Texts returns what has been drawn, in the order in which it is read. That of painting
// would part a word of which some letters are positioned or translucent. It may be called once.
func (p *Painter) Texts() []string {
	var texts []string
	var collect func(*layout.Box)
	collect = func(b *layout.Box) {
		if !p.written.boxes[b] {
			return
		}
		delete(p.written.boxes, b)
		if b.Text() != "" {
			texts = append(texts, b.Text())
		}
		for _, child := range b.Children {
			collect(child)
		}
	}
	for _, root := range p.written.roots {
		collect(root)
	}
	for _, stray := range p.written.order { // any that its parent does not list
		collect(stray)
	}
	return append(texts, p.written.loose...)
}
