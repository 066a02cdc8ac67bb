package assets

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the formats that image.Decode is to know
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/webp"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/raster"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/xmlparse"
	"h5i.dev/h5i/engine/note"
)

const (
	// MaxPixels is the size of the largest image or canvas.
	MaxPixels = 32_000_000
	// maxDecoded is how many pixels a page keeps decoded.
	maxDecoded = 48_000_000
)

// Image is a picture that has been fetched.
type Image struct {
	Size layout.Natural
	// SVG is the root element of a vector image, in a document that can load nothing.
	SVG *dom.Node
	// Foreign is true if it is another origin's, whose pixels script may not read.
	Foreign bool

	shared *Shared
	data   []byte
	pixels *image.RGBA
}

// newImage returns neither an image nor an error if the request failed, which the receipt tells.
func newImage(response *resource.Response, shared *Shared) (*Image, error) {
	if response.Error != "" || len(response.Body) == 0 || response.Status >= 400 {
		return nil, nil
	}
	picture := &Image{shared: shared, data: response.Body, Foreign: response.Type == "opaque"}
	size, _, err := image.DecodeConfig(bytes.NewReader(response.Body))
	switch {
	case errors.Is(err, image.ErrFormat):
		if picture.readSVG(response); picture.SVG == nil {
			return nil, errors.New("it is not PNG, JPEG, GIF, WebP or SVG")
		}
	case err != nil:
		return nil, err
	case size.Width <= 0 || size.Height <= 0 || size.Width > MaxPixels/size.Height:
		return nil, fmt.Errorf("it is %d by %d, and the limit is %d million pixels", size.Width, size.Height, MaxPixels/1_000_000)
	default:
		picture.Size = layout.Natural{Width: float64(size.Width), Height: float64(size.Height), Ratio: float64(size.Width) / float64(size.Height)}
	}
	return picture, nil
}

type noLoader struct{}

func (noLoader) Load(*dom.Document, resource.Request, func(*resource.Response)) {}

func (i *Image) readSVG(response *resource.Response) {
	// The type of another origin's response may be withheld.
	if kind, typed := mimetype.Parse(response.Headers.Get("content-type")); typed && kind.Essence != "image/svg+xml" {
		return
	}
	world := dom.NewWorld()
	doc := world.NewDocument("about:blank")
	doc.IsXML = true
	css.New(world, noLoader{}).Attach(doc, css.Viewport{Width: 300, Height: 150})
	text, _ := charset.DecodeText(response.Body, "", "")
	if xmlparse.ParseDocument(doc, text) == nil && doc.Root() != nil && doc.Root().IsSVG("svg") {
		i.SVG, i.data = doc.Root(), nil
		i.Size = layout.Of(doc).SVGSize(i.SVG)
	}
}

// Pixels decodes a raster image, or an animation's first frame. It is nil if the image is damaged.
func (i *Image) Pixels() *image.RGBA {
	if i.pixels != nil || i.data == nil {
		return i.pixels
	}
	s, size := i.shared, int(i.Size.Width*i.Size.Height)
	if s.decodedPixels += size; s.decodedPixels > maxDecoded {
		for _, other := range s.decoded {
			other.pixels = nil
		}
		s.decoded, s.decodedPixels = nil, size
	}
	decoded, _, err := image.Decode(bytes.NewReader(i.data))
	if err != nil {
		s.Note(note.Note{Kind: note.ImageUnusable, Detail: err.Error()})
		i.data = nil
		return nil
	}
	i.pixels, s.decoded = raster.ToRGBA(decoded), append(s.decoded, i)
	return i.pixels
}
