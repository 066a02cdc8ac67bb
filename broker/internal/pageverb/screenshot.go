package pageverb

import (
	"errors"
	"io/fs"
	"os"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/files"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

func screenshot(t *Turn) error {
	reply, err := t.Page.Draw(func(hide []string) *wire.Call {
		return &wire.Call{Screenshot: &wire.Screenshot{
			Target: t.Args.Text(verb.ArgSubject), Full: t.Args.On(verb.ArgFull), Refs: t.Args.On(verb.ArgRefs), Hide: hide,
		}}
	})
	if err != nil {
		return err
	}
	if reply.Picture == nil {
		return verb.Errorf(verb.Internal, "the renderer gave no picture")
	}
	picture := reply.Picture
	t.Picture = picture.PNG
	path := t.Args.Text(verb.ArgOut)
	if path == "" {
		path, err = files.Save(t.Plan.Dir.Path("screenshots"), "screenshot.png", picture.PNG)
	} else {
		err = os.WriteFile(path, picture.PNG, 0o600)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return verb.Errorf(verb.Usage, "the picture could not be written to %s: %v; give another --out", failure.Path, failure.Err)
	} else if err != nil {
		return err
	}
	t.Answer.Result.Screenshot = &answer.Picture{
		Path: path, Width: picture.Width, Height: picture.Height, Size: len(picture.PNG), SHA256: files.Digest(picture.PNG),
	}
	if t.Caller.Role != verb.Operator {
		t.Answer.Result.Screenshot.PNG = picture.PNG
	}
	t.Answer.Say("Saved %s (%dx%d).", path, picture.Width, picture.Height)
	return nil
}
