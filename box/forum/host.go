package forum

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/internal/scrub"
)

func hostStamp() Stamp { return Stamp{Sender: string(Host), Role: Host} }

func (m Member) stamp() Stamp {
	return Stamp{Sender: m.Name, Role: m.Role, Box: m.Box, BoxID: m.BoxID, PolicyDigest: m.Digest}
}

// open returns the member's box, unless that is gone or another has taken its name.
func (f *Forum) open(m Member) *box.Box {
	if b, err := f.store.Open(m.Box); err == nil && b.ID == m.BoxID && b.Digest == m.Digest {
		return b
	}
	return nil
}

// Create opens a thread, and returns its first post. The ceiling is kept as it
// is now, so editing the profile does not raise it.
func (f *Forum) Create(title string, ceiling box.Profile) (post Post, err error) {
	ceiling.Env, ceiling.Setup = nil, "" // which limit nothing, and would travel to other machines
	post = Post{Kind: Opened, Stamp: hostStamp(), Ceiling: &ceiling}
	post.Text, post.Scrubbed = scrub.Text(strings.Join(strings.Fields(clean(title)), " "), scrub.Secrets(os.Environ()))
	if post.Text == "" || len(post.Text) > maxTitle {
		return post, box.Errorf(box.Usage, "a title has 1 to %d bytes; put the rest in a post", maxTitle)
	}
	err = f.change(func(state *State, _ []Thread) (err error) {
		post, err = f.write(state, Thread{}, post, nil)
		return err
	})
	return post, err
}

// Attach gives a box a place in a thread, or if thread is empty in every open
// one that this machine began. If one ceiling refuses it, it joins none.
func (f *Forum) Attach(b *box.Box, name string, role Role, thread string) (added []Member, err error) {
	switch {
	case name == "" || len(name) > 48 || !isWord(name) || strings.EqualFold(name, string(Host)):
		return nil, box.Errorf(box.Usage, "%.60q cannot name a member; use up to 48 letters, digits, - and _, other than host", name)
	case role != Worker && role != Reviewer && role != Observer:
		return nil, box.Errorf(box.Usage, "--role is worker, reviewer or observer, not %.60q", role)
	}
	turn, err := f.lock(ceilingLock)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	if b, err = f.store.Open(b.Name); err != nil { // with any host that was allowed meanwhile
		return nil, err
	}
	err = f.change(func(state *State, threads []Thread) error {
		if thread != "" {
			t, err := Find(threads, thread)
			if err != nil {
				return err
			}
			threads = []Thread{t}
		} else if threads = slices.DeleteFunc(threads, func(t Thread) bool { return t.Closed || t.Remote }); len(threads) == 0 {
			return box.Errorf(box.Usage, "this machine has no open thread; name another machine's with --thread, or run: h5i forum create TITLE --ceiling PROFILE")
		}
		for _, t := range threads {
			if err := f.admit(*state, t, b, name); err != nil {
				_ = b.Note(context.Background(), "forum: refused to attach: "+err.Error()) // it is refused either way
				return err
			}
		}
		for _, t := range threads {
			m := Member{Thread: t.ID, Name: name, Role: role, Box: b.Name, BoxID: b.ID, Digest: b.Digest}
			if added = append(added, m); slices.Contains(state.Members, m) {
				continue
			}
			if err := b.Note(context.Background(), fmt.Sprintf("forum: attached to thread %s as %s, %s", t.ID, name, role)); err != nil {
				return err
			}
			if _, err := f.write(state, t, Post{Kind: Attached, Stamp: m.stamp()}, nil); err != nil {
				return err
			}
			state.Members = append(slices.DeleteFunc(state.Members, func(old Member) bool {
				return old.Thread == t.ID && old.BoxID == b.ID || f.open(old) == nil
			}), m)
		}
		return f.save(*state)
	})
	if err != nil {
		return nil, err
	}
	return added, f.Wake(b, nil)
}

