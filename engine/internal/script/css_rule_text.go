package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/selector"
)

// rulePlace is what the rules in a sheet or in another rule depend on, to be valid and to be written out.
type rulePlace struct {
	namespaces           map[string]string
	at                   string // of the rule that they are in
	isTop, isConstructed bool
	isNested, isScoped   bool // in a style rule, or in @scope
}

// place returns that of the rules inside h.
func (h *ruleHolder) place() rulePlace {
	if h.rule != nil {
		return h.parent.place().inside(h.rule)
	}
	return rulePlace{namespaces: css.Namespaces(h.sheet.Root().Rules), isTop: true, isConstructed: h.isConstructed()}
}

func (p rulePlace) inside(rule *syntax.Rule) rulePlace {
	p.at, p.isTop = unprefixed(rule.At), false
	if p.at == "" || p.at == "scope" {
		p.isNested, p.isScoped = p.at == "", p.at == "scope"
	}
	return p
}

func unprefixed(at string) string { return either(at == "-webkit-keyframes", "keyframes", at) }

func (p rulePlace) selectorOptions(isRelative bool) selector.Options {
	options := selector.Options{Namespaces: p.namespaces}
	if isRelative {
		options.Parent, _ = selector.Parse("*") // it is valid
	}
	return options
}

func isLayerStatement(rule *syntax.Rule) bool { return rule.At == "layer" && !rule.HasBlock }

// rankOf gives the order in which a sheet must have its rules.
func rankOf(rule *syntax.Rule) int {
	switch {
	case isLayerStatement(rule):
		return 0
	case rule.At == "import":
		return 1
	case rule.At == "namespace":
		return 2
	}
	return 3
}

// admits reports whether a rule is valid here, whatever is beside it.
func (p rulePlace) admits(rule *syntax.Rule) bool {
	switch {
	case p.at == "keyframes":
		return rule.At == "" && keyText(rule.Prelude) != ""
	case rule.At == "" && rule.Prelude == "":
		return p.isNested || p.isScoped
	case rule.At == "":
		_, err := p.selectorOptions(p.isNested || p.isScoped).Parse(rule.Prelude)
		return err == nil
	case rule.At == "import":
		_, ok := css.ParseImport(rule)
		return ok && !rule.HasBlock && !p.isConstructed
	case rule.At == "namespace":
		words := syntax.Words(syntax.Parse(rule.Prelude))
		isAddress := func(v syntax.Value) bool { return v.Kind == syntax.URL || v.Kind == syntax.String }
		return !rule.HasBlock && len(words) > 0 && len(words) <= 2 && isAddress(words[len(words)-1])
	case p.at == "page" || p.at == "font-feature-values":
		return rule.HasBlock
	}
	return p.kindOf(rule).class != "" && (rule.HasBlock || rule.At == "layer")
}

// dropInvalid removes the rules in a holder that a browser would not have kept, and reports whether there were any.
func (p rulePlace) dropInvalid(holder *syntax.Rule) (dropped bool) {
	rank := 0
	holder.Rules = slices.DeleteFunc(holder.Rules, func(rule *syntax.Rule) bool {
		isMisplaced := (rule.At == "import" || rule.At == "namespace") && (!p.isTop || rankOf(rule) < rank)
		if isMisplaced || !p.admits(rule) {
			dropped = true
			return true
		}
		rank = max(rank, rankOf(rule))
		dropped = p.inside(rule).dropInvalid(rule) || dropped
		return false
	})
	return dropped
}

// keyText returns a keyframe's offsets as percentages, or "" if they are invalid.
func keyText(written string) string {
	var keys []string
	for _, key := range syntax.Split(syntax.Parse(written), ",") {
		switch {
		case len(key) != 1:
			return ""
		case key[0].IsKeyword("from"), key[0].IsKeyword("to"):
			keys = append(keys, either(key[0].IsKeyword("to"), "100%", "0%"))
		case key[0].Kind == syntax.Percentage && key[0].Number >= 0 && key[0].Number <= 100:
			keys = append(keys, cssvalue.FormatNumber(key[0].Number)+"%")
		default:
			return ""
		}
	}
	return strings.Join(keys, ", ")
}

