package verb

// The arguments of approvals, budgets and the lock.
var (
	ArgHeld = Arg{Name: "id", Kind: Count, Placeholder: "ID", Positional: true,
		Help: "the request, as approvals numbers it; needed if several wait"}

	ArgConfirm = Arg{Name: "confirm", Kind: Switch, operator: true,
		Help: "hold each request other than GET or HEAD until a person approves it"}
	ArgConfirmTimeout = Arg{Name: "confirm-timeout", Kind: Duration, operator: true, Placeholder: "TIME", Default: "5m",
		Help: "deny a held request after this long"}

	ArgBudgetRequests = Arg{Name: "budget-requests", Kind: Count, operator: true, Placeholder: "N",
		Help: "send at most this many requests in all"}
	ArgBudgetBytes = Arg{Name: "budget-bytes", Kind: Size, operator: true, Placeholder: "SIZE",
		Help: "send and receive at most this much in all"}
	ArgBudgetVerbs = Arg{Name: "budget-verbs", Kind: Count, operator: true, Placeholder: "N",
		Help: "run at most this many verbs on the page in any minute"}
	ArgBudgetScreenshots = Arg{Name: "budget-screenshots", Kind: Count, operator: true, Placeholder: "N",
		Help: "take at most this many screenshots in all"}

	ArgOffline = Arg{Name: "offline", Kind: Switch, Help: "allow no network at all"}
)

func approvalVerbs() []Verb {
	return inGroup("Limit the agent", []Arg{ArgSession},
		Verb{
			Name: "approvals", Effect: Reads, Summary: "Show the requests that wait for a person",
			Help:     "Each comes with its fields. Secrets, passwords and what looks like a credential are redacted.",
			Examples: []string{"h5i browser approvals"}, SuggestFor: []string{"pending", "held"},
			Steers: true, Interrupts: true,
		},
		Verb{
			Name: "approve", Effect: Acts, Summary: "Send a request that --confirm holds, once",
			Help: `The page then carries on from its answer. Give the ID, so that what is sent is
what you saw. Outside a box this is advisory: an agent that has a shell can run it.`,
			Examples: []string{"h5i browser approve 12"}, Args: []Arg{ArgHeld, ArgTimeout},
			Steers: true, Interrupts: true, operator: true,
		},
		Verb{
			Name: "deny", Effect: Acts, Summary: "Refuse a request that --confirm holds",
			Examples: []string{"h5i browser deny 12"}, SuggestFor: []string{"reject"}, Args: []Arg{ArgHeld, ArgTimeout},
			Steers: true, Interrupts: true, operator: true,
		},
		Verb{
			Name: "lock", Effect: Acts, Summary: "Narrow the session to the page's origin, or to no network, for good",
			Help: `Use it once private data has been read. Sockets and streams to other origins are cut,
and --restore inherits the lock. The origin itself can still receive the data.`,
			Examples: []string{"h5i browser lock", "h5i browser lock --offline"}, Args: []Arg{ArgOffline},
			Steers: true,
		},
	)
}
