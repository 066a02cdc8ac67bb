package verb

// The arguments of reading.
var (
	ArgDelta       = Arg{Name: "delta", Kind: Switch, Help: "only what has changed since the last snapshot"}
	ArgInteractive = Arg{Name: "interactive", Kind: Switch, Help: "only what can be acted on"}
	ArgShowURLs    = Arg{Name: "urls", Kind: Switch, Help: "show where each link leads; --json always does"}
	ArgBoxes       = Arg{Name: "boxes", Kind: Switch, Help: "show where each element is: x,y,width,height in the viewport"}
	ArgSought      = Arg{Name: "text", Kind: Text, Placeholder: "TEXT", Positional: true, Required: true,
		Help: "what to look for, in any letter case"}
	ArgSchema = Arg{Name: "schema", Kind: JSON, Placeholder: "SCHEMA", Positional: true, Required: true,
		Help: "a JSON object that maps output names to selectors"}
)

func readingVerbs() []Verb {
	window := []Arg{ArgSelector, ArgMaxBytes, ArgOffset}
	return inGroup("Read the page", []Arg{ArgSession, ArgTimeout},
		Verb{
			Name: "snapshot", Effect: Reads, Summary: "Print the page as an outline, with a ref for each thing to act on",
			Help: `Like an accessibility tree, it includes frames and leaves out what is hidden. A ref
stays with its element, and goes stale when the element or the page does.`,
			Examples: []string{"h5i browser snapshot", "h5i browser snapshot --interactive", "h5i browser snapshot --delta"},
			Args:     append([]Arg{ArgDelta, ArgInteractive, ArgShowURLs, ArgBoxes}, window...),
		},
		Verb{
			Name: "markdown", Effect: Reads, Summary: "Print the page as Markdown",
			Examples: []string{"h5i browser markdown --main"},
			Help:     "With --download it prints a PDF or text file that the session has saved, and the page stays.",
			Args:     append([]Arg{ArgDownloadName, ArgMain, ArgDownload, ArgPages}, window...), rule: checkDownload,
		},
		Verb{
			Name: "text", Effect: Reads, Summary: "Print the page's visible text",
			Examples: []string{"h5i browser text --selector h1"},
			Args:     append([]Arg{ArgDownloadName, ArgMain, ArgDownload, ArgPages}, window...), rule: checkDownload,
		},
		Verb{
			Name: "html", Effect: Reads, Summary: "Print the page's HTML as it is now",
			Help:     "Unlike the other formats, it includes what the page hides.",
			Examples: []string{"h5i browser html --selector h1"},
			Args:     window,
		},
		Verb{
			Name: "find", Effect: Reads, Summary: "Print the parts of the snapshot that hold some text",
			Help:     "Each match is marked with >, and comes with its heading and the rest of its row or paragraph.",
			Examples: []string{"h5i browser find example"}, SuggestFor: []string{"search", "grep"},
			Args: append([]Arg{ArgSought, ArgShowURLs}, window...),
		},
		Verb{
			Name: "extract", Effect: Reads, Summary: "Print data from the page as JSON",
			Help: `Each name in the schema maps to one of these:

  "css"                                       the text of the first match
  ["css"]                                     the text of every match
  {"selector": "css", "attr": "href"}         an attribute; URLs come back absolute
  [{"selector": "css", "limit": 5, "fields": {...}}]   one object for each match

An empty list is a result. A schema of which nothing matches is no-match.`,
			Examples: []string{`h5i browser extract '{"title": "h1", "links": [{"selector": "a", "attr": "href"}]}'`},
			Args:     []Arg{ArgSchema, ArgAnyMaxBytes, ArgOffset},
		},
	)
}
