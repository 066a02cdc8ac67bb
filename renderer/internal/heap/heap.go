// Package heap paces Go's collector in a renderer that is a process of its own, and gives memory back while it rests.
package heap

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// A heap gets this much room for garbage, as far as its growth allows.
	ampleRoom = 40 << 20
	// Without script, a heap this large is a long page that stays as it is. Its garbage gets this much room, or a third of its size.
	longPage = 64 << 20

	// The part of the heap that gets huge pages is mapped from the start, so it must leave room under the cap for one large block.
	mostHuge, hugeShare = 256 << 20, 4

	// A renderer rests once it has allocated less than restingBytes in a restingTime.
	restingTime  = 500 * time.Millisecond
	restingBytes = 1 << 20
	// Giving back takes a whole collection, so it waits until this much has been allocated since the last time.
	worthReleasing = 8 << 20
)

// growth bounds the percentage of what is live by which a heap may grow before it is collected.
type growth struct{ least, most uint64 }

// A small heap may grow to several times what is live, since collecting it often would cost more than its garbage does.
// An application's is large and stays, and the collector has a core of its own while script runs.
var plainGrowth, scriptGrowth = growth{100, 200}, growth{60, 1000}

// Keeper looks after the heap of this process.
type Keeper struct {
	growth growth
	huge   region // where script's objects get huge pages

	mu         sync.Mutex
	isWatching bool
	releasedAt uint64 // how much had been allocated by then
}

// Keep takes over the collector's pace.
func Keep(withScript bool, memoryLimit int64) *Keeper {
	runtime.MemProfileRate = 0 // goja links the profiler, which would walk script's deep stacks for nobody
	k := &Keeper{growth: plainGrowth}
	if withScript {
		k.growth = scriptGrowth
		k.huge = reserve(min(mostHuge, memoryLimit/hugeShare))
	}
	k.pace(0)
	return k
}

// pace sets when the next collection starts, and runs again after it.
func (k *Keeper) pace(live uint64) {
	percent := k.growth.percentFor(live)
	debug.SetGCPercent(int(percent)) //nolint:gosec // growth bounds it
	runtime.AddCleanup(new(*Keeper), func(k *Keeper) {
		// The collector's next goal is what it found live, and that share on top.
		k.pace(statistics().NextGC * 100 / (100 + percent))
	}, k)
}

// percentFor returns by how much of what is live the heap may grow.
func (g growth) percentFor(live uint64) uint64 {
	if g == plainGrowth && live > longPage {
		return max(33, 100*longPage/live)
	}
	return max(g.least, min(g.most, 100*ampleRoom/max(live, 1)))
}

// Wake precedes work. Script's objects lie all over the heap, and huge pages spare it most page faults and misses of the TLB.
func (k *Keeper) Wake() { k.huge.useHugePages(true) }

// ReleaseAtRest gives unused memory back to the system once the renderer has stopped working. It returns at once.
func (k *Keeper) ReleaseAtRest() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.isWatching {
		k.isWatching = true
		go k.awaitRest()
	}
}

func (k *Keeper) awaitRest() {
	// A read has ended before this first sleep does, and so is never stopped for the statistics.
	time.Sleep(restingTime)
	for isBusy := true; isBusy; {
		before := allocated()
		time.Sleep(restingTime)
		isBusy = allocated()-before >= restingBytes
	}
	k.mu.Lock()
	total := allocated()
	isWorthIt := total-k.releasedAt >= worthReleasing
	if isWorthIt {
		k.releasedAt = total
	}
	k.isWatching = false
	k.mu.Unlock()
	if isWorthIt {
		k.release()
	}
}

func (k *Keeper) release() {
	k.huge.useHugePages(false) // or the kernel would fill the gaps again, to make whole pages
	debug.FreeOSMemory()
}

func allocated() uint64 { return statistics().TotalAlloc }

// statistics leaves runtime/metrics out of the binary, since its initialization would slow every command.
func statistics() *runtime.MemStats {
	var read runtime.MemStats
	runtime.ReadMemStats(&read)
	return &read
}
