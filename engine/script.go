package engine

import (
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/script"
	"h5i.dev/h5i/engine/note"
)

// ConsoleEntry is a console call or an uncaught error.
type ConsoleEntry = script.ConsoleEntry

// Eval runs script in the top document, and returns its value as JSON.
func (p *Page) Eval(source string) (string, error) {
	if p.script == nil {
		return "", page.FailBecause(note.ScriptOff, page.Usage, "script is off")
	}
	p.page.CatchUp()
	return p.script.Eval(source)
}

// AwaitEval goes on with an Eval that failed with the cause note.AwaitsWindows.
func (p *Page) AwaitEval() (string, error) {
	if p.script == nil {
		return p.Eval("")
	}
	return p.script.AwaitEval()
}

// Console returns what the page has logged.
func (p *Page) Console(thenClear bool) []ConsoleEntry {
	if p.script == nil {
		return nil
	}
	p.page.CatchUp()
	return p.script.Console(thenClear)
}

// AnswerNextDialog sets the answer to the next confirm or prompt, which is otherwise dismissed.
func (p *Page) AnswerNextDialog(accept bool, text string) {
	if p.script != nil {
		p.script.AnswerNextDialog(accept, text)
	}
}
