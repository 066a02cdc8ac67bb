package prime

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func stacksInUse() uint64 {
	var statistics runtime.MemStats
	runtime.ReadMemStats(&statistics)
	return statistics.StackInuse
}

func TestTheCompilerKeepsTheFrames(t *testing.T) {
	const count = 64
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection would shrink them
	for size, grow := range map[uint64]func(){32 << 10: Stack, 128 << 10: DeepStack} {
		before, grown := stacksInUse(), make(chan struct{})
		for range count {
			go func() {
				grow()
				grown <- struct{}{}
				<-t.Context().Done()
			}()
			<-grown
		}
		if after := stacksInUse(); after < before+count*size/2 {
			t.Errorf("%d stacks of %d bytes took those in use from %d to %d", count, size, before, after)
		}
	}
}
