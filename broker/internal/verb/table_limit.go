package verb

// The arguments of approvals, budgets and the lock.
var (
	ArgHeld = Arg{Name: "id", Kind: Count, Placeholder: "ID", Positional: true,
		Help: "the request, as approvals numbers it; needed if several wait"}

	ArgConfirm = Arg{Name: "confirm", Kind: Switch, operator: true,
		Help: "hold each request other than GET or HEAD until a person approves it"}
	ArgConfirmTimeout = Arg{Name: "confirm-timeout", Kind: Duration, operator: true, Placeholder: "TIME", Default: "5m",
		Help: "deny a held request after this long"}

	ArgAsk  = Arg{Name: "ask", Kind: Switch, operator: true, Help: "ask a person about each host that is refused; allow admits one"}
	ArgHost = Arg{Name: "host", Kind: Text, Placeholder: "HOST", Positional: true, Required: true,
		Help: "such as example.com, *.example.com or host:8080"}
	ArgAssets = Arg{Name: "assets", Kind: Switch, Help: "only for styles, scripts, images and fonts, without cookies"}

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
			Name: "approvals", Effect: Reads, Summary: "Show the requests and hosts that wait for a person",
			Help:     "A request comes with its fields. Secrets, passwords and what looks like a credential are redacted.",
			Examples: []string{"h5i browser approvals"}, SuggestFor: []string{"pending", "held"},
			Steers: true, Interrupts: true,
		},
		Verb{
			Name: "approve", Effect: Acts, Summary: "Send a request that --confirm holds, once, or admit a host that --ask asks about",
			Help: `The page then carries on from its answer. Give the ID, so that what is sent is
what you saw. Outside a box this is advisory: an agent that has a shell can run it.`,
			Examples: []string{"h5i browser approve 12"}, Args: []Arg{ArgHeld, ArgTimeout},
			Steers: true, Interrupts: true, operator: true,
		},
		Verb{
			Name: "deny", Effect: Acts, Summary: "Refuse a request that --confirm holds, or a host that --ask asks about",
			Examples: []string{"h5i browser deny 12"}, SuggestFor: []string{"reject"}, Args: []Arg{ArgHeld, ArgTimeout},
			Steers: true, Interrupts: true, operator: true,
		},
		Verb{
			Name: "allow", Effect: Acts, Summary: "Admit a host to a session that has --ask, and keep its page",
			Help: `It is a person's answer, and is recorded with the policy's new digest. It never passes
a profile, a box, a server's --allow or a lock. What was refused is not sent by itself:
repeat the action, or reload. Outside a box, an agent that has a shell can run it.`,
			Examples:   []string{"h5i browser allow api.example.com", "h5i browser allow cdn.example.com --assets"},
			SuggestFor: []string{"admit", "permit"}, Args: []Arg{ArgHost, ArgAssets}, Needs: []Arg{ArgAsk},
			Steers: true, Interrupts: true, operator: true,
		},
		Verb{
			Name: "lock", Effect: Acts, Summary: "Narrow the session to the page's origin, or to no network, for good",
			Help: `Use it once private data has been read. Sockets and streams to other origins are cut,
and --restore and --identity inherit the lock. The origin itself can still receive the data.`,
			Examples: []string{"h5i browser lock", "h5i browser lock --offline"}, Args: []Arg{ArgOffline},
			Steers: true,
		},
	)
}
