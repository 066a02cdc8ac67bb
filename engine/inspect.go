package engine

import (
	"cmp"
	"time"

	"h5i.dev/h5i/engine/internal/devtools"
)

// What a host deals in that lets a client of the DevTools protocol drive a Site.
type (
	// InspectorCommand is one of the client's, for a tab.
	InspectorCommand = devtools.Command
	// InspectorMessage is an event, or the answer to a command.
	InspectorMessage = devtools.Message
)

// Inspection is what such a host has for a Site.
type Inspection struct {
	Prefix   string // of the IDs of targets
	Serial   int    // keeps the Site's other IDs apart from those of other Sites
	Send     func(tab int, message InspectorMessage)
	Commands []InspectorCommand

	// Those that are set take the place of the Config's.
	UserAgent, Language, TimeZone string
}

// Inspect queues commands for the next Settle. It must first be called before any Load, on a Site with script.
// Pages then keep real time, and Settle runs only what is due.
func (s *Site) Inspect(inspection Inspection) {
	if s.inspector == nil {
		s.inspector = devtools.New(inspection.Prefix, inspection.Serial, inspection.Send)
	}
	config := &s.config
	if s.group != nil {
		config = &s.group.Config
	}
	config.UserAgent = cmp.Or(inspection.UserAgent, config.UserAgent)
	config.Language = cmp.Or(inspection.Language, config.Language)
	config.TimeZone = cmp.Or(inspection.TimeZone, config.TimeZone)
	s.inspector.Queue(inspection.Commands)
}

// Due returns how soon an inspected Site should be settled again, or nil if it only waits for its host.
func (s *Site) Due() *time.Duration {
	if s.inspector == nil {
		return nil
	}
	return s.inspector.Due()
}
