package verb

// The arguments of the verbs that work with script.
var (
	ArgWaitSelector = Arg{Name: "selector", Kind: Text, Placeholder: "TARGET", Help: "until a visible element matches"}
	ArgWaitText     = Arg{Name: "text", Kind: Text, Placeholder: "TEXT", Help: "until the page shows this text"}
	ArgWaitURL      = Arg{Name: "url", Kind: Text, Placeholder: "PATTERN",
		Help: "until the URL holds this; with * it is a pattern for the whole URL"}
	// A script can hold a password or a cookie as a literal, where nothing could find and scrub it.
	ArgSource = Arg{Name: "script", Kind: Text, Placeholder: "JS", Positional: true, Required: true, Private: true,
		Help: "an expression, or statements of which the last gives the value"}
	ArgSeq = Arg{Name: "seq", Kind: Count, Placeholder: "SEQ", Positional: true, Required: true,
		Help: "the request's number, as an action or requests gives it"}
	ArgClear  = Arg{Name: "clear", Kind: Switch, Help: "then forget these entries"}
	ArgAnswer = Arg{Name: "answer", Kind: Text, Placeholder: "ANSWER",
		Positional: true, Required: true, Choices: []string{"accept", "dismiss"},
		Help: "accept or dismiss"}
	ArgPromptText = Arg{Name: "text", Kind: Text, Placeholder: "TEXT", Positional: true, mayBeEmpty: true, Private: true,
		Help: "what to enter in a prompt"}
)

func scriptVerbs() []Verb {
	return inGroup("Work with script", []Arg{ArgSession, ArgTimeout},
		Verb{
			Name: "wait", Effect: Reads, Summary: "Run the page until an element, a text or a URL appears",
			Help: "The page's clock jumps ahead to its next timer, so waiting costs little real time.\n" +
				"It fails at once if the page has nothing left to run.",
			Examples: []string{"h5i browser wait --text Example", "h5i browser wait --selector h1 --timeout 5s"},
			Args:     []Arg{ArgWaitSelector, ArgWaitText, ArgWaitURL},
		},
		Verb{
			Name: "console", Effect: Reads, Summary: "Print the page's console messages and uncaught errors",
			Examples: []string{"h5i browser console --clear"}, SuggestFor: []string{"errors", "logs"},
			Args: []Arg{ArgClear, ArgMaxBytes, ArgOffset},
		},
		Verb{
			Name: "response", Effect: Reads, Summary: "Print the body of a recent response to the page's script",
			Help:     "Only what the page itself could read is kept. Nothing is sent again.",
			Examples: []string{"h5i browser response 7"}, SuggestFor: []string{"body"},
			Args: []Arg{ArgSeq, ArgMaxBytes, ArgOffset}, Needs: []Arg{ArgScript},
		},
		Verb{
			Name: "dialog", Effect: Acts, Summary: "Set the answer to the page's next confirm or prompt",
			Help:     "Give it before the action that opens the dialog. A dialog with no answer is dismissed.",
			Examples: []string{"h5i browser dialog accept"},
			Args:     []Arg{ArgAnswer, ArgPromptText}, Needs: []Arg{ArgScript},
		},
		Verb{
			Name: "eval", Effect: Acts, Summary: "Run JavaScript in the page, and print its value",
			Help:     "The session must have been opened with --eval. The receipt shows that it ran, but not its source.",
			Examples: []string{"h5i browser eval document.title"}, SuggestFor: []string{"evaluate", "js"},
			Args: []Arg{ArgSource, ArgAnyMaxBytes, ArgOffset}, Needs: []Arg{ArgEval},
		},
	)
}