func namespacePrefix(rule *syntax.Rule) string {
	if words := syntax.Words(syntax.Parse(rule.Prelude)); len(words) == 2 {
		return words[0].Text
	}
	return ""
}

// preludeOf returns what stands between a rule's keyword and its block, as the CSSOM spells it.
func (p rulePlace) preludeOf(rule *syntax.Rule) string {
	switch {
	case p.at == "keyframes":
		return keyText(rule.Prelude)
	case rule.At == "":
		return p.selectorOptions(p.isNested).Serialize(rule.Prelude)
	case rule.At == "media":
		return mediaText(rule.Prelude)
	case rule.At == "page":
		name, pseudo, hasPseudo := strings.Cut(rule.Prelude, ":")
		return name + either(hasPseudo, ":", "") + infra.Lower(pseudo)
	case rule.At == "layer":
		return strings.Join(layerNames(rule), ", ")
	case rule.At == "namespace":
		prefix := namespacePrefix(rule)
		return strings.TrimSpace(syntax.EscapeIdent(prefix) + " url(" + syntax.Quote(css.Namespaces([]*syntax.Rule{rule})[prefix]) + ")")
	case rule.At == "import":
		wanted, _ := css.ParseImport(rule)
		layer := either(wanted.Layer != "", " layer("+wanted.Layer+")", either(wanted.Layered, " layer", ""))
		supports := either(wanted.Supports != "", " supports"+wanted.Supports, "")
		return strings.TrimSpace("url(" + syntax.Quote(wanted.Ref) + ")" + layer + supports + " " + mediaText(wanted.Media))
	}
	return rule.Prelude
}

func layerNames(rule *syntax.Rule) []string {
	return slices.Collect(infra.Tokens(strings.ReplaceAll(rule.Prelude, ",", " ")))
}

// declarationsOf returns a rule's valid declarations.
func declarationsOf(rule *syntax.Rule) longhands {
	return expandAll(rule.Declarations, descriptorsOf(rule))
}

// descriptorsOf returns the names that a kind of rule takes in place of properties, or beside them.
func descriptorsOf(rule *syntax.Rule) string {
	switch rule.At {
	case "font-face":
		return "src unicode-range font-display font-weight font-style font-stretch size-adjust ascent-override descent-override line-gap-override"
	case "property":
		return "syntax inherits initial-value"
	case "counter-style":
		return counterDescriptors
	}
	return ""
}

const counterDescriptors = "system symbols additive-symbols negative prefix suffix range pad speak-as fallback"

// textOf is https://drafts.csswg.org/cssom/#serialize-a-css-rule.
func (p rulePlace) textOf(rule *syntax.Rule) string {
	var items []string
	if declarations := declarationsOf(rule).String(); declarations != "" {
		items = append(items, declarations)
	}
	if rule.At == "" && rule.Prelude == "" {
		return strings.Join(items, "")
	}
	head := p.preludeOf(rule)
	if rule.At != "" {
		head = "@" + rule.At + either(head != "" || rule.At == "media", " ", "") + head
	}
	if !rule.HasBlock {
		return head + ";"
	}
	for _, inner := range rule.Rules {
		items = append(items, p.inside(rule).textOf(inner))
	}
	switch {
	case unprefixed(rule.At) == "keyframes":
		return head + " { " + strings.Join(slices.Insert(items, 0, ""), "\n  ") + "\n}"
	case len(rule.Rules) > 0 || infra.HasToken("media supports container layer scope starting-style", rule.At):
		return head + " {" + strings.Join(slices.Insert(items, 0, ""), "\n  ") + "\n}"
	}
	return strings.Join(slices.Concat([]string{head, "{"}, items, []string{"}"}), " ")
}
