package locator

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
)

// anyRole matches whatever has a name, and prefers a control.
const anyRole = "*"

// byRole finds what a snapshot shows with a role.
type byRole struct {
	role   string
	name   *pattern
	states []func(axtree.Node) bool
}

var errRoleSyntax = errors.New(`a role is written as in role=button[name="Save"]`)

func parseRole(body string) (*byRole, error) {
	role, rest, more := strings.Cut(body, "[")
	r := &byRole{role: strings.ToLower(strings.TrimSpace(role))}
	if r.role == "img" {
		r.role = "image"
	}
	if r.role != anyRole && !axtree.IsRole(r.role) {
		return r, fmt.Errorf("%.40q is no role; %w", role, errRoleSyntax)
	}
	for more {
		var err error
		if rest, err = r.takeAttribute(rest); err != nil {
			return r, err
		}
		rest, more = strings.CutPrefix(strings.TrimSpace(rest), "[")
	}
	if rest != "" {
		return r, errRoleSyntax
	}
	return r, nil
}

// takeAttribute reads what follows a [, and returns what follows its ].
func (r *byRole) takeAttribute(text string) (rest string, err error) {
	end := strings.IndexAny(text, "=]")
	if end < 0 {
		return "", errRoleSyntax
	}
	key, rest := strings.TrimSpace(text[:end]), strings.TrimSpace(text[end+1:])
	switch operator, isName := strings.CutPrefix(key, "name"); {
	case text[end] == ']':
		return rest, r.addState(key, "true")
	case isName:
		return r.takeName(strings.TrimSpace(operator), rest)
	}
	value, rest, closed := strings.Cut(rest, "]")
	if !closed {
		return "", errRoleSyntax
	}
	return rest, r.addState(key, strings.Trim(value, `"' `))
}

func (r *byRole) takeName(operator, text string) (rest string, err error) {
	r.name = new(pattern)
	if source, flags, after, found := cutExpression(text); found && strings.HasPrefix(after, "]") {
		*r.name, err = compile(source, flags)
		return after[1:], err
	}
	var name, flag string
	var closed bool
	if startsQuoted(text) {
		if name, text, closed = cutQuoted(text); closed {
			flag, rest, closed = strings.Cut(text, "]")
		}
	} else {
		name, rest, closed = strings.Cut(text, "]")
	}
	flag = strings.ToLower(strings.TrimSpace(flag))
	least, knownFlag := map[string]fit{"": partly, "i": anyCase, "s": exactly}[flag]
	form, knownOperator := map[string]string{"": "", "*": "%s", "^": "^%s", "$": "%s$"}[operator]
	switch {
	case !closed || !knownFlag || !knownOperator:
		err = errRoleSyntax
	case operator == "":
		*r.name = literal(name, least)
	default:
		*r.name, err = compile(fmt.Sprintf(form, regexp.QuoteMeta(tidy(name))), flag)
	}
	return rest, err
}

func (r *byRole) addState(key, value string) error {
	state, isState := map[string]axtree.State{"true": axtree.True, "false": axtree.False, "mixed": axtree.Mixed}[value]
	level, notNumber := strconv.Atoi(value)
	var holds func(axtree.Node) bool
	switch {
	case key == "level" && notNumber == nil:
		holds = func(n axtree.Node) bool { return n.Level == level }
	case key == "checked" && isState:
		holds = func(n axtree.Node) bool { return max(n.Checked, axtree.False) == state }
	case key == "pressed" && isState:
		holds = func(n axtree.Node) bool { return max(n.Pressed, axtree.False) == state }
	case key == "expanded" && isState:
		holds = func(n axtree.Node) bool { return n.Expanded == state }
	case key == "selected" && isState:
		holds = func(n axtree.Node) bool { return n.Selected == (state == axtree.True) }
	case key == "disabled" && isState:
		holds = func(n axtree.Node) bool { return n.Disabled == (state == axtree.True) }
	default:
		return errors.New(`a role takes [name="…"], [level=N], and [checked], [pressed], [expanded], [selected] or [disabled], ` +
			"each perhaps with =false")
	}
	r.states = append(r.states, holds)
	return nil
}

func (r *byRole) find(scope *dom.Node, tree *axtree.Reader, found *best) {
	tree.Each(scope, func(element *dom.Node, role string) {
		if element == scope || role != r.role && r.role != anyRole {
			return
		}
		node := tree.Line(element, role)
		for _, holds := range r.states {
			if !holds(node) {
				return
			}
		}
		how := exactly
		if r.name != nil {
			how = r.name.fit(node.Name)
		}
		found.offer(element, how, r.role == anyRole && axtree.IsControl(element, role))
	})
}

// Others names some of what the scopes have in place of a role and name that they lack.
func (s Step) Others(scopes []*dom.Node) (others []string) {
	const most = 8
	r, isRole := s.finder.(*byRole)
	if !isRole {
		return nil
	}
	tree := new(axtree.Reader)
	for _, scope := range Outermost(scopes) {
		tree.Each(scope, func(element *dom.Node, role string) {
			if len(others) < most && (role == r.role || r.role == anyRole && axtree.IsControl(element, role)) {
				others = append(others, strings.TrimSuffix(fmt.Sprintf("%s %q", role, brief(tree.Line(element, role).Name)), ` ""`))
			}
		})
	}
	return others
}

// brief leaves out a long name whole: a part of it could be a part of a secret, which no scrubbing would know.
func brief(name string) string {
	if len(name) > 120 {
		return "…"
	}
	return name
}
