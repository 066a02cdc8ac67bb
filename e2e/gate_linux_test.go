package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/receipt"
)

const walkedPage = `<!doctype html><h1>Shop</h1><form method=post><input id=q name=q><select name=s><option>Red</select>
	<input id=c type=checkbox><input id=f type=file><button>Buy</button></form>`

const walkedManifest = `{"version": "0.1", "workflow": {"endpoint": "/api"}, "actions": {"find": {"effect": "read"}}}`

// walkArguments has what each verb needs to succeed on walkedPage. Those that can, send its form.
func walkArguments(site string) map[string]params {
	return map[string]params{
		"read": {"url": site}, "open": {"url": site}, "navigate": {"url": "/next"}, "find": {"text": "shop"}, "extract": {"schema": params{"name": "h1"}},
		"click": {"target": "button"}, "type": {"target": "#q", "text": "tea"}, "press": {"key": "Enter", "target": "#q"}, "submit": {"target": "form"},
		"select": {"target": "select", "option": "Red"}, "check": {"target": "#c"}, "uncheck": {"target": "#c"}, "hover": {"target": "h1"},
		"drag": {"target": "h1", "by": "40,0"}, "resize": {"size": "800x600"},
		"upload": {"target": "#f", "file": "README.md"}, "wait": {"text": "Shop"}, "dialog": {"answer": "accept"}, "eval": {"script": "1 + 1"},
		"verify":   {"spec": params{"url": site, "viewports": []string{"400x100"}}},
		"workflow": {"operations": []params{{"id": "q", "action": "find"}}},
		"batch":    {"steps": []params{{"verb": "submit", "target": "form"}}}, "gc": {"dry-run": true}, "tab": {"id": "t1"},
		"response": {"seq": 1},
		"allow":    {"host": "example.com"}, "identity": {"action": "list"}, "replay": {"recording": "default"}, "export": {"file": "x.zip"},
	}
}

// The verbs, by what they can do. These are written out, so that a wrong row of the verb table fails the walk.
const (
	sendingVerbs  = " click press submit batch workflow "
	fetchingVerbs = " open navigate reload "
	actingVerbs   = sendingVerbs + fetchingVerbs + " back forward tab type select check uncheck hover drag scroll resize upload dialog eval "
	readingVerbs  = " tabs snapshot markdown text html find extract screenshot wait console response "
	personsVerbs  = " upload key view take login release approve deny allow gc identity replay export "
)

var restrictions = []struct {
	name, flags string
	code        broker.Code
	refuses     string
}{
	{"read-only", "--eval --read-only", broker.Refused, sendingVerbs + "verify"},
	{"no eval", "--script", broker.Refused, "eval"},
	{"observer", "--eval", broker.Refused, actingVerbs + "read verify actions lock close"},
	{"human", "--eval", broker.HumanInControl, actingVerbs},
	{"no requests", "--eval --budget-requests 1 --budget-screenshots 0", broker.Budget, sendingVerbs + fetchingVerbs + "read verify actions screenshot"},
	{"no verbs", "--eval --budget-verbs 1", broker.Budget, actingVerbs + readingVerbs + "verify read actions"},
}

// frontEnd runs a verb, and returns the code of its failure, or "", with the answer.
type frontEnd func(verb broker.Verb, arguments params) (code broker.Code, answer string)

func (u *operator) commandLine(flags []string) frontEnd {
	return func(verb broker.Verb, arguments params) (broker.Code, string) {
		words := []string{verb.Name}
		for _, arg := range verb.Args {
			value, given := arguments[arg.Name]
			word, isText := value.(string)
			if encoded, _ := json.Marshal(value); !isText {
				word = string(encoded)
			}
			if given && arg.Positional {
				words = append(words, word)
			} else if given {
				words = append(words, "--"+arg.Name+"="+word)
			}
		}
		switch verb.Name {
		case "open":
			words = append(words, flags...)
		case "read": // which has a budget of its own here, so it is given what the session has left
			words = append(words, strings.Fields(strings.NewReplacer("--eval", "--script", " 1", " 0").Replace(strings.Join(flags, " ")))...)
		case "verify": // likewise; and its spec has script
			words = append(words, strings.Fields(strings.NewReplacer("--script", "", " 1", " 0").Replace(strings.Join(flags, " ")))...)
			words = append(words, "--out", u.t.TempDir())
		}
		r := u.run(words...)
		return broker.Code(r.Error.Code), r.output
	}
}

func (a *api) as(token string) frontEnd {
	return func(verb broker.Verb, arguments params) (broker.Code, string) {
		r := a.call(token, verb.Name, arguments)
		return broker.Code(r.Error.Code), r.output
	}
}

