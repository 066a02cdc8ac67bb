package verb

// The arguments of the verbs that read a receipt.
var (
	ArgDenied    = Arg{Name: "denied", Kind: Switch, Help: "only the requests that were refused"}
	ArgSince     = Arg{Name: "since", Kind: Count, Placeholder: "SEQ", Help: "only those after this number in the receipt"}
	ArgFinalHash = Arg{Name: "hash", Kind: Text, Placeholder: "SHA256",
		Help: "verify that the receipt ends in this hash, as close printed it"}
	ArgAuditFormat = Arg{Name: "format", Kind: Text, Placeholder: "FORMAT", Default: "text",
		Choices: []string{"text", "html", "har", "warc"}, Help: "what to print"}
	ArgFollow = Arg{Name: "follow", Kind: Switch, operator: true,
		Help: "go on printing each request as it ends, until the session does"}
	ArgReceiptFile = Arg{Name: "file", Kind: Path, Placeholder: "FILE", Positional: true,
		Help: "a receipt or an export, in place of a session's"}
	ArgPublicKey = Arg{Name: "key", Kind: Text, Placeholder: "PUBLIC", operator: true,
		Help: "verify that this key signed the seal: as the key verb prints it, or a file that holds that"}
	ArgVerify = Arg{Name: "verify", Kind: Switch, Help: "check the receipt's hash chain, seal and recording, and name the first bad line"}
)

func recordVerbs() []Verb {
	return append(inGroup("See what happened", []Arg{ArgSession},
		Verb{
			Name: "requests", Effect: Reads, Summary: "List every request that was made or refused",
			Help:     "The list comes from the receipt, so it works on a session that has ended, and on a read.",
			Examples: []string{"h5i browser requests", "h5i browser requests --denied"}, SuggestFor: []string{"network"},
			Args: []Arg{ArgDenied, ArgSince, ArgFollow, ArgAnyMaxBytes, ArgOffset},
		},
		Verb{
			Name: "audit", Effect: Reads, Summary: "Tell a session's story: each verb, its requests, and the ending",
			Help: "The story comes from the receipt, so it works on a session that has ended, and on a read.\n" +
				"html is one page for a reviewer, har opens in a browser's developer tools, and warc is a web archive of what --record kept.",
			Examples:   []string{"h5i browser audit", "h5i browser audit --verify", "h5i browser audit --format html > report.html"},
			SuggestFor: []string{"receipt", "log"},
			Args:       []Arg{ArgReceiptFile, ArgVerify, ArgFinalHash, ArgPublicKey, ArgAuditFormat, ArgAnyMaxBytes, ArgOffset},
		},
	), Verb{
		Name: "key", Group: "See what happened", Effect: Reads, Summary: "Print the public key that verifies this user's receipts",
		Help:     "Give it to a reviewer, who can then run h5i browser audit --verify FILE --key PUBLIC anywhere.",
		Examples: []string{"h5i browser key"}, operator: true,
	})
}
