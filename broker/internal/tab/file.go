package tab

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/child"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/files"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// File is a download that has been saved.
type File struct {
	feed.Saved
	URL     string // cleaned; that of the page, if the page made the file
	IsPDF   bool
	charset string
}

func (s *Set) remember(file download, record receipt.Transfer) {
	const headerRoom = 1024
	saved := File{
		Saved: feed.Saved{Path: record.Path, Size: record.Size, SHA256: record.SHA256}, URL: record.URL, charset: file.charset,
		IsPDF: bytes.Contains(file.body[:min(len(file.body), headerRoom)], []byte("%PDF-")),
	}
	if here := s.Current().Location(); file.url == nil && here != nil {
		saved.URL = s.Clean.URL(here)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.saved = append(s.saved, saved)
}

// Download returns the download of a name or path, or with "" the latest.
func (d *Driver) Download(name string) (File, error) {
	const listed = 10
	d.set.mu.Lock()
	defer d.set.mu.Unlock()
	var names []string
	for _, file := range slices.Backward(d.set.saved) {
		if name == "" || name == file.Path || name == filepath.Base(file.Path) {
			return file, nil
		}
		names = append(names, filepath.Base(file.Path))
	}
	if len(names) == 0 {
		return File{}, verb.Errorf(verb.NoMatch, "this session has saved no download; navigate to a file, or click its link")
	}
	failure := verb.Errorf(verb.NoMatch, "no download is named %q; the latest are %s", name, strings.Join(names[:min(len(names), listed)], ", "))
	failure.Scene.FromPage = true
	return File{}, failure
}

// ReadFile returns the title and text of a download. A renderer is spent on it,
// so the file shares a process with no page, and can take none down with it.
func (d *Driver) ReadFile(file File, read wire.ReadFile) (title, text string, err error) {
	s := d.set
	if read.Data, err = os.ReadFile(file.Path); err != nil || files.Digest(read.Data) != file.SHA256 {
		return "", "", verb.Errorf(verb.NotActionable, "the file has been moved or changed since it was saved; download it again")
	}
	r, err := s.takeSpare()
	if err != nil {
		return "", "", err
	}
	defer r.stop()
	read.URL, read.Charset = file.URL, file.charset
	deadline, _ := d.ctx.Deadline()
	reply, err := r.link.Call(d.ctx, &wire.Call{ReadFile: &read, Budget: max(time.Until(deadline), time.Millisecond)})
	switch {
	case errors.Is(err, child.ErrBusy) || errors.Is(err, child.ErrHung):
		return "", "", verb.Errorf(verb.Timeout, "the file could not be read in time; --timeout allows longer, and --pages reads less")
	case err != nil:
		return "", "", verb.Errorf(verb.Limit, "the file could not be read: %s", r.lose(err))
	}
	if err := r.checkConfinement(); err != nil {
		return "", "", err
	}
	if claimed := reply.Failure; claimed != nil {
		code := verb.Code(claimed.Code)
		if !slices.Contains(claimable, code) {
			code = verb.Internal
		}
		failure := verb.Errorf(code, "%s", safetext.Clip(s.Clean.Message(claimed.Message), 1000))
		failure.Scene.FromPage = true
		return "", "", failure
	}
	for _, told := range reply.Told[:min(len(reply.Told), maxTold)] {
		d.Tab().passOn(told)
	}
	return safetext.Clip(s.Clean.Line(reply.Title), 500), s.Clean.Text(reply.Text), nil
}

// takeSpare returns a renderer that has seen nothing, and that no tab will be given.
func (s *Set) takeSpare() (*renderer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.warm(); err != nil {
		return nil, err
	}
	r := s.spare
	s.spare = nil
	return r, nil
}
