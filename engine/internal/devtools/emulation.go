package devtools

import (
	"cmp"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/page"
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
	c.announceMedia()
	return nil, nil
}

func (c *call) emulateTouch(params struct {
	Enabled        bool
	MaxTouchPoints *int
}) (fields, error) {
	points := *cmp.Or(params.MaxTouchPoints, new(1))
	if points < 1 || points > page.MaxFingers {
		return nil, refusal("Touch points must be between 1 and 16")
	}
	if !params.Enabled {
		points = 0
	}
	if points != c.page.TouchPoints() { // clients switch it off for every page, which must not cost a restyle
		c.page.EmulateTouchScreen(points)
		c.announceMedia()
	}
	return nil, nil
}

func (c *call) announceMedia() {
	for _, f := range c.allFrames() {
		c.in.script.MediaChanged(f.Frame)
	}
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