// throughTools calls a verb by the tool that the controller is shown for it, or else by its own name.
func throughTools(t *testing.T, caller, controller *mcp.ClientSession) frontEnd {
	families := map[string]string{}
	for tool, err := range controller.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		var schema struct {
			Properties struct{ Verb struct{ Enum []string } }
		}
		encoded, _ := json.Marshal(tool.InputSchema)
		_ = json.Unmarshal(encoded, &schema)
		for _, verb := range schema.Properties.Verb.Enum {
			families[verb] = tool.Name
		}
	}
	return func(verb broker.Verb, given params) (broker.Code, string) {
		arguments := params{}
		if maps.Copy(arguments, given); families[verb.Name] != "" {
			arguments["verb"] = verb.Name
		}
		result, err := caller.CallTool(t.Context(), &mcp.CallToolParams{Name: cmp.Or(families[verb.Name], verb.Name), Arguments: arguments})
		if err != nil {
			t.Fatalf("%s: %v", verb.Name, err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if !result.IsError {
			return "", text
		}
		return broker.Code(regexp.MustCompile(`(?m)^h5i: ([a-z-]+)`).FindStringSubmatch(text)[1]), text
	}
}

// recorded counts the times that receipts show a verb by an actor failing with a code.
func (u *operator) recorded(verb, actor string, code broker.Code) (count int) {
	verbs := map[string]receipt.Verb{}
	u.eachRecord(func(path string, r receipt.Record) {
		if r.Verb != nil {
			verbs[fmt.Sprint(path, r.Seq)] = *r.Verb
		} else if r.Result != nil && r.Result.Code == string(code) {
			if v := verbs[fmt.Sprint(path, r.Result.Verb)]; v.Name == verb && v.Actor == actor {
				count++
			}
		}
	})
	return count
}

func TestEveryFrontEndRefusesAlike(t *testing.T) {
	t.Parallel()
	verbs := broker.Verbs()
	among := func(names string, verb broker.Verb) bool { return slices.Contains(strings.Fields(names), verb.Name) }
	// The table's order will do, once the verbs that change the restriction come last.
	slices.SortStableFunc(verbs, func(a, b broker.Verb) int {
		last := []string{"take", "login", "release", "lock", "close"}
		return slices.Index(last, a.Name) - slices.Index(last, b.Name)
	})
	open := verbs[slices.IndexFunc(verbs, func(verb broker.Verb) bool { return verb.Name == "open" })]
	for _, restriction := range restrictions {
		for _, via := range []string{"", "mcp", "http"} {
			observes := restriction.name == "observer"
			if observes && via == "" {
				continue // the command line has no token
			}
			t.Run(restriction.name+"/"+cmp.Or(via, "cli"), func(t *testing.T) {
				site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
					if r.Method != "GET" && restriction.name != "no eval" {
						t.Errorf("a %s arrived", r.Method)
					}
					fmt.Fprint(out, cmp.Or(map[string]string{"/webagents.md": walkedManifest, "/api": "{}"}[r.URL.Path], walkedPage))
				})
				u, samples := newOperator(t), walkArguments(site.URL)
				if restriction.name == "read-only" { // elsewhere it would be sent, from a session that nobody has taken
					samples["verify"]["spec"].(params)["steps"] = []params{{"verb": "submit", "target": "form"}}
				}
				flags := append(strings.Fields(restriction.flags), "--allow", strings.TrimPrefix(site.URL, "http://"))
				var controller, caller frontEnd
				switch {
				case via == "":
					controller = u.commandLine(flags)
				case via == "mcp" && !observes:
					session := u.stdio(flags...)
					controller = throughTools(t, session, session)
				default:
					server := u.serve(flags...)
					if controller = server.as(controllerToken); via == "mcp" {
						caller = throughTools(t, server.mcp(observerToken), server.mcp(controllerToken))
					} else if observes {
						caller = server.as(observerToken)
					}
				}
				actor := via + " observer"
				if !observes {
					actor, caller = via, controller
				}
				code, opened := controller(open, samples["open"])
				if code != "" {
					t.Fatal(opened)
				}
				if restriction.name == "human" {
					u.must("take", "--session", regexp.MustCompile(`s_\w+`).FindString(opened))
				}

				for _, verb := range verbs {
					var wanted broker.Code
					switch {
					case via != "" && among(personsVerbs, verb):
						wanted = broker.Refused
					case verb.Name == "allow":
						wanted = broker.Refused // none of these sessions has --ask
					case verb.Name == "view":
						continue // it would serve until it is stopped, and has tests of its own
					case verb.Name == "replay" || verb.Name == "export":
						continue // they touch no live page, and have tests of their own
					case among(restriction.refuses, verb):
						wanted = restriction.code
					}
					ran := strings.Replace(verb.Name, "batch", "submit", 1)
					before := u.recorded(ran, actor, wanted)
					code, answer := caller(verb, samples[verb.Name])
					hasNothingToDo := wanted == "" && among("back forward approve deny response", verb) && code.ExitStatus() == 1
					if code != wanted && !hasNothingToDo {
						t.Errorf("%s: wanted %q, got %s", verb.Name, wanted, answer)
					} else if wanted != "" && u.recorded(ran, actor, wanted) != before+1 {
						t.Errorf("%s: no receipt has its refusal", verb.Name)
					}
				}
			})
		}
	}
}
