package pageverb

import (
	"cmp"
	"strings"

	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// point does the action of the mouse that the verb is named after.
func point(t *Turn) error {
	return t.act(&wire.Action{Kind: wire.ActionKind(t.Verb.Name), Target: t.Args.Text(verb.ArgPointed), Pointer: wire.Pointer{
		Button: t.Args.Text(verb.ArgButton), Modifiers: strings.Join(t.Args.List(verb.ArgModifiers), "+"), Double: t.Args.On(verb.ArgDouble),
		At:   cmp.Or(t.Args.Point(verb.ArgAt), t.Args.Point(verb.ArgFrom)),
		Onto: t.Args.Text(verb.ArgOnto), To: t.Args.Point(verb.ArgTo), By: t.Args.Point(verb.ArgBy),
	}})
}

func resize(t *Turn) error {
	size, _ := verb.ParseViewport(t.Args.Text(verb.ArgSize)) // which the table has checked
	if err := t.Resize(size); err != nil {
		return err
	}
	t.Answer.Say("The viewport is now %dx%d.", size[0], size[1])
	return nil
}

// Resize changes the viewport, unless a server's operator has fixed it.
func (t *Turn) Resize(size [2]int) error {
	if fixed := t.Page.Viewport(); t.Plan.FixedViewport && size != fixed {
		return verb.Errorf(verb.Refused, "the operator started this server with --viewport %dx%d, which resize cannot change",
			fixed[0], fixed[1])
	}
	return t.Page.Resize(size)
}
