package recording

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/disk"
)

// PrivateLogin is why nothing is kept while a person logs in.
const PrivateLogin = "a person was logging in"

// maxPart bounds what a reader has to unpack. No response is larger.
const maxPart = 512 << 20

// Item is the content of a part. Whoever gives it has scrubbed it.
type Item struct {
	Name string
	Data []byte
}

// JSON makes an item of one of the format's types.
func JSON[T Setup | Step | Exchange | []Message](name string, value T) Item {
	return Item{name, phrase.JSON(value)}
}

// Writer keeps a session's recording. It is safe for concurrent use.
type Writer struct {
	// Dir is the session's.
	Dir string
	// Limit is the room on disk, which LimitText states as the user did.
	Limit     int64
	LimitText string
	// Append adds to the receipt. A failure stays with that, and stops the next request.
	Append func(receipt.Event)
	// Stopped hears, once, why nothing more is kept.
	Stopped func(why string)

	turn atomic.Int64

	mu      sync.Mutex
	stored  map[string]bool
	used    int64
	stopped string
	packer  *gzip.Writer
}

// Turn returns the present one.
func (w *Writer) Turn() Turn { return Turn(w.turn.Load()) }

// NextTurn starts another.
func (w *Writer) NextTurn() Turn { return Turn(w.turn.Add(1)) }

// Keep stores items, and then binds them to the record with a seq. Once one does not fit, no later one is stored, so that
// the recording is whole as far as it goes.
func (w *Writer) Keep(of uint64, items ...Item) {
	w.mu.Lock()
	defer w.mu.Unlock()
	kept := receipt.Kept{Of: of}
	for i := 0; i < len(items) && w.stopped == ""; i++ {
		part := receipt.Part{Name: items[i].Name, SHA256: Digest(items[i].Data), Size: int64(len(items[i].Data))}
		kept.Parts = append(kept.Parts, part)
		if err := w.store(part.SHA256, items[i].Data); err != nil {
			w.stopped = err.Error()
			w.Stopped(w.stopped)
		}
	}
	if w.stopped != "" {
		kept = receipt.Kept{Of: of, Omitted: w.stopped}
	}
	w.Append(kept)
}

// Omit says in the receipt why nothing is kept for a record.
func (w *Writer) Omit(of uint64, why string) { w.Append(receipt.Kept{Of: of, Omitted: why}) }

func (w *Writer) store(digest string, data []byte) error {
	const block = 4096 // a small file still takes one
	if w.stored[digest] {
		return nil
	}
	if w.stored == nil {
		w.stored, w.packer = map[string]bool{}, gzip.NewWriter(nil)
		_ = os.Mkdir(filepath.Join(w.Dir, Folder), 0o700) // a failure shows in the write
	}
	var packed bytes.Buffer
	w.packer.Reset(&packed)
	_, _ = w.packer.Write(data) // a buffer takes all
	_ = w.packer.Close()
	w.used += int64(packed.Len()+block-1) / block * block
	if w.used > w.Limit || len(data) > maxPart {
		return fmt.Errorf("the recording reached its limit of %s", w.LimitText)
	}
	// After a power cut, a part that the receipt names and the disk lacks would look like tampering.
	if err := disk.ReplaceSynced(filepath.Join(w.Dir, partPath(digest)), packed.Bytes()); err != nil {
		return fmt.Errorf("the recording could not be written: %w", err)
	}
	w.stored[digest] = true
	return nil
}

func partPath(digest string) string { return Folder + "/" + digest + ".gz" }

// Digest returns the name under which some content is kept.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
