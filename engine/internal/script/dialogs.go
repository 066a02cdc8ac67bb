package script

import (
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/note"
)

type dialogAnswer struct {
	accept     bool
	text       string
	mayBeEmpty bool // or else no text stands for the prompt's own
}

// AnswerNextDialog sets the answer to the current page's next confirm or prompt, which is otherwise dismissed.
func (e *Engine) AnswerNextDialog(accept bool, text string) {
	e.affairsOf(e.group.Current).nextAnswer = &dialogAnswer{accept: accept, text: text}
}

func (r *realm) ask(kind string, a args) dialogAnswer {
	own, message := r.engine.affairsOf(r.page), infra.Collapse(a.strOr(0, ""))
	switch answer := own.nextAnswer; {
	case r.frame.IsSandboxed(page.SandboxModals):
		r.frame.NoteSandboxed(page.SandboxModals, "a dialog was not shown")
	case r.page.CanAsk():
		return r.engine.askPerson(r.frame, page.Question{Kind: kind, Message: a.strOr(0, ""), Value: either(kind == "prompt", a.strOr(1, ""), "")})
	case kind == "alert":
		r.page.Note(note.Note{Kind: note.Alert, Subject: message})
	case answer == nil:
		r.page.Note(note.Note{Kind: note.DialogUnanswered, Subject: message, Detail: kind})
	default:
		own.nextAnswer = nil
		r.page.Note(note.Note{Kind: either(answer.accept, note.DialogAccepted, note.DialogDismissed), Subject: message, Detail: kind})
		return *answer
	}
	return dialogAnswer{}
}

// askPerson waits for an answer, and does not count that as the script's own time.
func (e *Engine) askPerson(f *page.Frame, question page.Question) dialogAnswer {
	e.watchdog.stop()
	answer := e.group.Ask(f, question)
	e.watchRealms()
	return dialogAnswer{accept: answer.Accept, text: answer.Text, mayBeEmpty: true}
}

func (r *realm) defineDialogs(c windows) {
	c.action("alert", 0, func(w *realm, a args) { w.ask("alert", a) })
	c.method("confirm", 0, func(w *realm, a args) Value { return boolean(w.ask("confirm", a).accept) })
	c.method("prompt", 0, func(w *realm, a args) Value {
		answer := w.ask("prompt", a)
		return optional(either(answer.text != "" || answer.mayBeEmpty, answer.text, a.strOr(1, "")), answer.accept)
	})
}

func clip(text string, units int) string {
	if end := infra.Offset16(text, units); end < len(text) {
		return text[:end] + "…"
	}
	return text
}
