package recording

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"h5i.dev/h5i/receipt"
)

// receiptEntry is the receipt's name in an export.
const receiptEntry = "receipt.jsonl"

// Archive is a receipt with any parts: a file and the folder beside it, or an export.
type Archive struct {
	// Receipt is at its start.
	Receipt io.ReadSeeker

	file  *os.File
	parts fs.FS
}

// Open opens a receipt or an export. Close must follow.
func Open(path string) (*Archive, error) {
	file, err := os.Open(path) //nolint:gosec // the user names it
	if err != nil {
		return nil, err
	}
	a := &Archive{Receipt: file, file: file, parts: os.DirFS(filepath.Dir(path))}
	var magic [2]byte
	if _, err := file.ReadAt(magic[:], 0); err != nil || string(magic[:]) != "PK" {
		return a, nil //nolint:nilerr // a pipe, or an empty file, is for the receipt's reader to judge
	}
	if err := a.unpack(); err != nil {
		a.Close()
		return nil, fmt.Errorf("%s is not a whole export of h5i: %w; export the session again", path, err)
	}
	return a, nil
}

func (a *Archive) unpack() error {
	size, err := a.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	export, err := zip.NewReader(a.file, size)
	if err != nil {
		return err
	}
	if info, err := fs.Stat(export, receiptEntry); err == nil && info.Size() > maxPart {
		return fmt.Errorf("its receipt is over %d MB", maxPart>>20)
	}
	text, err := fs.ReadFile(export, receiptEntry)
	a.Receipt, a.parts = bytes.NewReader(text), export
	return err
}

// Close ends the use of the archive, and of its Recording.
func (a *Archive) Close() { _ = a.file.Close() }

// Load reads the receipt, which must be as expected. Its failure may be a *receipt.InvalidError.
func (a *Archive) Load(expect receipt.Expect) (*Recording, receipt.Summary, error) {
	var events []receipt.Record
	summary, err := receipt.Read(a.Receipt, expect, func(r receipt.Record) { events = append(events, r) })
	return a.Recording(events), summary, err
}

// Export writes the receipt, as far as a recording was read from it, and that recording's parts, as one zip file.
func (a *Archive) Export(r *Recording, to io.Writer) error {
	if _, err := a.Receipt.Seek(0, io.SeekStart); err != nil {
		return err
	}
	text, err := io.ReadAll(a.Receipt)
	if err != nil {
		return err
	}
	length := 0
	for range r.Events { // a live session may have gone on since
		length += bytes.IndexByte(text[length:], '\n') + 1
	}
	export := zip.NewWriter(to)
	add := func(name string, method uint16, content []byte) error {
		header := &zip.FileHeader{Name: name, Method: method, Modified: r.Events[len(r.Events)-1].Time}
		header.SetMode(0o600)
		entry, err := export.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(content)
		}
		return err
	}
	err = add(receiptEntry, zip.Deflate, text[:length])
	for _, part := range r.distinctParts() {
		packed, readErr := fs.ReadFile(a.parts, partPath(part.SHA256))
		if err = errors.Join(err, readErr); err != nil {
			return err
		}
		err = add(partPath(part.SHA256), zip.Store, packed)
	}
	return errors.Join(err, export.Close())
}
