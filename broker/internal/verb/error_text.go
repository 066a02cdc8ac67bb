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
