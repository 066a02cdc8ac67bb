package renderer

import (
	"errors"
	"time"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
)

// inspect queues a debugger's commands, which the call then runs.
func (s *server) inspect(inspect *wire.Inspect) {
	emulation := inspect.Emulation
	if name := emulation.TimeZone; name != "" && name != time.Local.String() {
		if zone, err := time.LoadLocationFromTZData(name, emulation.TimeZoneData); err == nil {
			time.Local = zone
		}
	}
	s.site.Inspect(engine.Inspection{
		Prefix: inspect.Prefix, Serial: inspect.Serial, Send: s.sendInspected,
		UserAgent: emulation.UserAgent, Language: emulation.Language, TimeZone: emulation.TimeZone,
		Commands: convert(inspect.Commands, func(c wire.InspectorCommand) engine.InspectorCommand {
			return engine.InspectorCommand{
				ID: c.ID, Tab: c.Tab, By: engine.Cause(c.By), Method: c.Method, Params: c.Params, Files: convert(c.Files, fromWireFile),
			}
		}),
	})
}

func (s *server) sendInspected(tab int, message engine.InspectorMessage) {
	err := s.host.conn.Send(&wire.Up{Tab: tab, Inspected: new(wire.InspectorMessage(message))})
	if errors.Is(err, wire.ErrTooLarge) && message.Method == "" {
		s.host.send(&wire.Up{Tab: tab, Inspected: &wire.InspectorMessage{Command: message.Command, Error: "the answer is too large"}})
	}
}
