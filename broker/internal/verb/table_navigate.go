package verb

import (
	"slices"
)

// The arguments of starting and navigating.
var (
	ArgNew    = Arg{Name: "new", Kind: Switch, Help: "close the session of this name, if it is live, and start another"}
	ArgResend = Arg{Name: "resend", Kind: Switch, Help: "if the page is the answer to a form, send the form again"}
	ArgURLs   = Arg{Name: "url", Kind: Text, Placeholder: "URL", Positional: true, Required: true, Repeated: true,
		Help: "a page to read, or - for HTML on standard input"}
	ArgReadFormat = Arg{Name: "format", Kind: Text, Placeholder: "FORMAT", Default: "markdown",
		Choices: []string{"markdown", "snapshot", "text", "html"}, Help: "what to print"}
	ArgParallel = Arg{Name: "parallel", Kind: Count, operator: true, Placeholder: "N", Default: "8",
		Help: "how many URLs to read at a time"}
	ArgPerHost = Arg{Name: "per-host", Kind: Count, operator: true, Placeholder: "N", Default: "4",
		Help: "how many of them may be of one host"}
	ArgList = Arg{Name: "list", Kind: Text, operator: true, replacesURL: true, Placeholder: "FILE",
		Help: "take the URLs from a file, - for standard input, or a sitemap's URL"}
	ArgShard = Arg{Name: "shard", Kind: Text, operator: true, Placeholder: "I/N",
		Help: "read only share I of N of the list, counted from 0"}
	ArgListOut = Arg{Name: "out", Kind: Path, Placeholder: "FILE",
		Help: "add the list's lines to this file, and skip the URLs that it has"}
	ArgDelay = Arg{Name: "delay", Kind: Duration, operator: true, Placeholder: "TIME",
		Help: "the least time from the start of one page of a host to the next"}
	ArgRobots = Arg{Name: "robots", Kind: Switch, operator: true, Help: "obey each site's robots.txt"}
)

func navigationVerbs() []Verb {
	starting := inGroup("Start", nil,
		Verb{
			Name: "read", Effect: Reads, Fetches: true, Summary: "Print a page, and leave nothing running", rule: checkPages,
			Help: `No session stays, but a receipt does: the answer in JSON has its id and path.
Several URLs are read in parallel and give one JSON line each, in the order given.
One that fails does not stop the rest, and the exit status is the first failure's.
A PDF is saved, and its text is printed.`,
			Examples: []string{
				"h5i browser read https://example.com --main",
				"h5i browser read https://example.com --format snapshot",
				"h5i browser read - < page.html",
				"h5i browser read --list urls.txt --out pages.jsonl --delay 1s",
			},
			SuggestFor: []string{"fetch", "get"},
			Args: slices.Concat(
				[]Arg{ArgURLs, ArgReadFormat, ArgMain, ArgSelector, ArgPages, ArgShowURLs, ArgMaxBytes, ArgOffset, ArgParallel, ArgPerHost},
				[]Arg{ArgList, ArgShard, ArgListOut, ArgDelay, ArgRobots},
				NetworkFlags(), []Arg{ArgRestore, ArgIdentity}, CredentialFlags(), PageFlags()),
		},
		Verb{
			Name: "open", Effect: Acts, Summary: "Start a session on a page, and make it the default",
			Help: `The URL's host and its www. twin are allowed; every other host is refused unless a
flag admits it. Without --ask, a session's policy never changes. If the session is
live, open navigates in it, and refuses flags that differ: pass --new to start another.`,
			Examples: []string{
				"h5i browser open https://example.com",
				"h5i browser open https://example.com --new --script --allow-assets '*'",
				"h5i browser open https://example.com --session docs --read-only",
				"h5i browser open https://example.com --record",
			},
			SuggestFor: []string{"start", "launch"},
			Args: slices.Concat(
				[]Arg{ArgURL, {Name: "session", Kind: Text, Placeholder: "NAME", Help: "a name, for running several sessions at once"},
					ArgNew, ArgReplay},
				NetworkFlags(), []Arg{ArgSecret, ArgRestore, ArgIdentity}, CredentialFlags(), PageFlags(), SessionFlags()),
		},
	)
	return append(starting, inGroup("Navigate", []Arg{ArgSession, ArgTimeout},
		Verb{
			Name: "navigate", Effect: Acts, Summary: "Go to a URL",
			Help: "A path that starts with /, ? or # is relative to the page. A refused or failed\n" +
				"navigation keeps the page. An HTTP error such as 404 is a page like any other.",
			Examples:   []string{"h5i browser navigate https://example.com/about"},
			SuggestFor: []string{"goto", "go", "visit"},
			Args:       []Arg{ArgURL},
		},
		Verb{
			Name: "back", Effect: Acts, Summary: "Go back one page",
			Help:     "The answer to a form is shown from memory, and the form is not sent again.",
			Examples: []string{"h5i browser back"}, Args: []Arg{ArgResend},
		},
		Verb{
			Name: "forward", Effect: Acts, Summary: "Go forward one page",
			Examples: []string{"h5i browser forward"}, Args: []Arg{ArgResend},
		},
		Verb{
			Name: "reload", Effect: Acts, Summary: "Fetch the page again",
			Help:     "Reloading the answer to a form would repeat what the form did, so it needs --resend.",
			Examples: []string{"h5i browser reload"}, SuggestFor: []string{"refresh"}, Args: []Arg{ArgResend},
		},
	)...)
}
