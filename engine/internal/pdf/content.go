package pdf

import (
	"math"
	"slices"

	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/pdf/glyphs"
	"h5i.dev/h5i/engine/internal/pdf/object"
)

// These bound the work on one page.
const (
	maxFormDepth = 16
	maxOperands  = 64
	maxSaved     = 1024
	maxChars     = 500_000
)

// state is what of the graphics state bears on text.
type state struct {
	matrix                   geom.Matrix // to the page as it is shown, with y downwards
	font                     *glyphs.Font
	size, rise, leading      float64
	charSpacing, wordSpacing float64
	stretch                  float64
	isInvisible              bool
	mark                     mark
}

// mark is what marked content says of all that is in it.
type mark struct {
	isHidden bool
	heading  int
}

// openMark is marked content that has begun.
type openMark struct {
	outer       mark
	firstChar   int
	replacement object.Value
}

// interpreter runs a page's content, and notes where each character falls.
type interpreter struct {
	*reader
	state
	page       object.Value
	bounds     geom.Rect
	saved      []state
	marks      []openMark
	text, line geom.Matrix
	forms      []object.Value // those being drawn

	chars           []char
	afterSpace      bool
	hasImage, isCut bool
	invisible       int
}

func matrixOf(at func(int) object.Value) geom.Matrix {
	return geom.Matrix{A: at(0).Float(), B: at(1).Float(), C: at(2).Float(), D: at(3).Float(), E: at(4).Float(), F: at(5).Float()}
}

func rectOf(corners object.Value) geom.Rect {
	x0, y0, x1, y1 := corners.At(0).Float(), corners.At(1).Float(), corners.At(2).Float(), corners.At(3).Float()
	return geom.Rect{X: min(x0, x1), Y: min(y0, y1), Width: math.Abs(x1 - x0), Height: math.Abs(y1 - y0)}
}

func (r *reader) interpret(page object.Value) *interpreter {
	box := rectOf(page.Inherited("CropBox"))
	if box.Width*box.Height == 0 {
		box = rectOf(page.Inherited("MediaBox"))
	}
	if box.Width*box.Height == 0 {
		box = geom.Rect{X: -1e5, Y: -1e5, Width: 2e5, Height: 2e5}
	}
	shown := geom.Rotate(page.Inherited("Rotate").Float() * math.Pi / 180).Times(geom.Scale(1, -1))
	start := state{matrix: shown, stretch: 1, size: 1}
	in := &interpreter{reader: r, state: start, page: page, bounds: shown.Bounds(box), chars: r.room[:0]}
	var content []byte
	for stream := range page.Get("Contents").Each() {
		content = append(append(content, stream.Data()...), '\n')
	}
	in.run(content, page.Inherited("Resources"))
	in.annotate(start)
	r.room = in.chars
	return in
}

func (in *interpreter) run(content []byte, resources object.Value) {
	var operands []object.Value
	for s := object.Scan(content); !s.Done() && !in.isCut; {
		switch word := s.Next(); {
		case word.Kind != object.Keyword:
			if len(operands) < maxOperands {
				operands = append(operands, word)
			}
		case word.Is("ID"):
			s.SkipInlineImage()
			operands, in.hasImage = operands[:0], true
		default:
			in.operate(word.Raw(), operands, resources)
			operands, in.isCut = operands[:0], in.isLate() || len(in.chars) >= maxChars
		}
	}
}

func (in *interpreter) operate(operator string, operands []object.Value, resources object.Value) {
	at := func(i int) object.Value {
		if i < len(operands) {
			return operands[i]
		}
		return object.Value{}
	}
	switch operator {
	case "q":
		if len(in.saved) < maxSaved {
			in.saved = append(in.saved, in.state)
		}
	case "Q":
		if last := len(in.saved) - 1; last >= 0 {
			in.saved[last].mark = in.mark
			in.state, in.saved = in.saved[last], in.saved[:last]
		}
	case "cm":
		in.matrix = in.matrix.Times(matrixOf(at))
	case "gs":
		if font := resources.Get("ExtGState").Get(at(0).Raw()).Get("Font"); font.Len() == 2 {
			in.font, in.size = in.fontOf(font.At(0)), font.At(1).Float()
		}
	case "Do":
		in.draw(resources.Get("XObject").Get(at(0).Raw()), resources)
	case "BMC", "BDC":
		properties := at(1)
		if properties.Kind == object.Name {
			properties = resources.Get("Properties").Get(properties.Raw())
		}
		in.beginMark(at(0), properties)
	case "EMC":
		in.endMark()
	case "Tf":
		in.font, in.size = in.fontOf(resources.Get("Font").Get(at(0).Raw())), at(1).Float()
	default:
		in.operateOnText(operator, at)
	}
}

