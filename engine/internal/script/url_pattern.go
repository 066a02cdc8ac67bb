package script

import (
	"errors"
	"slices"
	"strconv"

	"h5i.dev/h5i/engine/internal/urlpattern"
)

func (r *realm) compileForPattern(source, flags string) (urlpattern.Regexp, error) {
	var regexp Value
	if thrown := r.vm.Try(func() { regexp = r.construct("RegExp", str(source), str(flags)) }); thrown != nil {
		return nil, errors.New("a regular expression in it is not valid")
	}
	return func(input string) (groups []*string, matches bool) {
		match := optionsOf(r.call(optionsOf(regexp).get("exec"), regexp, str(input)))
		for i := 1; i < toInt32(match.get("length")); i++ {
			groups = append(groups, optionalText(match, strconv.Itoa(i)))
		}
		return groups, match.object != nil
	}, nil
}

func optionalText(options dictionary, name string) *string {
	if value := options.get(name); value != undefined {
		return new(toString(value))
	}
	return nil
}

// patternInit reads a URLPatternInit. For what is to be read as a string, ok is false.
func patternInit(value Value) (init urlpattern.Init, ok bool) {
	if !isObject(value) && !isNullish(value) {
		return init, false
	}
	options := optionsOf(value)
	init = urlpattern.Init{Given: map[urlpattern.Component]string{}, BaseURL: optionalText(options, "baseURL")}
	for c, name := range urlpattern.Names {
		if text := optionalText(options, name); text != nil {
			init.Given[urlpattern.Component(c)] = *text
		}
	}
	return init, true
}

func (r *realm) newURLPattern(a args) *urlpattern.Pattern {
	hasBase := len(a) > 2 || !isObject(a.at(1)) && !isNullish(a.at(1))
	init, isInit := patternInit(a.at(0))
	var err error
	if !isInit {
		init.Given, err = urlpattern.Split(a.str(0), r.compileForPattern)
	}
	switch _, hasProtocol := init.Given[urlpattern.Protocol]; {
	case err != nil:
		r.throwType("Failed to construct 'URLPattern': %v", err)
	case isInit && hasBase:
		r.throwType("Failed to construct 'URLPattern': an object takes its base as baseURL")
	case hasBase:
		init.BaseURL = new(a.str(1))
	case !isInit && !hasProtocol:
		r.throwType("Failed to construct 'URLPattern': a relative pattern needs a base URL")
	}
	pattern, err := urlpattern.New(init, a.options(either(hasBase, 2, 1)).bool("ignoreCase"), r.compileForPattern)
	if err != nil {
		r.throwType("Failed to construct 'URLPattern': %v", err)
	}
	return pattern
}

// patternInput reads the arguments of test and exec, and returns them as a result shows them. What is no URL gives no inputs.
func (r *realm) patternInput(a args) (values urlpattern.Values, inputs []Value) {
	init, isInit := patternInit(a.at(0))
	if !isInit {
		inputs = []Value{str(a.str(0))}
		if a.has(1) {
			inputs = append(inputs, str(a.str(1)))
		}
		if parsed := parseURL(inputs); parsed != nil {
			return urlpattern.ValuesOf(parsed.URL), inputs
		}
		return values, nil
	}
	if a.has(1) {
		r.throwType("an object takes its base as baseURL")
	}
	values, err := init.Values()
	if err != nil {
		return values, nil
	}
	shown := r.record()
	if init.BaseURL != nil {
		put(shown, "baseURL", str(*init.BaseURL))
	}
	for c, name := range urlpattern.Names {
		if text, isGiven := init.Given[urlpattern.Component(c)]; isGiven {
			put(shown, name, str(text))
		}
	}
	return values, []Value{shown}
}

func (r *realm) execPattern(pattern *urlpattern.Pattern, a args) Value {
	values, inputs := r.patternInput(a)
	if inputs == nil {
		return null
	}
	result := r.record(field{"inputs", r.array(inputs...)})
	for c, matcher := range pattern {
		found, matches := matcher.Match(values[c])
		if !matches {
			return null
		}
		groups := r.record()
		for i, name := range matcher.Groups {
			if put(groups, name, undefined); i < len(found) && found[i] != nil {
				put(groups, name, str(*found[i]))
			}
		}
		put(result, urlpattern.Names[c], r.record(field{"groups", groups}, field{"input", str(values[c])}))
	}
	return result
}

func (r *realm) defineURLPattern(c class[*urlpattern.Pattern]) {
	c.constructor(0, r.newURLPattern)
	for i, name := range urlpattern.Names {
		c.text(name, func(p *urlpattern.Pattern) string { return p[i].Source }, nil)
	}
	c.flag("hasRegExpGroups", func(p *urlpattern.Pattern) bool {
		return slices.ContainsFunc(p[:], func(m *urlpattern.Matcher) bool { return m.HasRegexpGroups })
	}, nil)
	c.method("exec", 0, r.execPattern)
	c.method("test", 0, func(p *urlpattern.Pattern, a args) Value { return boolean(r.execPattern(p, a) != null) })
}
