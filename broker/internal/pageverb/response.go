package pageverb

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/charset"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/recent"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/sandbox/host/safetext"
)

func response(t *Turn) error {
	seq := t.Args.Count(verb.ArgSeq)
	kept, found := t.Responses.Find(uint64(seq))
	if !found {
		failure := verb.Errorf(verb.NoMatch, "no body is kept for request %d. Only the latest %d responses, or %d MB, that the page's "+
			"script fetched and could read are kept: no document, redirect or opaque response, and none from before the end of a login",
			seq, recent.MaxBodies, recent.MaxTotal>>20)
		return verb.Hint(failure, "See the requests", t.Plan.Command("requests"))
	}
	kind, _ := web.ParseMediaType(kept.ContentType)
	body := kept.Body
	if encoding, _ := charset.Lookup(kind.Parameter("charset")); encoding != nil {
		body, _ = encoding.NewDecoder().Bytes(body) // which replaces what it cannot read
	}
	if bytes.IndexByte(body, 0) >= 0 {
		return verb.Errorf(verb.NotActionable, "the body of request %d is not text", seq)
	}
	text := t.Clean.Text(string(body))
	if cleaned, err := t.Clean.JSON(body); err == nil {
		text = string(cleaned)
	} else if !kept.Whole {
		text = withoutOpenEnd(text)
	}
	if !kept.Whole {
		t.Answer.Note("this is only the start of the body: the rest has not come, or is past the %d MB that is kept", recent.MaxBody>>20)
	}
	return t.Answer.ShowResponse(answer.Response{
		Seq: kept.Seq, Method: t.Clean.Line(kept.Method), URL: safetext.Clip(t.Clean.Record(kept.URL), 2048),
		Status: kept.Status, Type: safetext.Clip(t.Clean.Line(kind.Essence), 100),
	}, text)
}

// withoutOpenEnd drops the end of a body that stops short, since scrubbing cannot know the first half of a secret.
func withoutOpenEnd(text string) string {
	const longestSecret = 16 << 10
	if strings.HasSuffix(text, "\n\n") { // as each event of a stream does
		return text
	}
	return strings.ToValidUTF8(text[:max(len(text)-longestSecret, strings.LastIndex(text, "\n\n"), 0)], "")
}
