package pageverb

import (
	"fmt"
	"strings"

	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

func listTabs(t *Turn) error {
	var lines strings.Builder
	t.Answer.Result.Tabs = t.Page.Tabs()
	for _, open := range t.Answer.Result.Tabs {
		mark := " "
		if open.Current {
			mark = "*"
		}
		fmt.Fprintf(&lines, "%s %s %s %q", mark, open.ID, safetext.Clip(open.URL, 300), safetext.Clip(open.Title, 100))
		if open.Opener != "" {
			fmt.Fprintf(&lines, " (opened by %s)", open.Opener)
		}
		lines.WriteString("\n")
	}
	t.Answer.Body = lines.String()
	return nil
}

func manageTab(t *Turn) error {
	var err error
	switch given := t.Args.Text(verb.ArgTab); {
	case t.Args.On(verb.ArgNewTab) && t.Args.On(verb.ArgCloseTab):
		return t.Verb.Usage("tab takes --new or --close, not both")
	case t.Args.On(verb.ArgNewTab):
		err = openTab(t, given)
	case t.Args.On(verb.ArgCloseTab):
		if given, err = t.Page.CloseTab(given); err == nil {
			t.Answer.Say("Closed tab %s.", given)
		}
	case given == "":
		return t.Verb.Usage("tab takes the ID of a tab, --new or --close")
	default:
		err = t.Page.Select(given)
	}
	t.Answer.Result.Tabs = t.Page.Tabs()
	t.Answer.Say("Tab %s is current.", t.Page.Tab().ID())
	return err
}

func openTab(t *Turn, typed string) error {
	if typed == "" || typed == "about:blank" {
		return t.Page.OpenTab(nil)
	}
	to, err := t.parseURL(typed)
	if err != nil {
		return err
	}
	return t.Page.OpenTab(to)
}
