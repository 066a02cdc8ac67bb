package recording

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/renderer/wire"
)

// Journal records the calls of one Run, or plays them. A nil Journal does neither.
type Journal struct {
	playing bool
	rewrite func(string) string // scrubs what is recorded, or puts stand-ins into what is played
	began   time.Time           // of what is played

	mu    sync.Mutex
	calls []Call
	open  Call // that is being played
}

// NewJournal starts recording calls.
func NewJournal(scrub func(string) string) *Journal { return &Journal{rewrite: scrub} }

// Calls returns those that have been recorded.
func (j *Journal) Calls() []Call {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.calls)
}

// kindOf names what a call asks for.
func kindOf(call *wire.Call) string {
	for field, value := range reflect.ValueOf(call).Elem().Fields() {
		if value.Kind() == reflect.Pointer && !value.IsNil() && field.Name != "News" && field.Name != "Tape" {
			return field.Name
		}
	}
	return "Settle"
}

// Begin comes before a call is sent, and may give it a tape.
func (j *Journal) Begin(call *wire.Call) {
	if j == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	kind := kindOf(call)
	if !j.playing {
		j.calls = append(j.calls, Call{Kind: kind})
		return
	}
	j.open = Call{}
	if i := slices.IndexFunc(j.calls, func(c Call) bool { return c.Kind == kind }); i >= 0 {
		j.open, j.calls = j.calls[i], j.calls[i+1:]
	}
	call.Tape = (*wire.Tape)(j.open.Tape)
	if call.Tape == nil { // an empty tape keeps the page's clock in the recording's day
		call.Tape = &wire.Tape{Budget: call.Budget, Began: j.began.UnixMicro()}
	}
}

// End takes the tape of the latest call's reply.
func (j *Journal) End(reply *wire.Reply) {
	if j == nil || j.playing {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.calls[len(j.calls)-1].Tape = (*Tape)(reply.Tape)
}

// Answer returns the answer that a page is to get. Cookies and storage are recorded as script reads
// them, since they can come from another session, expire, or be set while the page runs.
func (j *Journal) Answer(question *wire.Question, live *wire.Answer) *wire.Answer {
	if j == nil || question.CookiesFor == "" && question.Storage == nil {
		return live
	}
	of := "cookies"
	if area := question.Storage; area != nil {
		of = fmt.Sprintf("%s session=%t indexed=%t", area.Origin, area.Session, area.Indexed)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.playing {
		return j.playLookup(of, live)
	}
	lookup := &Lookup{Of: of, Cookies: []byte(j.rewrite(live.Cookies))}
	for _, item := range live.Items {
		lookup.Items = append(lookup.Items, []byte(j.rewrite(item.Key)), []byte(j.rewrite(item.Value)))
	}
	latest := &j.calls[len(j.calls)-1]
	latest.Lookups = append(latest.Lookups, lookup)
	return live
}

func (j *Journal) playLookup(of string, live *wire.Answer) *wire.Answer {
	if len(j.open.Lookups) == 0 || j.open.Lookups[0] == nil || j.open.Lookups[0].Of != of {
		return live
	}
	lookup := j.open.Lookups[0]
	j.open.Lookups = j.open.Lookups[1:]
	answer := &wire.Answer{Cookies: j.rewrite(string(lookup.Cookies))}
	for i := 0; i+1 < len(lookup.Items); i += 2 {
		key, value := j.rewrite(string(lookup.Items[i])), j.rewrite(string(lookup.Items[i+1]))
		answer.Items = append(answer.Items, wire.StorageItem{Key: key, Value: value})
	}
	return answer
}
