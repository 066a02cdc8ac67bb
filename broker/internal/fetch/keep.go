package fetch

import (
	"h5i.dev/h5i/broker/internal/recent"
	"h5i.dev/h5i/renderer/wire"
)

// keep has the body of a response that is being delivered copied to Config.Recent, if script asked for it and may read it.
func (h *hop) keep(r *Response) {
	c := r.body.client
	if c.config.Recent == nil || h.Destination != wire.ForData || h.Own || h.tainting == opaque || c.config.Secrets.IsPrivate() {
		return
	}
	r.body.copy = c.config.Recent.Keep(recent.Response{
		Seq: r.Seq, Cause: h.Cause, Method: r.Method, URL: r.URL.Public(), Status: r.Status, ContentType: r.header.Get("Content-Type"),
	})
}

func (b *body) copyOut(data []byte, last bool) {
	if b.copy == nil {
		return
	}
	_, _ = b.copy.Write(data) // which cannot fail
	if last {
		_ = b.copy.Close()
	}
}
