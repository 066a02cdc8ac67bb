// Package server offers the verb table over MCP and HTTP. It decides nothing about
// a verb: each goes to a broker.Gateway with its caller's role, and is judged there.
package server

import (
	"cmp"
	"encoding/json"
	"strings"

	"h5i.dev/h5i/broker"
)

// schema is the part of JSON Schema 2020-12 that describes verbs.
type schema struct {
	Ref         string             `json:"$ref,omitempty"`
	Type        string             `json:"type,omitempty"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Default     json.RawMessage    `json:"default,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
	Others      *bool              `json:"additionalProperties,omitempty"`
}

// remoteHelp replaces help that is true only on the command line. A key is a verb, or a verb and an argument.
var remoteHelp = map[string]string{
	"read":     "No session stays, so prefer it when there is nothing to click. Several URLs are read in parallel, and give one JSON line each.",
	"read url": "the pages to read",
	"open": "Which hosts can be reached is the operator's choice. If the session is already live, open navigates in it; " +
		"with new it starts another. Give session a name to have several at once.",
	"screenshot": "It fetches the page's images and fonts. Secrets are masked.",
	"batch": `Each step is a verb with its arguments, such as {"verb": "type", "target": "@e2", "text": "serde"}. ` +
		"All are checked before the first runs, and the first that fails ends the batch.",
	"type text": "the field's new value; $H5I_SECRET_NAME stands for a secret that the operator granted, and $H5I_TOTP_NAME for its one-time code",
	"type":      "What is typed is never written to the receipt.",
}

// remoteSummary is like remoteHelp.
var remoteSummary = map[string]string{"open": "Start a session on a page", "screenshot": "Take a picture of the page"}

func summary(verb broker.Verb) string {
	if rest, found := strings.CutPrefix(verb.Summary, "Print "); found {
		return "Get " + rest
	}
	return cmp.Or(remoteSummary[verb.Name], verb.Summary)
}

func description(verb broker.Verb) string {
	return strings.TrimSpace(summary(verb) + ". " + cmp.Or(remoteHelp[verb.Name], verb.Help))
}

// argumentsOf describes the object that a verb takes. A step of a batch may be any of steps.
func argumentsOf(verb broker.Verb, steps []broker.Verb) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}, Others: new(false)}
	for _, arg := range verb.Args {
		if !arg.Offered() {
			continue
		}
		value := valueOf(arg)
		value.Description, _, _ = strings.Cut(cmp.Or(remoteHelp[verb.Name+" "+arg.Name], arg.Help), "; --json")
		if arg.Kind == broker.Duration {
			value.Description += "; such as 5s"
		}
		if arg.Name == "session" && verb.Name != "open" {
			value.Description = `the name that it was opened with, if not "default"`
		}
		if verb.Name == "batch" && arg.IsArray {
			value.Items.Properties, value.Items.Required = map[string]*schema{"verb": {Type: "string"}}, []string{"verb"}
			for _, step := range steps {
				if step.Name != verb.Name {
					value.Items.Properties["verb"].Enum = append(value.Items.Properties["verb"].Enum, step.Name)
				}
			}
		}
		if object.Properties[arg.Name] = value; arg.Required {
			object.Required = append(object.Required, arg.Name)
		}
	}
	return object
}

func valueOf(arg broker.Arg) *schema {
	value := &schema{Type: "string", Enum: arg.Choices}
	switch arg.Kind {
	case broker.Switch:
		value.Type = "boolean"
	case broker.Count:
		value.Type, value.Minimum, value.Default = "integer", new(0), json.RawMessage(arg.Default)
	case broker.JSON:
		value.Type, value.Others = "object", new(true)
	default:
		// Only a choice's default is given. Others, such as the viewport's, give way to the operator's flags.
		if arg.Default != "" && len(arg.Choices) > 0 {
			value.Default, _ = json.Marshal(arg.Default) // a string
		}
	}
	if arg.Repeated || arg.IsArray {
		return &schema{Type: "array", Items: value}
	}
	return value
}
