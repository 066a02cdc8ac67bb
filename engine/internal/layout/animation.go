package layout

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// finalKeyframes returns what an element's animations leave behind when they end. Pages often
// hide something and then fade it in, and it would otherwise stay hidden.
func (v *View) finalKeyframes(s *cssvalue.Style, element *dom.Node, pseudo style.Pseudo) (final []cssvalue.Declaration) {
	if !s.HasAnimation() {
		return nil
	}
	for i, name := range strings.Split(s.Value("animation-name"), ", ") {
		own := func(property string) string {
			list := strings.Split(s.Value("animation-"+property), ", ")
			return list[i%len(list)]
		}
		rule, found := v.keyframesNamed(name)
		if !found || !infra.HasToken("forwards both", own("fill-mode")) || own("iteration-count") == "infinite" || own("play-state") == "paused" {
			continue
		}
		if pseudo == style.NoPseudo && animationTiming(s, i).isSlow() {
			continue
		}
		ends := "to 100%"
		if strings.HasSuffix(own("direction"), "reverse") {
			ends = "from 0%"
		}
		for _, frame := range rule.Rules {
			for selector := range strings.SplitSeq(infra.Lower(frame.Prelude), ",") {
				if !infra.HasToken(ends, infra.Trim(selector)) {
					continue
				}
				final = append(final, v.keyframeDeclarations(frame, rule, styled{element, pseudo})...)
			}
		}
	}
	return final
}

func (v *View) keyframesNamed(name string) (rule css.AtRule, found bool) {
	if v.keyframes == nil {
		v.keyframes = map[string]css.AtRule{}
		for _, rule := range css.Of(v.doc).AtRules() {
			if strings.HasSuffix(rule.At, "keyframes") {
				v.keyframes[rule.Prelude] = rule
			}
		}
	}
	rule, found = v.keyframes[name]
	return rule, found
}

// Fill is what one of script's animations does to its element.
type Fill struct {
	declarations []cssvalue.Declaration
	held         Moment
}

// Moment is a point in an animation.
type Moment struct {
	Keyframes []Keyframe
	Progress  float64
}

// Fill gives an animation the declarations that it ends with, or the moment at which it is held, above those
// of older ones. With neither, it no longer applies.
func (v *View) Fill(element *dom.Node, fill *Fill, declarations []cssvalue.Declaration, held Moment) {
	if slices.Equal(fill.declarations, declarations) && fill.held.Keyframes == nil && held.Keyframes == nil {
		return
	}
	if *fill = (Fill{declarations, held}); v.cascade != nil {
		v.cascade.Outdate(element)
	}
	v.fills[element] = slices.DeleteFunc(v.fills[element], func(other *Fill) bool { return other == fill })
	if declarations != nil || held.Keyframes != nil {
		v.fills[element] = append(v.fills[element], fill)
	} else if len(v.fills[element]) == 0 {
		delete(v.fills, element)
	}
}
