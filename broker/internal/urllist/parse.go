// Package urllist reads lists of URLs as people save them, shares them out, and remembers which have been read.
// It streams, so a list may be of any length.
package urllist

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"h5i.dev/h5i/sandbox/host/input"
)

// maxLine is far above any URL that a server takes.
const maxLine = 1 << 20

// Visitor is given what a list holds. Its error ends the reading.
type Visitor struct {
	Page func(address string) error
	// Sitemap gets each one that a sitemap index names.
	Sitemap func(address string) error
}

// Parse reads one URL a line, a table with a column of URLs, or a sitemap. Any of them may be gzipped.
func Parse(from io.Reader, visit Visitor) error {
	raw := bufio.NewReader(from)
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(raw)
		if err != nil {
			return err
		}
		raw = bufio.NewReader(unpacked)
	}
	text := bufio.NewReader(input.Decode(raw))
	switch first, err := skipSpace(text); {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return err
	case first == '<':
		return parseSitemap(text, visit)
	}
	return parseLines(text, visit.Page)
}

// skipSpace leaves a reader at its first character that is not white space.
func skipSpace(text *bufio.Reader) (byte, error) {
	for {
		first, err := text.ReadByte()
		if err != nil {
			return 0, err
		}
		if !strings.ContainsRune(" \t\r\n", rune(first)) {
			return first, text.UnreadByte()
		}
	}
}

// splitLines ends a line at CR or LF. The empty one that CRLF then gives is skipped like any other.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func parseLines(text io.Reader, visit func(string) error) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLine)
	lines.Split(splitLines)
	rows := rowReader{visit: visit}
	for lines.Scan() {
		line := trim(lines.Text())
		switch {
		case strings.ContainsRune(line, 0):
			return errors.New("it is not text; save a spreadsheet as CSV, and any text as UTF-8")
		case line == "" || line[0] == '#' || strings.HasPrefix(line, "```"):
			continue
		}
		if err := rows.add(lines.Text()); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("it has a line of over %d MB; give one URL a line", maxLine>>20)
	}
	if lines.Err() != nil {
		return lines.Err()
	}
	return rows.flush()
}

// maxTitles is how many rows may stand above a table's heading.
const maxTitles = 10

// rowReader holds back the first lines while they may be titles, which would otherwise be taken for hosts.
type rowReader struct {
	visit    func(string) error
	columns  *table
	held     []string
	hasBegun bool
}

func (r *rowReader) add(line string) error {
	if !r.hasBegun {
		if r.columns = tableWithHeading(trim(line)); r.columns != nil {
			r.held, r.hasBegun = nil, true
			return nil
		}
		r.hasBegun = looksLikeURL(trim(line)) || len(r.held) == maxTitles
	}
	if r.held = append(r.held, line); !r.hasBegun {
		return nil
	}
	return r.flush()
}

func (r *rowReader) flush() error {
	for _, line := range r.held {
		if address := r.columns.address(line); address != "" {
			if err := r.visit(address); err != nil {
				return err
			}
		}
	}
	r.held = r.held[:0]
	return nil
}

func looksLikeURL(line string) bool {
	return strings.Contains(line, "://") || strings.ContainsAny(line, ".:") && !strings.ContainsAny(line, " ,;\t")
}

// trim also drops the byte order mark that joining two files leaves in the middle.
func trim(text string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), "\ufeff"))
}

// table is a list with several columns.
type table struct {
	separator rune
	column    int
}

// tableWithHeading returns nil unless a line names a column of URLs.
func tableWithHeading(line string) *table {
	isURLs := func(heading string) bool {
		return slices.Contains([]string{"url", "urls", "link", "links", "address", "loc"}, strings.ToLower(trim(heading)))
	}
	for _, separator := range ",;\t" {
		headings := cells(line, separator)
		if column := slices.IndexFunc(headings, isURLs); column >= 0 && len(headings) > 1 {
			return &table{separator, column}
		} else if column >= 0 {
			return &table{separator: '\t'} // its URLs may have commas, and no quotes around them
		}
	}
	return nil
}

func cells(line string, separator rune) []string {
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.LazyQuotes = separator, true
	row, _ := reader.Read() // with lazy quotes, any line is a row
	return row
}

// address returns a line's URL. The table is nil for a plain list, where a spreadsheet may still have added quotes or a tab.
func (t *table) address(line string) string {
	separator, column := '\t', 0
	if t != nil {
		separator, column = t.separator, t.column
	} else if line = trim(line); !strings.ContainsAny(line, "\"\t") {
		return line
	}
	if row := cells(line, separator); column < len(row) {
		return trim(row[column])
	}
	return ""
}
