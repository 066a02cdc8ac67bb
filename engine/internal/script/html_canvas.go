package script

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

func canvasSize(n *dom.Node) image.Rectangle {
	side := func(name string, otherwise int) int {
		if stated, ok := infra.ParseInteger(n.Attr(name)); ok && stated >= 0 {
			return min(stated, assets.MaxPixels+1)
		}
		return otherwise
	}
	return image.Rect(0, 0, side("width", 300), side("height", 150))
}

// Bitmap implements paint.Canvas.
func (b *binding) Bitmap() *image.RGBA {
	if b.extra == nil || b.extra.canvas == nil {
		return nil
	}
	if c := b.extra.canvas; c.pixels != nil || c.list != nil {
		return c.Pixels()
	}
	return nil
}

func (r *realm) contextOf(n *dom.Node) *context2D {
	state := r.stateOf(n)
	if state.canvas == nil {
		state.canvas = &context2D{element: n}
		r.wrap("CanvasRenderingContext2D", state.canvas)
		state.canvas.reset()
	}
	return state.canvas
}

// encodeCanvas returns no data for a canvas that has no pixels.
func (r *realm) encodeCanvas(n *dom.Node, kind string, quality float64) (data []byte, mediaType string) {
	pixels := r.contextOf(n).readable()
	var file bytes.Buffer
	switch {
	case pixels.Rect.Empty():
		return nil, ""
	case infra.EqualFold(kind, "image/jpeg"):
		ignore(jpeg.Encode(&file, pixels, &jpeg.Options{Quality: int(100 * either(quality >= 0 && quality <= 1, quality, 0.92))}))
		return file.Bytes(), "image/jpeg"
	}
	ignore(png.Encode(&file, pixels))
	return file.Bytes(), "image/png"
}

func (r *realm) defineCanvas(c nodes) {
	c.method("getContext", 1, func(n *dom.Node, a args) Value {
		if a.str(0) == "2d" {
			return r.contextOf(n).object
		}
		r.engine.lacks("canvas " + a.str(0))
		return null
	})
	c.method("toDataURL", 0, func(n *dom.Node, a args) Value {
		data, mediaType := r.encodeCanvas(n, a.str(0), a.float(1))
		return str(either(data == nil, "data:,", "data:"+mediaType+";base64,"+base64.StdEncoding.EncodeToString(data)))
	})
	c.action("toBlob", 1, func(n *dom.Node, a args) {
		callback, result := r.callable(a.at(0)), null
		if data, mediaType := r.encodeCanvas(n, a.str(1), a.float(2)); data != nil {
			result = r.blob(data, mediaType)
		}
		r.frame.Post(func() { r.run(func() { r.call(callback, nil, result) }) })
	})
}
