package renderer

import (
	"context"
	"errors"
	"time"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
)

func readFile(ctx context.Context, file *wire.ReadFile, budget time.Duration) (reply *wire.Reply) {
	defer func() {
		if recover() != nil {
			reply = &wire.Reply{Failure: &wire.Failure{Code: "limit", Message: "h5i's engine failed on this file; please report this"}}
		}
	}()
	// The rest of the time is for writing what has been read.
	ctx, cancel := context.WithTimeout(ctx, budget*2/3)
	defer cancel()
	read, err := engine.ReadFile(engine.FileReading{
		Data: file.Data, URL: file.URL, Charset: file.Charset, Format: engine.Format(file.Format),
		FirstPage: file.FirstPage, LastPage: file.LastPage, OutOfTime: func() bool { return ctx.Err() != nil },
	})
	if failure, failed := errors.AsType[*engine.Failure](err); failed {
		return &wire.Reply{Failure: &wire.Failure{Code: string(failure.Code), Message: failure.Message}}
	}
	return &wire.Reply{Title: read.Title, Text: read.Text, Told: read.Notes}
}
