// Package cell runs commands in one lasting set of namespaces, container or
// virtual machine. This same binary runs inside as the agent, which starts the
// commands and passes out sockets, since a Go process cannot join a rootless
// namespace. The package serves package box, and is no part of h5i's API.
package cell

import (
	"fmt"
	"os"
	"syscall"
	"time"

	"h5i.dev/h5i/sandbox/link"
)

// Kind is what a cell is made of.
type Kind string

// The kinds.
const (
	Unconfined Kind = "unconfined"
	Namespaces Kind = "namespaces"
	Podman     Kind = "podman"
	MicroVM    Kind = "microvm"
)

// Hostname is what a confined cell calls itself.
const Hostname = "box"

// Program is where this binary is inside a confined cell.
const Program = "/box/bin/h5i"

// PathVariable holds a copy of a command's PATH, for a login shell to put back.
const PathVariable = "H5I_BOX_PATH"

// Where a supervised cell's traffic is redirected to, on its own loopback.
const (
	RedirectPort = 7154
	SinkPort     = 53
)

// Spec describes a cell.
type Spec struct {
	Kind   Kind
	Name   string // unique on this host
	Dir    string // where commands start
	Mounts []Mount
	Layers []Layer  // only in namespaces
	Hidden []string // paths inside that are covered, if a mount brings them in
	Limits Limits

	PrivateNet bool
	Supervised bool // all traffic is redirected, and sockets pass a gate

	Image    string
	RootDir  string   // for Podman, in place of an image
	Cgroups  bool     // Podman enforces the limits on memory and processes
	NetRules []string // for a microVM: what may be reached, in msb's grammar
}

// Mount makes a path of the host visible inside.
type Mount struct {
	Source   string `json:"source"`
	Target   string `json:"target"`
	Writable bool   `json:"writable,omitempty"`
}

// Layer shows a directory of the host that can be written, and keeps what is written apart from it.
type Layer struct {
	Source, Target string
	Upper, Work    string // as overlayfs has them: empty at first, and on one file system
}

// NoLayer is in the error of a host that cannot mount a Layer.
const NoLayer = "no overlay can be mounted"

// Member is a process in a cell.
type Member struct {
	PID     int    `json:"pid"`     // as the cell knows it
	Command uint64 `json:"command"` // the number of the command that started it
	Memory  int64  `json:"memory"`
	Line    string `json:"line"` // the start of its arguments, which it can rewrite
}

// Limits hold for a cell as a whole, and Time for each command with all that it leaves running.
type Limits struct {
	Memory    int64         `json:"memory,omitempty"`
	Processes int64         `json:"processes,omitempty"`
	Time      time.Duration `json:"time_ns,omitempty"`
}

// Command is a program to run inside.
type Command struct {
	Args     link.Words
	Env      link.Words // added to the agent's own
	Terminal *Size      // if set, it gets a terminal of its own in place of files
}

// Size is a terminal's.
type Size struct{ Rows, Columns uint16 }

// Exit is how a command ended.
type Exit struct {
	Status int    // as a shell gives it: 128 and the number of a signal, 127 if there is no such program
	Reason string // if it could not start, or met a limit
}

type operation string

const (
	opRun    operation = "run"
	opSocket operation = "socket"
	opCount  operation = "count"
	opList   operation = "list"
	opSignal operation = "signal"
)

// request goes to the agent, with a link for its replies.
type request struct {
	Op           operation
	Command      Command
	Family, Type int
	Number       uint64 // of a command
	Signal       syscall.Signal
}

type reply struct {
	Error   string
	Exit    *Exit
	Count   int
	Number  uint64
	Members []Member
	Gate    bool // the file is the listener of the socket gate, and another reply follows
}

const (
	setupArgument = "--as-box-setup"
	agentArgument = "--as-box-agent"
	controlFD     = 3
)

// RunChild plays a part inside a cell, if that is what a program's arguments ask for.
func RunChild(args []string) (status int, isChild bool) {
	if len(args) != 1 || args[0] != setupArgument && args[0] != agentArgument {
		return 0, false
	}
	control, err := link.FromFile(os.NewFile(controlFD, "control"))
	var spec Spec
	if err == nil {
		_, err = control.Receive(&spec)
	}
	switch {
	case err != nil:
	case args[0] == setupArgument:
		err = setUp(spec, control)
	default:
		err = runAgent(spec, control)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1, true
	}
	return 0, true
}
