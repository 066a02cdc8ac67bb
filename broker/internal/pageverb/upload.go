package pageverb

import (
	"errors"

	"h5i.dev/h5i/broker/internal/files"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

func upload(t *Turn) error {
	if _, err := t.Page.Require(); err != nil {
		return err
	}
	paths := t.Args.List(verb.ArgFiles)
	if !t.Plan.IsRerun() {
		var err error
		if t.Files, err = t.readFiles(paths); err != nil {
			return err
		}
	}
	for i, file := range t.Files[:min(len(t.Files), len(paths))] {
		if err := t.RecordUpload(paths[i], file); err != nil {
			return err
		}
	}
	return t.act(&wire.Action{Kind: wire.Upload, Target: t.Args.Text(verb.ArgTarget), Files: t.Files})
}

func (t *Turn) readFiles(paths []string) (read []wire.File, _ error) {
	guard, room := files.Guard{Dir: t.Plan.WorkDir, State: t.Plan.Guarded()}, t.Plan.Args.Size(verb.ArgMaxResponse)
	for _, path := range paths {
		file, err := guard.Read(path, room)
		switch {
		case errors.Is(err, files.ErrRefused):
			return nil, verb.AsError(err, verb.Refused)
		case errors.Is(err, files.ErrTooLarge):
			return nil, verb.Errorf(verb.Limit, "%v: the files may have %s together; --max-response allows more",
				err, t.Plan.Args.Text(verb.ArgMaxResponse))
		case err != nil:
			return nil, verb.AsError(err, verb.Usage)
		}
		read, room = append(read, file), room-int64(len(file.Data))
	}
	return read, nil
}

// RecordUpload must come first: once the renderer has a file, the page may send it.
func (t *Turn) RecordUpload(path string, file wire.File) error {
	return t.Record(receipt.Transfer{
		Cause: t.Seq, Direction: receipt.Sent, Path: path, URL: safetext.Clip(t.Page.Tab().Address(), 2048),
		Size: int64(len(file.Data)), SHA256: files.Digest(file.Data),
	})
}
