// Package broker runs the browser's verbs. A session's broker holds its policy,
// cookies, secrets and receipt, makes every request, and trusts nothing that its
// renderer says.
//
// [Browser.Run] carries out one command, and [Verbs] is the table from which
// every front end is made. A [Gateway] does the same under an operator's
// ceiling.
//
// This package is only the door: its types are promises to other programs, and are
// converted here so that those behind it can change. docs/architecture.md has the map.
package broker

import (
	"context"
	"fmt"
	"io"
	"os"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/control"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/replay"
	"h5i.dev/h5i/broker/internal/review"
	"h5i.dev/h5i/broker/internal/serve"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/supervise"
	"h5i.dev/h5i/broker/internal/verifyrun"
	"h5i.dev/h5i/sandbox/spawn"
)

// Browser runs commands.
type Browser struct {
	Version string
	// Renderer is a renderer's loop. The broker must not link to the engine
	// itself, so the program hands it in.
	Renderer func(io.Reader, io.Writer) error
	// LoadProfile finds the profile of that name for a working directory.
	// Without it, --profile is refused.
	LoadProfile func(dir, name string) (Profile, error)
	// Boxes finds boxes. Without it, --in is refused.
	Boxes Boxes
	// Viewer is the live view. Without it, view is refused.
	Viewer Viewer
}

func (b Browser) program() client.Program {
	p := client.Program{Host: session.Host{Version: b.Version, Renderer: b.Renderer}, Command: b.command}
	if b.Boxes != nil {
		p.Boxes = internalBoxes{b.Boxes}
	}
	if b.LoadProfile != nil {
		p.LoadProfile = func(dir, name string) (plan.Profile, error) {
			profile, err := b.LoadProfile(dir, name)
			return plan.Profile(profile), internalError(err)
		}
	}
	return p
}

// command finds the verbs that are built on package client.
func (b Browser) command(name string) client.Handler {
	switch name {
	case "verify":
		return verifyrun.Command
	case "replay":
		return replay.Command
	case "view":
		return b.view
	}
	return review.Command(name)
}

// Run carries out a command and writes its answer to out. A failure is always
// an *Error, and has written nothing unless it is Reported.
func (b Browser) Run(ctx context.Context, command Command, out io.Writer) error {
	return publicError(b.program().Run(ctx, command.internal(), out))
}

// RunChild runs a broker or a renderer, if that is what a program's arguments
// ask for, and returns its exit status. A program that calls Run must call this
// first, because both are that same program started again.
func (b Browser) RunChild(args []string) (status int, isChild bool) {
	var err error
	switch {
	case len(args) == 0:
		return 0, false
	case args[0] == spawn.RendererArgument:
		err = b.Renderer(os.Stdin, os.Stdout)
	case args[0] == supervise.Argument:
		return supervise.Main(args[1:]), true
	case args[0] == control.BrokerArgument:
		err = serve.Run(b.program().Host)
	default:
		return 0, false
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "h5i:", err)
		return 1, true
	}
	return 0, true
}

// StateDir returns the directory that holds all of h5i's state. It need not exist yet.
func StateDir() (string, error) {
	home, err := store.Locate()
	return string(home), err
}
