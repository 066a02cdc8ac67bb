package fetch

import (
	"io"
	"net/http"
	"sync/atomic"

	"h5i.dev/h5i/broker/internal/policy"
)

// smallUpload is a body that the kernel takes at once, so that nothing could come between its pieces.
const smallUpload = 16 << 10

// upload is a request's body that stops leaving once Config.Carry refuses.
type upload struct {
	io.ReadCloser
	client  *Client
	peer    *policy.URL
	stopped *atomic.Pointer[Error]
}

// guardUpload has a long body judged piece by piece. The result tells why it was cut off, if it was.
func (c *Client) guardUpload(request *http.Request, peer *policy.URL) *atomic.Pointer[Error] {
	stopped := new(atomic.Pointer[Error])
	if request.ContentLength > smallUpload {
		request.Body = &upload{ReadCloser: request.Body, client: c, peer: peer, stopped: stopped}
	}
	return stopped
}

func (u *upload) Read(piece []byte) (int, error) {
	// Its size was counted when it was admitted.
	if err := u.client.config.Carry(u.peer, 0); err != nil {
		u.stopped.Store(refused(u.peer, err))
		return 0, err
	}
	return u.ReadCloser.Read(piece)
}
