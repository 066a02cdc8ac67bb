package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func read(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestASmallHeapMayGrowMoreThanALargeOne(t *testing.T) {
	for _, c := range []struct {
		live   uint64
		growth growth
		want   uint64
	}{
		{0, plainGrowth, 200}, {10 << 20, plainGrowth, 200}, {32 << 20, plainGrowth, 125},
		{64 << 20, plainGrowth, 100}, {128 << 20, plainGrowth, 50}, {500 << 20, plainGrowth, 33},
		{0, scriptGrowth, 1000}, {10 << 20, scriptGrowth, 400}, {50 << 20, scriptGrowth, 80}, {500 << 20, scriptGrowth, 60},
	} {
		if got := c.growth.percentFor(c.live); got != c.want {
			t.Errorf("%d MB with the growth %v: %d%%, want %d%%", c.live>>20, c.growth, got, c.want)
		}
	}
}

func TestThePaceFollowsTheHeapAndRestGivesItBack(t *testing.T) {
	const size = 64 << 20
	await := func(what string, holds func() bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("gave up waiting for", what)
			}
		}
	}
	k := Keep(true, 0)
	block := make([]byte, size)
	await("a large heap's pace", func() bool {
		runtime.GC()
		return read("/gc/gogc:percent") <= 100
	})
	before := read("/memory/classes/heap/released:bytes")
	runtime.KeepAlive(block)

	k.ReleaseAtRest()
	await("the block to go back", func() bool { return read("/memory/classes/heap/released:bytes") >= before+size/2 })
	await("a small heap's pace", func() bool { return read("/gc/gogc:percent") > 100 })
}
