package page

// NewWorker returns a frame that is never shown, in which a worker that f has started runs its
// tasks and makes its requests. It goes when f does.
func (f *Frame) NewWorker(url string) *Frame {
	doc := f.Page.World.NewDocument(url)
	doc.InheritOrigin(f.Doc)
	doc.ReferrerPolicy = f.Doc.ReferrerPolicy
	if schemeOf(url) == "data" {
		doc.MakeOriginOpaque()
	}
	worker := &Frame{Page: f.Page, Doc: doc, Parent: f, ReadyState: Complete, sandbox: f.sandbox, isWorker: true}
	f.Page.frames[doc] = worker
	return worker
}

// EndWorker stops the tasks and requests of a frame that NewWorker made.
func (f *Frame) EndWorker() { f.discard() }
