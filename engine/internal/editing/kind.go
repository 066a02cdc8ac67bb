package editing

import "strings"

// Kind is what an edit does. Most are named as in InputEvent.inputType.
type Kind string

// The kinds that keys and the clipboard ask for.
const (
	InsertText      Kind = "insertText"
	InsertLineBreak Kind = "insertLineBreak"
	InsertParagraph Kind = "insertParagraph"
	InsertFromPaste Kind = "insertFromPaste"
	InsertFromDrop  Kind = "insertFromDrop"

	DeleteBackward     Kind = "deleteContentBackward"
	DeleteForward      Kind = "deleteContentForward"
	DeleteWordBackward Kind = "deleteWordBackward"
	DeleteWordForward  Kind = "deleteWordForward"
	DeleteLineBackward Kind = "deleteSoftLineBackward"
	DeleteLineForward  Kind = "deleteSoftLineForward"
	DeleteByCut        Kind = "deleteByCut"

	Bold      Kind = "formatBold"
	Italic    Kind = "formatItalic"
	Underline Kind = "formatUnderline"

	Undo Kind = "historyUndo"
	Redo Kind = "historyRedo"
)

// The kinds that only execCommand asks for. One that starts with a colon has no input type.
const (
	InsertHTML Kind = ":insertHTML"

	strikeThrough Kind = "formatStrikeThrough"
	subscript     Kind = "formatSubscript"
	superscript   Kind = "formatSuperscript"
	fontName      Kind = "formatFontName"
	fontSize      Kind = ":fontSize"
	fontColor     Kind = "formatFontColor"
	backColor     Kind = "formatBackColor"
	removeFormat  Kind = "formatRemove"
	link          Kind = "insertLink"
	unlink        Kind = ":unlink"

	formatBlock   Kind = ":formatBlock"
	justifyLeft   Kind = "formatJustifyLeft"
	justifyCenter Kind = "formatJustifyCenter"
	justifyRight  Kind = "formatJustifyRight"
	justifyFull   Kind = "formatJustifyFull"
	indent        Kind = "formatIndent"
	outdent       Kind = "formatOutdent"
	orderedList   Kind = "insertOrderedList"
	unorderedList Kind = "insertUnorderedList"

	insertRule  Kind = "insertHorizontalRule"
	insertImage Kind = ":insertImage"
)

// InputType returns what an InputEvent calls the kind.
func (k Kind) InputType() string {
	if strings.HasPrefix(string(k), ":") {
		return ""
	}
	return string(k)
}

func (k Kind) deletes() bool { return strings.HasPrefix(string(k), "delete") }

// Inserts reports whether the kind enters text.
func (k Kind) Inserts() bool {
	return k == InsertText || k == InsertLineBreak || k == InsertParagraph || k == InsertFromPaste || k == InsertFromDrop || k == InsertHTML
}

func (k Kind) needsRichText() bool { return !k.Inserts() && !k.deletes() }

// isTyping reports whether edits of the kind that follow one another are undone together.
func (k Kind) isTyping() bool {
	return k == InsertText || k == InsertLineBreak || k == InsertParagraph || k.deletes() && k != DeleteByCut
}
