package verb

import (
	"slices"
)

// The arguments of verify.
var (
	ArgSpecFile = Arg{Name: "file", Kind: Text, operator: true, Placeholder: "SPEC", Positional: true,
		Help: "a JSON file, or - for standard input"}
	ArgSpec    = Arg{Name: "spec", Kind: JSON, Placeholder: "JSON", Private: true, Help: "the spec itself"}
	ArgSpecURL = Arg{Name: "url", Kind: Text, operator: true, Placeholder: "URL",
		Help: "check this in place of the spec's url, and start no server"}
	ArgFolder = Arg{Name: "out", Kind: Path, Placeholder: "DIR", Help: "where to write, if not .h5i/verify/NAME beside the spec"}
)

// VerifyFlags are the flags of open that verify takes. Its spec has the viewports and script.
func VerifyFlags() []Arg {
	return slices.Concat(NetworkFlags(), []Arg{ArgSecret, ArgRestore, ArgIdentity, ArgEval}, CredentialFlags(),
		slices.DeleteFunc(PageFlags(), func(a Arg) bool { return a.Name == ArgViewport.Name || a.Name == ArgScript.Name }))
}

func verifyVerbs() []Verb {
	return inGroup("Do several things at once", VerifyFlags(), Verb{
		Name: "verify", Effect: Acts, Summary: "Check a UI at several viewports, and take screenshots",
		Help: `It fails on a step, a console error, a failed request or sideways overflow. A spec is:

  {"url": "http://localhost:3000/", "viewports": ["375x667", "1280x720"],
   "ignore": {"console": ["text"], "requests": ["/api/me"]},
   "steps": [{"verb": "type", "target": "#name", "text": "Ann"},
             {"verb": "click", "target": {"role": "button", "name": "Add"}},
             {"expect": {"text": "Hello, Ann"}}]}

expect takes text, selector, role, name, count, absent, value, checked, expanded,
disabled, url, title, status, eval and timeout. Only at the command line, a spec
may also have "preflight" and "server", each an array of a program and its
arguments, and "sources", files that must not change meanwhile.`,
		Examples: []string{`h5i browser verify --spec '{"url": "https://example.com", "steps": [{"expect": {"text": "Example"}}]}'`},
		Args:     []Arg{ArgSpecFile, ArgSpec, ArgSpecURL, ArgFolder},
	})
}
