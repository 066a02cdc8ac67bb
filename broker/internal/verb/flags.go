package verb

import (
	"slices"
	"strings"
)

// Arguments that several verbs take.
var (
	ArgSession = Arg{Name: "session", Kind: Text, Placeholder: "NAME|ID",
		Help: "the session to act on, if not $H5I_SESSION or the default one"}
	ArgTimeout = Arg{Name: "timeout", Kind: Duration, Placeholder: "TIME",
		Help: "time allowed for a verb on a page, if not the session's"}
	ArgURL = Arg{Name: "url", Kind: Text, Placeholder: "URL", Positional: true, Required: true,
		Help: "with no scheme it is https, or http for localhost"}
	ArgTarget = Arg{Name: "target", Kind: Text, Placeholder: "TARGET", Positional: true, Required: true,
		Help: `one element: a ref such as @e3, role=button[name="Save"], label=Email, text=Go on, or a CSS selector`}
	ArgSelector = Arg{Name: "selector", Kind: Text, Placeholder: "TARGET",
		Help: "only this part of the page: a ref, role=, label=, text= or CSS selector"}
	ArgMain     = Arg{Name: "main", Kind: Switch, Help: "only the main content, without navigation and sidebars"}
	ArgMaxBytes = Arg{Name: "max-bytes", Kind: Count, Placeholder: "N", Default: "40000",
		Help: "stop after this many bytes; 0 is no limit"}
	// ArgAnyMaxBytes is ArgMaxBytes for a verb whose answer is whole unless it is given.
	ArgAnyMaxBytes = Arg{Name: ArgMaxBytes.Name, Kind: Count, Placeholder: "N", Help: ArgMaxBytes.Help}
	ArgOffset      = Arg{Name: "offset", Kind: Count, Placeholder: "N", Help: "continue where an earlier answer stopped"}
)

// The flags of open and read that make a session what it is.
var (
	ArgAllow = Arg{Name: "allow", Kind: Text, operator: true, Placeholder: "HOST", Repeated: true, commas: true,
		Help: "also allow example.com, *.example.com, host:8080, or * for every public address; repeatable"}
	ArgAllowAssets = Arg{Name: "allow-assets", Kind: Text, operator: true, Placeholder: "HOST", Repeated: true, commas: true,
		Help: "allow only styles, scripts, images and fonts from these hosts, without cookies"}
	ArgReadOnly = Arg{Name: "read-only", Kind: Switch, Help: "send only GET and HEAD requests"}
	ArgIn       = Arg{Name: "in", Kind: Text, operator: true, Placeholder: "BOX",
		Help: "use this box's network, whose boundary decides and records each connection too"}
	ArgProfile = Arg{Name: "profile", Kind: Text, operator: true, Placeholder: "NAME",
		Help: "a profile in .h5i/env.toml, which other flags can only narrow"}
	ArgScript = Arg{Name: "script", Kind: Switch, Help: "run the page's JavaScript"}
	ArgEval   = Arg{Name: "eval", Kind: Switch, operator: true, Help: "permit the eval verb; implies --script"}
	ArgSecret = Arg{Name: "secret", Kind: Text, operator: true, Placeholder: "NAME[@HOST]", Repeated: true, commas: true,
		Help: "let type send $H5I_SECRET_NAME, or its one-time code $H5I_TOTP_NAME, to one origin, by default the one opened"}
	ArgRestore        = Arg{Name: "restore", Kind: Text, Placeholder: "ID", Help: "start from an earlier session's cookies and storage"}
	ArgEphemeral      = Arg{Name: "ephemeral", Kind: Switch, Help: "keep no cookies or storage on disk"}
	ArgNoSandbox      = Arg{Name: "no-sandbox", Kind: Switch, operator: true, Help: "do not confine the renderer"}
	ArgRequireSandbox = Arg{Name: "require-sandbox", Kind: Switch, operator: true,
		Help: "refuse to run where the renderer cannot be confined"}
	ArgViewport = Arg{Name: "viewport", Kind: Text, Placeholder: "WxH", Default: "1280x720",
		Help: "the window's size in CSS pixels"}
	ArgUserAgent = Arg{Name: "user-agent", Kind: Text, operator: true, Placeholder: "TEXT",
		Help: "the User-Agent header and navigator.userAgent"}
	ArgLanguage = Arg{Name: "language", Kind: Text, operator: true, Placeholder: "TAG", Default: "en-US",
		Help: "the Accept-Language header and navigator.language"}

	ArgVerbTimeout   = Arg{Name: "timeout", Kind: Duration, Placeholder: "TIME", Default: "30s", Help: "time allowed for each verb"}
	ArgScriptTimeout = Arg{Name: "script-timeout", Kind: Duration, operator: true, Placeholder: "TIME", Default: "5s",
		Help: "time allowed for one script task"}
	ArgMaxResponse = Arg{Name: "max-response", Kind: Size, operator: true, Placeholder: "SIZE", Default: "64M",
		Help: "the largest decoded response"}
	ArgMaxRedirects = Arg{Name: "max-redirects", Kind: Count, operator: true, Placeholder: "N", Default: "20",
		Help: "the most redirects that a request follows"}
	ArgMaxMemory = Arg{Name: "max-memory", Kind: Size, operator: true, Placeholder: "SIZE", Default: "1G",
		Help: "the renderer's memory"}
	ArgMaxTabs = Arg{Name: "max-tabs", Kind: Count, operator: true, Placeholder: "N", Default: "20",
		Help: "the most tabs; pages may open a quarter of them in one verb"}
	ArgIdleTimeout = Arg{Name: "idle-timeout", Kind: Duration, operator: true, Placeholder: "TIME", Default: "30m",
		Help: "expire after this long without a verb"}
	ArgLifetime = Arg{Name: "lifetime", Kind: Duration, operator: true, Placeholder: "TIME", Default: "12h",
		Help: "expire after this long in all"}
)

