package verb

// The arguments of batch.
var (
	ArgSteps = Arg{Name: "steps", Kind: JSON, Placeholder: "STEPS", Positional: true, Required: true, IsArray: true, Private: true,
		Help: `a JSON array of objects, each a "verb" with its arguments by name`}
	ArgKeepGoing  = Arg{Name: "keep-going", Kind: Switch, Help: "run the rest after a step fails"}
	ArgBatchBytes = Arg{Name: ArgMaxBytes.Name, Kind: Count, Placeholder: "N", Help: "share this many bytes among the answers; 0 is no limit"}
)

func batchVerbs() []Verb {
	return inGroup("Do several things at once", []Arg{ArgSession}, Verb{
		Name: "batch", Effect: Acts, Summary: "Run several verbs in order",
		Help: `Each passes the gate and is recorded by itself. All are checked before the first runs,
and the first that fails ends the batch, with its exit status. An argument has its name in
the verb's help, in lower case, unless another follows there in brackets. With - the
steps come from standard input, where they may also be one object a line.`,
		Examples: []string{`h5i browser batch '[{"verb": "type", "target": "@e2", "text": "serde"}, {"verb": "press", "key": "Enter"}, {"verb": "snapshot"}]'`},
		Args:     []Arg{ArgSteps, ArgKeepGoing, ArgBatchBytes}, relays: true,
	})
}
