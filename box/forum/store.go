package forum

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/sandbox/host/disk"
)

const formatVersion = 1

// Forum is the host's side. It is safe for concurrent use, also by several processes.
// In the state directory, which no box can be granted, it keeps:
//
//	forum/git/         the threads
//	forum/state.json   this machine's name, its members and its remote
type Forum struct {
	store box.Store
	repo  repository

	mu     sync.Mutex
	parsed map[string]*Post // by path; nil for a file that is no post
}

// Open returns the forum of a state directory. It touches no file.
func Open(store box.Store) *Forum {
	f := &Forum{store: store, parsed: map[string]*Post{}}
	f.repo = repository(f.path("git"))
	return f
}

func (f *Forum) path(name string) string { return filepath.Join(string(f.store), "forum", name) }

// Member is a box's place in one thread. Members are never synced.
type Member struct {
	Thread  string `json:"thread"`
	Name    string `json:"name"`
	Role    Role   `json:"role"`
	Box     string `json:"box"`
	BoxID   string `json:"box_id"`
	Digest  string `json:"policy_digest"`
	Revoked bool   `json:"revoked"`
}

// State is what this machine keeps to itself.
type State struct {
	Machine   string    `json:"machine"`
	Members   []Member  `json:"members"`
	Remote    string    `json:"remote,omitempty"`
	AutoSync  bool      `json:"auto_sync,omitempty"`
	Synced    time.Time `json:"synced,omitzero"`
	SyncError string    `json:"sync_error,omitempty"`
}

type storedState struct {
	Version int `json:"version"`
	State
}

type storedPost struct {
	Version int `json:"version"`
	Post
}

// State returns the members and the remote. Its Machine is empty until the forum is first changed.
func (f *Forum) State() (State, error) {
	stored := storedState{State: State{Members: []Member{}}}
	path := f.path("state.json")
	content, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return stored.State, nil
	case err != nil:
		return State{}, err
	case json.Unmarshal(content, &stored) != nil:
		return State{}, box.Errorf(box.Config, "%s is damaged; delete it and attach the boxes again, which keeps every thread", path)
	case stored.Version != formatVersion:
		return State{}, box.Errorf(box.Config, "%s has format version %d, and this h5i reads %d; use the h5i that wrote it", path, stored.Version, formatVersion)
	}
	return stored.State, nil
}

func (f *Forum) save(state State) error {
	return writeJSON(f.path("state.json"), storedState{formatVersion, state})
}

func writeJSON[T any](path string, value T) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeFile(path, content)
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.ReplaceSynced(path, content)
}

// lock waits for the named lock. Closing the file releases it.
func (f *Forum) lock(name string) (*os.File, error) {
	if err := os.MkdirAll(f.path(""), 0o700); err != nil {
		return nil, err
	}
	return disk.Lock(f.path(name+".lock"), syscall.LOCK_EX)
}

// change runs edit with the forum to itself, and then brings the inboxes up to date.
func (f *Forum) change(edit func(*State, []Thread) error) error {
	turn, err := f.lock("change")
	if err != nil {
		return err
	}
	defer turn.Close()
	state, err := f.State()
	if err == nil && state.Machine == "" {
		state, err = f.begin()
	}
	if err != nil {
		return err
	}
	threads, err := f.Threads()
	if err != nil {
		return err
	}
	if err := edit(&state, threads); err != nil {
		return err
	}
	return f.deliver(state)
}

func (f *Forum) begin() (State, error) {
	if _, err := f.repo.git(nil, "init", "--quiet", "--bare", "--template=", "--initial-branch=own", "--object-format=sha1"); err != nil {
		return State{}, err
	}
	name, _ := os.Hostname()
	if name, _, _ = strings.Cut(name, "."); !isWord(name) || name == "" {
		name = "machine"
	}
	state := State{Machine: name + "-" + strings.ToLower(rand.Text()[:6]), Members: []Member{}}
	return state, f.save(state)
}

