package pageverb

import (
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// act performs an action and any navigation that it leads to.
func (t *Turn) act(action *wire.Action) error {
	document := t.Page.Tab().Document()
	reply, err := t.Page.Call(&wire.Call{Action: action})
	if err != nil {
		return err
	}
	if action.Kind == wire.Type && slices.ContainsFunc(reply.Nodes, isMasked) && action.SecretOrigin == "" {
		t.Clean.Vault.KeepOutOfRecords(action.Text)
	}
	if err := t.Page.Follow(reply, nil); err != nil {
		return err
	}
	if t.Page.Tab().Document() != document { // another page was loaded, or another tab is current
		return nil
	}
	if len(reply.Nodes) > 0 {
		t.Answer.ShowTarget(present.Nodes(reply.Nodes[:1], t.Clean.Vault.Scrub)[0], t.origin())
	}
	return t.tellChanges()
}

func isMasked(node wire.Node) bool { return node.Value != "" && strings.Trim(node.Value, "•*") == "" }

func typeText(t *Turn) error {
	here, err := t.Page.Require()
	if err != nil {
		return err
	}
	action := &wire.Action{Kind: wire.Type, Target: t.Args.Text(verb.ArgTarget), Insert: t.Args.On(verb.ArgInsert)}
	switch byKeys, byPaste := t.Args.On(verb.ArgByKeys), t.Args.On(verb.ArgByPaste); {
	case byKeys && byPaste:
		return t.Verb.Usage("type takes --keys or --paste, not both")
	case byKeys:
		action.Entry = "keys"
	case byPaste:
		action.Entry = "paste"
	}
	origin := here.Origin()
	text, usedSecret, err := t.Clean.Vault.Substitute(t.Args.Text(verb.ArgTyped), origin, t.Plan.Script())
	if err != nil {
		return t.Plan.Untypable(err, t.Page.Tab().Address())
	}
	action.Text = text
	if usedSecret {
		action.SecretOrigin = origin
	}
	for _, use := range secret.Uses(t.Args.Text(verb.ArgTyped)) {
		if err := t.Record(receipt.Secret{Cause: t.Seq, Name: use.Name, Code: use.IsCode, Origin: origin}); err != nil {
			return err
		}
	}
	return t.act(action)
}

func scroll(t *Turn) error {
	const toTheEnd = 1e9
	action := &wire.Action{Kind: wire.Scroll, Target: t.Args.Text(verb.ArgScroller)}
	across, down := 0.9*float64(t.Page.CurrentViewport()[0]), 0.9*float64(t.Page.CurrentViewport()[1])
	if t.Args.Has(verb.ArgPixels) {
		across, _ = strconv.ParseFloat(t.Args.Text(verb.ArgPixels), 64)
		down = across
	}
	switch where := t.Args.Text(verb.ArgWhere); strings.ToLower(where) {
	case "down":
		action.Y = down
	case "up":
		action.Y = -down
	case "right":
		action.X = across
	case "left":
		action.X = -across
	case "bottom":
		action.Y = toTheEnd
	case "top":
		action.Y = -toTheEnd
	default:
		if t.Args.Has(verb.ArgPixels) || t.Args.Has(verb.ArgScroller) || t.Args.Has(verb.ArgAt) {
			return t.Verb.Usage("PIXELS, --target and --at go with a direction: down, up, left or right")
		}
		action.Target = where
	}
	action.Pointer.At = t.Args.Point(verb.ArgAt)
	return t.act(action)
}

// onTarget does the action that the verb is named after.
func onTarget(t *Turn) error {
	return t.act(&wire.Action{Kind: wire.ActionKind(t.Verb.Name), Target: t.Args.Text(verb.ArgTarget)})
}

func press(t *Turn) error {
	return t.act(&wire.Action{Kind: wire.Press, Target: t.Args.Text(verb.ArgKeyTarget), Text: t.Args.Text(verb.ArgKey)})
}

func choose(t *Turn) error {
	return t.act(&wire.Action{Kind: wire.Select, Target: t.Args.Text(verb.ArgTarget), Options: t.Args.List(verb.ArgOptions)})
}