func (f *Forum) admit(state State, t Thread, b *box.Box, name string) error {
	if b.Policy.Tier == box.Workspace {
		return box.Errorf(box.Refused, "box %s is at the workspace tier, so it could write the forum's store itself; create a confined box", b.Name)
	} else if t.Closed {
		return box.Errorf(box.Refused, "thread %s is closed", t.ID)
	}
	excess, err := b.Effective().Exceeds(*t.Posts[0].Ceiling)
	if err != nil {
		return box.Errorf(box.Refused, "the ceiling of thread %s cannot be checked on this machine: %v", t.ID, err)
	} else if len(excess) > 0 {
		return box.Errorf(box.Refused, "box %s exceeds the ceiling %q of thread %s: %s\nCreate a box within that profile, or name with --thread one that has a higher ceiling, such as %s",
			b.Name, t.Ceiling, t.ID, strings.Join(excess, "; "), b.Policy.Profile)
	}
	for _, m := range state.Members {
		if m.Thread == t.ID && !m.Revoked && m.BoxID != b.ID && strings.EqualFold(m.Name, name) && f.open(m) != nil {
			return box.Errorf(box.Usage, "box %s is already %s in thread %s; choose another name with --as", m.Box, m.Name, t.ID)
		}
	}
	return nil
}

// Revoke takes the member, or else the box, of that name out of a thread, or if
// thread is empty out of all. Its copies go, and its claim is released.
func (f *Forum) Revoke(name, thread string) (revoked []Member, err error) {
	err = f.change(func(state *State, threads []Thread) error {
		if thread != "" {
			t, err := Find(threads, thread)
			if err != nil {
				return err
			}
			threads = []Thread{t}
		}
		byName := slices.ContainsFunc(state.Members, func(m Member) bool { return !m.Revoked && strings.EqualFold(m.Name, name) })
		revoked, err = f.revoke(state, threads, func(m Member) bool { return strings.EqualFold(m.Name, name) || !byName && m.Box == name })
		if err == nil && len(revoked) == 0 {
			return box.Errorf(box.Usage, "no member or attached box is named %.60q; see: h5i forum status", name)
		}
		return err
	})
	return revoked, err
}

// Forget revokes a box that has been removed, so that its claims do not outlast it.
func (f *Forum) Forget(b *box.Box) error {
	if state, err := f.State(); err != nil || len(membersOf(state, b)) == 0 {
		return err
	}
	return f.change(func(state *State, threads []Thread) error {
		_, err := f.revoke(state, threads, func(m Member) bool { return m.BoxID == b.ID })
		return err
	})
}

func (f *Forum) revoke(state *State, threads []Thread, chosen func(Member) bool) (revoked []Member, err error) {
	for i, m := range state.Members {
		if chosen(m) && !m.Revoked && slices.ContainsFunc(threads, func(t Thread) bool { return t.ID == m.Thread }) {
			state.Members[i].Revoked = true
			revoked = append(revoked, state.Members[i])
		}
	}
	if err := f.save(*state); err != nil {
		return nil, err
	}
	for _, m := range revoked {
		if b := f.open(m); b != nil {
			_ = b.Note(context.Background(), "forum: revoked from thread "+m.Thread) // a full disk must not keep a member in
		}
		t, _ := Find(threads, m.Thread)
		if _, err := f.write(state, t, Post{Kind: Revoked, Stamp: m.stamp()}, nil); err != nil {
			return revoked, err
		}
	}
	return revoked, nil
}

// Post adds the host's own post, which may also be of the kind Closed.
func (f *Forum) Post(draft Draft) (post Post, err error) {
	err = f.change(func(state *State, threads []Thread) error {
		t, err := Find(threads, draft.Thread)
		if err != nil {
			return err
		}
		prepared, patch, refusal := draft.prepare(t, hostStamp(), scrub.Secrets(os.Environ()))
		if refusal != nil {
			return refusal
		}
		post, err = f.write(state, t, prepared, patch)
		return err
	})
	return post, err
}
