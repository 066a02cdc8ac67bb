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
	guard, room := files.Guard{Dir: t.Plan.WorkDir, State: t.Plan.Guarded()}, t.Plan.Args.Size(verb.ArgMaxResponse)
	action := &wire.Action{Kind: wire.Upload, Target: t.Args.Text(verb.ArgTarget)}
	for _, path := range t.Args.List(verb.ArgFiles) {
		file, err := guard.Read(path, room)
		switch {
		case errors.Is(err, files.ErrRefused):
			return verb.AsError(err, verb.Refused)
		case errors.Is(err, files.ErrTooLarge):
			return verb.Errorf(verb.Limit, "%v: the files may have %s together; --max-response allows more",
				err, t.Plan.Args.Text(verb.ArgMaxResponse))
		case err != nil:
			return verb.AsError(err, verb.Usage)
		}
		action.Files, room = append(action.Files, file), room-int64(len(file.Data))
	}
	for i, file := range action.Files {
		if err := t.RecordUpload(t.Args.List(verb.ArgFiles)[i], file); err != nil {
			return err
		}
	}
	return t.act(action)
}

// RecordUpload must come first: once the renderer has a file, the page may send it.
func (t *Turn) RecordUpload(path string, file wire.File) error {
	return t.Record(receipt.Transfer{
		Cause: t.Seq, Direction: receipt.Sent, Path: path, URL: safetext.Clip(t.Page.Tab().Address(), 2048),
		Size: int64(len(file.Data)), SHA256: files.Digest(file.Data),
	})
}
