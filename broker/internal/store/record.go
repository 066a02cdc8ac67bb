package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"h5i.dev/h5i/broker/internal/awake"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/sandbox/host/disk"
)

// Dir is the directory of one session.
type Dir string

const (
	runningFile = "running.lock"
	recordFile  = "session.json"
	version     = 1
)

// ID returns the session's id.
func (d Dir) ID() string { return filepath.Base(string(d)) }

// Path returns the path of a file of the session.
func (d Dir) Path(name string) string { return filepath.Join(string(d), name) }

// Receipt returns the path of the session's receipt.
func (d Dir) Receipt() string { return d.Path("receipt.jsonl") }

// Socket returns the path at which the session's broker takes commands.
func (d Dir) Socket() string { return d.Path("control.sock") }

// Write replaces a file of the session in one step.
func (d Dir) Write(name string, content []byte) error { return disk.Replace(d.Path(name), content) }

// Running reports whether the session's broker exists. The kernel answers
// this, so it is right after a kill or a reboot, whatever became of the pid.
func (d Dir) Running() bool {
	file, err := disk.LockExisting(d.Path(runningFile), syscall.LOCK_SH|syscall.LOCK_NB)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, syscall.EWOULDBLOCK)
}

// AwaitEnd waits for the session's broker to go, and reports whether it has.
func (d Dir) AwaitEnd(patience time.Duration) bool {
	gone := make(chan struct{})
	go func() {
		if file, err := disk.LockExisting(d.Path(runningFile), syscall.LOCK_SH); err == nil {
			_ = file.Close()
		}
		close(gone)
	}()
	expired, timer := awake.After(patience)
	defer timer.Stop()
	select {
	case <-gone:
		return true
	case <-expired:
		return false
	}
}

// State is where a session is in its life.
type State string

// The states.
const (
	Live    State = "live"
	Closed  State = "closed"
	Died    State = "died"
	Expired State = "expired"
)

// BrokerKilled is the reason of a session whose broker went without recording its end.
const BrokerKilled = "its broker was killed, or the machine stopped"

// Who has control of a session.
const (
	ByAgent = "agent"
	ByHuman = "human"
)

// Record is what is known of a session without asking its broker.
type Record struct {
	Session      string      `json:"session"`
	Name         string      `json:"name"`
	State        State       `json:"state"`
	Reason       string      `json:"reason,omitempty"` // why it ended
	Started      time.Time   `json:"started,omitzero"`
	Ended        time.Time   `json:"ended,omitzero"`
	URL          string      `json:"url"`
	Title        string      `json:"title"`
	Status       int         `json:"status"`
	Control      string      `json:"control,omitempty"` // agent or human
	Private      bool        `json:"private,omitempty"` // the person is logging in
	Lock         ledger.Lock `json:"lock,omitzero"`
	Waiting      int         `json:"waiting,omitempty"` // requests that are held for approval, and questions about hosts
	Sandbox      string      `json:"sandbox"`
	Lane         string      `json:"lane"`
	Box          string      `json:"box,omitempty"`
	Server       string      `json:"server,omitempty"` // the id of the server that opened it
	BoxID        string      `json:"box_id,omitempty"`
	PolicyDigest string      `json:"policy_digest"`
	Admitted     []string    `json:"admitted,omitempty"` // by a person, with --ask
	Flags        []string    `json:"flags,omitempty"`    // those that it was opened with
	Ephemeral    bool        `json:"ephemeral,omitempty"`
	RestoredFrom string      `json:"restored_from,omitempty"`
	Identity     string      `json:"identity,omitempty"`
	Receipt      string      `json:"receipt"`
	FinalHash    string      `json:"final_hash,omitempty"`
	BrokerPID    int         `json:"broker_pid,omitempty"`
	RendererPID  int         `json:"renderer_pid,omitempty"`
	Notes        []string    `json:"notes,omitempty"` // caveats that last as long as the session
}

type storedRecord struct {
	Version int `json:"version"`
	Record
}

// Save stores the session's record.
func (d Dir) Save(record Record) error {
	content, err := json.Marshal(storedRecord{version, record})
	if err != nil {
		return err
	}
	return d.Write(recordFile, content)
}

// Load returns the session's record. A broker that went without recording its
// end has died.
func (d Dir) Load() (Record, error) {
	// In this order, since a broker records its end before it goes.
	running := d.Running()
	stored := storedRecord{version, Record{State: Live}}
	content, err := os.ReadFile(d.Path(recordFile))
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && len(content) == 0: // as a power cut may leave it
	case err != nil:
		return Record{}, err
	default:
		if err := json.Unmarshal(content, &stored); err != nil {
			return Record{}, fmt.Errorf("%s is damaged: %w", d.Path(recordFile), err)
		}
	}
	if stored.Version != version {
		return Record{}, fmt.Errorf("%s has format version %d, and this h5i reads %d; use the h5i that wrote it",
			d.Path(recordFile), stored.Version, version)
	}
	record := stored.Record
	record.Session, record.Receipt = d.ID(), d.Receipt()
	if record.State == Live && !running {
		record.State, record.Reason = Died, BrokerKilled
	}
	if record.State != Live {
		record.BrokerPID, record.RendererPID, record.Control, record.Private, record.Waiting = 0, 0, "", false, 0
	}
	return record, nil
}
