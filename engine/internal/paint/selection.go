package paint

import (
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/style"
)

// selection draws the caret, or a tint over what is selected.
func (c *scene) selection(s surface, doc *dom.Document) {
	root, marks, isCaret := editing.Marks(doc)
	if len(marks) == 0 || !root.IsRendered() {
		return
	}
	color := cssvalue.Color{G: 117, B: 255, A: 80}
	if isCaret {
		color, marks[0].Width = c.view.Style(root, style.NoPseudo).Color, 1
	}
	shown := c.view.RootRect(nil)
	if root.IsElement() && root != doc.Body() {
		shown = c.view.UnclippedRect(root)
	}
	for _, mark := range marks {
		if visible, meets := mark.Intersect(shown); meets {
			fill(s, snap(visible, c.base), c.base, color)
		}
	}
}
