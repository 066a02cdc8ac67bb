package recording

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"h5i.dev/h5i/receipt"
)

// ErrNone is the error for a session that was not recorded.
var ErrNone = errors.New("it has no recording")

// Recording is the parts that a receipt names. Each is checked against its hash as it is read.
type Recording struct {
	Events []receipt.Record

	files fs.FS
	kept  map[uint64]*receipt.Kept // by the seq that it is of
}

// Recording returns the one that some records of the archive's receipt name. It may be empty.
func (a *Archive) Recording(events []receipt.Record) *Recording {
	r := &Recording{Events: events, files: a.parts, kept: map[uint64]*receipt.Kept{}}
	for _, event := range events {
		if event.Kept == nil {
			continue
		}
		all := r.kept[event.Kept.Of]
		if all == nil {
			all = new(receipt.Kept)
			r.kept[event.Kept.Of] = all
		}
		all.Parts = append(all.Parts, event.Kept.Parts...)
		all.Omitted += event.Kept.Omitted
	}
	return r
}

// IsEmpty reports whether the session was not recorded. The recording may be nil.
func (r *Recording) IsEmpty() bool { return r == nil || len(r.kept) == 0 }

// Omitted returns why nothing was kept for a record, or "".
func (r *Recording) Omitted(of uint64) string {
	if r.IsEmpty() || r.kept[of] == nil {
		return ""
	}
	return r.kept[of].Omitted
}

// Parts returns those of a record that have a name.
func (r *Recording) Parts(of uint64, name string) (parts []receipt.Part) {
	if r.IsEmpty() || r.kept[of] == nil {
		return nil
	}
	for _, part := range r.kept[of].Parts {
		if part.Name == name {
			parts = append(parts, part)
		}
	}
	return parts
}

// Content returns that of a record's part, or nil if it has none of that name.
func (r *Recording) Content(of uint64, name string) ([]byte, error) {
	parts := r.Parts(of, name)
	if len(parts) == 0 {
		return nil, nil
	}
	return r.Read(parts[0])
}

// Read returns a part's content.
func (r *Recording) Read(part receipt.Part) ([]byte, error) {
	content := bytes.NewBuffer([]byte{})
	if err := r.copy(content, part); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

func (r *Recording) copy(to io.Writer, part receipt.Part) error {
	path := partPath(part.SHA256)
	file, err := r.files.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is missing", path)
	} else if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	hash, size := sha256.New(), int64(0)
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		size, err = io.Copy(io.MultiWriter(to, hash), io.LimitReader(unpacked, min(part.Size, maxPart)+1))
	}
	if err != nil || size != part.Size || hex.EncodeToString(hash.Sum(nil)) != part.SHA256 {
		return fmt.Errorf("%s has been changed", path)
	}
	return nil
}

// Decode reads a record's part, and returns nil if it has none of that name.
func Decode[T Setup | Step | Exchange | []Message](r *Recording, of uint64, name string) (*T, error) {
	content, err := r.Content(of, name)
	if content == nil {
		return nil, err
	}
	value := new(T)
	if err := json.Unmarshal(content, value); err != nil {
		return nil, fmt.Errorf("the %s of record %d cannot be read: %w", name, of, err)
	}
	return value, nil
}

// Setup returns what the session was started with. Its error may be ErrNone.
func (r *Recording) Setup() (*Setup, error) {
	setup, err := Decode[Setup](r, 1, SetupPart)
	switch {
	case err != nil:
		return nil, err
	case setup == nil || setup.Policy == nil:
		return nil, ErrNone
	case setup.Version != Version:
		return nil, fmt.Errorf("its recording has format version %d, and this h5i reads version %d; use a newer h5i", setup.Version, Version)
	}
	return setup, nil
}

// boundPart is a part with the record that it was first kept for.
type boundPart struct {
	receipt.Part
	of uint64
}

func (r *Recording) distinctParts() (parts []boundPart) {
	seen := map[string]bool{}
	for _, event := range r.Events {
		if event.Kept == nil {
			continue
		}
		for _, part := range event.Kept.Parts {
			if !seen[part.SHA256] {
				seen[part.SHA256] = true
				parts = append(parts, boundPart{part, event.Kept.Of})
			}
		}
	}
	return parts
}

// Verify checks every part against the receipt, and returns how many there are.
func (r *Recording) Verify() (int, error) {
	parts := r.distinctParts()
	for _, part := range parts {
		if err := r.copy(io.Discard, part.Part); err != nil {
			return 0, fmt.Errorf("the %s of record %d does not hold: %w", part.Name, part.of, err)
		}
	}
	return len(parts), nil
}
