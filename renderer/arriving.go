package renderer

import (
	"io"

	"h5i.dev/h5i/renderer/wire"
)

// restOfDocument reads what a Load lacked of its body.
type restOfDocument struct {
	host   tabHost
	unread []byte
}

func (r *restOfDocument) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		r.unread = r.host.ask(&wire.Question{MoreDocument: true}).Document
	}
	if len(r.unread) == 0 {
		return 0, io.EOF // the broker knows whether it came whole
	}
	count := copy(into, r.unread)
	r.unread = r.unread[count:]
	return count, nil
}
