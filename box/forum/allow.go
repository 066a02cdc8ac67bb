package forum

import (
	"strings"

	"h5i.dev/h5i/box"
)

// ceilingLock keeps a box from being attached and widened at once.
const ceilingLock = "ceiling"

// Allow is the box's Allow, held to the ceiling of each thread that the box is in.
func (f *Forum) Allow(b *box.Box, hosts []string) (added []string, err error) {
	turn, err := f.lock(ceilingLock)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	return b.Allow(hosts, func(widened box.Policy) error {
		state, err := f.State()
		if err != nil {
			return err
		}
		for _, m := range membersOf(state, b) {
			if m.Revoked {
				continue
			}
			if err := f.checkCeiling(m, widened); err != nil {
				return err
			}
		}
		return nil
	})
}

// checkCeiling holds for a closed thread too, which its members can still read.
func (f *Forum) checkCeiling(m Member, policy box.Policy) error {
	threads, err := f.Threads()
	if err != nil {
		return err
	}
	t, err := Find(threads, m.Thread)
	if err != nil {
		return err
	}
	excess, err := policy.Exceeds(*t.Posts[0].Ceiling)
	if err != nil || len(excess) == 0 {
		return err
	}
	return box.Errorf(box.Refused, "box %s would exceed the ceiling %q of thread %s: %s\nIt must leave first: h5i forum revoke %s --thread %[3]s",
		m.Box, t.Ceiling, t.ID, strings.Join(excess, "; "), m.Name)
}
