// Package ledger counts what a session has spent of its budgets, and holds its
// lock. The sessions of one server share a ledger in a file, so that an agent
// gains nothing by opening another.
package ledger

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
)

// File is the name of a server's, in its directory.
const File = "ledger.json"

// Lock is how far a session has been narrowed. The zero value is not at all.
type Lock struct {
	Origin  string `json:"origin,omitempty"` // the only one left
	Offline bool   `json:"offline,omitempty"`
}

// Narrow returns the lock that admits only what both do.
func (l Lock) Narrow(other Lock) Lock {
	switch {
	case l == Lock{}:
		return other
	case other == Lock{}, other == l:
		return l
	}
	return Lock{Offline: true}
}

func (l Lock) String() string {
	if l.Offline {
		return "no network"
	}
	return l.Origin
}

// State is a ledger's content.
type State struct {
	Requests, Bytes, Screenshots int64
	Refused                      int64 // requests, which only a server counts
	Verbs                        Minute
	Lock                         Lock
}

// Minute counts events in each of the last 60 seconds.
type Minute struct {
	Latest int64 // the Unix second of the last event
	Counts [60]int64
}

// Take counts an event, unless the last minute has had limit of them. It then returns how long until there is room.
func (m *Minute) Take(now time.Time, limit int64) (wait time.Duration) {
	const seconds = int64(len(m.Counts))
	second := max(now.Unix(), m.Latest) // a clock that is set back gives no room
	for stale := max(m.Latest+1, second-seconds+1); stale <= second; stale++ {
		m.Counts[stale%seconds] = 0
	}
	m.Latest = second
	var total int64
	for age := range seconds {
		if total += m.Counts[(second-age)%seconds]; total >= limit {
			return time.Duration(seconds-age) * time.Second
		}
	}
	m.Counts[second%seconds]++
	return 0
}

// Ledger is safe for concurrent use. Its zero value is one in memory.
type Ledger struct {
	mu    sync.Mutex
	state State
	file  *os.File
}

// Share keeps the ledger in a file, with every other that does.
func (l *Ledger) Share(path string) (err error) {
	l.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	return err
}

// Close gives up the file.
func (l *Ledger) Close() {
	if l.file != nil {
		_ = l.file.Close()
	}
}

// Update gives change the state, and keeps what it makes of it.
func (l *Ledger) Update(change func(*State) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return change(&l.state)
	}
	err := error(syscall.EINTR)
	for errors.Is(err, syscall.EINTR) {
		err = syscall.Flock(int(l.file.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		return err
	}
	defer syscall.Flock(int(l.file.Fd()), syscall.LOCK_UN) //nolint:errcheck // it cannot fail on a file that is locked
	// The decoder stops at the value's end, so the tail of a longer one that came before does no harm.
	var state State
	if err := json.NewDecoder(io.NewSectionReader(l.file, 0, 1<<20)).Decode(&state); err != nil && err != io.EOF {
		return err
	}
	before := state
	refusal := change(&state)
	if state != before {
		content, _ := json.Marshal(state) // numbers and strings
		_, err = l.file.WriteAt(content, 0)
	}
	if err != nil {
		return err
	}
	return refusal
}
