// Package note is the vocabulary in which a page tells of things beside its answer.
//
// The engine makes notes, and its host acts on their kinds, never on their wording.
// A note states a fact. What to do about it is the host's to say, since only the host
// knows its own verbs and flags. The broker shares this package, and links no more of the engine.
package note

import (
	"cmp"
	"fmt"
)

// Kind is what a note is about.
type Kind string

// The kinds. A comment says what Subject and Detail hold.
const (
	Other Kind = "" // Detail is all that is known

	ScriptOff        Kind = "script-off" // Detail, what could not be done without it
	ScriptTooLong    Kind = "script-too-long"
	ScriptTooDeep    Kind = "script-too-deep"
	ScriptFault      Kind = "script-fault"    // Detail, of a fault in h5i
	UncaughtErrors   Kind = "uncaught-errors" // Count of them
	MissingAPIs      Kind = "missing-apis"    // Detail, their names
	ValueLost        Kind = "value-lost"
	BusyWithRequest  Kind = "busy-with-request" // Subject, its URL
	BusyWithScript   Kind = "busy-with-script"
	Refresh          Kind = "refresh"         // Subject, the URL; Detail, the delay
	MalformedXML     Kind = "malformed-xml"   // Subject, the URL; Detail, the mistake
	TooManyFrames    Kind = "too-many-frames" // Detail, the limits
	NewWindow        Kind = "new-window"
	WindowBlocked    Kind = "window-blocked"
	Sandboxed        Kind = "sandboxed"      // Detail, what was blocked and by which sandbox
	SandboxedLink    Kind = "sandboxed-link" // likewise, for a link
	NothingScrolled  Kind = "nothing-scrolled"
	NoContextMenu    Kind = "no-context-menu"
	DropRefused      Kind = "drop-refused"  // Subject, what was dragged
	FilesDropped     Kind = "files-dropped" // Count of them; Subject, on what
	TypingChanged    Kind = "typing-changed"
	TypingUnread     Kind = "typing-unread"
	FileChooser      Kind = "file-chooser"
	Picker           Kind = "picker"
	Copied           Kind = "copied" // Subject, the text
	PositionRefused  Kind = "position-refused"
	Alert            Kind = "alert"             // Subject, its message
	DialogUnanswered Kind = "dialog-unanswered" // Subject, its message; Detail, confirm or prompt
	DialogAccepted   Kind = "dialog-accepted"   // likewise
	DialogDismissed  Kind = "dialog-dismissed"  // likewise
	PicturesMissing  Kind = "pictures-missing"  // Count of images and fonts
	BoxesMayMove     Kind = "boxes-may-move"    // likewise
	ImageUnusable    Kind = "image-unusable"    // Subject, its URL if it has one; Detail, why
	FontUnusable     Kind = "font-unusable"     // Subject, its URL; Detail, why
	CanvasTooLarge   Kind = "canvas-too-large"  // Count, the limit in millions of pixels
	ScriptMissing    Kind = "script-missing"    // Subject, its URL; Detail, why
	StyleMissing     Kind = "style-missing"     // likewise
	MoreMissing      Kind = "more-missing"      // Count of the scripts and style sheets that are not named

	MainInDoubt     Kind = "main-in-doubt"
	MainNotFound    Kind = "main-not-found"
	PagesScanned    Kind = "pages-scanned"    // Subject, their numbers in a PDF
	PagesRecognized Kind = "pages-recognized" // likewise
	PagesGarbled    Kind = "pages-garbled"    // likewise
	PagesCut        Kind = "pages-cut"        // likewise
	PagesUnread     Kind = "pages-unread"     // Count, the number of the first
	FileDamaged     Kind = "file-damaged"

	// These are only ever the cause of a failure.
	OutOfTime     Kind = "out-of-time"
	OutOfMemory   Kind = "out-of-memory"
	OutOfReach    Kind = "out-of-reach"
	AwaitsWindows Kind = "awaits-windows" // the call can go on once the host has seen to other windows
	EmptyScope    Kind = "empty-scope"
)

// Note is one thing that a page has to tell. Its texts may come from the page.
type Note struct {
	Kind    Kind
	Subject string
	Detail  string
	Count   int
	// ScriptOrigins has, for ScriptOff, those that the page names scripts from, with spaces between.
	ScriptOrigins string
}

// StoppedScript reports whether the note tells of a task that did not run to its end.
func (n Note) StoppedScript() bool {
	return n.Kind == ScriptTooLong || n.Kind == ScriptTooDeep || n.Kind == ScriptFault
}

