package layout

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// substitution is a value that calls var(), and the variables that it sees.
type substitution struct {
	variables *css.Variables
	value     string
}

// Style returns the computed style of an element or pseudo-element, rendered or not, and nil
// outside the flat tree of a document that is shown. It lays nothing out in this document.
func (v *View) Style(element *dom.Node, pseudo style.Pseudo) *cssvalue.Style {
	if !v.refresh() {
		return nil
	}
	return v.styleOf(element, pseudo)
}

// styleUnder returns the style that an element would have as a child of parent, as in a copy that SVG's use makes.
func (v *View) styleUnder(element *dom.Node, parent *cssvalue.Style) *cssvalue.Style {
	if v.Style(element, style.NoPseudo) == nil {
		return nil
	}
	return v.computer.Compute(parent, element.Style().Display, v.declared(element, style.NoPseudo))
}

func (v *View) styleOf(element *dom.Node, pseudo style.Pseudo) *cssvalue.Style {
	if pseudo != style.NoPseudo {
		return v.pseudoStyle(element, pseudo)
	}
	if r := v.known(element); r != nil && r.checked == v.generation {
		return r.style
	}
	if !element.IsElement() || element.Style() == nil {
		return nil
	}
	// The parent comes first, since a change in its style marks its children.
	v.styleOf(element.FlatParent(), pseudo)
	r := v.recordOf(element)
	if r.checked = v.generation; r.style == nil || r.isOutdated {
		before := r.style
		r.style, r.isOutdated = v.compute(element, pseudo), false
		v.restyled(r, before)
	}
	return r.style
}

func (v *View) pseudoStyle(element *dom.Node, pseudo style.Pseudo) *cssvalue.Style {
	if v.styleOf(element, style.NoPseudo) == nil {
		return nil
	}
	p := v.pseudoRecordOf(styled{element, pseudo})
	if p.style == nil {
		p.style, p.generated = v.compute(element, pseudo), generatedBy(element, pseudo)
	}
	return p.style
}

// generatedBy returns the content of a pseudo-element, which is zero if it has none.
func generatedBy(element *dom.Node, pseudo style.Pseudo) (content generatedContent) {
	if pseudo <= style.Marker {
		if generated := element.PseudoStyle(pseudo); generated != nil {
			return generatedContent{generated.Content, true}
		}
	}
	return content
}

func (v *View) compute(element *dom.Node, pseudo style.Pseudo) *cssvalue.Style {
	var parent *cssvalue.Style
	display := element.Style().Display
	if pseudo == style.NoPseudo {
		parent = v.styleOf(element.FlatParent(), pseudo)
	} else if parent, display = v.styleOf(element, style.NoPseudo), style.Inline; pseudo == style.Backdrop {
		display = style.Block
	} else if generated := element.PseudoStyle(pseudo); generated != nil && pseudo != style.Marker {
		display = generated.Display
	}
	declared := v.declared(element, pseudo)
	computed := v.computer.Compute(parent, display, declared)
	if final := v.finalKeyframes(computed, element, pseudo); final != nil {
		declared = append(declared, final...)
		computed = v.computer.Compute(parent, display, declared)
	}
	if pseudo == style.NoPseudo && (computed.HasAnimation() || computed.HasTransition() || len(v.fills)+len(v.slow.moving) > 0) {
		with := func(more ...cssvalue.Declaration) *cssvalue.Style {
			return v.computer.Compute(parent, display, slices.Concat(declared, more))
		}
		if now := v.inMotion(element, computed, with); now != nil {
			computed, declared = with(now...), slices.Concat(declared, now)
		}
	}
	// The cascade knows nothing of the floats and positions that come from attributes and boxes.css.
	if isOutOfFlow := computed.Float != "none" || computed.Position == "absolute" || computed.Position == "fixed"; isOutOfFlow && display != display.Blockified() {
		computed = v.computer.Compute(parent, display.Blockified(), declared)
	}
	if display == style.Inline && parent != nil && computed.WritingMode != parent.WritingMode && computed.Display == display {
		computed = v.computer.Compute(parent, style.InlineBlock, declared) // https://drafts.csswg.org/css-writing-modes/#block-flow
	}
	return computed
}

// declared returns what applies, weakest first, in a slice that the next call reuses.
func (v *View) declared(element *dom.Node, pseudo style.Pseudo) []cssvalue.Declaration {
	styles, list, hinted := css.Of(v.doc), v.declarations[:0], pseudo != style.NoPseudo
	for d := range styles.Declared(element, pseudo) {
		if !hinted && (!d.FromAgent || d.Important) {
			list, hinted = appendHints(list, element), true
		}
		list = append(list, cssvalue.Declaration{Name: d.Name, Value: d.Value, Base: d.Base, FromAgent: d.FromAgent, Layer: d.Layer})
	}
	if !hinted {
		list = appendHints(list, element)
	}
	if pseudo == style.NoPseudo {
		for _, fill := range v.fills[element] {
			list = append(list, fill.declarations...)
		}
	}
	var variables *css.Variables
	for i := range list {
		if d := &list[i]; css.NeedsSubstitution(d.Value) {
			if variables == nil {
				variables = styles.Variables(element, pseudo)
			}
			d.Value, d.Substituted = v.substitute(substitution{variables, d.Value}), true
		}
	}
	for i := range list {
		if d := &list[i]; strings.Contains(d.Value, "cq") && !strings.Contains(d.Value, "url(") {
			from := element
			if pseudo == style.NoPseudo {
				from = element.FlatParent()
			}
			d.Value = v.inPixels(csssyntax.Parse(d.Value), from)
		}
	}
	v.declarations = list
	return list
}

func (v *View) substitute(key substitution) string {
	value, known := v.substituted[key]
	if !known {
		if substituted, ok := key.variables.Substitute(key.value); ok {
			value = substituted
		}
		if v.substituted == nil || len(v.substituted) > maxKeptValues {
			v.substituted = map[substitution]string{}
		}
		v.substituted[key] = value
	}
	return value
}

// derive returns the style of an anonymous box.
func (v *View) derive(parent *cssvalue.Style, display style.Display, declarations ...cssvalue.Declaration) *cssvalue.Style {
	return v.computer.Compute(parent, display, declarations)
}
