package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// pdfWords returns the runs of letters and digits. In a script without spaces, each character is a word.
func pdfWords(text string) (words []string) {
	var spaced strings.Builder
	for _, r := range norm.NFKC.String(text) {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r == 'ー' {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// runsOf returns each run of so many words.
func runsOf(words []string, length int) bag {
	found := bag{}
	for i := 0; i+length <= len(words); i++ {
		found[strings.Join(words[i:i+length], " ")]++
	}
	return found
}

// measurePDFs compares the text of each PDF in a folder with pdftotext's: its words, and for their order, their pairs.
func measurePDFs(out io.Writer, ours *h5i, folder string) error {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.pdf"))
	if len(paths) == 0 {
		return fmt.Errorf("%s has no PDF; e2e/figures/fetch-pdfs fills a folder", folder)
	}
	site := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer site.Close()
	pageLine := regexp.MustCompile(`(?m)^\[Page \d+ of \d+\]$`)
	var scores [2][]float64
	for _, path := range paths {
		theirs, err := exec.CommandContext(context.Background(), "pdftotext", "-q", path, "-").Output()
		if err != nil {
			return fmt.Errorf("pdftotext, of poppler-utils, on %s: %w", path, err)
		}
		reply, err := ours.verb("read", site.URL+"/"+url.PathEscape(filepath.Base(path)), "--format", "text", "--max-bytes", "0")
		if err != nil {
			_, _ = fmt.Fprintf(out, "%s: %q\n", path, err)
		}
		got, want := pdfWords(pageLine.ReplaceAllString(reply.Text, "")), pdfWords(string(theirs))
		var score [2]float64
		for i := range score {
			a, b := runsOf(got, i+1), runsOf(want, i+1)
			score[i] = f1(a.shareIn(b), b.shareIn(a))
			scores[i] = append(scores[i], score[i])
		}
		if score[0] < 0.98 || score[1] < 0.9 {
			_, _ = fmt.Fprintf(out, "%s: words %.3f, pairs %.3f\n", path, score[0], score[1])
		}
	}
	_, err := fmt.Fprintf(out, "F1 of words %.3f (lowest %.3f), of pairs of words %.3f (lowest %.3f), on %d files\n",
		mean(scores[0]), slices.Min(scores[0]), mean(scores[1]), slices.Min(scores[1]), len(paths))
	return err
}
