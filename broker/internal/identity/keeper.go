package identity

import (
	"os"
	"syscall"

	"h5i.dev/h5i/broker/internal/ledger"
)

// Keeper writes a session's changes back to the named identity that it started from.
// It writes only those, so that several sessions can have one identity at a time.
type Keeper struct {
	// Inherited is the identity's lock when the session started.
	Inherited ledger.Lock
	// IsNew is true if nothing was kept under the name.
	IsNew bool

	named       Named
	identity    *Identity
	holdsSecret func(string) bool
	use         *os.File

	kept      State // the session's own, when it was last written
	revisions revisions
}

// Adopt adds what is kept under a name. What holds a secret is never written back. Close must follow.
func (i *Identity) Adopt(named Named, holdsSecret func(string) bool) (_ *Keeper, err error) {
	k := &Keeper{named: named, identity: i, holdsSecret: holdsSecret}
	if k.use, err = named.lock("use", syscall.LOCK_SH); err != nil {
		return nil, err
	}
	state, exists, err := named.Load()
	if err == nil {
		_, err = i.take(state)
	}
	if err == nil {
		k.revisions = i.revisions()
		k.kept, err = i.snapshot(holdsSecret)
	}
	if err != nil {
		k.Close()
		return nil, err
	}
	k.Inherited, k.kept.Lock, k.IsNew = state.Lock, state.Lock, !exists
	return k, nil
}

// Keep writes what has changed since it last did, with the session's lock. One call runs at a time.
func (k *Keeper) Keep(lock ledger.Lock) error {
	revisions := k.identity.revisions()
	lock = k.kept.Lock.Narrow(lock)
	if revisions == k.revisions && lock == k.kept.Lock {
		return nil
	}
	now, err := k.identity.snapshot(k.holdsSecret)
	if err != nil {
		return err
	}
	now.Lock = lock
	// Servers set the same cookie again and again, which is no reason to wait for the disk.
	if new(State).apply(k.kept, now) || lock != k.kept.Lock {
		err = k.named.update(func(stored *State) {
			stored.apply(k.kept, now)
			stored.Lock = stored.Lock.Narrow(lock)
		})
	}
	if err == nil {
		k.kept, k.revisions = now, revisions
	}
	return err
}

// KeepLock is Keep for the lock alone.
func (k *Keeper) KeepLock(lock ledger.Lock) error {
	lock = k.kept.Lock.Narrow(lock)
	if lock == k.kept.Lock {
		return nil
	}
	err := k.named.update(func(stored *State) { stored.Lock = stored.Lock.Narrow(lock) })
	if err == nil {
		k.kept.Lock = lock
	}
	return err
}

// Close lets the identity be removed. k may be nil.
func (k *Keeper) Close() {
	if k != nil {
		_ = k.use.Close()
	}
}
