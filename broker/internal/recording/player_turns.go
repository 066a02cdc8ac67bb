package recording

import (
	"context"
	"time"
)

// A disk answers at once, where a server may have taken until a later verb. These hold each part
// of an exchange back until its turn, and hold a verb back until all that was due has happened.

func (p *Player) change(apply func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply()
	close(p.changed)
	p.changed = make(chan struct{})
}

// await reports whether a condition, which is asked under the lock, came to hold before ctx ended.
func (p *Player) await(ctx context.Context, holds func() bool) bool {
	for {
		p.mu.Lock()
		isSo, changed := holds(), p.changed
		p.mu.Unlock()
		if isSo {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// Advance releases all that happened up to a turn, in the verb with a seq of the recording.
func (p *Player) Advance(turn Turn, cause uint64) {
	p.change(func() { p.turn, p.cause = max(p.turn, turn), max(p.cause, cause) })
}

// AwaitTurn reports whether a turn came before ctx ended.
func (p *Player) AwaitTurn(ctx context.Context, turn Turn) bool {
	return p.await(ctx, func() bool { return p.turn >= turn })
}

// Settle waits until the requests that had begun or ended by now in the recording have done so again.
func (p *Player) Settle(ctx context.Context) {
	const patience = 2 * time.Second
	var behind []*Played
	for isMoving := true; isMoving; {
		before := len(behind)
		waiting, stop := context.WithTimeout(ctx, patience)
		p.await(waiting, func() bool {
			behind = p.behind()
			return len(behind) == 0 || len(behind) != before
		})
		isMoving = waiting.Err() == nil && len(behind) > 0
		stop()
	}
	p.change(func() {
		for _, played := range behind {
			played.isOverdue = true
		}
	})
}

func (p *Player) behind() (behind []*Played) {
	for _, played := range p.all {
		// An abandoned request ends when the page lets it go, which nobody waited for.
		isDue := played.Ended <= p.turn && (played.Whole || played.Failure != nil && !played.Failure.Abandoned)
		isBehind := played.state < decided && played.Decided <= p.turn || played.state < ended && isDue
		if isBehind && !played.isOverdue && played.Cause <= p.cause {
			behind = append(behind, played)
		}
	}
	return behind
}

// Decide notes that the request is in the new receipt, with a seq.
func (played *Played) Decide(seq uint64) {
	played.player.change(func() { played.state, played.newSeq = decided, seq })
}

// End notes that its end is too. played may be nil.
func (played *Played) End() {
	if played != nil {
		played.player.change(func() { played.state = ended })
	}
}
