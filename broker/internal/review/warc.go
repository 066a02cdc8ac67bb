package review

import (
	"os"

	"golang.org/x/term"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/story"
	"h5i.dev/h5i/broker/internal/verb"
)

// writeWARC gives nothing for an invalid receipt, since an archive has no place where a reader would see that.
func writeWARC(c *client.Call, record store.Record, told *story.Story, invalid *verb.Error) error {
	switch {
	case c.JSON || c.IsStep || c.Caller.Role != verb.Operator || c.Args.Has(verb.ArgMaxBytes) || c.Args.Has(verb.ArgOffset):
		return c.Row.Usage("a WARC is a binary file, which only comes whole: h5i browser audit --format warc > session.warc")
	case isTerminal(c) || c.Room > 0:
		return c.Row.Usage("a WARC holds pages' bytes as they are, so send it to a file: h5i browser audit --format warc > session.warc")
	case invalid != nil:
		return invalid
	case !told.IsRecorded():
		return verb.Errorf(verb.Usage, "%s has no recording; only a session with --record, and without --ephemeral, has one", record.Session)
	}
	if err := told.WARC(c.Out, c.Program.Version); err != nil {
		return verb.Errorf(verb.Internal, "the WARC could not be written: %v", err)
	}
	return nil
}

func isTerminal(c *client.Call) bool {
	file, isFile := c.Out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
