package verb

// The arguments of view.
var (
	ArgTerm = Arg{Name: "term", Kind: Switch, Help: "draw it in this terminal, which must speak the kitty graphics protocol"}
)

func personVerbs() []Verb {
	return inGroup("Bring in a person", []Arg{ArgSession},
		Verb{
			Name: "view", Effect: Acts, Summary: "Let a person watch the page, and take control of it",
			Help: `It prints an address on loopback for the person's own browser, and serves it until
it is interrupted or the session ends. Whoever has the address can take control.`,
			Examples: []string{"h5i browser view", "h5i browser view --term"}, SuggestFor: []string{"watch", "show"},
			Args: []Arg{ArgTerm}, Steers: true, operator: true, Interrupts: true,
		},
		Verb{
			Name: "take", Effect: Acts, Summary: "Give control to a person, so that the agent can only read",
			Help:     "Outside a box this is advisory: an agent that has a shell can run release itself.",
			Examples: []string{"h5i browser take"}, Steers: true, operator: true,
		},
		Verb{
			Name: "login", Effect: Acts, Summary: "Give the page to a person to log in, so that the agent cannot even read",
			Help: `The person runs view, logs in and hands back. What they type is not recorded, and
their password is scrubbed from all later output. Outside a box this is advisory.`,
			Examples: []string{"h5i browser login"}, Steers: true, operator: true,
		},
		Verb{
			Name: "release", Effect: Acts, Summary: "Give control back to the agent",
			Help:     "Every ref goes stale, since the page may have changed.",
			Examples: []string{"h5i browser release"}, Steers: true, operator: true,
		},
	)
}
