package cssvalue

import (
	"encoding/binary"
	"maps"
	"math"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Declaration is one that applies to an element, with var() already replaced.
type Declaration struct {
	Name, Value string
	Base        string // what its URLs are relative to
	FromAgent   bool
	Substituted bool // it had var(), so that if invalid it unsets the property
	Layer       int
}

// setting is the value of one longhand: either words or a CSS-wide keyword.
type setting struct {
	property *longhand
	words    words
	wide     string
	base     string
}

type parsedDeclaration struct {
	settings []setting
	id       uint32
	// What it has to do with the parent: it sets an inherited property, or takes one that is not from there.
	isInherited, copiesParent bool
}

// Computer computes the styles of a document, and shares them between like elements.
type Computer struct {
	Viewport css.Viewport
	Fonts    *font.Library

	rootFontSize float64
	parsed       map[Declaration]*parsedDeclaration
	shared       map[string]*Style
	heritages    map[string]uint32 // by a parent's, and the declarations that change it
	key          []byte
	applying     []*parsedDeclaration
	room         []*setting
}

// context is what relative values are measured against. Without a computer, a value is only being validated.
type context struct {
	style, parent *Style
	computer      *Computer
	base          string
}

// Size returns how many values are kept, so that the owner can start afresh when script has made too many.
func (c *Computer) Size() int { return len(c.shared) + len(c.parsed) }

// parse returns what a declaration of a modelled property sets, or nil if it is invalid.
func (t *table) parse(name, value string) (settings []setting) {
	w, names := wordsOf(value), []string{name}
	parts, ok := []words{w}, len(w) > 0
	s := t.shorthands[name]
	if s != nil {
		names = s.longhands
	}
	if len(w) == 1 && css.IsWideKeyword(w[0].Keyword()) {
		for _, name := range names {
			settings = append(settings, setting{property: t.longhands[name], wide: w[0].Keyword()})
		}
		return settings
	}
	if s != nil && ok {
		parts, ok = s.expand(w)
	}
	if !ok {
		return nil
	}
	for i, part := range parts {
		p := t.longhands[names[i]]
		if len(part) == 0 {
			part = wordsOf(p.initial)
		} else if !t.accepts(p.name, part...) {
			return nil
		}
		settings = append(settings, setting{property: p, words: part})
	}
	return settings
}

func (c *Computer) parse(d Declaration) *parsedDeclaration {
	if known := c.parsed[d]; known != nil {
		return known
	}
	t, p := properties(), &parsedDeclaration{id: uint32(len(c.parsed))}
	switch name := t.canonicalName(d.Name); {
	case name == "all" && css.IsWideKeyword(infra.Lower(d.Value)):
		for _, property := range t.list {
			if property.physical[0] == nil && property.name != "direction" && property.name != "unicode-bidi" {
				p.settings = append(p.settings, setting{property: property, wide: infra.Lower(d.Value)})
			}
		}
	case t.longhands[name] != nil || t.shorthands[name] != nil:
		if p.settings = t.parse(name, d.Value); p.settings == nil && d.Substituted {
			p.settings = t.parse(name, "unset")
		}
	}
	for i, s := range p.settings {
		p.settings[i].base = d.Base
		p.isInherited = p.isInherited || s.property.inherited
		p.copiesParent = p.copiesParent || s.wide == "inherit" && !s.property.inherited
	}
	c.parsed[d] = p
	return p
}

// Compute returns the style that declarations, weakest first, give a child of parent, which is nil for the root.
func (c *Computer) Compute(parent *Style, display style.Display, declarations []Declaration) *Style {
	t, isRoot := properties(), parent == nil
	if c.shared == nil {
		c.parsed, c.shared = map[Declaration]*parsedDeclaration{}, map[string]*Style{}
		c.heritages = map[string]uint32{}
	}
	if isRoot {
		parent, c.rootFontSize = &t.initial, defaultFontSize
	}
	source := parentage{heritage: parent.heritage}
	c.key, c.applying = append(c.key[:0], byte(display)), c.applying[:0]
	for _, d := range declarations {
		p := c.parse(d)
		c.key, c.applying = binary.LittleEndian.AppendUint32(c.key, p.id), append(c.applying, p)
		if p.copiesParent {
			source.id = parent.id
		}
	}
	c.key = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(c.key, source.heritage), source.id)
	s := c.shared[string(c.key)]
	if s == nil {
		s = new(t.initial)
		s.Inherited, s.Display, s.id = parent.Inherited, display, uint32(len(c.shared)+1)
		s.source, s.heritage = source, c.heritageUnder(parent, isRoot)
		c.apply(s, parent, c.winners(declarations, parent.IsRTL(), parent.WritingMode))
		for _, d := range declarations {
			if name := t.canonicalName(d.Name); t.longhands[name] == nil && t.shorthands[name] == nil && css.IsProperty(name) && !css.IsWideKeyword(d.Value) {
				if s.setText(name, d.Value); name == "content" {
					s.ContentImage = firstImage(wordsOf(d.Value), &context{style: s, parent: parent, computer: c, base: d.Base})
				}
			}
		}
		c.shared[string(c.key)] = s
	}
	if isRoot {
		c.rootFontSize = s.FontSize
	}
	return s
}

