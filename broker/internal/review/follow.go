package review

import (
	"bytes"
	"errors"
	"io"
	"os"
	"time"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/story"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// growing reads a receipt that is still being written, until its session ends.
type growing struct {
	*os.File
	dir      store.Dir
	caughtUp func() error // is called before each wait
}

func (g growing) Read(buffer []byte) (int, error) {
	const pause = 50 * time.Millisecond
	for {
		running := g.dir.Running() // first, since a broker writes its last line before it goes
		if n, err := g.File.Read(buffer); err != io.EOF || !running {
			return n, err
		}
		if err := g.caughtUp(); err != nil {
			return 0, err
		}
		time.Sleep(pause)
	}
}

// followRequests prints each request once it is refused or has ended, and at the session's end those that never did.
func followRequests(c *client.Call, filter story.Filter) error {
	dir, record, err := c.Record()
	if err != nil {
		return err
	}
	file, err := os.Open(dir.Receipt())
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	defer file.Close()
	var due []story.Request
	flush := func() error {
		if len(due) == 0 {
			return c.Ctx.Err()
		}
		var out bytes.Buffer
		if !c.JSON {
			// Each burst has its own fence, so that none is left open when the command is interrupted.
			out.WriteString(safetext.Fence(policy.OriginOf(record.URL), story.RequestLines(due)))
		}
		for i := 0; c.JSON && i < len(due); i++ {
			out.Write(phrase.JSON(struct {
				verb.Success
				story.Request
			}{verb.Success{OK: true, Untrusted: true}, due[i]}))
		}
		due = due[:0]
		return c.Write(out.Bytes())
	}
	err = story.Follow(growing{file, dir, flush}, filter, func(row story.Request) { due = append(due, row) })
	if err := flush(); err != nil {
		return err
	}
	if invalid, ok := errors.AsType[*receipt.InvalidError](err); ok {
		return verb.Errorf(verb.ReceiptInvalid, "%s is invalid at line %d: %s",
			dir.Receipt(), invalid.Line, safetext.Line(invalid.Problem))
	}
	return err
}
