package story

import (
	"io"
	"slices"

	"h5i.dev/h5i/receipt"
)

// Follow gives show each request of a receipt as soon as its outcome is known,
// and last those that have none. It keeps only the requests that are open.
func Follow(from io.Reader, filter Filter, show func(Request)) error {
	var s Story
	emit := func(seq uint64) {
		if row := s.request(seq); row != nil && filter.passes(*row) {
			show(*row)
		}
		s.requests = slices.DeleteFunc(s.requests, func(row Request) bool { return row.Seq == seq })
	}
	_, err := receipt.Read(from, receipt.Expect{}, func(r receipt.Record) {
		cleanRecord(&r)
		switch s.track(r); {
		case r.Request != nil && r.Request.Decision == receipt.Deny:
			emit(r.Seq)
		case r.Response != nil:
			emit(r.Response.Request)
		}
	})
	for len(s.requests) > 0 {
		emit(s.requests[0].Seq)
	}
	return err
}
