package story

import (
	"bytes"
	"encoding/base64"
	"strings"

	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// longestShown of one answer or body is in the report. An answer has 40,000 bytes unless more is asked for.
const longestShown = 100_000

// seen returns what the verb with a seq answered, if that was recorded.
func (s *Story) seen(verb uint64) markup {
	if why := s.recorded.Omitted(verb); why != "" {
		return el("p class=quiet", "Its answer was not recorded: "+why+".")
	}
	answer, _ := s.recorded.Content(verb, recording.AnswerPart)
	if answer == nil {
		return ""
	}
	parts := []markup{el("summary", "What the agent saw")}
	if picture, _ := s.recorded.Content(verb, recording.PicturePart); bytes.HasPrefix(picture, []byte("\x89PNG")) {
		encoded := base64.StdEncoding.EncodeToString(picture)
		answer = bytes.Replace(answer, []byte(encoded), []byte("…"), 1)
		parts = append(parts, markup(`<img alt="The screenshot" src="data:image/png;base64,`+encoded+`">`))
	}
	return el("details class=seen", append(parts, el("pre", asShown(answer)))...)
}

// sentBody returns the body of the request with a seq, if that was recorded.
func (s *Story) sentBody(request uint64) markup {
	body, _ := s.recorded.Content(request, recording.SentPart)
	if body == nil {
		return ""
	}
	return el("details class=seen", el("summary", "What was sent"), el("pre", asShown(body)))
}

func asShown(content []byte) string {
	return safetext.Visible(safetext.Abridge(strings.TrimSuffix(string(content), "\n"), longestShown))
}
