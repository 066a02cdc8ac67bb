package server

import (
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"h5i.dev/h5i/broker"
)

// family is one tool for several verbs, of which its argument "verb" chooses one.
// A model pays for every tool in every turn. Any other verb is a tool of its own name.
type family struct {
	name, title string
	verbs       []string
}

var families = []family{
	{"go", "Navigate in a session", []string{"navigate", "back", "forward", "reload", "tab"}},
	{"content", "Read the page's content", []string{"markdown", "text", "html", "find", "extract", "tabs", "response"}},
	{"act", "Act on the page", []string{"click", "type", "press", "select", "check", "uncheck", "submit", "hover", "drag", "scroll", "resize", "dialog"}},
	{"history", "See the sessions and what they did", []string{"status", "list", "requests", "audit", "approvals"}},
}

// closedWorld lists the tools that never reach a site.
var closedWorld = []string{"history", "lock", "close"}

func familyOf(verb string) (family, bool) {
	if i := slices.IndexFunc(families, func(f family) bool { return slices.Contains(f.verbs, verb) }); i >= 0 {
		return families[i], true
	}
	return family{name: verb}, false
}

// toolsFor returns the tools for some verbs. With scriptWrites, a page that is left to run can send more than GET.
func toolsFor(verbs []broker.Verb, scriptWrites bool) (tools []*mcp.Tool) {
	var changes func(broker.Verb) bool
	changes = func(verb broker.Verb) bool {
		if verb.Name == "batch" {
			return slices.ContainsFunc(verbs, func(step broker.Verb) bool { return step.Name != verb.Name && changes(step) })
		}
		return verb.Effect != broker.Reads || scriptWrites && (verb.Fetches || verb.Name == "wait")
	}
	for _, verb := range verbs {
		f, several := familyOf(verb.Name)
		if slices.ContainsFunc(tools, func(tool *mcp.Tool) bool { return tool.Name == f.name }) {
			continue
		}
		members := []broker.Verb{verb}
		tool := &mcp.Tool{Name: f.name, Title: summary(verb), Description: description(verb), InputSchema: argumentsOf(verb, verbs)}
		if several {
			members = slices.DeleteFunc(slices.Clone(verbs), func(v broker.Verb) bool { return !slices.Contains(f.verbs, v.Name) })
			tool.Title, tool.Description, tool.InputSchema = f.title, f.describe(members), unite(members)
		}
		// A client that filled in this default would lift the bound that an answer has here.
		if maxBytes := tool.InputSchema.(*schema).Properties["max-bytes"]; maxBytes != nil {
			maxBytes.Default = nil
		}
		destroys := slices.ContainsFunc(members, changes)
		clears := slices.ContainsFunc(verb.Args, func(arg broker.Arg) bool { return arg.Name == "clear" })
		tool.Annotations = &mcp.ToolAnnotations{
			Title: tool.Title, ReadOnlyHint: !destroys && !clears, DestructiveHint: &destroys, OpenWorldHint: new(!slices.Contains(closedWorld, f.name)),
		}
		tools = append(tools, tool)
	}
	return tools
}

// describe gives a line for each verb, with the arguments that not all of them take.
func (f family) describe(members []broker.Verb) string {
	text := f.title + ". The verbs, with their arguments:"
	for _, verb := range members {
		var names []string
		for _, arg := range verb.Args {
			switch {
			case arg.Required:
				names = append(names, arg.Name)
			case len(takers(members, arg.Name)) < len(members):
				names = append(names, arg.Name+"?")
			}
		}
		text += "\n- " + verb.Name + "(" + strings.Join(names, ", ") + "): " + description(verb)
	}
	return text
}

func takers(verbs []broker.Verb, name string) []broker.Verb {
	return slices.DeleteFunc(slices.Clone(verbs), func(verb broker.Verb) bool {
		return !slices.ContainsFunc(verb.Args, func(arg broker.Arg) bool { return arg.Name == name })
	})
}

// unite puts all the verbs' arguments in one flat object, since several model APIs refuse a oneOf at the top of a tool's schema.
func unite(members []broker.Verb) *schema {
	choice := &schema{Type: "string"}
	united := &schema{Type: "object", Properties: map[string]*schema{"verb": choice}, Required: []string{"verb"}, Others: new(false)}
	meanings := map[string]map[string][]string{} // the verbs, by argument and then by help
	for _, verb := range members {
		choice.Enum = append(choice.Enum, verb.Name)
		for name, value := range argumentsOf(verb, nil).Properties {
			if meanings[name] == nil {
				meanings[name], united.Properties[name] = map[string][]string{}, value
			}
			meanings[name][value.Description] = append(meanings[name][value.Description], verb.Name)
			// A client that filled in a default would send it to the verbs that do not take it, too.
			value.Default = nil
		}
	}
	for name, verbsByHelp := range meanings {
		var parts []string
		for _, help := range slices.Sorted(maps.Keys(verbsByHelp)) {
			parts = append(parts, "For "+strings.Join(verbsByHelp[help], ", ")+": "+help+".")
		}
		if len(parts) > 1 {
			united.Properties[name].Description = strings.Join(parts, " ")
		}
	}
	return united
}
