package client

import (
	"fmt"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

const (
	// Answers are printed in order, so those that follow a slow one wait in memory.
	// Reading goes on ahead of it by at most so many URLs, and while those that wait hold under so many bytes.
	maxAhead   = 1024
	maxWaiting = 8 << 20
)

// roomForEach shares an answer's room among pages. With very many, the first get enough to be of use.
func roomForEach(room, pages int) int {
	const least = 2000
	if room == 0 || pages == 1 {
		return room
	}
	return max((room-lastLineRoom)/pages, least)
}

// lastLineRoom is kept for telling which URLs there was no room for.
const lastLineRoom = 600

// noRoomFor is the failure of a read whose answer is full after so many of its URLs.
func noRoomFor(s *session.Session, next *readJob, printed, total int) *verb.Error {
	failure := verb.Errorf(verb.Limit, "one answer has room for only the first %d of these %d URLs. "+
		"To continue, read the rest, from %s on; --max-bytes lifts this limit",
		printed, total, safetext.Clip(s.Cleaner().Typed(next.address), 200))
	failure.Scene.Session = s.Plan().Dir.ID()
	return failure
}

// readJob is one of several URLs.
type readJob struct {
	address, host string
	started, done bool
	line          []byte
	failure       *verb.Error
}

// readQueue decides which URLs to read next. One goroutine uses it.
type readQueue struct {
	jobs              []*readJob // those that are yet to be printed
	parallel, perHost int
	running           int
	busy              map[string]int // running, by host
	waiting           int            // bytes
}

// take returns the jobs that may start now. One whose host is busy does not hold up those of other hosts.
func (q *readQueue) take() (ready []*readJob) {
	for i, job := range q.jobs[:min(len(q.jobs), maxAhead)] {
		// The first few may always start, since only their end frees any memory.
		if q.running == q.parallel || q.waiting >= maxWaiting && i >= q.parallel {
			break
		}
		if !job.started && q.busy[job.host] < q.perHost {
			job.started, ready = true, append(ready, job)
			q.running++
			q.busy[job.host]++
		}
	}
	return ready
}

func (q *readQueue) finish(job *readJob) {
	job.done, q.running, q.waiting = true, q.running-1, q.waiting+len(job.line)
	q.busy[job.host]--
	if q.busy[job.host] == 0 {
		delete(q.busy, job.host)
	}
}

// pop returns the next job to print, or nil.
func (q *readQueue) pop() *readJob {
	if len(q.jobs) == 0 || !q.jobs[0].done {
		return nil
	}
	job := q.jobs[0]
	q.jobs[0], q.jobs, q.waiting = nil, q.jobs[1:], q.waiting-len(job.line)
	return job
}

// readSeveral prints one line for each URL, in the order given.
func (c *Call) readSeveral(s *session.Session, read func(string) ([]byte, *verb.Error)) error {
	q := &readQueue{parallel: c.Args.Count(verb.ArgParallel), perHost: c.Args.Count(verb.ArgPerHost), busy: map[string]int{}}
	for _, address := range c.Args.List(verb.ArgURLs) {
		job := &readJob{address: address}
		if u, err := policy.ParseInput(address); err == nil {
			job.host = u.Host()
		}
		q.jobs = append(q.jobs, job)
	}
	progress := func(line string) {
		if c.Progress != nil {
			_, _ = fmt.Fprint(c.Progress, "\r\x1b[K", line)
		}
	}
	defer progress("")
	finished := make(chan *readJob, q.parallel)
	var first *verb.Error
	var printed, size int
	for total, done, failed := len(q.jobs), 0, 0; done < total; done++ {
		if s.IsEnding() {
			return s.EndedError()
		}
		for _, job := range q.take() {
			go func() {
				if job.line, job.failure = read(job.address); job.failure != nil {
					job.failure.Scene.URL = s.Cleaner().Typed(job.address)
					job.line = blameSandbox(job.failure).Within(roomForEach(c.Room, total)).JSON()
				}
				finished <- job
			}()
		}
		progress(fmt.Sprintf("%d of %d done, %d failed", done, total, failed))
		job := <-finished
		q.finish(job)
		if job.failure != nil {
			failed++
		}
		for job = q.pop(); job != nil; job = q.pop() {
			progress("")
			size += len(job.line)
			if c.Room > 0 && printed > 0 && size > c.Room-lastLineRoom {
				return noRoomFor(s, job, printed, total)
			}
			printed++
			if err := c.Write(job.line); err != nil {
				return err
			}
			if first == nil {
				first = job.failure
			}
		}
	}
	if first == nil {
		return nil
	}
	first.Reported = true
	return first
}
