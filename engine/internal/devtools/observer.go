package devtools

import (
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
)

// observer turns the lives of frames into events.
type observer struct{ in *Inspector }

func (o observer) frame(f *page.Frame) *frame { return o.in.targetOf(f.Page).frameOf(f) }

// nearest returns the frame that answers for f, which may be a worker, or may have gone.
func (in *Inspector) nearest(f *page.Frame) *frame {
	for outer := f; outer != nil; outer = outer.Parent {
		if known := in.frames[outer]; known != nil {
			return known
		}
	}
	if top := f.Page.Top; top != nil && !top.Discarded && !top.IsElsewhere() {
		return in.targetOf(f.Page).frameOf(top)
	}
	return nil
}

func (o observer) Attached(f *page.Frame) {
	child := o.frame(f)
	child.target.emit("Page.frameAttached", fields{"frameId": child.id, "parentFrameId": o.frame(f.Parent).id})
}

// Shown leaves a top document to the host's commit.
func (o observer) Shown(f *page.Frame) {
	if f.Parent != nil && !f.Discarded {
		o.frame(f).show()
	}
}

func (o observer) Reached(f *page.Frame, step string) {
	if known := o.in.frames[f]; known != nil {
		known.reach(step)
	}
}

func (o observer) Moved(f *page.Frame) {
	if known := o.in.frames[f]; known != nil {
		known.target.emit("Page.navigatedWithinDocument", fields{"frameId": known.id, "url": f.Doc.URL, "navigationType": "other"})
	}
}

func (o observer) Leaving(f *page.Frame, url string) {
	if f.IsElsewhere() || f.Discarded {
		return
	}
	leaving := o.frame(f)
	if f.Parent == nil {
		leaving.target.isLeaving = true
	} else {
		leaving.nextLoader = o.in.newName()
	}
	if !strings.HasPrefix(url, "about:") {
		leaving.target.emit("Page.frameRequestedNavigation",
			fields{"frameId": leaving.id, "url": url, "reason": "other", "disposition": "currentTab"})
	}
}

// Discarded is silent about a top document, for which the host speaks, since its renderer may go with it.
func (o observer) Discarded(f *page.Frame) {
	t := o.in.targets[f.Page]
	if t == nil {
		return
	}
	t.isClosed = f.Page.Top != nil && f.Page.Top.Discarded
	if known := o.in.frames[f]; known != nil {
		for _, context := range known.contexts {
			context.destroy()
		}
		delete(o.in.frames, f)
	}
	if f == f.Page.Top {
		delete(o.in.targets, f.Page)
	} else if f.Parent != nil && f.Parent.Discarded {
		o.Removed(f)
	}
}

func (o observer) Removed(f *page.Frame) {
	element := f.Doc.FrameElement
	if t := o.in.targets[f.Page]; t != nil && element != nil && t.places[element] != nil {
		t.emit("Page.frameDetached", fields{"frameId": t.places[element].id, "reason": "remove"})
		delete(t.places, element)
	}
}

func (o observer) Requesting(f *page.Frame, request *resource.Request) {
	asking := o.in.nearest(f)
	if asking == nil {
		return
	}
	asking.requests++
	request.Label.Frame, request.Label.Loader = asking.id, asking.loader
	if request.Destination == resource.ForFrame {
		request.Label.Loader = asking.nextLoader
	}
}

func (o observer) Asking(f *page.Frame, question page.Question) func(page.Answer) {
	o.in.dialog = question.ID
	asking := o.in.nearest(f)
	if asking == nil {
		return func(page.Answer) {}
	}
	asking.target.emit("Page.javascriptDialogOpening", fields{
		"url": f.Doc.URL, "frameId": asking.id, "type": question.Kind, "message": question.Message,
		"defaultPrompt": question.Value, "hasBrowserHandler": false,
	})
	return func(answer page.Answer) {
		asking.target.emit("Page.javascriptDialogClosed", fields{"frameId": asking.id, "result": answer.Accept, "userInput": answer.Text})
	}
}

func (o observer) Choosing(input *dom.Node) {
	f := o.in.group.FrameOf(input.Doc)
	if f == nil {
		return
	}
	asking, mode := o.frame(f), "selectSingle"
	if input.HasAttr("multiple") {
		mode = "selectMultiple"
	}
	asking.target.emit("Page.fileChooserOpened", fields{"frameId": asking.id, "mode": mode, "backendNodeId": asking.target.idOf(input)})
}
