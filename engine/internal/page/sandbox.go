package page

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/note"
)

// Sandbox is https://html.spec.whatwg.org/#sandboxing-flag-set: the things that a document may not do. Zero is no sandbox.
type Sandbox uint64

// The flags.
const (
	sandboxNavigation Sandbox = 1 << iota // of other frames and windows, which no keyword allows
	sandboxOrigin
	sandboxScripts
	sandboxForms
	sandboxPopups
	sandboxPropagates // to the windows that it opens
	sandboxTopNavigation
	sandboxTopNavigationByUser
	sandboxDownloads
	SandboxModals
)

// sandboxKeywords has the keyword that lifts each flag.
var sandboxKeywords = map[Sandbox]string{
	sandboxOrigin:              "allow-same-origin",
	sandboxScripts:             "allow-scripts",
	sandboxForms:               "allow-forms",
	sandboxPopups:              "allow-popups",
	sandboxPropagates:          "allow-popups-to-escape-sandbox",
	sandboxTopNavigation:       "allow-top-navigation",
	sandboxTopNavigationByUser: "allow-top-navigation-by-user-activation",
	sandboxDownloads:           "allow-downloads",
	SandboxModals:              "allow-modals",
}

// parseSandbox is https://html.spec.whatwg.org/#parse-a-sandboxing-directive.
func parseSandbox(keywords string) Sandbox {
	flags := sandboxNavigation
	for flag, keyword := range sandboxKeywords {
		if !infra.HasToken(keywords, keyword) {
			flags |= flag
		}
	}
	if flags&sandboxTopNavigation == 0 {
		flags &^= sandboxTopNavigationByUser
	}
	return flags
}

// sandboxSource is where a sandbox comes from, as a note names it. None names a frame, so that many frames make one note.
type sandboxSource string

const (
	fromPageHeader  sandboxSource = "the sandbox in the page's Content-Security-Policy header"
	fromFrameHeader sandboxSource = "the sandbox in a frame's Content-Security-Policy header"
	fromAttribute   sandboxSource = "an iframe's sandbox attribute"
	fromOpener      sandboxSource = "the sandbox that the window inherited from its opener"
)

// imposedSandbox is one of those that a document is under.
type imposedSandbox struct {
	flags  Sandbox
	source sandboxSource
}

func (f *Frame) impose(flags Sandbox, source sandboxSource) {
	if flags != 0 {
		// The list may be shared with the parent's.
		f.sandbox = append(slices.Clip(f.sandbox), imposedSandbox{flags, source})
	}
}

func (f *Frame) sandboxFlags() (flags Sandbox) {
	for _, imposed := range f.sandbox {
		flags |= imposed.flags
	}
	return flags
}

// IsSandboxed reports whether f is under a sandbox with that flag.
func (f *Frame) IsSandboxed(flag Sandbox) bool { return f.sandboxFlags()&flag != 0 }

// obeySandbox takes from a new document what its sandbox does not allow.
func (f *Frame) obeySandbox() {
	if f.IsSandboxed(sandboxOrigin) {
		f.Doc.MakeOriginOpaque()
	}
	f.Doc.Scripting = f.Page.Script != nil && !f.IsSandboxed(sandboxScripts)
}

// popupSandbox returns the flags that every document has in a window that f opens.
func (f *Frame) popupSandbox() Sandbox {
	if !f.IsSandboxed(sandboxPropagates) {
		return 0
	}
	return f.sandboxFlags()
}

// flagAgainstNavigating is https://html.spec.whatwg.org/#allowed-to-navigate. It returns the flag that forbids it, or 0.
func (f *Frame) flagAgainstNavigating(target *Frame) Sandbox {
	flags, target := f.sandboxFlags(), target.Latest()
	switch {
	case flags == 0 || target.isWithin(f.Latest()):
		return 0
	case target == f.Page.Top && f.Page.input.acting && flags&sandboxTopNavigationByUser == 0:
		return 0
	case target == f.Page.Top:
		return flags & sandboxTopNavigation
	case target.wasOpenedBy(f):
		return 0
	}
	return sandboxNavigation
}

func (f *Frame) isWithin(outer *Frame) bool {
	return f != nil && (f == outer || f.Parent.isWithin(outer))
}

// MayNavigate reports whether f's sandbox lets it navigate a frame, and notes why if not.
func (f *Frame) MayNavigate(target *Frame) bool {
	flag := f.flagAgainstNavigating(target)
	if flag != 0 {
		f.NoteSandboxed(flag, "a navigation of another frame or window was blocked")
	}
	return flag == 0
}

// blameSandbox adds to a fact the sandbox that is its cause, and the keyword that this lacks.
func (f *Frame) blameSandbox(flag Sandbox, fact string) string {
	for _, imposed := range f.sandbox {
		if imposed.flags&flag == 0 {
			continue
		}
		if keyword, canBeLifted := sandboxKeywords[flag]; canBeLifted {
			return fact + ": " + string(imposed.source) + " lacks " + keyword
		}
		return fact + ": " + string(imposed.source) + " forbids it"
	}
	return fact
}

// NoteSandboxed tells of something that a flag of f's sandbox has stopped.
func (f *Frame) NoteSandboxed(flag Sandbox, fact string) {
	f.Page.Note(note.Note{Kind: note.Sandboxed, Detail: f.blameSandbox(flag, fact)})
}

// failSandboxed is failAction for what a flag of f's sandbox has stopped.
func (f *Frame) failSandboxed(cause note.Kind, flag Sandbox, fact string) {
	f.Page.failActionWith(&Failure{Code: NotActionable, Message: f.blameSandbox(flag, fact), Cause: cause})
}

// ExplainNoScript returns the note for a fact that is down to a document's having no script, if it has none.
// A sandbox comes first, since turning script on would then not help.
func (p *Page) ExplainNoScript(doc *dom.Document, fact string) (why note.Note, hasNone bool) {
	if f := p.frames[doc]; f != nil && f.IsSandboxed(sandboxScripts) {
		return note.Note{Kind: note.Sandboxed, Detail: f.blameSandbox(sandboxScripts, fact)}, true
	}
	return note.Note{Kind: note.ScriptOff, Detail: fact}, p.Script == nil
}
