package forum

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/box"
)

const answerTimeout = 30 * time.Second

// Seat is the forum from inside a box. It decides nothing, since the box could go around it.
type Seat struct{ inbox, spool string }

// Inside returns the seat of the box that this process is in, or nil on the host.
func Inside() *Seat {
	inbox, spool := os.Getenv("H5I_BOX_INBOX"), os.Getenv("H5I_BOX_SPOOL")
	if inbox == "" || spool == "" {
		return nil
	}
	return &Seat{filepath.Join(inbox, "forum"), filepath.Join(spool, "forum")}
}

func readJSON[T any](path string) (value T, err error) {
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &value)
	}
	return value, err
}

// Members returns this box's places, those that were revoked too.
func (s *Seat) Members() ([]Member, error) {
	list, err := readJSON[index](filepath.Join(s.inbox, indexFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, box.Errorf(box.Refused, "this box is not attached to the forum; on the host, run: h5i forum attach %s --as NAME --role worker", os.Getenv("H5I_BOX"))
	} else if err == nil && list.Version != formatVersion {
		return nil, box.Errorf(box.Config, "the host's h5i is another version; there, run: h5i box stop %s", os.Getenv("H5I_BOX"))
	}
	return list.Members, err
}

// Threads returns the threads that this box is attached to.
func (s *Seat) Threads() ([]Thread, error) {
	members, err := s.Members()
	if err != nil {
		return nil, err
	} else if !slices.ContainsFunc(members, func(m Member) bool { return !m.Revoked }) {
		return nil, box.Errorf(box.Refused, "the host has revoked this box's place in the forum")
	}
	threads := []Thread{}
	for _, m := range members {
		var posts []Post
		entries, _ := os.ReadDir(filepath.Join(s.inbox, m.Thread))
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".json") {
				if post, err := readJSON[Post](filepath.Join(s.inbox, m.Thread, entry.Name())); err == nil { // else it is being revoked
					posts = append(posts, post)
				}
			}
		}
		if t, ok := assemble(m.Thread, posts); ok {
			threads = append(threads, t)
		}
	}
	return threads, nil
}

// Patch returns the patch of a post, which is untrusted.
func (s *Seat) Patch(post Post) ([]byte, error) {
	if post.Patch == "" {
		return nil, box.Errorf(box.Usage, "post %s has no patch", post.ID)
	}
	patch, err := os.ReadFile(filepath.Join(s.inbox, post.Thread, post.Patch+".patch"))
	return safeToApply(post, patch), err
}

// Post leaves a draft for the host, and returns the post that the host made of it.
func (s *Seat) Post(draft Draft) (Post, error) {
	if _, err := s.Members(); err != nil {
		return Post{}, err
	}
	if threads, err := s.Threads(); err == nil { // else the host is to refuse it, and record that
		t, err := Find(threads, draft.Thread)
		if err != nil && !isID(draft.Thread) {
			return Post{}, err
		} else if err == nil {
			draft.Thread = t.ID
		}
	}
	name := fmt.Sprintf("%d-%s.json", time.Now().UnixNano(), rand.Text()[:8])
	if err := writeJSON(filepath.Join(s.spool, name), draft); err != nil {
		return Post{}, err
	}
	for began := time.Now(); time.Since(began) < answerTimeout; time.Sleep(20 * time.Millisecond) {
		if a, err := readJSON[answer](filepath.Join(s.inbox, answersDir, name)); a.Error != nil {
			return Post{}, a.Error
		} else if err == nil {
			return a.Post, nil
		}
	}
	if os.Remove(filepath.Join(s.spool, name)) != nil {
		return Post{}, box.Errorf(box.Unavailable, "the host took the post but has not answered; look for it with: h5i forum read")
	}
	return Post{}, box.Errorf(box.Unavailable, "the host is not collecting posts, and nothing was posted; there, run: h5i box run %s -- true", os.Getenv("H5I_BOX"))
}

// Seen returns the ids of the posts that were given to MarkSeen.
func (s *Seat) Seen() map[string]bool {
	seen := map[string]bool{}
	content, _ := os.ReadFile(filepath.Join(s.spool, "seen"))
	for id := range strings.FieldsSeq(string(content)) {
		seen[id] = true
	}
	return seen
}

// MarkSeen remembers that posts have been shown.
func (s *Seat) MarkSeen(posts []Post) error {
	seen, ids := s.Seen(), []byte{}
	for _, post := range posts {
		if !seen[post.ID] {
			ids = append(ids, post.ID+"\n"...)
		}
	}
	_ = os.MkdirAll(s.spool, 0o700) // the next call reports it
	file, err := os.OpenFile(filepath.Join(s.spool, "seen"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(ids)
	return errors.Join(err, file.Close())
}
