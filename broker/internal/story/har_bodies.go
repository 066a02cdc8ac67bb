package story

import (
	"encoding/base64"
	"maps"
	"slices"
	"unicode/utf8"

	"h5i.dev/h5i/broker/internal/recording"
)

type (
	harPostData struct {
		Type     string `json:"mimeType"`
		Text     string `json:"text"`
		Encoding string `json:"_encoding,omitempty"` // HAR has no way of its own for a binary request
	}
	// harSocketMessage is as Chromium writes it.
	harSocketMessage struct {
		Type   string `json:"type"`
		Time   int64  `json:"time"`
		Opcode int    `json:"opcode"`
		Data   string `json:"data"`
	}
)

// harText returns a body as JSON can hold it.
func harText(body []byte) (text, encoding string) {
	if utf8.Valid(body) {
		return string(body), ""
	}
	return base64.StdEncoding.EncodeToString(body), "base64"
}

// addRecorded fills in what --record kept of an entry.
func (s *Story) addRecorded(entry *harEntry) {
	x, isKept := s.exchange(entry.Seq)
	if why := s.recorded.Omitted(entry.Seq); why != "" {
		entry.Response.Content.Comment = "not recorded: " + why
	}
	if !isKept {
		return
	}
	if x.sent != nil {
		entry.Request.Headers = []harPair{{"Content-Type", x.SentType}}
		entry.Request.Post = &harPostData{Type: x.SentType}
		entry.Request.Post.Text, entry.Request.Post.Encoding = harText(x.sent)
	}
	if x.Head == nil {
		return
	}
	header, content := x.header(), &entry.Response.Content
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			entry.Response.Headers = append(entry.Response.Headers, harPair{name, value})
		}
	}
	content.Size, content.Comment = int64(len(x.body)), when(!x.Whole, "only as much as was read")
	content.Text, content.Encoding = harText(x.body)
	if messages, _ := recording.Decode[[]recording.Message](s.recorded, entry.Seq, recording.MessagesPart); messages != nil {
		entry.Messages = harMessages(*messages, entry.Started.Unix())
	}
}

// harMessages gives each the time of the handshake. Its own is in the receipt.
func harMessages(messages []recording.Message, opened int64) (shown []harSocketMessage) {
	const text, binary = 1, 2
	for _, m := range messages {
		message := harSocketMessage{Type: "receive", Time: opened, Opcode: text, Data: string(m.Data)}
		if m.Sent {
			message.Type = "send"
		}
		if m.Binary {
			message.Opcode, message.Data = binary, base64.StdEncoding.EncodeToString(m.Data)
		}
		if m.CloseCode == 0 && m.Error == "" {
			shown = append(shown, message)
		}
	}
	return shown
}
