package verb

// The arguments of recording and replaying.
var (
	ArgRecord = Arg{Name: "record", Kind: Switch, operator: true,
		Help: "also keep each response, request body and answer, without secrets, for replay and for reports"}
	ArgRecordLimit = Arg{Name: "record-limit", Kind: Size, operator: true, Placeholder: "SIZE", Default: "256M",
		Help: "the room on disk for --record; past it, the session goes on unrecorded"}
	ArgReplay = Arg{Name: "replay", Kind: Text, operator: true, replacesURL: true, Placeholder: "ID|FILE",
		Help: "use a recording in place of the network; the URL is then by default its first"}
	ArgRecording = Arg{Name: "recording", Kind: Text, operator: true, Placeholder: "ID|FILE", Positional: true, Required: true,
		Help: "a session or a read that had --record, or its export"}
	ArgRealSecret = Arg{Name: "secret", Kind: Text, operator: true, Placeholder: "NAME", Repeated: true, commas: true,
		Help: "type $H5I_SECRET_NAME, for a page that does not take a made-up value"}
	ArgExportFile = Arg{Name: "file", Kind: Path, Placeholder: "FILE", Positional: true, Required: true,
		Help: "the zip file to make"}
)

func replayVerbs() []Verb {
	return inGroup("See what happened", nil,
		Verb{
			Name: "replay", Effect: Reads, Summary: "Run a recorded session again with no network, and compare its answers",
			Help: "Pages get the recorded responses, clock and random numbers. It exits 1 if an answer differs.\n" +
				"To look around in a recording with verbs of your own, use open --replay.",
			Examples: []string{"h5i browser replay s_abcdefghijkl", "h5i browser replay received.zip"},
			Args:     []Arg{ArgRecording, ArgRealSecret}, operator: true,
		},
		Verb{
			Name: "export", Effect: Reads, Summary: "Write a session's receipt and recording as one file",
			Help:     "audit and replay take that file on any machine.",
			Examples: []string{"h5i browser export session.zip"},
			Args:     []Arg{ArgExportFile, ArgSession}, operator: true,
		},
	)
}
