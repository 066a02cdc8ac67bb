package devtools

import (
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/layout"
)

func (c *call) emulateMedia(params struct {
	Media    string
	Features []struct{ Name, Value string }
}) (fields, error) {
	media := css.Media{Type: params.Media, Features: map[string]string{}}
	for _, feature := range params.Features {
		media.Features[feature.Name] = feature.Value
	}
	c.page.EmulateMedia(media)
	for _, f := range c.allFrames() {
		c.in.script.MediaChanged(f.Frame)
	}
	return nil, nil
}

func (c *call) computedStyle(name nodeName) (fields, error) {
	n, err := c.node(name)
	if err != nil {
		return nil, err
	}
	if !n.IsElement() || c.in.group.FrameOf(n.Doc) == nil {
		return nil, refusal("Node is not an Element")
	}
	properties := []fields{}
	for _, property := range cssvalue.Names() {
		properties = append(properties, fields{"name": property, "value": layout.Of(n.Doc).ComputedValue(n, 0, property)})
	}
	return fields{"computedStyle": properties}, nil
}
