// Package awake measures only the time in which this process could run.
//
// It is for deciding that another process is dead. When a laptop sleeps or a container is
// frozen, an ordinary timer fires on waking, before the other side has had a chance to answer.
package awake

import (
	"sync"
	"time"
)

// step is the most that one pause can count for.
const step = 250 * time.Millisecond

// Timer calls a function once so much time has passed awake.
type Timer struct {
	mu      sync.Mutex
	left    time.Duration
	stopped bool
	timer   *time.Timer
}

// AfterFunc is time.AfterFunc, to within a quarter of a second.
func AfterFunc(patience time.Duration, expire func()) *Timer {
	t := &Timer{left: patience}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.timer = time.AfterFunc(step, func() {
		if t.tick() {
			expire()
		}
	})
	return t
}

func (t *Timer) tick() (expired bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.left -= step
	if !t.stopped && t.left > 0 {
		t.timer.Reset(step)
	}
	return !t.stopped && t.left <= 0
}

// Renew gives a timer that has not expired so much time from now.
func (t *Timer) Renew(patience time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.left = patience
}

// Stop cancels the timer.
func (t *Timer) Stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopped = true
	t.timer.Stop()
}

// After returns a channel that is closed once so much time has passed awake. The caller stops the timer.
func After(patience time.Duration) (<-chan struct{}, *Timer) {
	expired := make(chan struct{})
	return expired, AfterFunc(patience, func() { close(expired) })
}
