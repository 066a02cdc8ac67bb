// Package assets holds a document's images and fonts, for layout, paint and script.
// It fetches nothing unless a picture of the page is wanted, or script asks for an image.
package assets

import (
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

// Shared is what the documents of a page have in common.
type Shared struct {
	// Wanted is true while a picture is being made. Only then is what is missing fetched.
	Wanted bool
	// Revision rises when pixels change that layout knows nothing of.
	Revision uint64
	Note     func(note.Note)
	System   SystemFonts

	decoded       []*Image
	decodedPixels int
}

// Fetch makes a request for a document, and calls done later.
type Fetch func(request resource.Request, done func(*resource.Response))

// Store is the assets of one document. It is the document's layout.Resources.
type Store struct {
	*Shared
	doc     *dom.Document
	fetch   Fetch
	images  map[string]*Image // by URL, without its fragment; nil while it is on its way
	sized   map[string]bool   // the URLs that layout has asked about
	fonts   webFonts
	pending int
	missed  bool // layout went without something, because nothing was wanted
}

// New gives a document its assets.
func New(doc *dom.Document, shared *Shared, fetch Fetch) *Store {
	s := &Store{Shared: shared, doc: doc, fetch: fetch, images: map[string]*Image{}, sized: map[string]bool{}}
	layout.Of(doc).SetResources(s)
	return s
}

// Pending returns how many requests are unanswered.
func (s *Store) Pending() int { return s.pending }

func (s *Store) load(request resource.Request, done func(*resource.Response)) {
	s.pending++
	s.fetch(request, func(response *resource.Response) {
		s.pending--
		done(response)
	})
}

func (s *Store) refreshFonts() {
	if changed := s.fonts.read(s.doc); changed || s.missed {
		s.missed = false
		layout.Of(s.doc).Invalidate()
	}
}

// Prepare starts on the images that layout will ask about, so that it need not run twice.
func (s *Store) Prepare() {
	s.refreshFonts()
	for n := range s.doc.Node.ShadowIncluding() {
		if n.Tag() == atom.Img && !infra.EqualFold(n.Attr("loading"), "lazy") && n.IsRendered() {
			s.ImageOf(n)
		}
	}
}

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}

// Image returns the image at a URL, or nil if it is broken or has yet to come.
func (s *Store) Image(url string) *Image { return s.image(resource.Request{URL: url}) }

// ImageOf is Image for what an element shows.
func (s *Store) ImageOf(element *dom.Node) *Image {
	url, _ := Source(element)
	request := resource.Request{URL: url, ReferrerPolicy: element.Attr("referrerpolicy")}
	request.Mode, request.Credentials = resource.CrossOrigin(element)
	return s.image(request)
}

func (s *Store) image(request resource.Request) *Image {
	url := withoutFragment(request.URL)
	if _, asked := s.images[url]; !asked && url != "" && s.Wanted {
		s.images[url] = nil
		request.URL, request.Destination = url, resource.ForImage
		s.load(request, func(response *resource.Response) { s.Add(url, response) })
	}
	return s.images[url]
}

// Add takes in the response for an image, and returns the image, or nil if it is none.
func (s *Store) Add(url string, response *resource.Response) *Image {
	url = withoutFragment(url)
	image, err := newImage(response, s.Shared)
	if err != nil && s.Wanted {
		s.Note(note.Note{Kind: note.ImageUnusable, Subject: url, Detail: err.Error()})
	}
	former := s.images[url]
	s.images[url] = image
	s.Revision++
	switch {
	case !s.sized[url]:
	case former == nil && image != nil:
		layout.Of(s.doc).ImageArrived()
	case former != nil && (image == nil || image.Size != former.Size):
		layout.Of(s.doc).Invalidate()
	}
	return image
}

// ImageSize implements layout.ImageSizer.
func (s *Store) ImageSize(url string) (layout.Natural, bool) {
	s.missed = s.missed || !s.Wanted
	s.Image(url)
	return s.size(url, 1)
}

// NaturalSize implements layout.Resources.
func (s *Store) NaturalSize(element *dom.Node) (layout.Natural, bool) { return s.size(Source(element)) }

func (s *Store) size(url string, density float64) (layout.Natural, bool) {
	url = withoutFragment(url)
	s.sized[url] = true
	image := s.images[url]
	if image == nil {
		return layout.Natural{}, false
	}
	return layout.Natural{Width: image.Size.Width / density, Height: image.Size.Height / density, Ratio: image.Size.Ratio}, true
}
