package main

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// findPages returns the saved pages under some folders: source.html as mozilla/readability
// keeps them, and NAME.html.gz as scrapinghub/article-extraction-benchmark does.
func findPages(folders ...string) (paths []string, err error) {
	for _, folder := range folders {
		before := len(paths)
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Base(path) == "source.html" || strings.HasSuffix(path, ".html.gz") {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(paths) == before {
			return nil, fmt.Errorf("%s has no source.html and no .html.gz file", folder)
		}
	}
	return paths, nil
}

// savedPages serves each page at its number, and nothing that it refers to.
type savedPages struct{ *httptest.Server }

func servePages(paths []string) savedPages {
	return savedPages{httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/saved-"))
		if err != nil || i < 0 || i >= len(paths) {
			w.WriteHeader(http.StatusNoContent) // so that a refresh leaves the page in place
			return
		}
		file, err := os.Open(paths[i])
		if err != nil {
			panic(err) // the server logs it and drops the connection, so the page is not scored as empty
		}
		defer func() { _ = file.Close() }()
		if strings.HasSuffix(paths[i], ".gz") {
			w.Header().Set("Content-Encoding", "gzip")
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox allow-same-origin")
		_, _ = io.Copy(w, file)
	}))}
}

func (s savedPages) urlOf(i int) string { return fmt.Sprint(s.URL, "/saved-", i) }

// bag counts how often each item comes.
type bag map[string]int

func (b bag) size() (total int) {
	for _, count := range b {
		total += count
	}
	return total
}

// without returns what is left once each item of other has been taken away.
func (b bag) without(other bag) bag {
	left := bag{}
	for item, count := range b {
		if count > other[item] {
			left[item] = count - other[item]
		}
	}
	return left
}

// shareIn returns how much of b is in other: the precision of an answer, or the recall of a key. That of nothing is 1.
func (b bag) shareIn(other bag) float64 {
	if len(b) == 0 {
		return 1
	}
	return 1 - float64(b.without(other).size())/float64(b.size())
}

func f1(precision, recall float64) float64 {
	if precision+recall == 0 {
		return 0
	}
	return 2 * precision * recall / (precision + recall)
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(max(1, len(values)))
}
