// Package headroom lets work that grows with a page give up before the process runs out of memory, which would lose the page.
package headroom

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// Exhausted is what Check panics with. Whoever recovers it must drop what the work had half made.
type Exhausted struct{}

func (Exhausted) Error() string { return "there is not enough memory for it" }

var calls atomic.Uint32

// Check panics if what is in use is near the runtime's soft limit, which lies below the process's cap.
// It is for every few kilobytes that some work keeps, and looks only now and then.
func Check() {
	const every = 1024
	if calls.Add(1)%every == 0 {
		check(0)
	}
}

// Need is Check before so many bytes are allocated at once.
func Need(bytes int) {
	const large = 1 << 20
	if bytes > large {
		check(uint64(bytes))
	}
}

// IsAmple reports whether there is room to keep what is only of possible use later.
func IsAmple() bool { return fitsIn(0, limit()/2) }

func limit() uint64 { return uint64(debug.SetMemoryLimit(-1)) } //nolint:gosec // it is never negative

func check(more uint64) {
	// Nearer the limit than this, the collector would take all the time.
	if !fitsIn(more, limit()/20*19) {
		panic(Exhausted{})
	}
}

func fitsIn(more, room uint64) bool {
	if inUse()+more < room {
		return true
	}
	runtime.GC() // much of that may be garbage
	return inUse()+more < room
}

// inUse leaves runtime/metrics out of the binary, since its initialization would slow every command.
func inUse() uint64 {
	var statistics runtime.MemStats
	runtime.ReadMemStats(&statistics)
	return statistics.HeapAlloc
}
