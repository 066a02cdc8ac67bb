package loop

import (
	"crypto/rand"
	"time"
)

// Sources are all that differs between two runs of a page that is given the same responses.
// A host that records or replays them needs every reading to go through here.
type Sources interface {
	// Clock is the time by which the engine waits and gives up.
	Clock() time.Time
	// PageClock is the time from which script's own is worked out.
	PageClock() time.Time
	// Random fills a buffer, well enough for keys.
	Random([]byte)
}

// System is the machine's own clock and random numbers.
type System struct{}

// Clock is the present time.
func (System) Clock() time.Time { return time.Now() }

// PageClock is the present time.
func (System) PageClock() time.Time { return time.Now() }

// Random fills a buffer from the kernel's source.
func (System) Random(buffer []byte) { rand.Read(buffer) }

// Until is time.Until by the loop's Clock.
func (l *Loop) Until(moment time.Time) time.Duration { return moment.Sub(l.Clock()) }

// Since is time.Since by the loop's Clock.
func (l *Loop) Since(moment time.Time) time.Duration { return l.Clock().Sub(moment) }
