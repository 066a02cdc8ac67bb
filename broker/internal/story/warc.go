package story

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"h5i.dev/h5i/sandbox/host/safetext"
)

// warcRecord is one of WARC 1.1 (ISO 28500:2017).
type warcRecord struct {
	kind        string
	id          string
	time        time.Time
	fields      []string // further lines of its header
	contentType string
	head, body  []byte
}

// WARC writes each recorded exchange that came from the network, as a request and a response.
func (s *Story) WARC(to io.Writer, version string) error {
	start := s.Events[0]
	info := warcRecord{kind: "warcinfo", id: s.warcID(1, "warcinfo"), time: start.Time, contentType: "application/warc-fields"}
	info.head = fmt.Appendf(nil, "software: h5i %s\r\nformat: WARC File Format 1.1\r\nisPartOf: %s\r\ndescription: %s %s\r\n",
		version, start.Start.Session, "Bodies are decoded, secrets and cookies are masked, and a request has only its Content-Type.",
		strings.Join(strings.Fields(s.Verdict()), " "))
	if _, err := to.Write(info.bytes()); err != nil {
		return err
	}
	for _, row := range s.requests {
		x, isKept := s.exchange(row.Seq)
		if !isKept || x.Head == nil || x.Cached {
			continue
		}
		request, response := s.warcPair(row, x)
		if _, err := to.Write(append(response.bytes(), request.bytes()...)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Story) warcPair(row Request, x recordedExchange) (request, response warcRecord) {
	target := strings.ReplaceAll(row.URL, " ", "%20")
	_, rest, _ := strings.Cut(target, "://")
	host, path, _ := strings.Cut(rest, "/")
	at := s.Events[row.Seq-1].Time

	status := fmt.Sprintf("HTTP/1.1 %d %s", x.Head.Status, cmp.Or(safetext.Line(x.Head.StatusText), http.StatusText(x.Head.Status)))
	response = warcRecord{
		kind: "response", id: s.warcID(row.Seq, "response"), time: at, contentType: "application/http; msgtype=response",
		fields: []string{"WARC-Target-URI: " + target}, head: httpHead(status, x.header()), body: x.body,
	}
	if x.Whole {
		response.fields = append(response.fields, "WARC-Payload-Digest: "+warcDigest(x.body))
	} else {
		response.fields = append(response.fields, "WARC-Truncated: unspecified")
	}

	header := http.Header{"Host": {host}}
	if x.sent != nil {
		header["Content-Type"], header["Content-Length"] = []string{x.SentType}, []string{fmt.Sprint(len(x.sent))}
	}
	request = warcRecord{
		kind: "request", id: s.warcID(row.Seq, "request"), time: at, contentType: "application/http; msgtype=request",
		fields: []string{"WARC-Target-URI: " + target, "WARC-Concurrent-To: " + response.id},
		head:   httpHead(row.Method+" /"+path+" HTTP/1.1", header), body: x.sent,
	}
	if x.SentWithheld {
		request.fields = append(request.fields, "WARC-Truncated: unspecified")
	}
	return request, response
}

// httpHead relies on Header.Write, which leaves out a name that is no token and keeps a value on its line.
func httpHead(firstLine string, header http.Header) []byte {
	head := bytes.NewBufferString(firstLine + "\r\n")
	_ = header.Write(head) // a buffer takes all
	return append(head.Bytes(), "\r\n"...)
}

// warcID is a UUID of version 8 that is the same each time the session is written.
func (s *Story) warcID(seq uint64, kind string) string {
	id := sha256.Sum256(fmt.Appendln(nil, s.Events[0].Start.Session, seq, kind))
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80
	return fmt.Sprintf("<urn:uuid:%x-%x-%x-%x-%x>", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}

func warcDigest(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256:" + base32.StdEncoding.EncodeToString(sum[:])
}

func (r warcRecord) bytes() []byte {
	block := append(r.head, r.body...) //nolint:gocritic // the head is not used again
	lines := []string{
		"WARC/1.1", "WARC-Type: " + r.kind, "WARC-Record-ID: " + r.id, "WARC-Date: " + r.time.UTC().Format(time.RFC3339Nano),
	}
	lines = append(lines, r.fields...)
	lines = append(lines, "WARC-Block-Digest: "+warcDigest(block), "Content-Type: "+r.contentType, fmt.Sprint("Content-Length: ", len(block)))
	return fmt.Appendf(nil, "%s\r\n\r\n%s\r\n\r\n", strings.Join(lines, "\r\n"), block)
}
