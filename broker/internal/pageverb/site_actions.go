package pageverb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/files"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/broker/internal/webagents"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/input"
)

// siteActions is what a page remembers of WebAgents.
type siteActions struct {
	origin, path string // of the page for which the origin was asked
	manifest     *webagents.Manifest
	source       string // the manifest's URL and digest
	absent       bool   // the origin said that it has none
	last         *workflowReply
	reloads      bool // once the workflow that was last sent is answered
}

// ownRequest is one that h5i makes to the page's origin, as the page's script might.
func (t *Turn) ownRequest(method, address string, limit int64) *fetch.Request {
	here := t.Page.Tab().Location()
	return &fetch.Request{Own: true, MaxBody: limit, Request: wire.Request{
		Method: method, URL: address, Mode: "same-origin", Cache: "no-store", Origin: here.Origin(), Referrer: here.WithoutFragment(),
	}}
}

// manifest returns what the site offers on the page.
func (t *Turn) manifest() (*webagents.Manifest, error) {
	here, err := t.Page.Require()
	if err != nil {
		return nil, err
	}
	known := &t.Memory.site
	isStale := known.origin != here.Origin() || !known.absent && (known.manifest == nil || known.path != here.Path())
	if here.HTTP() && (t.Args.On(verb.ArgRefresh) || isStale) {
		if err := t.discover(); err != nil {
			return nil, err
		}
	}
	switch {
	case !here.HTTP() || known.manifest == nil:
		return nil, verb.Hint(verb.Errorf(verb.NoMatch, "the site has no usable WebAgents manifest"), "Work with the page itself",
			t.Plan.Command("snapshot"))
	case len(known.manifest.Actions) == 0:
		return nil, verb.Errorf(verb.NoMatch, "the site has a WebAgents manifest, but none of its actions is for this page's path")
	}
	return known.manifest, nil
}

// discover asks at both locations at once, and keeps the first manifest that is valid.
func (t *Turn) discover() error {
	here, known := t.Page.Tab().Location(), &t.Memory.site
	known.origin, known.path, known.manifest, known.absent = here.Origin(), here.Path(), nil, false
	var documents [len(webagents.Locations)]*tab.Response
	var failures [len(documents)]*verb.Error
	var asking sync.WaitGroup
	for i, path := range webagents.Locations {
		asking.Go(func() {
			documents[i], failures[i] = t.Page.Get(t.ownRequest(http.MethodGet, here.Origin()+path, webagents.MaxManifestBytes))
		})
	}
	asking.Wait()
	absent := true
	for i, response := range documents {
		var problem error
		switch {
		case failures[i] != nil && verb.IsFinal(failures[i]):
			return failures[i]
		case failures[i] != nil:
			problem = failures[i]
		case response.Status == http.StatusNotFound || response.Status == http.StatusGone:
			continue
		case response.Status/100 != 2:
			problem = errors.New(phrase.HTTPStatus(response.Status))
		default:
			text, _ := input.Text(bytes.NewReader(response.Body), 2*webagents.MaxManifestBytes) // from memory
			if known.manifest, problem = webagents.Parse(text, here); problem == nil {
				known.source = t.Clean.URL(response.URL) + " with sha256 " + files.Digest(response.Body)
				return nil
			}
		}
		absent = false
		t.Answer.NoteFromPage(fmt.Sprintf("%s was not used: %v", webagents.Locations[i], problem))
	}
	known.absent = absent
	if failure := cmp.Or(failures[:]...); failure != nil {
		return failure
	}
	return nil
}

// grantFor returns the flag that an effect needs, if the session lacks it.
func (t *Turn) grantFor(effect webagents.Effect) (flag verb.Arg, lacking bool) {
	flag = verb.ArgWorkflowWrites
	if effect == webagents.Irreversible {
		flag = verb.ArgWorkflowIrreversible
	}
	return flag, effect != webagents.Read && !t.Plan.Args.On(flag)
}

func actions(t *Turn) error {
	manifest, err := t.manifest()
	if err != nil {
		return err
	}
	type offer struct {
		webagents.Action
		Granted bool `json:"granted"`
	}
	var offers []offer
	var text strings.Builder
	for _, action := range manifest.Actions {
		flag, lacking := t.grantFor(action.Effect)
		offers = append(offers, offer{action, !lacking})
		line := action.Name + " [" + action.Claim() + "]"
		if lacking {
			line += " [not granted]"
			t.Answer.Note("%s actions need a session that the operator opened with %s", action.Effect, flag.Label())
		}
		text.WriteString(t.Clean.Line(strings.TrimSuffix(line+": "+action.Description, ": ")) + "\n")
		for i, schema := range []json.RawMessage{action.InputSchema, action.OutputSchema} {
			if cleaned, err := t.Clean.JSON(schema); err == nil {
				fmt.Fprintf(&text, "  %s: %s\n", [...]string{"input", "output"}[i], cleaned)
			}
		}
	}
	if t.Plan.Policy.ReadOnly() {
		t.Answer.Note("a workflow is a POST, which this --read-only session does not send")
	}
	if t.Answer.IsJSON() {
		if t.Answer.Result.Manifest, err = t.Clean.JSON(phrase.JSON(manifest)); err == nil {
			t.Answer.Result.Actions, err = t.Clean.JSON(phrase.JSON(offers))
		}
		return err
	}
	t.Answer.Say("The site offers %s here, for workflows of up to %d. What each does is the site's claim.",
		phrase.Counted(len(offers), "action", "actions"), manifest.MaxOperations)
	if !manifest.References {
		t.Answer.Say("It takes no $ref.")
	}
	_, err = t.Answer.ShowText(text.String())
	return err
}
