package script

import (
	"errors"
	"sync"
	"time"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/wasm"
)

const (
	// watchStep is how often a running task is looked at, and so the least time that any task gets.
	watchStep = 100 * time.Millisecond
	// maxLateStops tasks are cut off after a verb's time is up. No more are then started, or a
	// thousand endless listeners would each get their step.
	maxLateStops = 5
)

var errTooLong = errors.New("it ran too long")

// watchdog interrupts a task that runs past its own limit or its verb's.
type watchdog struct {
	lateStops int // in this verb
	brake     wasm.Brake

	mu    sync.Mutex
	timer *time.Timer // nil between tasks
}

// startWatchdog reports whether a task may run.
func (e *Engine) startWatchdog() bool {
	if e.stopped = e.watchdog.lateStops >= maxLateStops; e.stopped {
		return false
	}
	e.watchRealms()
	return true
}

func (e *Engine) watchRealms() {
	runtimes := make([]*goja.Runtime, 0, len(e.realms))
	for _, r := range e.realms {
		r.vm.ClearInterrupt()
		runtimes = append(runtimes, r.vm)
	}
	e.watchdog.brake.Release()
	e.watchdog.start(runtimes, e.group.Config.ScriptTimeout, e.group.Current.TimeCheck())
}

// start counts the task's time in steps, so that a pause of the whole machine costs it only one.
func (w *watchdog) start(runtimes []*goja.Runtime, limit time.Duration, verbIsOver func() bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var timer *time.Timer
	timer = time.AfterFunc(watchStep, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		limit -= watchStep
		switch {
		case w.timer != timer: // the task has ended
		case limit > 0 && !verbIsOver():
			timer.Reset(watchStep)
		default:
			for _, vm := range runtimes {
				vm.Interrupt(errTooLong)
			}
			w.brake.Pull()
		}
	})
	w.timer = timer
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
}
