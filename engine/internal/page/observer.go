package page

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/resource"
)

// Observer hears of the lives of a group's frames as they happen.
type Observer interface {
	// Attached is a frame element that has been given its first, empty document.
	Attached(f *Frame)
	// Shown is a document that is there to stay, before any of it is parsed. It may be told more than once.
	Shown(f *Frame)
	// Reached is a step of loading: init for document.open, DOMContentLoaded or load.
	Reached(f *Frame, step string)
	// Moved is a change of a document's URL.
	Moved(f *Frame)
	// Leaving is a wish for another document.
	Leaving(f *Frame, url string)
	// Discarded is the end of a document, and Removed that of its frame too.
	Discarded(f *Frame)
	Removed(f *Frame)
	// Requesting may label a request that is about to go to the host.
	Requesting(f *Frame, request *resource.Request)
	// Asking is a dialog that is about to stop its script. The function that it returns is given the answer.
	Asking(f *Frame, question Question) func(Answer)
	// Choosing is a file chooser that has opened.
	Choosing(input *dom.Node)
}

type unobserved struct{}

func (unobserved) Attached(*Frame)                      {}
func (unobserved) Shown(*Frame)                         {}
func (unobserved) Reached(*Frame, string)               {}
func (unobserved) Moved(*Frame)                         {}
func (unobserved) Leaving(*Frame, string)               {}
func (unobserved) Discarded(*Frame)                     {}
func (unobserved) Removed(*Frame)                       {}
func (unobserved) Requesting(*Frame, *resource.Request) {}
func (unobserved) Asking(*Frame, Question) func(Answer) { return func(Answer) {} }
func (unobserved) Choosing(*dom.Node)                   {}

// fetch hands a request to the host, on behalf of f.
func (f *Frame) fetch(request resource.Request) uint64 {
	request = f.complete(request)
	f.Page.Observer.Requesting(f, &request)
	return f.Page.Host.Fetch(request)
}

// OpenRequests counts those of a frame's document that have yet to end, other than sockets and event streams.
func (f *Frame) OpenRequests() (count int) {
	for _, transfer := range f.Page.network.open {
		if transfer.frame == f && !transfer.endless {
			count++
		}
	}
	return count
}

// IsNewWindow reports whether f is the empty document that a window starts with when a page opens it.
func (f *Frame) IsNewWindow() bool { return f.openedFrom != "" }
