package script

import (
	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/script/lower"
	"h5i.dev/h5i/engine/note"
)

// Eval runs source in the top frame, waits for its value if that is a promise, and returns it as JSON.
func (e *Engine) Eval(source string) (result string, err error) {
	r, settled := e.realmOf(e.group.Current.Top), false
	fail := func(thrown Value) { settled, err = true, page.Fail(page.ScriptError, "%s", r.inspect(thrown, 0)) }
	r.run(func() {
		r.then(r.promised(func() Value { return r.execute(lower.Console("eval", source)) }), func(value Value) {
			if thrown := r.vm.Try(func() { result, settled = r.toJSON(value), true }); thrown != nil {
				fail(thrown.Value())
			}
		}, fail)
	})
	if !settled && e.stopped {
		cause := either(e.faulted, "of a fault in h5i", "it ran too long or recursed too deeply")
		return "", page.Fail(page.ScriptError, "the script was stopped, because %s", cause)
	}
	e.advanceLoaders()
	if waitErr := e.group.Current.RunUntil(func() bool { return settled }, "the script's promise"); waitErr != nil {
		return "", waitErr
	}
	if e.group.Current.Settle(); !settled {
		e.group.Current.Note(note.Note{Kind: note.ValueLost})
	}
	return either(settled, result, "null"), err
}

func (r *realm) toJSON(value Value) string {
	replacer := r.function("", 0, func(_ Value, a args) Value {
		value := a.at(1)
		if _, isNode := unwrap[*dom.Node](value); isNode || goja.IsBigInt(value) || isFunction(value) {
			return str(r.inspect(value, 0))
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
