package identity

import (
	"errors"
	"fmt"
	"strings"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/phrase"
)

// maxReasons for leaving something out are told one by one.
const maxReasons = 10

// foreignState is what another program's file holds.
type foreignState struct {
	cookies []jar.Foreign
	items   []Item
	notes   []string // of what it holds besides
}

// Moved is what an import or an export carried over, and why it left out the rest.
type Moved struct {
	Cookies int      `json:"cookies"`
	Items   int      `json:"items"` // of local storage
	Notes   []string `json:"notes"`
}

// ParseError is a file that Import cannot read. It never repeats a value.
type ParseError struct{ error }

// Import adds the text of a Playwright storage state or a cookies.txt to the identity.
func (n Named) Import(text string) (moved Moved, _ error) {
	parse := parseCookiesTxt
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		parse = parseStorageState
	}
	foreign, err := parse(text)
	if err != nil {
		return moved, ParseError{err}
	}
	imported, notes, err := foreign.adopt()
	if err != nil {
		return moved, err
	}
	moved = Moved{Cookies: len(imported.Cookies), Items: len(imported.Items), Notes: append(notes, foreign.notes...)}
	if moved.Cookies+moved.Items == 0 {
		reasons := append([]string{"it has no cookie or item of local storage that can be used"}, moved.Notes...)
		return moved, ParseError{errors.New(strings.Join(reasons, "; "))}
	}
	return moved, n.update(func(stored *State) { stored.apply(State{}, imported) })
}

// adopt passes the state through a session's jar and storage, so that it meets their rules and limits.
func (f foreignState) adopt() (_ State, notes []string, _ error) {
	var scratch Identity
	expired, refused := 0, 0
	for _, cookie := range f.cookies {
		switch err := scratch.Jar.Adopt(cookie); {
		case errors.Is(err, jar.ErrExpired):
			expired++
		case err != nil:
			refused++
			if refused <= maxReasons {
				notes = append(notes, fmt.Sprintf("left out the cookie %.40q of %.80q: %v", cookie.Name, cookie.Domain, err))
			}
		}
	}
	overQuota, _ := scratch.take(State{Items: f.items}) // which has no cookies to fail on
	state, err := scratch.snapshot(func(string) bool { return false })
	for _, count := range []struct {
		n         int
		what, why string
	}{
		{refused - maxReasons, "more cookie", "no server could set"},
		{expired, "cookie", "had expired"},
		{len(f.cookies) - expired - refused - len(state.Cookies), "cookie", "came twice, or passed the limit of 180 a site and 3,000 in all"},
		{overQuota, "item", "passed the quota of local storage"},
	} {
		if count.n > 0 {
			notes = append(notes, fmt.Sprintf("left out %s that %s", phrase.Counted(count.n, count.what, count.what+"s"), count.why))
		}
	}
	return state, notes, err
}
