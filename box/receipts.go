package box

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
)

// A box has one receipt for each time that its keeper runs, and one for each
// command of the host that changes it, so that every file has a single writer.
func (b *Box) startReceipt() (*receipt.Log, error) {
	var log *receipt.Log
	err := os.MkdirAll(b.Receipts(), 0o700)
	if err == nil {
		log, err = receipt.Create(filepath.Join(b.Receipts(), time.Now().UTC().Format("20060102T150405.000000000")+".jsonl"),
			receipt.Start{Session: b.ID, Name: b.Name, Policy: b.Policy.encode(), PolicyDigest: b.Digest, Lane: b.Policy.Lane()}, nil)
	}
	if err != nil {
		return nil, unwritable(err)
	}
	return log, nil
}

func unwritable(err error) *Error {
	return Errorf(ReceiptUnwritable, "the box's receipt cannot be written, so nothing was done: %v; make room, or set H5I_HOME", err)
}

func verb(name string, words ...string) receipt.Verb {
	args, _ := json.Marshal(append([]string{}, words...)) // strings always encode
	return receipt.Verb{Name: name, Args: args}
}

func (b *Box) recordOnce(name string, words ...string) error {
	return b.recorded(name, words, func() error { return nil })
}

// recorded does something once that is on record, and then records how it went.
func (b *Box) recorded(name string, words []string, do func() error) error {
	log, err := b.startReceipt()
	if err != nil {
		return err
	}
	defer log.Seal(receipt.Closed, "") //nolint:errcheck // unsealed, it still tells what was done
	seq, err := log.AppendSync(verb(name, words...))
	if err != nil {
		return unwritable(err)
	}
	result := receipt.Result{Verb: seq, OK: true}
	if err = do(); err != nil {
		result = receipt.Result{Verb: seq, Code: string(coded(err, Config).Code), Error: err.Error()}
	}
	_, _ = log.Append(result)
	return err
}

// Event is a command that was run in or on a box, or an attempt to leave it.
type Event struct {
	Time time.Time `json:"time"`
	// Kind is run, a command of the host such as apply, or note; or for an
	// attempt tcp, dns, udp, socket, model or service.
	Kind     string           `json:"kind"`
	Args     []string         `json:"args,omitempty"`
	Target   string           `json:"target,omitempty"`   // of an attempt
	Decision receipt.Decision `json:"decision,omitempty"` // of an attempt
	Session  string           `json:"session,omitempty"`  // the browser session that made it, if one did
	Detail   string           `json:"detail,omitempty"`
}

// ReceiptFile is one receipt of a box, verified.
type ReceiptFile struct {
	Name string `json:"name"`
	receipt.Summary
	Problem string `json:"problem,omitempty"`
}

// History is what a box's receipts say. Its text comes in part from the box.
type History struct {
	Events []Event       `json:"events"` // oldest first
	Files  []ReceiptFile `json:"receipts"`
}

// History reads the receipts of the box with that id, which may have been removed.
func (s Store) History(id string) (History, error) {
	history, dir := History{Events: []Event{}}, (&Box{ID: filepath.Base(id), store: s}).Receipts()
	entries, err := os.ReadDir(dir)
	if err != nil {
		return history, Errorf(ReceiptInvalid, "the receipts of box %s cannot be read: %v", id, err)
	}
	for _, entry := range entries {
		file, err := os.Open(filepath.Join(dir, entry.Name()))
		if err != nil {
			return history, err
		}
		verbs := map[uint64]int{}
		summary, err := receipt.Read(file, receipt.Expect{}, func(r receipt.Record) { history.add(r, verbs) })
		checked := ReceiptFile{Name: entry.Name(), Summary: summary}
		if err = errors.Join(err, file.Close()); err != nil {
			checked.Problem = err.Error()
		}
		history.Files = append(history.Files, checked)
	}
	sortByTime(history.Events)
	return history, nil
}

func sortByTime(events []Event) {
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
}

func (h *History) add(r receipt.Record, verbs map[uint64]int) {
	event := Event{Time: r.Time}
	switch {
	case r.Verb != nil:
		event.Kind, event.Detail, verbs[r.Seq] = r.Verb.Name, "not finished", len(h.Events)
		_ = json.Unmarshal(r.Verb.Args, &event.Args)
	case r.Result != nil:
		if at, found := verbs[r.Result.Verb]; found {
			h.Events[at].Detail = strings.Trim(r.Result.Code+": "+r.Result.Error, ": ")
		}
		return
	case r.Request != nil:
		q := r.Request
		event.Kind, event.Target, event.Decision, event.Session, event.Detail = strings.ToLower(q.Method), q.URL, q.Decision, q.Destination, q.Reason
		if q.Destination == modelDestination || q.Destination == serviceDestination {
			event.Kind, event.Target, event.Session = q.Destination, q.Method+" "+q.URL, ""
		}
	case r.Note != nil:
		event.Kind, event.Detail = "note", r.Note.Text
	default:
		return
	}
	h.Events = append(h.Events, event)
}
