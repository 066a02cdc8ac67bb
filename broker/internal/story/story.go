// Package story turns a receipt, live or ended, into what `requests` and
// `audit` show. Its text quotes pages, so the caller fences it.
package story

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Story is a receipt as far as it is good, with its text made safe to show.
type Story struct {
	Events  []receipt.Record // in order, for `audit --json`
	Summary receipt.Summary
	Invalid *receipt.InvalidError // why Events stops short, or nil
	Signer  string                // what the caller knows of the seal's key
	Damage  string                // what is wrong with the recording, once that has been checked

	recorded *recording.Recording // nil unless it has been found whole
	parts    int                  // how many it has

	requests    []Request // in order of seq
	rest        *unproven // nil unless Invalid
	lane        string    // of the session
	addressedBy uint64    // the verb whose own address has not been requested yet
}

// Load reads the receipt at path and cleans every string in it. A
// receipt that is missing or fails verification gives a Story with Invalid set.
func Load(path string, expect receipt.Expect) (*Story, error) {
	s := &Story{Events: []receipt.Record{}}
	archive, err := recording.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		s.Invalid = &receipt.InvalidError{Line: 1, Problem: "the file is missing"}
		return s, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the receipt: %w", err)
	}
	defer archive.Close()
	file := archive.Receipt
	s.Summary, err = receipt.Read(file, expect, func(r receipt.Record) {
		cleanRecord(&r)
		s.Events = append(s.Events, r)
	})
	if errors.As(err, &s.Invalid) {
		s.Invalid.Problem = safetext.Line(s.Invalid.Problem)
		// A changed line is found out only by the next, and so has been read.
		s.Events = s.Events[:min(uint64(len(s.Events)), s.Invalid.Line-1)]
		if _, err := file.Seek(0, io.SeekStart); err == nil { // a pipe cannot be read again
			s.rest = readUnproven(file, s.Invalid.Line)
		}
	} else if err != nil {
		return nil, err
	}
	for _, r := range s.Events {
		s.track(r)
	}
	for i := range s.requests {
		s.requests[i].endUnproven = s.Invalid != nil
	}
	return s, nil
}

// Standing is how far a receipt can be relied on.
type Standing string

// The standings.
const (
	Signed    Standing = "signed"
	NotSigned Standing = "not signed" // though sealed
	Unsealed  Standing = "unsealed"
	Invalid   Standing = "invalid"
)

// Standing gives the verdict in a word.
func (s *Story) Standing() Standing {
	if s.Damage != "" {
		return Invalid
	}
	return s.chainStanding()
}

func (s *Story) chainStanding() Standing {
	switch seal := s.Summary.Seal; {
	case s.Invalid != nil:
		return Invalid
	case seal == nil:
		return Unsealed
	case seal.Key == "":
		return NotSigned
	}
	return Signed
}

// Verdict says in a line or two what the chain shows.
func (s *Story) Verdict() string {
	var verdict string
	switch records := counted(int(s.Summary.Records), "record"); { //nolint:gosec // they are all in memory
	case s.Invalid != nil:
		verdict = fmt.Sprintf("INVALID at line %d: %s.\nFrom that line on, all is unproven.", s.Invalid.Line, s.Invalid.Problem) +
			when(len(s.Events) > 0, " The lines before it agree with each other, but may have been rewritten too.") + "\n"
	case s.Summary.Records == 0:
		verdict = "The receipt has no whole record, and is unsealed. It is not signed, and may have been shortened.\n"
	case s.chainStanding() == Signed:
		verdict = fmt.Sprintf("The chain of %s is unbroken and sealed. Final hash: %s\n", records, s.Summary.Head) +
			"Signed by " + s.Summary.Seal.Key + ", " + cmp.Or(s.Signer, "which proves something only if you know whose key that is") + ".\n"
	case s.chainStanding() == NotSigned:
		verdict = fmt.Sprintf("The chain of %s is unbroken and sealed, but not signed. Final hash: %s\n", records, s.Summary.Head) +
			"Anyone could have rewritten it, unless you kept that hash from when the session ended.\n"
	default:
		verdict = fmt.Sprintf("The chain of %s is unbroken but unsealed: the session is live, or ended without a seal. Last hash: %s\n",
			records, s.Summary.Head) + "It is not signed, and may have been shortened.\n"
	}
	if s.Summary.CutOff {
		verdict += fmt.Sprintf("The log is cut off in line %d, as by a crash, a full disk or a write still under way.\n", s.Summary.Records+1)
	}
	return verdict + s.recordingVerdict()
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
