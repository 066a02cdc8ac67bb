package layout

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// maxContainerPasses bounds the layouts of one state of a page. Each settles one more level of nested containers.
const maxContainerPasses = 4

func (b *Box) isQueryContainer() bool {
	return b.Kind <= Grid && b.Node.IsElement() && b.Pseudo == style.NoPseudo && strings.Contains(b.Style.ContainerType, "size")
}

// measureContainers tells the cascade the sizes of its containers, which outdates what is in those that have changed.
func (v *View) measureContainers() {
	measured := make(map[*dom.Node]css.Container, len(v.containers))
	for element := range v.containers {
		b := v.boxOf(styled{node: element})
		if b == nil || !b.isQueryContainer() {
			delete(v.containers, element)
			continue
		}
		content := b.ContentRect()
		c := css.Container{Names: b.Style.ContainerName, Size: css.Viewport{Width: content.Width}, HasHeight: infra.HasToken(b.Style.ContainerType, "size")}
		if c.HasHeight {
			c.Size.Height = content.Height
		}
		measured[element] = c
	}
	v.cascade.SetContainers(measured)
}

// inPixels returns values with their container units resolved, for an element whose containers are from and those around it.
func (v *View) inPixels(values []csssyntax.Value, from *dom.Node) string {
	var text strings.Builder
	for _, value := range values {
		switch unit := slices.Index([]string{"cqw", "cqi", "cqh", "cqb", "cqmin", "cqmax"}, value.Text); {
		case value.Kind == csssyntax.Dimension && unit >= 0:
			styles := css.Of(v.doc)
			w, h := styles.ContainerSize(from, "", false).Width, styles.ContainerSize(from, "", true).Height
			text.WriteString(cssvalue.FormatNumber(value.Number*[...]float64{w, w, h, h, min(w, h), max(w, h)}[unit]/100) + "px")
		case value.IsFunction(value.Text) && len(value.Inside) > 0:
			text.WriteString(value.Text + "(" + v.inPixels(value.Inside, from) + ")")
		case value.IsBlock("("):
			text.WriteString("(" + v.inPixels(value.Inside, from) + ")")
		default:
			text.WriteString(csssyntax.Join([]csssyntax.Value{value}))
		}
	}
	return text.String()
}