// Threads returns every thread with its posts, oldest first.
func (f *Forum) Threads() ([]Thread, error) {
	threads := []Thread{}
	if state, err := f.State(); err != nil {
		return nil, err
	} else if _, err := os.Stat(f.path("git/refs/heads")); err != nil && state.Machine == "" {
		return threads, nil
	}
	objects, own, err := f.files()
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	unread := maps.Clone(objects)
	maps.DeleteFunc(unread, func(path, _ string) bool {
		_, known := f.parsed[path]
		return known || !strings.HasSuffix(path, ".json")
	})
	if err := f.repo.read(unread, func(path string, content []byte) { f.parsed[path] = parse(path, content) }); err != nil {
		return nil, err
	}
	byThread := map[string][]Post{}
	for path := range objects {
		if post := f.parsed[path]; post != nil {
			post.Remote = own[path] == ""
			byThread[post.Thread] = append(byThread[post.Thread], *post)
		}
	}
	for id, posts := range byThread {
		if t, ok := assemble(id, posts); ok {
			threads = append(threads, t)
		}
	}
	slices.SortFunc(threads, func(a, b Thread) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return threads, nil
}

// files lists all files, and those that this machine wrote.
func (f *Forum) files() (all, own map[string]string, err error) {
	if all, _, err = f.repo.list(receivedBranch); err == nil {
		own, _, err = f.repo.list(ownBranch)
		maps.Copy(all, own)
	}
	return all, own, err
}

// parse returns nil unless content is a well-formed post that belongs at path.
func parse(path string, content []byte) *Post {
	var stored storedPost
	thread, id, _, _ := splitPath(path)
	if idOf(content) != id || json.Unmarshal(content, &stored) != nil || stored.Version != formatVersion {
		return nil
	}
	p, s := stored.Post, stored.Stamp
	words := []string{s.Sender, s.Box, s.BoxID, s.PolicyDigest, s.Machine}
	if p.Kind == Opened {
		if p.Ceiling == nil || p.Seq != 0 || len(p.Text) > maxTitle {
			return nil
		}
		p.Thread, p.Ceiling.Name = id, strings.Join(strings.Fields(clean(p.Ceiling.Name)), " ")
	} else if p.Ceiling != nil || p.Seq < 1 {
		return nil
	}
	if p.Thread != thread || p.Seq > maxSeq || len(p.Text) > MaxText || p.Patch != "" && !isID(p.Patch) || s.Sender == "" || s.Machine == "" ||
		slices.ContainsFunc(words, func(word string) bool { return !isWord(word) }) ||
		!slices.Contains([]Role{Worker, Reviewer, Observer, Host}, s.Role) ||
		!slices.Contains([]Kind{Message, Claim, Release, Approve, Reject, Opened, Attached, Revoked, Closed, Refusal}, p.Kind) {
		return nil
	}
	p.ID, p.Text = id, clean(p.Text)
	return &p
}

// Patch returns the patch of a post, which is untrusted.
func (f *Forum) Patch(post Post) ([]byte, error) {
	if !isID(post.Thread) || !isID(post.Patch) {
		return nil, box.Errorf(box.Usage, "post %s has no patch", post.ID)
	}
	name := ":" + post.Thread + "/" + post.Patch + ".patch"
	content, err := f.repo.git(nil, "cat-file", "blob", ownBranch+name)
	if err != nil {
		content, err = f.repo.git(nil, "cat-file", "blob", receivedBranch+name)
	}
	return safeToApply(post, content), err
}

// write adds a post, which must have been scrubbed, to a thread. A post that opens one is added to the zero Thread.
func (f *Forum) write(state *State, t Thread, post Post, patch []byte) (Post, error) {
	post.Thread, post.Stamp.Machine, post.Stamp.Time = t.ID, state.Machine, time.Now().UTC()
	if len(t.Posts) > 0 {
		post.Seq = min(t.Posts[len(t.Posts)-1].Seq+1, maxSeq)
	}
	files := map[string][]byte{}
	if len(patch) > 0 {
		post.Patch = idOf(patch)
		files[t.ID+"/"+post.Patch+".patch"] = patch
	}
	content, err := json.MarshalIndent(storedPost{formatVersion, post}, "", "  ")
	if err != nil {
		return post, err
	}
	post.ID = idOf(content)
	post.Thread = cmp.Or(t.ID, post.ID)
	files[post.Thread+"/"+post.ID+".json"] = content
	return post, f.repo.commit(ownBranch, ownBranch, string(post.Kind)+": "+post.Stamp.Sender, files, nil)
}
