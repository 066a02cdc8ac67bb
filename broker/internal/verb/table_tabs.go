package verb

// The arguments of tab.
var (
	ArgTab = Arg{Name: "id", Kind: Text, Placeholder: "ID|URL", Positional: true,
		Help: "a tab, such as t2; or with --new, the URL to open in it"}
	ArgNewTab   = Arg{Name: "new", Kind: Switch, Help: "open another tab"}
	ArgCloseTab = Arg{Name: "close", Kind: Switch, Help: "close the tab, by default the current one"}
)

func tabVerbs() []Verb {
	return inGroup("Navigate", []Arg{ArgSession, ArgTimeout},
		Verb{
			Name: "tabs", Effect: Reads, Summary: "List the session's tabs",
			Help:     "Every other verb acts on the current tab, which is marked with *.",
			Examples: []string{"h5i browser tabs"}, SuggestFor: []string{"windows", "pages"},
		},
		Verb{
			Name: "tab", Effect: Acts, Summary: "Switch to a tab, open one or close one",
			Help: `Tabs share the session's policy, cookies, localStorage and receipt, and each keeps its
page. A window that a page opens becomes the current tab by itself. When it closes, or
on back at the start of its history, its opener is current again.`,
			Examples:   []string{"h5i browser tab --new https://example.com/about", "h5i browser tab t1", "h5i browser tab --close t2"},
			SuggestFor: []string{"switch", "window", "popup"}, Args: []Arg{ArgTab, ArgNewTab, ArgCloseTab},
		},
	)
}
