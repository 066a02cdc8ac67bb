package pageverb

import (
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

func wait(t *Turn) error {
	if len(t.Args.List(verb.ArgWaitSelector))+len(t.Args.List(verb.ArgWaitText))+len(t.Args.List(verb.ArgWaitURL)) != 1 {
		return t.Verb.Usage("wait takes one of --selector, --text and --url")
	}
	t.Answer.Reports, t.Answer.Done = true, "It is there"
	_, err := t.Page.Ask(&wire.Call{Wait: &wire.Wait{
		Selector: t.Args.Text(verb.ArgWaitSelector), Text: t.Args.Text(verb.ArgWaitText), URL: t.Args.Text(verb.ArgWaitURL),
	}})
	return err
}

func console(t *Turn) error {
	reply, err := t.Page.Call(&wire.Call{Console: &wire.Console{Clear: t.Args.On(verb.ArgClear)}})
	if err != nil {
		return err
	}
	switch {
	case !t.Plan.Script():
		t.Answer.Note("the session runs no script; open it with --script")
	case len(reply.Console) == 0:
		t.Answer.Say("The console is empty.")
	}
	if err := t.Answer.ShowConsole(t.Page.Console(reply)); err != nil {
		return err
	}
	return t.Page.Follow(reply, nil)
}

func dialog(t *Turn) error {
	choice := t.Args.Text(verb.ArgAnswer)
	t.Answer.Say("The page's next dialog gets the answer %s.", choice)
	return t.Page.Follow(t.Page.Call(&wire.Call{Dialog: &wire.Dialog{Accept: choice == "accept", Text: t.Args.Text(verb.ArgPromptText)}}))
}

func eval(t *Turn) error {
	reply, err := t.Page.Eval(t.Args.Text(verb.ArgSource))
	if err != nil {
		return err
	}
	return t.Answer.ShowJSON(reply.Text, &t.Answer.Result.Value)
}
