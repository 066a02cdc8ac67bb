package console

import (
	"net/http"
	"slices"
	"time"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/forum"
	"h5i.dev/h5i/box/share"
)

// fleet is all that the page shows without being asked. Its lists start with the newest.
type fleet struct {
	Version  string         `json:"version"`
	Sessions []session      `json:"sessions"`
	Boxes    []boxRow       `json:"boxes"`
	Shares   []share.Share  `json:"shares"`
	Threads  []thread       `json:"threads"`
	Members  []forum.Member `json:"members"`
	Problems []string       `json:"problems"` // what could not be read, which hides nothing else
}

type boxRow struct {
	Name          string      `json:"name"`
	ID            string      `json:"id"`
	Created       time.Time   `json:"created"`
	Tier          box.Tier    `json:"tier"`
	Lane          string      `json:"lane"`
	Profile       string      `json:"profile"`
	Running       bool        `json:"running"`
	Processes     int         `json:"processes"`
	HasRepository bool        `json:"has_repository"`
	Proposed      bool        `json:"proposed"`
	Applied       bool        `json:"applied"`
	Facts         [][2]string `json:"facts"`
}

type thread struct {
	forum.Thread
	Count int `json:"count"` // of its posts, which are left out
}

func (c *console) fleet(r *http.Request) (fleet, error) {
	f := fleet{Version: c.browser.Version, Boxes: []boxRow{}, Threads: []thread{}, Problems: []string{}}
	sessions, sessionsErr := c.sessions(r.Context())
	boxes, damaged, boxesErr := c.store.List()
	shares, sharesErr := share.List(c.store)
	threads, threadsErr := c.forum.Threads()
	state, _ := c.forum.State() // Threads has met any error
	for _, err := range append(damaged, sessionsErr, boxesErr, sharesErr, threadsErr) {
		if err != nil {
			f.Problems = append(f.Problems, err.Error())
		}
	}
	f.Sessions, f.Shares, f.Members = append([]session{}, sessions...), append([]share.Share{}, shares...), append([]forum.Member{}, state.Members...)
	slices.Reverse(f.Shares)
	for _, b := range slices.Backward(boxes) {
		running, processes := b.Running()
		f.Boxes = append(f.Boxes, boxRow{
			Name: b.Name, ID: b.ID, Created: b.Created, Tier: b.Policy.Tier, Lane: b.Policy.Lane(), Profile: b.Policy.Profile,
			Running: running, Processes: processes, HasRepository: b.Origin != nil, Facts: b.Summary(),
			Proposed: b.Proposal != "", Applied: b.Applied(),
		})
	}
	for _, t := range slices.Backward(threads) {
		count := len(t.Posts)
		t.Posts = nil
		f.Threads = append(f.Threads, thread{t, count})
	}
	return f, nil
}
