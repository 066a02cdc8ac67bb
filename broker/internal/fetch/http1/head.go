package http1

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// maxStray bytes may come before the status line, such as a line break that the previous response left behind.
const maxStray = 4

// untilClosed is the length of a body whose end only the connection's shows.
const untilClosed = -1

// head is a response up to its body.
type head struct {
	minor  int // of the version: 0 or 1
	status int
	reason string
	header http.Header

	length   int64
	chunked  bool
	reusable bool // once the body has been read, the connection may take another request
}

func (h *head) response(request *http.Request) *http.Response {
	return &http.Response{
		Status: fmt.Sprint(h.status, " ", h.reason), StatusCode: h.status, Header: h.header, ContentLength: h.length, Request: request,
		Proto: fmt.Sprint("HTTP/1.", h.minor), ProtoMajor: 1, ProtoMinor: h.minor,
	}
}

// readHead reads up to the body of the final response to a request.
func readHead(in *bufio.Reader, request *http.Request, options Options) (*head, error) {
	for room := options.MaxHead; ; options.DefaultPort = false {
		found, err := skipToStatusLine(in)
		switch {
		case err != nil:
			return nil, err
		case !found && options.DefaultPort:
			return &head{status: http.StatusOK, reason: "OK", header: http.Header{}, length: untilClosed}, nil
		case !found:
			return nil, errors.New("malformed HTTP response: it does not start with a status line, so the port may be for another protocol")
		}
		text, err := readLines(in, room)
		wasCut := errors.Is(err, io.EOF) && !options.TLS
		switch {
		case errors.Is(err, bufio.ErrTooLong):
			return nil, fmt.Errorf("the response's headers exceeded %d KB", options.MaxHead>>10)
		case err != nil && !wasCut:
			return nil, err
		case strings.Contains(text, "\x00"):
			return nil, errors.New("malformed HTTP response: its headers hold a NUL byte")
		}
		room -= len(text)
		h := parseHead(text)
		isUpgrade := h.status == http.StatusSwitchingProtocols && request.Header.Get("Upgrade") != ""
		if h.status/100 != 1 || isUpgrade {
			return h, h.settleFraming(request.Method)
		}
	}
}

// skipToStatusLine reads nothing away unless it finds one.
func skipToStatusLine(in *bufio.Reader) (found bool, _ error) {
	const start = "http"
	for stray := range maxStray + 1 {
		seen, err := in.Peek(stray + len(start))
		if err != nil {
			return false, err
		}
		if bytes.EqualFold(seen[stray:], []byte(start)) {
			_, err = in.Discard(stray)
			return true, err
		}
	}
	return false, nil
}

// readLines reads up to and including an empty line. A line feed ends a line, with or without a carriage return.
func readLines(in *bufio.Reader, room int) (string, error) {
	var text strings.Builder
	for atStart := true; ; {
		piece, err := in.ReadSlice('\n')
		if text.Len()+len(piece) > room {
			return "", bufio.ErrTooLong
		}
		text.Write(piece)
		isEmpty := atStart && (string(piece) == "\n" || string(piece) == "\r\n")
		if isEmpty || err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return text.String(), err
		}
		atStart = err == nil
	}
}

const blanks = " \t"

// parseHead makes what it can of a head. A line that is no header is left out.
func parseHead(text string) *head {
	lines := strings.FieldsFunc(text, func(char rune) bool { return char == '\r' || char == '\n' })
	h := parseStatusLine(lines[0])
	h.header = make(http.Header, len(lines))
	for lines = lines[1:]; len(lines) > 0; {
		name, value, hasColon := strings.Cut(lines[0], ":")
		folded := 1
		for folded < len(lines) && strings.IndexByte(blanks, lines[folded][0]) >= 0 {
			lines[folded] = strings.TrimLeft(lines[folded], blanks)
			folded++
		}
		if folded > 1 {
			value += " " + strings.Join(lines[1:folded], " ")
		}
		if name = strings.TrimRight(name, blanks); hasColon && httpguts.ValidHeaderFieldName(name) {
			h.header.Add(name, strings.Trim(value, blanks))
		}
		lines = lines[folded:]
	}
	return h
}

// parseStatusLine takes a missing status for 200, and a version that it cannot read for 1.0.
func parseStatusLine(line string) *head {
	const digits = "0123456789"
	h := &head{status: http.StatusOK}
	version, rest, _ := strings.Cut(line, " ")
	if _, number, _ := strings.Cut(version, "/"); len(number) >= 3 && strings.Trim(number[:3], digits) == "." && number[:3] >= "1.1" {
		h.minor = 1
	}
	rest = strings.TrimLeft(rest, " ")
	reason := strings.TrimLeft(rest, digits)
	if code := rest[:len(rest)-len(reason)]; code != "" {
		status, _ := strconv.ParseInt(code, 10, 32) // which is the largest, if it is too long
		h.status, h.reason = int(status), strings.Trim(reason, " ")
	}
	return h
}

// settleFraming is RFC 9112, section 6.3: how the body ends, and whether another response may follow it.
func (h *head) settleFraming(method string) error {
	codings, lengths := h.list("Transfer-Encoding"), slices.Compact(h.list("Content-Length"))
	h.chunked = h.minor == 1 && slices.Contains(codings, "chunked")
	// Two that differ are the mark of a response that someone has slipped into another.
	if len(lengths) > 1 && !h.chunked {
		return errors.New("the response has multiple Content-Length headers that differ")
	}
	for _, name := range []string{"Location", "Content-Disposition"} {
		if values := h.header[name]; slices.ContainsFunc(values, func(value string) bool { return value != values[0] }) {
			return fmt.Errorf("the response has multiple %s headers that differ", name)
		}
	}
	h.length = untilClosed
	if len(lengths) == 1 && !h.chunked {
		if length, err := strconv.ParseUint(lengths[0], 10, 63); err == nil {
			h.length = int64(length)
		}
	}
	// Whatever stands between here and the server may have found another end to such a body.
	isDoubtful := len(codings) > 0 && (!h.chunked || len(codings) > 1 || len(lengths) > 0)
	switch {
	case method == http.MethodHead, h.status == http.StatusNoContent, h.status == http.StatusNotModified:
		h.length, h.chunked = 0, false
	case h.status == http.StatusResetContent: // which must have no body, and may be framed as if it had
		isDoubtful = isDoubtful || h.length != 0
		h.length, h.chunked = 0, false
	}
	wishes := append(h.list("Connection"), h.list("Proxy-Connection")...)
	staysOpen := !slices.Contains(wishes, "close") && (h.minor == 1 || slices.Contains(wishes, "keep-alive"))
	h.reusable = staysOpen && !isDoubtful && (h.chunked || h.length != untilClosed)
	return nil
}

// list returns the items, in lower case, of a header that is a list with commas.
func (h *head) list(name string) (items []string) {
	for _, line := range h.header[name] {
		for item := range strings.SplitSeq(line, ",") {
			if item = strings.Trim(item, blanks); item != "" {
				items = append(items, strings.ToLower(item))
			}
		}
	}
	return items
}
