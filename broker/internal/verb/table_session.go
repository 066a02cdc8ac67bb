package verb

// The arguments of the verbs that manage sessions.
var (
	ArgAll       = Arg{Name: "all", Kind: Switch, Help: "close every live session"}
	ArgOlderThan = Arg{Name: "older-than", Kind: Duration, Placeholder: "TIME",
		Help: "keep what ended more recently than this, such as 7d"}
	ArgDryRun = Arg{Name: "dry-run", Kind: Switch, Help: "only say what would be deleted"}
)

// The filters of list.
var (
	ArgListSearch = Arg{Name: "search", Kind: Text, operator: true, Placeholder: "WORDS",
		Help: "only those with all these words in their id, name, box, hosts, or pages' addresses and titles"}
	ArgListHost = Arg{Name: "host", Kind: Text, operator: true, Placeholder: "HOST",
		Help: "only those with a request, allowed or not, for this host or a subdomain"}
	ArgListRefused = Arg{Name: "refused", Kind: Switch, operator: true, Help: "only those with a refused request, to --host if that is given"}
	ArgListWrote   = Arg{Name: "wrote", Kind: Switch, operator: true, Help: "only those that sent data, to --host if that is given"}
	ArgListAfter   = Arg{Name: "after", Kind: Text, operator: true, Placeholder: "WHEN",
		Help: "only those that were live after this: a time ago such as 2h, or one in UTC such as 2026-01-02"}
	ArgListBefore = Arg{Name: "before", Kind: Text, operator: true, Placeholder: "WHEN", Help: "only those that began before this"}
)

func sessionVerbs() []Verb {
	return inGroup("Manage sessions", nil,
		Verb{
			Name: "status", Effect: Reads, Summary: "Show a session's state, policy and confinement",
			Help:     "It works on a session that has ended, too.",
			Examples: []string{"h5i browser status"}, Args: []Arg{ArgSession},
		},
		Verb{
			Name: "list", Effect: Reads, Summary: "List the sessions",
			Examples:   []string{"h5i browser list", "h5i browser list --host example.com --wrote --after 7d"},
			SuggestFor: []string{"ls", "sessions"},
			Args: []Arg{
				ArgListSearch, ArgListHost, ArgListRefused, ArgListWrote, ArgListAfter, ArgListBefore, ArgAnyMaxBytes, ArgOffset,
			},
		},
		Verb{
			Name: "close", Effect: Acts, Summary: "End a session, and seal its receipt",
			Help:     "It prints the receipt's final hash. Kept elsewhere, that shows any later change.",
			Examples: []string{"h5i browser close", "h5i browser close --all"}, SuggestFor: []string{"quit", "exit", "stop"},
			Args: []Arg{ArgSession, ArgAll}, Steers: true, Interrupts: true,
		},
		Verb{
			Name: "gc", Effect: Acts, Summary: "Delete ended sessions and reads, with their receipts, cookies and downloads",
			Examples: []string{"h5i browser gc --older-than 7d"}, SuggestFor: []string{"clean", "prune"},
			Args: []Arg{ArgOlderThan, ArgDryRun}, operator: true,
		},
	)
}
