package session

import (
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// recordAttached puts a person's files on record, by their names, before the page can have them.
func (t *turn) recordAttached(attached []wire.File) error {
	room := t.Plan.Args.Size(verb.ArgMaxResponse)
	for _, file := range attached {
		room -= int64(len(file.Data))
	}
	if room < 0 {
		return verb.Errorf(verb.Limit, "the files may have %s together; a session with a larger --max-response allows more",
			t.Plan.Args.Text(verb.ArgMaxResponse))
	}
	for _, file := range attached {
		if err := t.RecordUpload(file.Name, file); err != nil {
			return err
		}
	}
	return nil
}
