package story

import (
	"encoding/json"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/disk"
)

// Tally is as much of a receipt as a list of sessions shows.
type Tally struct {
	Refused  int      `json:"refused"`
	SentData int      `json:"sent_data"`
	Standing Standing `json:"standing"`
	Problem  string   `json:"receipt_problem,omitempty"`
}

// Tally returns the part that a list shows.
func (d Digest) Tally() Tally { return Tally{d.Refused, d.SentData, d.Standing, d.Problem} }

// savedTally is a cache beside an ended session's receipt, so that a list need not verify every chain again.
type savedTally struct {
	Of tallySource `json:"of"`
	Tally
}

// tallySource is all that a tally depends on. No write to a file leaves its change time as it was.
type tallySource struct {
	Version int            `json:"version"` // rises if the counting changes
	Inode   uint64         `json:"inode"`
	Size    int64          `json:"size"`
	Changed int64          `json:"changed"`
	Expect  receipt.Expect `json:"expect"`
}

// TallyOf is Of for a receipt that has ended, which it reads only if no earlier process has.
func (d *Digests) TallyOf(path string, expect receipt.Expect) Tally {
	var file unix.Stat_t
	if unix.Stat(path, &file) != nil {
		return d.Of(path, expect).Tally()
	}
	source := tallySource{1, file.Ino, file.Size, file.Ctim.Nano(), expect}
	cache := filepath.Join(filepath.Dir(path), "tally.json")
	var saved savedTally
	content, _ := os.ReadFile(cache)
	if json.Unmarshal(content, &saved) == nil && saved.Of == source {
		return saved.Tally
	}
	saved = savedTally{source, d.Of(path, expect).Tally()}
	if saved.Standing != Invalid { // which may only be a failure to read
		content, _ = json.Marshal(saved) // numbers and strings
		_ = disk.Replace(cache, content) // without it, the next list is only slower
	}
	return saved.Tally
}
