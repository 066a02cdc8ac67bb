package script

import (
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/note"
)

type dialogAnswer struct {
	accept bool
	text   string
}

// AnswerNextDialog sets the answer to the current page's next confirm or prompt, which is otherwise dismissed.
func (e *Engine) AnswerNextDialog(accept bool, text string) {
	e.affairsOf(e.group.Current).nextAnswer = &dialogAnswer{accept, text}
}

func (r *realm) ask(kind string, a args) dialogAnswer {
	own, message := r.engine.affairsOf(r.page), infra.Collapse(a.strOr(0, ""))
	switch answer := own.nextAnswer; {
	case !r.frame.Allows("allow-modals"):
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

func (r *realm) defineDialogs(c windows) {
	c.action("alert", 0, func(w *realm, a args) { w.ask("alert", a) })
	c.method("confirm", 0, func(w *realm, a args) Value { return boolean(w.ask("confirm", a).accept) })
	c.method("prompt", 0, func(w *realm, a args) Value {
		answer := w.ask("prompt", a)
		return optional(either(answer.text != "", answer.text, a.strOr(1, "")), answer.accept)
	})
}

func clip(text string, units int) string {
	if end := infra.Offset16(text, units); end < len(text) {
		return text[:end] + "…"
	}
	return text
}
