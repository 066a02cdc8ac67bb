package urllist

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
)

// Entry is one page of a list.
type Entry struct {
	Address string
	// Sitemap is set if a site chose the address, and not the user: it is the one that the user named.
	Sitemap string
	// Site is what shards keep together.
	Site string
	// Sharers is how many shards read that site, if several do.
	Sharers int
}

// Spool holds entries on disk, so that they can be gone through more than once.
type Spool struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *json.Encoder
	count   int64
}

// NewSpool makes one in a directory. It has no name there, so nothing is left if the process is killed.
func NewSpool(dir string) (*Spool, error) {
	file, err := os.CreateTemp(dir, ".list *")
	if err != nil {
		return nil, err
	}
	buffer := bufio.NewWriter(file)
	return &Spool{file: file, buffer: buffer, encoder: json.NewEncoder(buffer)}, os.Remove(file.Name())
}

// Add appends an entry.
func (s *Spool) Add(entry Entry) error {
	s.count++
	return s.encoder.Encode(entry)
}

// Each visits the entries in order.
func (s *Spool) Each(visit func(Entry) error) error {
	if err := s.buffer.Flush(); err != nil {
		return err
	}
	decoder := json.NewDecoder(io.NewSectionReader(s.file, 0, 1<<62))
	for {
		var entry Entry
		if err := decoder.Decode(&entry); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(entry); err != nil {
			return err
		}
	}
}

// Close gives the room back.
func (s *Spool) Close() { _ = s.file.Close() }
