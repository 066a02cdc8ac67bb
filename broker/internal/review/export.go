package review

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

func exportCommand(c *client.Call) error {
	_, record, err := c.Record()
	if err != nil {
		return err
	}
	recorded, err := client.VerifyRecorded(record)
	if err != nil {
		return err
	}
	defer recorded.Archive.Close()
	path, err := filepath.Abs(c.Args.Text(verb.ArgExportFile))
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	size, err := writeExport(recorded, path)
	if errors.Is(err, fs.ErrExist) {
		return c.Row.Usage("%s is there already; remove it, or give another name", path)
	} else if err != nil {
		return verb.Errorf(verb.Usage, "the export could not be written: %v; give another FILE", err)
	}
	notes := []string{}
	if recorded.IsEmpty() {
		notes = append(notes, "the session had no --record, so this holds only its receipt, and cannot be replayed")
	} else {
		notes = append(notes, "it holds what the pages showed and sent, which may be private, and tokens that their script could read")
	}
	if recorded.Summary.Seal == nil {
		notes = append(notes, "the receipt is unsealed, and so not signed; close a live session first for one that is")
	}
	return c.Answer(struct {
		verb.Success
		Session  string   `json:"session"`
		File     string   `json:"file"`
		Size     int64    `json:"size"`
		LastHash string   `json:"last_hash"`
		Notes    []string `json:"notes"`
	}{verb.Success{OK: true}, record.Session, path, size, recorded.Summary.Head, notes},
		fmt.Sprintf("Exported %s to %s (%d bytes), and verified it.\n", record.Session, path, size)+phrase.Notes(notes))
}

// writeExport leaves a file only if that verifies.
func writeExport(recorded *client.Recorded, path string) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the operator names it
	if err != nil {
		return 0, err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(path)
		}
	}()
	if err := errors.Join(recorded.Archive.Export(recorded.Recording, file), file.Close()); err != nil {
		return 0, err
	}
	written, err := client.VerifyRecorded(store.Record{Receipt: path})
	if err != nil {
		return 0, err
	}
	written.Archive.Close()
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
