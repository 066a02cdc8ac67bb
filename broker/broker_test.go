package broker

import (
	"io"
	"testing"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/verb"
)

func TestEveryVerbHasAHandler(t *testing.T) {
	for _, row := range Verbs() {
		if !session.Handles(row.Name) && (Browser{}).program().HandlerOf(row.Name) == nil {
			t.Errorf("nothing carries out %s", row.Name)
		}
	}
}

// beginUnsplit starts the session that an open asks for, with its broker and its renderers in this process.
func beginUnsplit(t *testing.T, renderer func(io.Reader, io.Writer) error, open verb.Command) (s *session.Session) {
	t.Setenv("H5I_BROWSER_NO_SPLIT", "1")
	t.Setenv("H5I_HOME", t.TempDir())
	program := Browser{Renderer: renderer}.program()
	// Any verb that is built on package client is given a Call, from which to plan.
	program.Command = func(string) client.Handler {
		return func(c *client.Call) error {
			c.Verb, c.Args = open.Verb, verb.Values(open.Args)
			opened, _ := policy.ParseInput(c.Args.Text(verb.ArgURL))
			p, err := c.Plan([]*policy.URL{opened})
			if err != nil {
				return err
			}
			var release func()
			if s, release, err = c.BeginHere(p); err == nil {
				t.Cleanup(release)
			}
			return err
		}
	}
	if err := program.Run(t.Context(), verb.Command{Verb: "key"}, io.Discard); err != nil {
		t.Fatal(err)
	}
	return s
}
