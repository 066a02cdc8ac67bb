package pdf

import (
	"strings"

	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/pdf/object"
)

// maxLinks are looked for on one page.
const maxLinks = 2000

// annotate adds what lies over a page's content: links, filled-in fields, and typed remarks.
func (in *interpreter) annotate(start state) {
	const hidden, notOnScreen, password = 1 << 1, 1 << 5, 1 << 13
	links := 0
	for annotation := range in.page.Get("Annots").Each() {
		in.state, in.saved, in.marks = start, nil, nil
		place := rectOf(annotation.Get("Rect"))
		switch kind := annotation.Get("Subtype").Raw(); {
		case annotation.Get("F").Int()&(hidden|notOnScreen) != 0 || in.isSwitchedOff(annotation.Get("OC")) || in.isLate():
		case kind == "Link" && links < maxLinks:
			links++
			in.link(start.matrix.Bounds(place), annotation.Get("A").Get("URI").Text())
		case kind == "Widget" && annotation.Inherited("FT").Is("Btn") && annotation.Get("AS").Kind == object.Name:
			in.write(place, map[bool]string{true: "[ ]", false: "[x]"}[annotation.Get("AS").Is("Off")])
		case kind == "Widget" && annotation.Inherited("Ff").Int()&password != 0:
		case kind == "Widget" || kind == "FreeText" || kind == "Stamp" || kind == "Watermark":
			before := len(in.chars)
			if in.drawAppearance(annotation.Get("AP").Get("N"), place); len(in.chars) > before {
				continue
			}
			if value := annotation.Inherited("V"); value.Kind == object.String {
				in.write(place, value.Text())
			} else if kind == "FreeText" {
				in.write(place, annotation.Get("Contents").Text())
			}
		}
	}
}

func (in *interpreter) link(place geom.Rect, address string) {
	for i := 0; i < len(in.chars) && address != ""; i++ {
		if c := &in.chars[i]; place.Contains(c.center.X, c.center.Y) {
			c.link = address
		}
	}
}

func (in *interpreter) drawAppearance(form object.Value, place geom.Rect) {
	fromBox, hasArea := geom.UnitSquareTo(formMatrix(form).Bounds(rectOf(form.Get("BBox")))).Inverse()
	if form.Kind == object.Stream && hasArea {
		before := in.matrix
		in.matrix = in.matrix.Times(geom.UnitSquareTo(place)).Times(fromBox)
		in.draw(form, in.file.Catalog().Get("AcroForm").Get("DR"))
		in.matrix = before
	}
}

// write puts text that a viewer would draw itself at the top of a place.
func (in *interpreter) write(place geom.Rect, text string) {
	const size = 10
	box := in.matrix.Bounds(place)
	if text = strings.Join(strings.Fields(text), " "); text != "" && box.Width*box.Height > 0 {
		base := box.Y + min(box.Height, 2*size)/2 + size/3
		in.chars = append(in.chars, char{text: text, left: box.X, right: box.X + box.Width, base: base, size: size, afterSpace: true})
	}
}
