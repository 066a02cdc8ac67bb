package receipt

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// InvalidError names the first line of a receipt that is wrong.
type InvalidError struct {
	Line    uint64
	Problem string
}

func (e *InvalidError) Error() string {
	return fmt.Sprintf("the receipt is invalid at line %d: %s", e.Line, e.Problem)
}

// Summary describes the lines that were read and found good.
type Summary struct {
	Records uint64 `json:"records"`
	Head    string `json:"head"`           // the hash of the last of them
	Seal    *Seal  `json:"seal,omitempty"` // nil if unsealed
	CutOff  bool   `json:"cut_off"`        // an unfinished line follows, as after a crash
	Version int    `json:"-"`              // of the format, which every line shares
}

// Expect is what a verifier knows from outside the file. The chain alone
// cannot show that lines were removed from its end.
type Expect struct {
	Sealed bool
	Head   string // the final hash, if it is known
	Key    string // the public key that must have signed the seal, as KeyText writes it
}

// Verify checks a whole receipt. A fault in it is an *InvalidError.
func Verify(r io.Reader, expect Expect) (Summary, error) {
	return Read(r, expect, func(Record) {})
}

// Read is Verify that passes each record to visit, up to the first bad line.
// It holds one line in memory at a time, and a byte for each before it.
func Read(r io.Reader, expect Expect, visit func(Record)) (Summary, error) {
	var s Summary
	var past roles
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	lines.Split(splitAfterNewline)
	for lines.Scan() {
		line := lines.Bytes()
		if s.Seal != nil {
			return s, s.invalid("it follows the seal")
		}
		if line[len(line)-1] != '\n' {
			if err := s.checkUnfinished(line); err != nil {
				return s, err
			}
			s.CutOff = true
			break
		}
		record, err := s.parse(line)
		if err != nil {
			return s, err
		}
		if err := past.check(&record); err != nil {
			return s, s.invalid("%v", err)
		}
		past = past.add(&record)
		s.Records, s.Head, s.Seal, s.Version = record.Seq, hashLine(line), record.Seal, record.Version
		visit(record)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return s, s.invalid("it is longer than %d bytes", maxLine)
	case err != nil:
		return s, fmt.Errorf("cannot read the receipt: %w", err)
	case s.Records == 0 && !s.CutOff:
		return s, s.invalid("the file is empty")
	case expect.Sealed && s.Seal == nil:
		return s, s.invalid("the seal is missing, so the end was removed")
	case expect.Head != "" && expect.Head != s.Head:
		return s, &InvalidError{max(s.Records, 1), "its hash is not the final hash that the session ended with"}
	case expect.Key == "":
	case s.Seal == nil:
		return s, s.invalid("there is no seal, so nothing is signed: the session is live or died, or the end was removed")
	case s.Seal.Key == "":
		return s, &InvalidError{s.Records, "the seal is not signed"}
	case s.Seal.Key != expect.Key:
		return s, &InvalidError{s.Records, "the seal is signed by another key, " + s.Seal.Key}
	}
	return s, nil
}

// checkUnfinished refuses a last line that no crash could have left. What had
// not reached the disk reads as zeros.
func (s *Summary) checkUnfinished(line []byte) error {
	written, _, _ := bytes.Cut(line, []byte{0})
	if bytes.ContainsRune(written, '\r') {
		return s.invalid("it has a CR ending, so the file was saved as text; use an exact copy")
	}
	for version := cmp.Or(s.Version, Version); version <= cmp.Or(s.Version, LatestVersion); version++ {
		next := fmt.Appendf(nil, `{"v":%d,"seq":%d,"time":"`, version, s.Records+1)
		if bytes.HasPrefix(written, next) || bytes.HasPrefix(next, written) {
			return nil
		}
	}
	return s.invalid("it has no newline, and is not the beginning of the next record")
}

func splitAfterNewline(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, data[:i+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// invalid blames the line after those summarised.
func (s *Summary) invalid(format string, args ...any) error {
	return &InvalidError{s.Records + 1, fmt.Sprintf(format, args...)}
}

func (s *Summary) parse(line []byte) (Record, error) {
	var r Record
	err := json.Unmarshal(line, &r)
	switch {
	case r.Version > LatestVersion:
		return r, s.invalid("it has format version %d, and this h5i reads up to %d; use a newer h5i", r.Version, LatestVersion)
	case bytes.HasPrefix(line, []byte("\ufeff")), err == nil && bytes.HasSuffix(line, []byte("\r\n")):
		return r, s.invalid("it has a byte order mark or a CRLF ending, so the file was saved as text; use an exact copy")
	case err != nil:
		return r, s.invalid("it is not a record: %v", err)
	case r.Version < 1:
		return r, s.invalid("it has no format version")
	case s.Records > 0 && r.Version != s.Version:
		return r, s.invalid("it has format version %d, and the lines before it have %d", r.Version, s.Version)
	case r.Seq != s.Records+1:
		return r, s.invalid("it is record %d, so lines were removed, added or moved", r.Seq)
	case r.Prev != s.Head && s.Records == 0:
		return r, s.invalid("the first line names a line before it")
	case r.Prev != s.Head:
		return r, &InvalidError{s.Records, fmt.Sprintf("its hash is not the one that line %d holds, so one of the two was changed", r.Seq)}
	}
	// One spelling for each record: no unknown, repeated or recased key can
	// make two readers see different things.
	canonical, err := encode(&r)
	if err != nil {
		return r, s.invalid("%v", err)
	}
	if !bytes.Equal(canonical, line) {
		return r, s.invalid("it has a key or a spelling that h5i does not write")
	}
	if r.Seal != nil && !r.signatureHolds() {
		return r, s.invalid("the seal's signature does not match, so the receipt was changed after it was signed")
	}
	return r, nil
}
