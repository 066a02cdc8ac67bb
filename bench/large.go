//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
)

// numbered returns a page of so many pieces.
func numbered(start, piece string, count int) string {
	var page strings.Builder
	page.WriteString("<!doctype html><meta charset=utf-8>" + start)
	for i := range count {
		fmt.Fprintf(&page, piece, i)
	}
	return page.String()
}

// large measures pages that it makes itself.
func (b *bench) large() error {
	const row = "<tr><td>%[1]d<td>Name %[1]d<td><a href=/%[1]d>open</a>\n"
	const section = `<h2>Part %[1]d</h2><p>A paragraph of about the usual length, with <a href="/%[1]d">a link</a> in it, ` +
		"some words <b>in bold</b>, and after those a few more, which go on until the line has had to be broken.</p>\n"
	pages := map[string]string{
		"/table": numbered("<table>", row, 100_000),
		"/5":     numbered("", section, 25_000),
		"/50":    numbered("", section, 250_000),
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(pages[r.URL.Path])) // a reader that has left fails by itself
	}))
	defer site.Close()
	b.urls = []string{site.URL + "/table"}
	image := filepath.Join(b.scratch, "page.png")
	err := b.cold("a table of 100,000 rows", func(url string) job {
		return job{
			{"rm", "-f", image}, b.browser("open", url, "--timeout", "5m"), b.browser("snapshot"), b.browser("snapshot"),
			b.browser("find", "Name 99999"), b.browser("screenshot", "--out", image), b.browser("close"),
		}
	}, "--screenshot="+image)
	if err != nil {
		return err
	}
	return b.growth(site.URL+"/5", site.URL+"/50")
}

// growth compares h5i's reads of two pages.
func (b *bench) growth(small, large string) error {
	fmt.Println("\n| measure | 5 MB | 50 MB | 50 ÷ 5 |\n|---|---|---|---|")
	read := func(url string) job { return job{b.browser("read", url, "--format", "snapshot", "--timeout", "5m")} }
	return b.compare("cold read", [][2]job{{read(small), read(large)}})
}
