package urllist

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxSitemap is the most that sitemaps.org allows, once it is unpacked.
const maxSitemap = 50 << 20

// parseSitemap reads a urlset or a sitemapindex of https://www.sitemaps.org/protocol.html.
func parseSitemap(text io.Reader, visit Visitor) error {
	limited := &io.LimitedReader{R: text, N: maxSitemap}
	decoder := xml.NewDecoder(limited)
	decoder.Strict = false // many have a bare & in their URLs
	decoder.CharsetReader = func(label string, from io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // which its byte order mark has seen to
			return from, nil
		}
		return charset.NewReaderLabel(label, from)
	}
	var path []string
	for {
		token, err := decoder.Token()
		switch {
		case limited.N <= 0:
			return fmt.Errorf("it is a sitemap of over %d MB, which is more than one may have", maxSitemap>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("it is not a whole sitemap: %w", err)
		}
		switch token := token.(type) {
		case xml.EndElement:
			path = path[:max(0, len(path)-1)]
		case xml.StartElement:
			if path, err = enter(decoder, token, path, visit); err != nil {
				return err
			}
		}
	}
}

// enter takes in an element's start, and returns the path to what follows.
func enter(decoder *xml.Decoder, element xml.StartElement, path []string, visit Visitor) ([]string, error) {
	name := strings.ToLower(element.Name.Local)
	if len(path) == 0 && name != "urlset" && name != "sitemapindex" {
		return nil, errors.New("it is markup, but no sitemap, which is a urlset or a sitemapindex")
	}
	if len(path) < 2 {
		return append(path, name), nil
	}
	var text string
	if err := decoder.DecodeElement(&text, &element); err != nil { // which passes over an image's own loc
		return nil, fmt.Errorf("it is not a whole sitemap: %w", err)
	}
	switch text = trim(text); {
	case name != "loc" || text == "":
	case path[1] == "url":
		return path, visit.Page(text)
	case path[1] == "sitemap":
		return path, visit.Sitemap(text)
	}
	return path, nil
}
