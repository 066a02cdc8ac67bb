package verb

// The arguments of the verbs that manage sessions.
var (
	ArgAll       = Arg{Name: "all", Kind: Switch, Help: "close every live session"}
	ArgOlderThan = Arg{Name: "older-than", Kind: Duration, Placeholder: "TIME",
		Help: "keep what ended more recently than this, such as 7d"}
	ArgDryRun = Arg{Name: "dry-run", Kind: Switch, Help: "only say what would be deleted"}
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
			Examples: []string{"h5i browser list"}, SuggestFor: []string{"ls", "sessions"}, Args: []Arg{ArgAnyMaxBytes, ArgOffset},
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
