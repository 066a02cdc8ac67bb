package story

import (
	"net/http"
	"strconv"

	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// CheckRecording verifies the parts that the receipt names, and has reports show them. The archive must stay open meanwhile.
func (s *Story) CheckRecording(archive *recording.Archive) {
	recorded := archive.Recording(s.Events)
	if recorded.IsEmpty() {
		return
	}
	var err error
	if s.parts, err = recorded.Verify(); err != nil {
		s.Damage = safetext.Line(err.Error())
		return
	}
	s.recorded = recorded
}

// IsRecorded reports whether there is a recording, and it is whole.
func (s *Story) IsRecorded() bool { return s.recorded != nil }

// Holds reports whether neither the receipt nor its recording has been found changed.
func (s *Story) Holds() bool { return s.Invalid == nil && s.Damage == "" }

func (s *Story) recordingVerdict() string {
	switch {
	case s.Damage != "":
		return "The RECORDING IS INVALID: " + s.Damage + ". Nothing of it is shown. To move a receipt with its recording, use export.\n"
	case s.recorded == nil:
		return ""
	}
	omitted := 0
	for _, r := range s.Events {
		if r.Kept != nil && r.Kept.Omitted != "" {
			omitted++
		}
	}
	return "The recording's " + counted(s.parts, "part") + " match the chain." +
		when(omitted > 0, " It leaves out "+strconv.Itoa(omitted)+" of the verbs and requests.") + "\n"
}

// recordedExchange is what was kept of a request.
type recordedExchange struct {
	*recording.Exchange
	sent, body []byte
}

// exchange returns false if nothing was kept. CheckRecording has read every part, so one that fails now counts as that.
func (s *Story) exchange(seq uint64) (x recordedExchange, isKept bool) {
	if x.Exchange, _ = recording.Decode[recording.Exchange](s.recorded, seq, recording.ExchangePart); x.Exchange == nil {
		return x, false
	}
	var sentErr, bodyErr error
	x.sent, sentErr = s.recorded.Content(seq, recording.SentPart)
	x.body, bodyErr = s.recorded.Content(seq, recording.BodyPart)
	return x, sentErr == nil && bodyErr == nil
}

// header returns the response's, as it fits the decoded body, and with no cookie's value.
func (x recordedExchange) header() http.Header {
	header := x.Head.Header()
	for i, line := range header["Set-Cookie"] {
		header["Set-Cookie"][i] = recording.WithoutCookieValue(line)
	}
	header.Del("Content-Encoding")
	header.Del("Transfer-Encoding")
	if x.Method != http.MethodHead {
		header.Set("Content-Length", strconv.Itoa(len(x.body)))
	}
	return header
}
