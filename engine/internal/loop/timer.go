package loop

import (
	"container/heap"
	"time"
)

// Timer is a task that is due at some page time.
type Timer struct {
	due       time.Duration
	notBefore time.Time // on the clock that script sees
	serial    uint64
	index     int // in the heap; -1 once fired or stopped
	task
}

// After sets a timer.
func (l *Loop) After(delay time.Duration, run func()) *Timer {
	l.keepTime()
	l.serial++
	timer := &Timer{due: l.pageTime + delay, notBefore: l.Now().Add(delay), serial: l.serial, task: task{run, l.cause}}
	heap.Push(&l.timers, timer)
	return timer
}

// Stop cancels a timer, which may be nil or have fired.
func (l *Loop) Stop(timer *Timer) {
	if timer != nil && timer.index >= 0 {
		heap.Remove(&l.timers, timer.index)
	}
}

type timerHeap []*Timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	return h[i].due < h[j].due || h[i].due == h[j].due && h[i].serial < h[j].serial
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *timerHeap) Push(item any) {
	if timer, ok := item.(*Timer); ok {
		timer.index = len(*h)
		*h = append(*h, timer)
	}
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	timer := (*h)[last]
	(*h)[last], *h, timer.index = nil, (*h)[:last], -1
	return timer
}