// NetworkFlags are those that package policy turns into rules.
func NetworkFlags() []Arg { return []Arg{ArgAllow, ArgAllowAssets, ArgReadOnly, ArgProfile} }

// PageFlags shape the pages of both open and read.
func PageFlags() []Arg {
	return []Arg{
		ArgIn, ArgScript, ArgNoSandbox, ArgRequireSandbox, ArgViewport, ArgUserAgent, ArgLanguage,
		ArgVerbTimeout, ArgScriptTimeout, ArgMaxResponse, ArgMaxRedirects, ArgMaxMemory,
		ArgBudgetRequests, ArgBudgetBytes, ArgBudgetVerbs, ArgBudgetScreenshots, ArgRecord, ArgRecordLimit,
	}
}

// SessionFlags matter only to a session that stays.
func SessionFlags() []Arg {
	return []Arg{ArgEval, ArgAsk, ArgConfirm, ArgConfirmTimeout, ArgWorkflowWrites, ArgWorkflowIrreversible, ArgEphemeral,
		ArgMaxTabs, ArgIdleTimeout, ArgLifetime}
}

// ArgMaxSessions is a flag of the servers.
var ArgMaxSessions = Arg{Name: "max-sessions", Kind: Count, Placeholder: "N", Default: "64",
	Help: "the most sessions and reads at a time"}

// GatewayFlags returns the flags with which an operator sets what a gateway's sessions may do.
func GatewayFlags() []Arg {
	grant := ArgSecret
	grant.Placeholder, grant.Help = "NAME@HOST", "let type send $H5I_SECRET_NAME to one origin"
	allow := ArgAllow
	allow.Help = "the only hosts, such as example.com, *.example.com or localhost:3000; without it, any public host that is opened"
	credentials := CredentialFlags()
	for i := range credentials { // whoever opens a session chooses the URL, so there is no default origin
		credentials[i].Placeholder = strings.NewReplacer("[", "", "]", "").Replace(credentials[i].Placeholder)
		credentials[i].Help = strings.Replace(credentials[i].Help, ", by default the one opened", "", 1)
	}
	return slices.Concat([]Arg{allow}, NetworkFlags()[1:], []Arg{grant, ArgRestore, ArgIdentity}, credentials,
		PageFlags(), SessionFlags(), []Arg{ArgMaxSessions})
}