// heritageUnder numbers the inherited values that the declarations in hand give a child of parent.
func (c *Computer) heritageUnder(parent *Style, isRoot bool) uint32 {
	key := binary.LittleEndian.AppendUint32(make([]byte, 0, 64), parent.heritage)
	unchanged := len(key)
	for _, p := range c.applying {
		if p.isInherited {
			key = binary.LittleEndian.AppendUint32(key, p.id)
		}
	}
	if len(key) == unchanged && !isRoot {
		return parent.heritage
	}
	if c.heritages[string(key)] == 0 {
		c.heritages[string(key)] = uint32(len(c.heritages) + 1)
	}
	return c.heritages[string(key)]
}

// ViewportStyle returns the style of the box around the root element's.
func (c *Computer) ViewportStyle(direction string) *Style {
	defer func(size float64) { c.rootFontSize = size }(c.rootFontSize)
	return c.Compute(nil, style.FlowRoot, []Declaration{{Name: "direction", Value: direction}})
}

func (s *Style) setText(name, value string) {
	text := map[string]string{}
	maps.Copy(text, s.text)
	text[name], s.text = value, text
}

// winners returns the strongest setting of each longhand, by its index, in a slice that the next call reuses.
func (c *Computer) winners(declarations []Declaration, rtl bool, writingMode string) []*setting {
	count := len(properties().list)
	for _, p := range c.applying {
		if len(p.settings) == 1 && p.settings[0].property.name == "direction" && p.settings[0].wide == "" {
			rtl = isOnly(p.settings[0].words, "rtl")
		} else if len(p.settings) == 1 && p.settings[0].property.name == "writing-mode" && p.settings[0].wide == "" {
			writingMode = p.settings[0].words[0].Keyword()
		}
	}
	c.room = append(c.room[:0], make([]*setting, 3*count)...)
	room := c.room
	won, fromAgent, fromLowerLayers, layer := room[:count], room[count:2*count], room[2*count:], math.MinInt
	for n, p := range c.applying {
		d := declarations[n]
		if !d.FromAgent && d.Layer != layer {
			layer = d.Layer
			copy(fromLowerLayers, won)
		}
		for i := range p.settings {
			s := &p.settings[i]
			index := s.property.resolve(rtl, writingMode).index
			switch s.wide {
			case "revert":
				s = fromAgent[index]
			case "revert-layer":
				s = fromLowerLayers[index]
			}
			if won[index] = s; d.FromAgent {
				fromAgent[index] = s
			}
		}
	}
	return won
}

func (c *Computer) apply(s, parent *Style, won []*setting) {
	t, where := properties(), &context{style: s, parent: parent, computer: c}
	for i, p := range t.list {
		if i == t.numEarly {
			c.chooseFont(s)
			s.Outline.Color, s.TextDecorationColor = s.Color, s.Color
			for side := range s.Border {
				s.Border[side].Color = s.Color
			}
		}
		switch value := won[i]; {
		case value == nil || value.wide == "unset" && !p.inherited:
			if p.name == "font-size" {
				s.FontSize = inheritedFontSize(where)
			}
		case value.wide == "initial":
			p.set(s, wordsOf(p.initial), where)
		case value.wide != "" && p.name == "font-size":
			s.FontSize = inheritedFontSize(where)
		case value.wide != "":
			p.copy(s, parent)
		default:
			where.base = value.base
			p.set(s, value.words, where)
		}
	}
	c.chooseFont(s)
	s.adjust()
}

func (c *Computer) chooseFont(s *Style) {
	s.Font = c.Fonts.Font(font.Spec{Families: strings.Join(s.FontFamily, font.FamilySeparator), Size: s.FontSize, Weight: int(s.FontWeight),
		Italic: s.FontStyle != "normal", LetterSpacing: s.LetterSpacing.Resolve(s.FontSize), WordSpacing: s.WordSpacing.Resolve(s.FontSize)})
}

// adjust applies the rules by which one property changes another's computed value.
func (s *Style) adjust() {
	for side := range s.Border {
		if b := &s.Border[side]; b.Style == "none" || b.Style == "hidden" {
			b.Width = 0
		}
	}
	if s.Position == "absolute" || s.Position == "fixed" {
		s.Float = "none"
	}
	scrolls := func(overflow string) bool { return overflow != "visible" && overflow != "clip" }
	for _, overflow := range []*string{&s.OverflowX, &s.OverflowY} {
		switch {
		case *overflow == "overlay", *overflow == "visible" && (scrolls(s.OverflowX) || scrolls(s.OverflowY)):
			*overflow = "auto"
		case *overflow == "clip" && (scrolls(s.OverflowX) || scrolls(s.OverflowY)):
			*overflow = "hidden"
		}
	}
}
