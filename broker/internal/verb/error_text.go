package verb

import (
	"slices"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Success starts the JSON of every answer.
type Success struct {
	OK        bool `json:"ok"`
	Untrusted bool `json:"untrusted,omitempty"`
}

// JSON returns the failure as the one line that --json prints.
func (e *Error) JSON() []byte {
	shown := *e
	shown.Message = safetext.Clean(e.Message)
	return phrase.JSON(struct {
		Success
		Error   *Error   `json:"error"`
		Session string   `json:"session,omitempty"`
		URL     string   `json:"url,omitempty"`
		Notes   []string `json:"notes,omitempty"`
	}{
		Success{Untrusted: e.Scene.FromPage || e.Scene.URL != ""}, &shown,
		e.Scene.Session, e.Scene.URL, slices.Concat(e.Scene.Notes, e.Scene.PageNotes),
	})
}

// Plain returns the failure as lines for a person or a model.
func (e *Error) Plain() string {
	text, fenced := "h5i: "+string(e.Code)+": "+safetext.Clean(e.Message)+"\n", phrase.Notes(e.Scene.PageNotes)
	if e.Scene.FromPage {
		text, fenced = "h5i: "+string(e.Code)+"\n", safetext.Clean(e.Message)+"\n"+fenced
	}
	if fenced != "" {
		text += safetext.Fence(e.Scene.Origin, fenced)
	}
	return text + phrase.Notes(e.Scene.Notes)
}

// Within returns the failure shortened so that it takes about so many bytes at most; 0 is no bound.
func (e *Error) Within(room int) *Error {
	if room == 0 || e == nil || len(e.JSON()) <= room {
		return e
	}
	short := *e
	// A hint is a command, and so is given whole or not at all.
	if len(short.Hint) > room/8 {
		short.Hint = ""
	}
	short.Message, short.Scene.URL = safetext.Abridge(e.Message, room/3), safetext.Clip(e.Scene.URL, room/8)
	short.Scene.Notes, short.Scene.PageNotes = phrase.FitNotes(e.Scene.Notes, room/6), phrase.FitNotes(e.Scene.PageNotes, room/8)
	return &short
}
