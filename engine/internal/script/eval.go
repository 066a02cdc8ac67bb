package script

import (
	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/script/lower"
	"h5i.dev/h5i/engine/note"
)

// evaluation is the outcome of one Eval.
type evaluation struct {
	settled bool
	result  string
	err     error
}

// Eval runs source in the top frame, waits for its value if that is a promise, and returns it as JSON.
func (e *Engine) Eval(source string) (string, error) {
	r, ev := e.realmOf(e.group.Current.Top), new(evaluation)
	fail := func(thrown Value) { ev.settled, ev.err = true, page.Fail(page.ScriptError, "%s", r.inspect(thrown, 0)) }
	succeed := func(value Value) {
		if thrown := r.vm.Try(func() { ev.result, ev.settled = r.toJSON(value), true }); thrown != nil {
			fail(thrown.Value())
		}
	}
	r.run(func() {
		r.then(r.promised(func() Value { return r.execute(lower.Console("eval", source)) }), succeed, fail)
	})
	if !ev.settled && e.stopped {
		cause := either(e.faulted, "of a fault in h5i", "it ran too long or recursed too deeply")
		return "", page.Fail(page.ScriptError, "the script was stopped, because %s", cause)
	}
	e.advanceLoaders()
	r.evaluation = ev
	return e.AwaitEval()
}

// AwaitEval waits for the value of the page's latest Eval. It fails with note.AwaitsWindows
// if the host has to see to other windows first, and may then be called again.
func (e *Engine) AwaitEval() (string, error) {
	p := e.group.Current
	ev := e.realmOf(p.Top).evaluation
	if ev != nil {
		if err := p.RunUntil(func() bool { return ev.settled || p.AwaitsHost() }, "the script's promise"); err != nil {
			return "", err
		}
		if !ev.settled && !p.IsLeaving() {
			return "", page.FailBecause(note.AwaitsWindows, page.Timeout, "gave up waiting for the script's promise, which other windows keep busy")
		}
	}
	p.Settle()
	if ev == nil || !ev.settled {
		p.Note(note.Note{Kind: note.ValueLost})
		return "null", nil
	}
	return ev.result, ev.err
}

func (r *realm) toJSON(value Value) string {
	replacer := r.function("", 0, func(_ Value, a args) Value {
		value := a.at(1)
		if _, isNode := unwrap[*dom.Node](value); isNode || goja.IsBigInt(value) || isFunction(value) {
			return str(r.inspect(value, 0))
		}
		if object, ok := value.(*goja.Object); ok && r.frameBehind(object) != nil {
			return str("[object Window]")
		}
		if _, isList := unwrap[indexed](value); isList {
			return r.array(sequence(r, value, itself)...)
		}
		return value
	})
	if text := r.helper("stringify", value, replacer); text != undefined {
		return text.String()
	}
	return "null"
}
