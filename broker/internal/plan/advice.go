package plan

import (
	"h5i.dev/h5i/engine/note"
)

// Advice returns the way on from what a page has told, as the end of a sentence, or "".
func (p *Plan) Advice(kind note.Kind) string {
	switch kind {
	case note.ScriptOff:
		if !p.Lasts() {
			return "; read it with --script"
		}
		return "; open it with --new --script"
	case note.Sandboxed:
		return "; the site chose that, and no flag lifts it"
	case note.SandboxedLink:
		return "; use `navigate` with its URL"
	case note.ScriptTooLong:
		return "; --script-timeout and --timeout allow longer"
	case note.UncaughtErrors:
		return p.inSession("`console` lists them")
	case note.BusyWithRequest, note.BusyWithScript:
		return p.inSession("`wait` gives it more time")
	case note.MoreMissing:
		return p.inSession("`requests` lists them")
	case note.Refresh:
		return p.inSession("`navigate` or `wait --url` goes there")
	case note.TypingUnread:
		return "; `find` or `text` shows what it holds"
	case note.TypingChanged:
		return "; a snapshot shows what the field holds"
	case note.FileChooser:
		return "; give it a file with `upload`, on the same target or on body"
	case note.Picker:
		return "; give the field its value with `type`"
	case note.DialogUnanswered:
		return "; to accept it, run `dialog accept` and repeat the action"
	case note.OutOfReach:
		return "; open what holds it, or use the keyboard, as with `press Enter --target`"
	case note.OutOfTime:
		return "; --timeout allows longer"
	case note.OutOfMemory:
		return "; a session that is opened with a larger --max-memory allows more"
	case note.PagesUnread:
		return "; --pages goes on from there"
	case note.MainInDoubt:
		return "; --selector names a part"
	case note.EmptyScope:
		return "; leave out --selector to see the whole page"
	}
	return ""
}

// inSession is advice that takes another verb, for which a read is over too soon.
func (p *Plan) inSession(advice string) string {
	if !p.Lasts() {
		return "; in a session that `open` starts, " + advice
	}
	return "; " + advice
}
