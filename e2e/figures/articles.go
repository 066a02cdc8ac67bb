package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// shingles returns each run of four words. A shorter text is one run.
func shingles(text string) bag {
	const length = 4
	words := strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsNumber(c) && c != '_' })
	found := bag{}
	for i := range words {
		if i == 0 || i+length <= len(words) {
			found[strings.Join(words[i:min(i+length, len(words))], " ")]++
		}
	}
	return found
}

// measureArticles scores --main as the benchmark does: an empty answer has no recall, and does not count for precision.
func measureArticles(out io.Writer, ours *h5i, checkout string) error {
	encoded, err := os.ReadFile(filepath.Join(checkout, "ground-truth.json"))
	if err != nil {
		return err
	}
	var key map[string]struct{ ArticleBody string }
	if err := json.Unmarshal(encoded, &key); err != nil {
		return fmt.Errorf("ground-truth.json: %w", err)
	}
	paths, err := findPages(filepath.Join(checkout, "html"))
	if err != nil {
		return err
	}
	site := servePages(paths)
	defer site.Close()
	var precisions, recalls []float64
	for i, path := range paths {
		article, isKnown := key[strings.TrimSuffix(filepath.Base(path), ".html.gz")]
		if !isKnown {
			return fmt.Errorf("%s is not in ground-truth.json", path)
		}
		reply, err := ours.verb("read", site.urlOf(i), "--main", "--format", "text", "--max-bytes", "0")
		if err != nil {
			_, _ = fmt.Fprintf(out, "%s: %q\n", path, err)
		}
		got, want := shingles(reply.Text), shingles(article.ArticleBody)
		precision, recall := got.shareIn(want), want.shareIn(got)
		if len(got) > 0 {
			precisions = append(precisions, precision)
		}
		if len(want) > 0 {
			recalls = append(recalls, recall)
		}
		if f1(precision, recall) < 0.8 {
			_, _ = fmt.Fprintf(out, "%s: precision %.2f, recall %.2f\n", path, precision, recall)
		}
	}
	precision, recall := mean(precisions), mean(recalls)
	_, err = fmt.Fprintf(out, "precision %.3f, recall %.3f, F1 %.3f, on %d pages\n", precision, recall, f1(precision, recall), len(paths))
	return err
}