// String states the fact, with its subject cut to a length that suits the kind.
// A host that hides secrets must do so before, or the cut could leave part of one.
func (n Note) String() string {
	const incomplete = "; the page may be incomplete"
	url, message := shorten(n.Subject, 120), shorten(n.Subject, 300)
	switch n.Kind {
	case ScriptTooLong:
		return "a script ran past its time limit and was stopped" + incomplete
	case ScriptTooDeep:
		return "a script recursed too deeply and was stopped" + incomplete
	case ScriptFault:
		return "a script was stopped by a fault in h5i (" + n.Detail + ")" + incomplete
	case UncaughtErrors:
		return fmt.Sprintf("the page's script threw %d uncaught error(s)", n.Count)
	case MissingAPIs:
		return "the page reached for Web APIs that h5i lacks: " + n.Detail
	case ValueLost:
		return "the page navigated before the script's promise had settled, so its value is lost"
	case BusyWithRequest:
		return "the page is still busy, waiting for " + url
	case BusyWithScript:
		return "the page is still busy running script"
	case Refresh:
		return "the page moves on to " + shorten(n.Subject, 200) + " after " + n.Detail
	case MalformedXML:
		return url + " is not well-formed XML, and is shown up to the mistake: " + n.Detail
	case TooManyFrames:
		return "some frames were left empty: the limits are " + n.Detail
	case NewWindow:
		return "the page asked for a new window; there is only one, so it opened here"
	case WindowBlocked:
		return "the page asked for an empty new window, and was told that it was blocked"
	case NothingScrolled:
		return "nothing moved: there is no more in that direction"
	case NoContextMenu:
		return "the page left the right click to the browser, and h5i has no menu of its own"
	case DropRefused:
		return message + " was dragged, but nothing took the drop where it was released"
	case FilesDropped:
		return fmt.Sprintf("%s is not a file input, so %d file(s) were dropped on it, and the page took them", message, n.Count)
	case TypingChanged:
		return "the page changed or rejected what was typed"
	case TypingUnread:
		return "the editor keeps its own text, so what was typed could not be read back"
	case FileChooser:
		return "that would open a file chooser"
	case Picker:
		return "the page would show a field's picker"
	case Copied:
		return fmt.Sprintf("the page copied this to its clipboard: %q", shorten(n.Subject, 2000))
	case PositionRefused:
		return "the page asked for the user's position, and was refused"
	case Alert:
		return fmt.Sprintf("the page showed an alert: %q", message)
	case DialogUnanswered, DialogDismissed:
		return fmt.Sprintf("the page's %s %q was dismissed", n.Detail, message)
	case DialogAccepted:
		return fmt.Sprintf("the page's %s %q was accepted", n.Detail, message)
	case PicturesMissing:
		return fmt.Sprintf("%d images or fonts had not arrived, and are missing from the picture", n.Count)
	case BoxesMayMove:
		return fmt.Sprintf("%d images or fonts had not arrived, so boxes may move", n.Count)
	case ImageUnusable:
		return cmp.Or(url, "an image") + " is not drawn: " + n.Detail
	case FontUnusable:
		return "the font " + url + " is not used: " + n.Detail
	case ScriptMissing:
		return "the script " + url + " did not arrive (" + shorten(n.Detail, 300) + ")" + incomplete
	case StyleMissing:
		return "the style sheet " + url + " did not arrive (" + shorten(n.Detail, 300) + "), so what it hides may show"
	case MoreMissing:
		return fmt.Sprintf("%d more script(s) or style sheet(s) did not arrive", n.Count)
	case MainInDoubt:
		return "it is not clear which part of the page is its main content, so more was kept"
	case MainNotFound:
		return "no one article stands out, so the page is kept without its navigation"
	case PagesScanned:
		return "these pages have a picture and no text, so they are probably scanned, and h5i does no OCR: " + message
	case PagesRecognized:
		return "the text of these pages is not drawn; it is probably from OCR of a scan, and may have mistakes: " + message
	case PagesGarbled:
		return "on these pages a font does not say which characters it draws, and those read as \ufffd: " + message
	case PagesCut:
		return "these pages have more text than is read of one page: " + message
	case PagesUnread:
		return fmt.Sprintf("there was no time to read page %d and those after it", n.Count)
	case FileDamaged:
		return "the file is damaged or unpacks past the limit, so some of its text may be missing"
	case CanvasTooLarge:
		return fmt.Sprintf("a canvas stays blank: it has more than %d million pixels", n.Count)
	}
	return n.Detail
}

func shorten(text string, limit int) string {
	count := 0
	for i := range text {
		if count == limit {
			return text[:i] + "…"
		}
		count++
	}
	return text
}
