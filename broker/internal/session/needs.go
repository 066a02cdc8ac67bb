package session

import (
	"net/http"
	"strings"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/engine/note"
	"h5i.dev/h5i/renderer/wire"
)

// maxScriptOrigins of one page are judged.
const maxScriptOrigins = 12

// hearOfScript remembers that a page needs its script, and where that would come from.
func (t *turn) hearOfScript(event feed.Event) {
	if told, isTold := event.(feed.Told); isTold && told.Note.Kind == note.ScriptOff {
		t.Plan.Known.NeedScript()
		t.scriptOrigins.Store(&told.Note.ScriptOrigins)
	}
}

// noteScriptHosts names the hosts that a session with script would be refused next, which saves a restart.
func (t *turn) noteScriptHosts() {
	listed := t.scriptOrigins.Load()
	if listed == nil {
		return
	}
	var refusals []*policy.Refusal
	var flags []string
	origins := strings.Fields(*listed)
	for _, origin := range origins[:min(len(origins), maxScriptOrigins)] {
		u, err := policy.Parse(origin)
		if err != nil {
			continue
		}
		if _, refusal := t.Plan.Rules().Decide(http.MethodGet, u, wire.ForScript); refusal != nil && refusal.Flag != "" {
			t.Plan.Known.NeedHost(refusal)
			refusals, flags = append(refusals, refusal), append(flags, refusal.Flag)
		}
	}
	if len(refusals) > 0 {
		way := t.Plan.Hints().Supply(t.desk.page().Address, []string{verb.ArgScript.Label()}, refusals...)
		t.Answer.Note("the page's script would also need %s%s", strings.Join(flags, " "), way)
	}
}
