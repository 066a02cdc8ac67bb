package pageverb

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/broker/internal/webagents"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/input"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// workflowReply is a site's answer to a batch.
type workflowReply struct {
	answer.Workflow
	failure  *verb.Error
	siteSays string // of the failure
}

func workflow(t *Turn) error {
	switch {
	case t.Args.On(verb.ArgLast) == t.Args.Has(verb.ArgOperations):
		return t.Verb.Usage("workflow takes OPERATIONS or --last")
	case t.Args.On(verb.ArgLast):
		return t.showWorkflowReply()
	case t.Args.Has(verb.ArgOffset):
		return t.Verb.Usage("--offset goes with --last, so that reading on does not run the workflow again")
	}
	operations, err := webagents.ParseOperations(t.Args.Text(verb.ArgOperations))
	if err != nil {
		return t.Verb.Usage("nothing was sent: %v", err)
	}
	manifest, err := t.manifest()
	if err != nil {
		return err
	}
	batch, err := manifest.Batch(operations)
	if errors.Is(err, webagents.ErrNoAction) {
		return verb.Hint(verb.Errorf(verb.NoMatch, "nothing was sent: %v", err), "See which it does", t.Plan.Command("actions"))
	} else if err != nil {
		return t.Verb.Usage("nothing was sent: %v", err)
	}
	if err := t.admitBatch(batch); err != nil {
		return err
	}
	request := t.ownRequest(http.MethodPost, manifest.Endpoint, webagents.MaxReplyBytes)
	request.Body, request.Redirect = batch.Body, "error"
	request.Headers = []wire.Header{{Name: "content-type", Value: "application/json"}, {Name: "accept", Value: "application/json"}}
	t.Memory.site.last = nil
	t.Memory.site.reloads = !t.Args.On(verb.ArgNoReload) && (batch.Has(webagents.Write) || batch.Has(webagents.Irreversible))
	response, err := t.Page.Send(request)
	if err == nil {
		err = TakeWorkflowReply(t, response)
	}
	switch failure := verb.AsError(err, verb.Internal); {
	case failure == nil:
	case failure.Code == verb.AwaitingApproval:
		t.Answer.Note("once it is approved, this shows the reply: %s", t.Plan.Command("workflow", verb.ArgLast.Label()))
	case failure.Code == verb.Network || failure.Code == verb.Timeout || failure.Code == verb.Limit:
		failure.Retryable = false
		failure.Message += ". " + mayHaveRun
	}
	return err
}

const mayHaveRun = "Some operations may have run, so look before sending them again"

// admitBatch records what the site claims of each operation, and refuses an effect that the operator has not granted.
func (t *Turn) admitBatch(batch *webagents.Batch) error {
	var claims []string
	for _, action := range batch.Actions {
		claims = append(claims, action.Name+" ("+action.Claim()+")")
	}
	text := "the workflow asks for " + strings.Join(claims, ", ") + "; each effect is the site's claim, in " +
		safetext.Clip(t.Memory.site.source, 2048)
	if err := t.Record(receipt.Note{Cause: t.Seq, Text: text}); err != nil {
		return err
	}
	for i, action := range batch.Actions {
		if flag, lacking := t.grantFor(action.Effect); lacking {
			return t.Lacks("nothing was sent: "+claims[i], flag)
		}
	}
	return nil
}

// TakeWorkflowReply shows the site's answer to a batch. If that was held, the verb is the one that approved it.
func TakeWorkflowReply(t *Turn, response *tab.Response) error {
	body, _ := input.Text(bytes.NewReader(response.Body), 2*webagents.MaxReplyBytes) // from memory
	reply := new(workflowReply)
	reply.Protocol, reply.Endpoint, reply.Status = webagents.Protocol, t.Clean.URL(response.URL), response.Status
	var err error
	reply.Result, err = t.Clean.JSON([]byte(cmp.Or(strings.TrimSpace(body), "null")))
	switch {
	case response.Status/100 != 2:
		reply.failure = verb.Errorf(verb.WorkflowFailed, "the site answered the workflow with %s. %s",
			phrase.HTTPStatus(response.Status), mayHaveRun)
		reply.siteSays = safetext.Line(webagents.ErrorIn(string(reply.Result)))
	case err != nil:
		reply.failure = verb.Errorf(verb.WorkflowFailed, "the site answered the workflow with %s, but not in JSON. %s",
			phrase.HTTPStatus(response.Status), mayHaveRun)
	case t.Memory.site.reloads:
		// The batch has run, so a page that cannot be fetched must not make it look undone.
		if err := t.Page.Traverse(0, false); err != nil && verb.IsFinal(err) {
			return err
		} else if err != nil {
			t.Answer.Note("the workflow ran, but the page was not fetched again and may be out of date: %s", verb.Brief(err))
		}
		reply.PageUpdated = t.Page.Loaded()
	}
	t.Memory.site.last = reply
	return t.showWorkflowReply()
}

func (t *Turn) showWorkflowReply() error {
	known := t.Memory.site
	switch {
	case known.last == nil:
		return verb.Errorf(verb.NoMatch, "no reply to a workflow has come; one that waits for a person is listed by approvals")
	case known.last.failure != nil:
		if known.last.siteSays != "" {
			t.Answer.NoteFromPage("the site says: " + known.last.siteSays)
		}
		return known.last.failure
	}
	shown := known.last.Workflow
	t.Answer.Result.Workflow = &shown
	if t.Answer.IsJSON() && !t.Answer.IsBounded() && !t.Args.Has(verb.ArgOffset) {
		return nil
	}
	t.Answer.Say("The site answered the workflow with %s.", phrase.HTTPStatus(known.last.Status))
	// The usual advice, to repeat the command, would run the batch again.
	return t.Answer.ShowValue(known.last.Result, &shown.Result, func(offset int) string {
		return "To continue: " + t.Plan.Command("workflow", verb.ArgLast.Label(), verb.ArgOffset.Label(), fmt.Sprint(offset))
	})
}
