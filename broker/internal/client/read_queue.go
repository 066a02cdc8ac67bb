package client

import (
	"maps"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/session"
)

const (
	// Answers are printed in order, so those that follow a slow one wait in memory.
	// Reading goes on ahead of it by at most so many URLs, and while those that wait hold under so many bytes.
	maxAhead   = 1024
	maxWaiting = 8 << 20

	// A page whose server asks for a wait is tried so many more times, if the wait is no longer than this.
	maxRetries  = 3
	longestWait = 5 * time.Minute
)

// readJob is one of several URLs.
type readJob struct {
	address string
	batch   *readBatch
	sharers int // the shards that read its site, if several do

	host          *readHost
	started, done bool
	retries       int
	session.Read
}

// readHost is the pace of one host.
type readHost struct {
	jobs, running int
	lastStart     time.Time
	notBefore     time.Time
	crawlDelay    time.Duration
	hasAnswered   bool
}

// readQueue decides which URLs to read next. One goroutine uses it.
type readQueue struct {
	parallel, perHost int
	delay             time.Duration
	obeysRobots       bool
	retries           bool // after a Retry-After
	isOrdered         bool

	jobs    []*readJob // those that are yet to be printed
	hosts   map[string]*readHost
	running int
	waiting int // bytes
}

func (q *readQueue) add(jobs []*readJob, now time.Time) {
	maps.DeleteFunc(q.hosts, func(_ string, host *readHost) bool { return host.jobs == 0 && now.After(host.notBefore) })
	for _, job := range jobs {
		var name string
		if u, err := policy.ParseInput(job.address); err == nil {
			name = u.Host()
		}
		if q.hosts[name] == nil {
			q.hosts[name] = new(readHost)
		}
		job.host = q.hosts[name]
		job.host.jobs++
	}
	q.jobs = append(q.jobs, jobs...)
}

// take returns the jobs that may start now, and when a host's pause next ends. One whose host is busy
// does not hold up those of other hosts.
func (q *readQueue) take(now time.Time) (ready []*readJob, wake time.Time) {
	for i, job := range q.jobs[:min(len(q.jobs), maxAhead)] {
		// The first few may always start, since only their end frees any memory.
		if q.running == q.parallel || q.waiting >= maxWaiting && i >= q.parallel {
			break
		}
		switch host := job.host; {
		case job.started || host.running >= q.roomAt(host):
		case now.Before(host.notBefore):
			if wake.IsZero() || host.notBefore.Before(wake) {
				wake = host.notBefore
			}
		default:
			job.started, ready = true, append(ready, job)
			q.running++
			host.running++
			host.lastStart = now
			q.pause(job)
		}
	}
	return ready, wake
}

// roomAt is 1 until a host's robots.txt is known, since that may ask for a delay.
func (q *readQueue) roomAt(host *readHost) int {
	if q.obeysRobots && !host.hasAnswered {
		return 1
	}
	return q.perHost
}

// pause keeps a host's pace. Shards that share a site each go slower, so that together they keep it.
func (q *readQueue) pause(job *readJob) {
	delay := max(q.delay, job.host.crawlDelay) * time.Duration(max(job.sharers, 1))
	job.host.holdUntil(job.host.lastStart.Add(delay))
}

func (h *readHost) holdUntil(moment time.Time) {
	if moment.After(h.notBefore) {
		h.notBefore = moment
	}
}

// finish takes a job's outcome. Unless that makes it done, it is tried again.
func (q *readQueue) finish(job *readJob, now time.Time) {
	host := job.host
	q.running--
	host.running--
	if job.CrawlDelay > host.crawlDelay {
		host.crawlDelay, host.lastStart = min(job.CrawlDelay, longestWait), now // its page began only after the robots.txt
		q.pause(job)
	}
	host.hasAnswered = true
	if wait := job.RetryAfter; q.retries && wait != nil {
		host.holdUntil(now.Add(min(*wait, longestWait)))
		if *wait <= longestWait && job.retries < maxRetries {
			job.retries++
			job.started, job.Read = false, session.Read{}
			return
		}
	}
	host.jobs--
	job.done = true
	q.waiting += len(job.Answer)
}

// pop returns the next job to print, or nil.
func (q *readQueue) pop() *readJob {
	i := 0
	if !q.isOrdered {
		i = slices.IndexFunc(q.jobs, func(job *readJob) bool { return job.done })
	}
	if i < 0 || len(q.jobs) == 0 || !q.jobs[i].done {
		return nil
	}
	job := q.jobs[i]
	copy(q.jobs[1:], q.jobs[:i])
	q.jobs[0], q.jobs = nil, q.jobs[1:]
	q.waiting -= len(job.Answer)
	return job
}
