package box

import (
	"os"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/sandbox/link"
)

// screen keeps the end of a detached command's output, and passes it on to those who are attached.
type screen struct {
	mu       sync.Mutex
	latest   []byte
	watchers []*os.File
}

// screenSize is less than a pipe holds, so that a new watcher takes it all at once.
const screenSize = 48 << 10

// Write passes over a watcher that has stopped reading, which must not hold up the command.
func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = append(s.latest, data...)
	s.latest = s.latest[max(0, len(s.latest)-screenSize):]
	s.watchers = slices.DeleteFunc(s.watchers, func(watcher *os.File) bool { return !show(watcher, data) })
	return len(data), nil
}

func show(watcher *os.File, data []byte) bool {
	_ = watcher.SetWriteDeadline(time.Now().Add(10 * time.Second))
	_, err := watcher.Write(data)
	return err == nil
}

func (s *screen) watch(watcher *os.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if show(watcher, s.latest) {
		s.watchers = append(s.watchers, watcher)
	}
}

// attach gives a client a pipe of a detached command's output, its terminal if it has one, and at last its exit.
func (k *keeper) attach(client *link.Conn, number uint64) {
	j := k.jobs.find(number)
	if j == nil {
		_ = client.Send(reply{Error: k.box.noJob(number)})
		return
	} else if !j.detached {
		_ = client.Send(reply{Error: Errorf(Usage, "command %d was not started with --detach, so its output is its caller's", number)})
		return
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		_ = client.Send(reply{Error: coded(err, Unavailable)})
		return
	}
	defer ours.Close()
	if terminal := j.process.Terminal; terminal == nil || j.hasEnded() || client.Send(reply{}, theirs, terminal) != nil {
		_ = client.Send(reply{}, theirs)
	}
	link.Close(theirs)
	j.screen.watch(ours)
	gone, drained := make(chan struct{}), make(chan struct{})
	go func() {
		_, _ = client.Receive(new(request))
		close(gone)
	}()
	select {
	case <-gone:
		return
	case <-j.ended:
	}
	go func() {
		j.draining.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-time.After(time.Second): // something in the background holds the pipe
	}
	_ = client.Send(reply{Exit: &j.exit})
}
