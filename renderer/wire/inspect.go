package wire

// Inspect hands a renderer the commands of a client of the DevTools protocol. From the first one
// on, its pages keep real time, and a call runs only what is due and waits for nothing.
type Inspect struct {
	Prefix string // of the IDs of targets, each of which ends in its tab's number
	Serial int    // the renderer's, which keeps its other IDs apart from those of the rest

	Commands  []InspectorCommand
	Emulation Emulation
}

// Emulation is what the client has put in place of Start's values. An empty field changes nothing.
type Emulation struct {
	UserAgent, Language string
	TimeZone            string
	TimeZoneData        []byte
}

// InspectorCommand is answered by an InspectorMessage, in this call or a later one, unless its ID is 0.
type InspectorCommand struct {
	ID     uint64
	Tab    int
	By     Cause
	Method string
	Params []byte // JSON
	Files  []File // that the broker has read for it
}

// InspectorMessage is an event of a tab, or with no Method the answer to a command.
type InspectorMessage struct {
	Command uint64 // that it answers, or whose sender alone is to get the event
	Method  string
	Body    []byte // JSON
	Error   string
}

// Label says whose a Request is, in the terms of the DevTools protocol.
type Label struct {
	Frame, Loader string
	Type          string // XHR or EventSource, for which a Destination has no name
}
