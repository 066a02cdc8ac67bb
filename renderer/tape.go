package renderer

import (
	cryptorand "crypto/rand"
	"math/rand/v2"
	"time"

	"h5i.dev/h5i/renderer/wire"
)

// tick is the resolution of a taped clock, and of performance.now(). It keeps a page that spins on the time from filling the tape.
const tick = 100 * time.Microsecond

// tape is a page's engine.Sources. It records what each call reads, or plays what a call brings.
type tape struct {
	born      time.Time // of the renderer; all later times follow from it, so that none runs backwards
	playing   bool
	recorded  *wire.Tape
	clock     track
	pageClock track
	random    *rand.ChaCha8
	arrivals  arrivals
}

// begin starts a call, and gives it the budget that it had when it was recorded.
func (t *tape) begin(call *wire.Call) {
	t.recorded, t.playing = call.Tape, call.Tape != nil
	if !t.playing {
		t.recorded = &wire.Tape{Budget: call.Budget, Seed: make([]byte, 32), Began: t.born.Add(time.Since(t.born)).UnixMicro()}
		cryptorand.Read(t.recorded.Seed)
	}
	call.Budget = t.recorded.Budget
	var seed [32]byte
	copy(seed[:], t.recorded.Seed)
	t.random = rand.NewChaCha8(seed)
	t.clock.begin(t.recorded.Began, t.recorded.Clock)
	t.pageClock.begin(t.recorded.Began, t.recorded.PageClock)
	t.arrivals.begin(t.recorded.Arrivals)
}

// end returns what was recorded of the call, or nil if it was played.
func (t *tape) end() *wire.Tape {
	if t.playing {
		return nil
	}
	t.recorded.Clock, t.recorded.PageClock, t.recorded.Arrivals = t.clock.runs, t.pageClock.runs, t.arrivals.entries
	return t.recorded
}

func (t *tape) Clock() time.Time     { return t.read(&t.clock) }
func (t *tape) PageClock() time.Time { return t.read(&t.pageClock) }
func (t *tape) Random(buffer []byte) { _, _ = t.random.Read(buffer) }

func (t *tape) read(clock *track) time.Time {
	if t.playing {
		return time.UnixMicro(clock.play())
	}
	return time.UnixMicro(clock.record(t.born.Add(time.Since(t.born).Truncate(tick)).UnixMicro()))
}

// track is the readings of one clock, in microseconds.
type track struct {
	runs   []int64 // as on a wire.Tape
	value  int64   // that the runs so far add up to
	left   int64   // readings of it that have yet to be played
	latest int64   // that was played
	ranOut time.Time
}

func (t *track) begin(at int64, runs []int64) { *t = track{runs: runs, value: at, latest: t.latest} }

func (t *track) record(now int64) int64 {
	if len(t.runs) == 0 || now != t.value {
		t.runs = append(t.runs, now-t.value, 0)
	}
	t.runs[len(t.runs)-1]++
	t.value = now
	return now
}

// play goes on in real time after the last reading, so that a page which has gone another way still comes to rest.
func (t *track) play() int64 {
	if t.left <= 0 && len(t.runs) >= 2 {
		t.value += t.runs[0]
		t.left, t.runs = t.runs[1], t.runs[2:]
	}
	if t.left > 0 {
		t.left--
		t.latest = max(t.latest, t.value)
		return t.latest
	}
	if t.ranOut.IsZero() {
		t.value, t.ranOut = max(t.latest, t.value), time.Now()
	}
	t.latest = t.value + time.Since(t.ranOut).Microseconds()
	return t.latest
}

// hasRunOut reports whether the clock has been read more often than it was when it was recorded.
func (t *track) hasRunOut() bool { return !t.ranOut.IsZero() }
