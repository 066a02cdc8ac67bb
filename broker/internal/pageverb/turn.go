// Package pageverb carries out the verbs that read a page or act on it. Each turns its
// arguments into calls on a tab, and the replies into an answer. None can touch the session.
package pageverb

import (
	"sync"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/clean"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/recent"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// Turn is a verb that has passed the gate, with all that it may touch.
type Turn struct {
	Verb   *verb.Verb
	Args   verb.Values
	Caller verb.Caller
	Seq    uint64 // of its record in the receipt
	Plan   *plan.Plan
	Clean  clean.Cleaner
	Page   *tab.Driver
	Memory *Memory
	Answer *answer.Answer
	// Responses are those that the session's pages have lately read.
	Responses *recent.Responses
	// Record appends to the receipt. Its error is the verb's failure.
	Record func(receipt.Event) error
	// Files are those that the verb gave the page. A replay sets them, and then reads none of the host's.
	Files []wire.File
	// Picture is the screenshot that it took.
	Picture []byte
}

// Memory is what these verbs keep from one turn to the next. Its zero value is empty.
type Memory struct {
	snapshots snapshots
	site      siteActions
}

// Handler carries out a verb.
type Handler func(*Turn) error

// Find returns the handler of a verb, or nil if it is not one of this package's.
func Find(name string) Handler { return handlers()[name] }

var handlers = sync.OnceValue(func() map[string]Handler {
	return map[string]Handler{
		"navigate": Navigate, "back": traverse(-1), "forward": traverse(1), "reload": traverse(0),
		"tabs": listTabs, "tab": manageTab,

		"snapshot": snapshot, "find": find, "extract": extract, "screenshot": screenshot,
		"markdown": readAs(wire.Markdown), "text": readAs(wire.PlainText), "html": readAs(wire.HTML),

		"click": point, "hover": point, "drag": point, "resize": resize,
		"check": onTarget, "uncheck": onTarget, "submit": onTarget,
		"type": typeText, "press": press, "select": choose, "scroll": scroll, "upload": upload,

		"wait": wait, "console": console, "dialog": dialog, "eval": eval, "response": response,

		"actions": actions, "workflow": workflow,
	}
})

// Lacks refuses something that a flag of open would have permitted.
func (t *Turn) Lacks(what string, flag verb.Arg) *verb.Error {
	return t.Plan.Hints().Lacks(what, flag, t.Page.Tab().Address())
}

// origin returns that of the page, which must be loaded.
func (t *Turn) origin() string { return t.Page.Tab().Location().Origin() }
