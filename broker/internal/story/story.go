// Package story turns a receipt, live or ended, into what `requests` and
// `audit` show. Its text quotes pages, so the caller fences it.
package story

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Story is a receipt as far as it is good, with its text made safe to show.
type Story struct {
	Events  []receipt.Record // in order, for `audit --json`
	Summary receipt.Summary
	Invalid *receipt.InvalidError // why Events stops short, or nil
	Signer  string                // what the caller knows of the seal's key

	requests []Request // in order of seq
}

// Load reads the receipt at path and cleans every string in it. A
// receipt that is missing or fails verification gives a Story with Invalid set.
func Load(path string, expect receipt.Expect) (*Story, error) {
	s := &Story{Events: []receipt.Record{}}
	file, err := os.Open(path) //nolint:gosec // the session's own file
	if errors.Is(err, fs.ErrNotExist) {
		s.Invalid = &receipt.InvalidError{Line: 1, Problem: "the file is missing"}
		return s, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the receipt: %w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	s.Summary, err = receipt.Read(file, expect, func(r receipt.Record) {
		cleanRecord(&r)
		s.Events = append(s.Events, r)
		s.track(r)
	})
	if errors.As(err, &s.Invalid) {
		s.Invalid.Problem = safetext.Line(s.Invalid.Problem)
	} else if err != nil {
		return nil, err
	}
	return s, nil
}

// Verdict says in a line or two what the chain shows.
func (s *Story) Verdict() string {
	var verdict string
	switch records := counted(int(s.Summary.Records), "record"); { //nolint:gosec // they are all in memory
	case s.Invalid != nil:
		verdict = fmt.Sprintf("INVALID at line %d: %s.\n", s.Invalid.Line, s.Invalid.Problem)
	case s.Summary.Records == 0:
		verdict = "The receipt has no whole record, and is unsealed.\n"
	case s.Summary.Seal != nil:
		verdict = fmt.Sprintf("The chain of %s is unbroken and sealed. Final hash: %s\n", records, s.Summary.Head)
	default:
		verdict = fmt.Sprintf("The chain of %s is unbroken but unsealed: the session is live, or ended without a seal. Last hash: %s\n", records, s.Summary.Head)
	}
	if seal := s.Summary.Seal; s.Invalid == nil && seal != nil && seal.Key != "" {
		verdict += "Signed by " + seal.Key + ", " + cmp.Or(s.Signer, "which proves something only if you know whose key that is") + ".\n"
	}
	if s.Summary.CutOff {
		verdict += fmt.Sprintf("The log is cut off in line %d, as by a crash, a full disk or a write still under way.\n", s.Summary.Records+1)
	}
	return verdict
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Widened starts the note of a host that a person has admitted, for which format 1 has no record of its own.
const Widened = "POLICY WIDENED: "
