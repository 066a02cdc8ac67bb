package receipt

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// maxLine is the most bytes that a record may take, with its newline.
const maxLine = 16 << 20

var (
	// ErrUnwritable is wrapped by the first failure to write or sync, and by
	// every call after it: once a sync has failed, the kernel may have dropped
	// the pages, and a later success would prove nothing.
	ErrUnwritable = errors.New("the receipt cannot be written")
	// ErrEnded is returned by a log that was sealed or closed.
	ErrEnded = errors.New("the receipt has ended")
)

// Log appends to one receipt. Its methods may be called concurrently.
type Log struct {
	file  io.WriteCloser
	flush func() error // only one call runs at a time
	scrub scrubber

	mu      sync.Mutex
	flushed sync.Cond
	seq     uint64 // the last written
	durable uint64 // the last known to be on disk
	head    string
	past    roles
	syncing bool
	ended   bool
	failure error
	key     ed25519.PrivateKey
}

// Create makes a private file at path, which must not exist, and appends start.
// If scrub is not nil, all free text passes through it before it is written.
func Create(path string, start Start, scrub func(string) string) (*Log, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600) //nolint:gosec // the caller chooses where
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnwritable, err)
	}
	// The file's name must be durable too. That sync overlaps the caller's start-up.
	named := sync.OnceValue(func() error { return syncDirectory(filepath.Dir(path)) })
	log := newLog(file, func() error { return errors.Join(syncData(file), named()) }, scrub)
	if _, err := log.Append(start); err != nil {
		_ = file.Close()
		return nil, err
	}
	go named() //nolint:errcheck // the first flush reports it
	return log, nil
}

func newLog(file io.WriteCloser, flush func() error, scrub scrubber) *Log {
	log := &Log{file: file, flush: flush, scrub: scrub}
	log.flushed.L = &log.mu
	return log
}

func syncDirectory(path string) error {
	directory, err := os.Open(path) //nolint:gosec // the caller chooses where
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}

// Append writes event and returns its seq. The line is visible to readers and
// outlives the process at once, and outlives the machine after the next sync.
func (l *Log) Append(event Event) (uint64, error) {
	record := Record{Version: LatestVersion}
	event.into(&record, l.scrub)

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failure != nil {
		return 0, l.failure
	}
	if l.ended {
		return 0, ErrEnded
	}
	record.Seq, record.Prev, record.Time = l.seq+1, l.head, time.Now().UTC().Truncate(time.Microsecond)
	if record.Seal != nil && l.key != nil {
		if err := record.sign(l.key); err != nil {
			return 0, fmt.Errorf("cannot sign the seal: %w", err)
		}
	}
	line, err := encode(&record)
	if err == nil {
		err = l.past.check(&record)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot record a %s: %w", record.Type, err)
	}
	if _, err := l.file.Write(line); err != nil {
		return 0, l.fail(err)
	}
	l.seq, l.head, l.ended = record.Seq, hashLine(line), record.Seal != nil
	l.past = l.past.add(&record)
	return l.seq, nil
}

// AppendSync is Append that returns once the line, and all before it, is on disk.
func (l *Log) AppendSync(event Event) (uint64, error) {
	seq, err := l.Append(event)
	if err == nil {
		err = l.syncThrough(seq)
	}
	if err != nil {
		return 0, err
	}
	return seq, nil
}

// Sync returns once all that was appended is on disk.
func (l *Log) Sync() error {
	seq, _ := l.Head()
	return l.syncThrough(seq)
}

// syncThrough lets one caller flush for all who appended before it began.
func (l *Log) syncThrough(seq uint64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.failure == nil && l.durable < seq {
		if l.syncing {
			l.flushed.Wait()
			continue
		}
		written := l.seq
		l.syncing = true
		l.mu.Unlock()
		err := l.flush()
		l.mu.Lock()
		l.syncing = false
		l.flushed.Broadcast()
		if err != nil {
			return l.fail(err)
		}
		l.durable = written
	}
	return l.failure
}

func (l *Log) fail(cause error) error {
	if l.failure == nil {
		l.failure = fmt.Errorf("%w: %w", ErrUnwritable, cause)
	}
	return l.failure
}

// Err returns the failure that stopped the log, if any.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}

// Head returns the seq and the hash of the last line.
func (l *Log) Head() (seq uint64, hash string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.seq, l.head
}

// Seal appends the seal, syncs, closes the file and returns the final hash.
func (l *Log) Seal(reason Ending, detail string) (string, error) {
	_, err := l.Append(Seal{Reason: reason, Detail: detail})
	if err = cmp.Or(err, l.Close()); err != nil {
		return "", err
	}
	_, hash := l.Head()
	return hash, nil
}

// Close syncs and closes the file without sealing it. It may be called twice.
func (l *Log) Close() error {
	l.mu.Lock()
	l.ended = true
	l.mu.Unlock()
	err := l.Sync()
	_ = l.file.Close() // after the sync it has nothing to report
	return err
}

func encode(record *Record) ([]byte, error) {
	if err := record.check(); err != nil {
		return nil, err
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // so that grep finds a URL
	if err := encoder.Encode(record); err != nil {
		return nil, err
	}
	if line.Len() > maxLine {
		return nil, fmt.Errorf("it takes %d bytes, and the limit is %d", line.Len(), maxLine)
	}
	// The encoder escapes a stray byte as \ufffd, but would write that character
	// plainly once it is read back. Settle on what the reader will see.
	if bytes.Contains(line.Bytes(), []byte(`\ufffd`)) {
		var settled Record
		if err := json.Unmarshal(line.Bytes(), &settled); err != nil {
			return nil, err
		}
		line.Reset()
		if err := encoder.Encode(&settled); err != nil {
			return nil, err
		}
	}
	return line.Bytes(), nil
}

func hashLine(line []byte) string {
	sum := sha256.Sum256(line[:len(line)-1])
	return hex.EncodeToString(sum[:])
}
