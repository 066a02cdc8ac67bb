package console

import (
	"net/http"
	"slices"
	"strings"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/forum"
)

// The most of a patch that is shown.
const (
	maxPatchLines = 5000
	maxPatchBytes = 1 << 20
)

type patch struct {
	Lines []string `json:"lines"`
	Cut   bool     `json:"cut"`
}

func patchOf(text string) patch {
	lines := strings.SplitN(strings.TrimSuffix(text[:min(len(text), maxPatchBytes)], "\n"), "\n", maxPatchLines+1)
	return patch{lines[:min(len(lines), maxPatchLines)], len(text) > maxPatchBytes || len(lines) > maxPatchLines}
}

type diff struct {
	patch
	Changes []box.Change `json:"changes"` // the first, as in the patch
	Files   int          `json:"files"`   // in all
	Notes   []string     `json:"notes"`
}

func (c *console) diff(r *http.Request) (diff, error) {
	b, err := c.store.Open(r.PathValue("box"))
	if err != nil {
		return diff{}, err
	}
	work, err := b.Diff()
	shown := append([]box.Change{}, work.Changes[:min(len(work.Changes), maxRows)]...)
	return diff{patchOf(work.Patch), shown, len(work.Changes), work.Notes}, err
}

type boxAudit struct {
	excerpt[box.Event]
	Receipts int      `json:"receipts"`
	Problems []string `json:"problems"`
	Unsealed int      `json:"unsealed"`
}

func (c *console) boxAudit(r *http.Request) (boxAudit, error) {
	b, err := c.store.Open(r.PathValue("box"))
	if err != nil {
		return boxAudit{}, err
	}
	history, err := c.store.History(b.ID)
	audit := boxAudit{last(history.Events, maxRows), len(history.Files), []string{}, 0}
	for _, file := range history.Files {
		if file.Problem != "" {
			audit.Problems = append(audit.Problems, file.String())
		} else if file.Seal == nil {
			audit.Unsealed++
		}
	}
	return audit, err
}

func (c *console) thread(r *http.Request) (forum.Thread, error) {
	threads, err := c.forum.Threads()
	if err != nil {
		return forum.Thread{}, err
	}
	return forum.Find(threads, r.PathValue("thread"))
}

func (c *console) posts(r *http.Request) (excerpt[forum.Post], error) {
	t, err := c.thread(r)
	return last(t.Posts, maxRows), err
}

func (c *console) patch(r *http.Request) (patch, error) {
	t, err := c.thread(r)
	if err != nil {
		return patch{}, err
	}
	post := forum.Post{ID: r.PathValue("post")}
	if at := slices.IndexFunc(t.Posts, func(p forum.Post) bool { return p.ID == post.ID }); at >= 0 {
		post = t.Posts[at]
	}
	content, err := c.forum.Patch(post)
	return patchOf(string(content)), err
}
