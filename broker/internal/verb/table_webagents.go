package verb

// The arguments of WebAgents.
var (
	ArgWorkflowWrites = Arg{Name: "workflow-writes", Kind: Switch, operator: true,
		Help: "let workflow run a site's actions that write"}
	ArgWorkflowIrreversible = Arg{Name: "workflow-irreversible", Kind: Switch, operator: true,
		Help: "let workflow run a site's actions that cannot be undone"}

	ArgRefresh    = Arg{Name: "refresh", Kind: Switch, Help: "ask the site again"}
	ArgOperations = Arg{Name: "operations", Kind: JSON, Placeholder: "OPERATIONS", Positional: true, IsArray: true, Private: true,
		Help: `a JSON array of objects, each with an "id", an "action" and its "input"`}
	ArgNoReload = Arg{Name: "no-reload", Kind: Switch, Help: "do not fetch the page again after a write"}
	ArgLast     = Arg{Name: "last", Kind: Switch, Help: "send nothing, and show the reply to the last workflow again"}
)

func webAgentsVerbs() []Verb {
	return inGroup("Use a site's own actions", []Arg{ArgMaxBytes, ArgOffset, ArgSession, ArgTimeout},
		Verb{
			Name: "actions", Effect: Reads, Fetches: true, Summary: "List the WebAgents actions that the site offers on this page",
			Help: "It asks the page's origin for /webagents.md and /.well-known/webagents.json.\n" +
				"If the site offers none, it fails with no-match.",
			Examples: []string{"h5i browser actions"}, Args: []Arg{ArgRefresh},
		},
		Verb{
			Name: "workflow", Effect: Acts, Summary: "Run a batch of the site's actions in one request",
			Help: `In an input, {"$ref": "ID.KEY.0"} stands for part of another operation's result, and
"dependsOn" lists more ids to wait for. Actions that write need a session opened with
--workflow-writes, and irreversible ones with --workflow-irreversible. A batch is not
atomic and is never sent twice. With - the operations come from standard input.`,
			Examples: []string{`h5i browser workflow '[{"id": "q", "action": "books.find", "input": {"title": "Emma"}}]'`},
			Args:     []Arg{ArgOperations, ArgNoReload, ArgLast},
		},
	)
}
