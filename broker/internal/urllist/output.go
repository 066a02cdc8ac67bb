package urllist

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/sandbox/host/disk"
)

// ErrInUse is the error for an output file that another read is writing.
var ErrInUse = errors.New("another read is writing to it")

const lineStart = `{"input":`

// Line returns a page's answer, which is a JSON object, with the address that the list gave as its first member.
func Line(address string, answer []byte) []byte {
	return slices.Concat([]byte(lineStart), bytes.TrimSpace(phrase.JSON(address)), []byte(","), answer[1:])
}

// Output is a file of such lines, which a later run carries on.
type Output struct {
	*os.File
	// Failed counts the earlier lines that tell of a failure.
	Failed int

	had []uint64 // sorted
}

// OpenOutput locks a file, and drops a last line that a kill has left unfinished. It changes nothing in any other kind of file.
func OpenOutput(path string) (*Output, error) {
	file, err := disk.Lock(path, syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, ErrInUse
	} else if err != nil {
		return nil, err
	}
	o := &Output{File: file}
	if err := o.carryOn(); err != nil {
		_ = file.Close()
		return nil, err
	}
	slices.Sort(o.had)
	return o, nil
}

func (o *Output) carryOn() error {
	if info, err := o.Stat(); err != nil || !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	var whole int64
	for lines, number := bufio.NewReader(o), 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		text := bytes.TrimPrefix(line, []byte("\ufeff"))
		var answer struct {
			Input *string
			OK    bool
		}
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case err != nil && isUnfinished(text):
			_, err = o.Seek(whole, io.SeekStart)
			return errors.Join(err, o.Truncate(whole))
		case err == nil && len(bytes.TrimSpace(text)) == 0:
		case err != nil || json.Unmarshal(text, &answer) != nil || answer.Input == nil:
			return fmt.Errorf("its line %d is not one that read --list wrote", number)
		default:
			o.had = append(o.had, digest(*answer.Input))
			if !answer.OK {
				o.Failed++
			}
		}
		whole += int64(len(line))
	}
}

// isUnfinished is true of the start of a line. What had not reached the disk at a power cut reads as zeros.
func isUnfinished(tail []byte) bool {
	written, _, _ := bytes.Cut(tail, []byte{0})
	return bytes.HasPrefix(written, []byte(lineStart)) || bytes.HasPrefix([]byte(lineStart), written)
}

// digest is all that is remembered of an address, so a million take 8 MB.
func digest(address string) uint64 {
	sum := sha256.Sum256([]byte(address))
	return binary.BigEndian.Uint64(sum[:])
}

// Has reports whether an earlier run wrote a line for an address.
func (o *Output) Has(address string) bool {
	_, found := slices.BinarySearch(o.had, digest(address))
	return found
}