func (in *interpreter) operateOnText(operator string, at func(int) object.Value) {
	switch operator {
	case "BT":
		in.text, in.line = geom.Identity(), geom.Identity()
	case "Tc":
		in.charSpacing = at(0).Float()
	case "Tw":
		in.wordSpacing = at(0).Float()
	case "Tz":
		in.stretch = at(0).Float() / 100
	case "TL":
		in.leading = at(0).Float()
	case "Ts":
		in.rise = at(0).Float()
	case "Tr":
		in.isInvisible = at(0).Int() == 3
	case "Tm":
		in.text, in.line = matrixOf(at), matrixOf(at)
	case "TD":
		in.leading = -at(1).Float()
		in.moveLine(at(0).Float(), at(1).Float())
	case "Td":
		in.moveLine(at(0).Float(), at(1).Float())
	case "T*":
		in.moveLine(0, -in.leading)
	case "Tj", "TJ":
		in.show(at(0))
	case "'":
		in.moveLine(0, -in.leading)
		in.show(at(0))
	case `"`:
		in.wordSpacing, in.charSpacing = at(0).Float(), at(1).Float()
		in.moveLine(0, -in.leading)
		in.show(at(2))
	}
}

func (in *interpreter) moveLine(x, y float64) {
	in.line = in.line.Times(geom.Translate(x, y))
	in.text = in.line
}

func (in *interpreter) draw(thing, resources object.Value) {
	if thing.Get("Subtype").Is("Image") {
		in.hasImage = true
		return
	}
	if len(in.forms) == maxFormDepth || slices.Contains(in.forms, thing) || in.isSwitchedOff(thing.Get("OC")) {
		return
	}
	before, saved, marks := in.state, in.saved, in.marks
	in.forms, in.saved, in.marks = append(in.forms, thing), nil, nil
	in.matrix = in.matrix.Times(formMatrix(thing))
	if own := thing.Get("Resources"); own.Kind != object.Null {
		resources = own
	}
	in.run(in.contentOf(thing), resources)
	in.state, in.saved, in.marks, in.forms = before, saved, marks, in.forms[:len(in.forms)-1]
}

func formMatrix(form object.Value) geom.Matrix {
	if stated := form.Get("Matrix"); stated.Len() == 6 {
		return matrixOf(stated.At)
	}
	return geom.Identity()
}

func (in *interpreter) beginMark(tag, properties object.Value) {
	if len(in.marks) == maxSaved {
		return
	}
	in.marks = append(in.marks, openMark{in.mark, len(in.chars), properties.Get("ActualText")})
	in.mark.isHidden = in.mark.isHidden || tag.Is("OC") && in.isSwitchedOff(properties)
	if number := properties.Get("MCID"); number.Kind == object.Number && len(in.forms) == 0 {
		in.mark.heading = in.taggedHeadings[taggedContent{in.page, number.Int()}]
	}
}

// endMark puts the text that some content stands for in the place of its glyphs.
func (in *interpreter) endMark() {
	if len(in.marks) == 0 {
		return
	}
	ended := in.marks[len(in.marks)-1]
	in.mark, in.marks = ended.outer, in.marks[:len(in.marks)-1]
	if ended.replacement.Kind != object.String || ended.firstChar >= len(in.chars) {
		return
	}
	first := &in.chars[ended.firstChar]
	for _, c := range in.chars[ended.firstChar:] {
		first.left, first.right = min(first.left, c.left), max(first.right, c.right)
	}
	if first.text, in.chars = glyphs.Tidy(ended.replacement.Text()), in.chars[:ended.firstChar+1]; first.text == "" {
		in.chars = in.chars[:ended.firstChar]
	}
}
