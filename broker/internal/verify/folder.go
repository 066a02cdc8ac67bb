package verify

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"h5i.dev/h5i/sandbox/host/disk"
)

// ErrBusy is the failure to claim a folder that another run has.
var ErrBusy = errors.New("another h5i verify is writing there")

const reportFile = "report.json"

// Folder holds one run's report, logs and screenshots.
type Folder struct {
	Dir  string
	lock *os.File
}

// Claim makes a folder this run's, and removes what the last run wrote, so that its verdict cannot pass for this one's.
func Claim(dir string) (*Folder, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
		_ = os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644) // a courtesy
	}
	lock, err := disk.LockExisting(dir, syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, ErrBusy
	} else if err != nil {
		return nil, err
	}
	f := &Folder{dir, lock}
	if err := f.clear(); err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

func (f *Folder) clear() error {
	content, err := os.ReadFile(f.Report())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var last Report
	if json.Unmarshal(content, &last) != nil || last.SpecSHA256 == "" {
		return fmt.Errorf("it has a %s that is not from h5i verify", reportFile)
	}
	for _, viewport := range last.Viewports {
		for _, picture := range viewport.Screenshots {
			if name := filepath.Base(picture.Path); strings.HasSuffix(name, ".png") {
				_ = os.Remove(f.Path(name))
			}
		}
	}
	return os.Remove(f.Report())
}

// Path returns that of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Report returns the report's path.
func (f *Folder) Report() string { return f.Path(reportFile) }

// Save writes the report, whole or not at all.
func (f *Folder) Save(content []byte) error { return disk.Replace(f.Report(), content) }

// Release lets another run have the folder.
func (f *Folder) Release() { _ = f.lock.Close() }

// Tail returns the last lines of a log.
func Tail(path string) string {
	const most, lines = 4000, 30
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-most, io.SeekEnd) // which fails for a short one, and leaves it at its start
	end, _ := io.ReadAll(io.LimitReader(file, most))
	all := strings.Split(strings.TrimSpace(string(end)), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "\n")
}
