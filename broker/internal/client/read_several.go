package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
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

// readSeveral prints one line for each URL, in the order given.
func (c *Call) readSeveral(p *plan.Plan, stdin []byte) error {
	typed := c.Args.List(verb.ArgURLs)
	batch := &readBatch{plan: p, left: len(typed)}
	jobs := make([]*readJob, len(typed))
	for i, address := range typed {
		jobs[i] = &readJob{address: address, batch: batch}
	}
	incoming := make(chan []*readJob, 1)
	incoming <- jobs
	close(incoming)
	r := c.newReading(len(typed))
	r.stdin = stdin
	return r.run(incoming)
}

// reading is a read of several URLs, or of a list.
type reading struct {
	call  *Call
	queue readQueue
	total int // or 0 for a list
	stdin []byte
	write func(*readJob) error

	open     []*readBatch
	finished chan *readJob

	done, failed, printed, size int
	first                       *verb.Error
}

func (c *Call) newReading(total int) *reading {
	queue := readQueue{
		parallel: c.Args.Count(verb.ArgParallel), perHost: c.Args.Count(verb.ArgPerHost), delay: c.Args.Duration(verb.ArgDelay),
		obeysRobots: c.Args.On(verb.ArgRobots), retries: total == 0, isOrdered: true, hosts: map[string]*readHost{},
	}
	write := func(job *readJob) error { return c.Write(job.Answer) }
	return &reading{call: c, queue: queue, total: total, write: write, finished: make(chan *readJob, queue.parallel)}
}

// run reads all that comes in. Its failure is that of the first line that has one, unless it could not go on.
func (r *reading) run(incoming <-chan []*readJob) error {
	defer r.progress("")
	err := r.work(incoming)
	for _, batch := range r.open {
		err = cmp.Or(err, batch.end())
	}
	if err != nil || r.first == nil {
		return err
	}
	r.first.Reported = true
	return r.first
}

func (r *reading) work(incoming <-chan []*readJob) error {
	for q := &r.queue; incoming != nil || len(q.jobs) > 0; {
		ready, wake := q.take(time.Now())
		for _, job := range ready {
			if err := r.start(job); err != nil {
				return err
			}
		}
		var more <-chan []*readJob
		if len(q.jobs) < maxAhead {
			more = incoming
		}
		var paused <-chan time.Time
		if !wake.IsZero() {
			paused = time.After(time.Until(wake))
		}
		r.showProgress()
		select {
		case jobs, isOpen := <-more:
			if q.add(jobs, time.Now()); !isOpen {
				incoming = nil
			}
		case job := <-r.finished:
			if err := r.finish(job); err != nil {
				return err
			}
		case <-paused:
		case <-r.call.Ctx.Done():
			return r.interrupted()
		}
	}
	return nil
}

func (r *reading) interrupted() error {
	if len(r.open) > 0 {
		return r.open[0].session.EndedError()
	}
	return verb.Cancelled()
}

func (r *reading) start(job *readJob) error {
	c, batch := r.call, job.batch
	if batch.session == nil {
		if err := batch.begin(c); err != nil {
			return err
		}
		r.open = append(r.open, batch)
	}
	command := c.commandFor(verb.ArgURLs, job.address)
	command.JSON, command.Room = true, roomForEach(c.Room, cmp.Or(r.total, maxAhead))
	go func() {
		job.Read = batch.session.Read(context.Background(), command, r.stdin)
		if job.Failure != nil {
			job.Failure.Scene.URL = batch.session.Cleaner().Typed(job.address)
			job.Answer = blameSandbox(job.Failure).Within(command.Room).JSON()
		}
		r.finished <- job
	}()
	return nil
}

// stopsAList is true of a failure that every later URL would have too, and that a rerun must not take for done.
func stopsAList(failure *verb.Error) bool {
	return failure != nil && slices.Contains([]verb.Code{verb.Budget, verb.ReceiptUnwritable, verb.Unavailable}, failure.Code)
}

func (r *reading) finish(job *readJob) error {
	batch := job.batch
	switch {
	case batch.session.IsEnding():
		return batch.session.EndedError()
	case r.total == 0 && stopsAList(job.Failure):
		return job.Failure
	}
	if r.queue.finish(job, time.Now()); !job.done {
		return nil
	}
	r.done++
	if job.Failure != nil {
		r.failed++
	}
	for next := r.queue.pop(); next != nil; next = r.queue.pop() {
		if err := r.print(next); err != nil {
			return err
		}
	}
	if batch.left--; batch.left > 0 {
		return nil
	}
	r.open = slices.DeleteFunc(r.open, func(other *readBatch) bool { return other == batch })
	return batch.end()
}

func (r *reading) print(job *readJob) error {
	r.progress("")
	r.size += len(job.Answer)
	if room := r.call.Room; room > 0 && r.printed > 0 && r.size > room-lastLineRoom {
		return r.noRoomFor(job)
	}
	r.printed++
	r.first = cmp.Or(r.first, job.Failure)
	return r.write(job)
}

// noRoomFor is the failure of a read whose answer is full.
func (r *reading) noRoomFor(next *readJob) *verb.Error {
	s := next.batch.session
	failure := verb.Errorf(verb.Limit, "one answer has room for only the first %d of these %d URLs. "+
		"To continue, read the rest, from %s on; --max-bytes lifts this limit",
		r.printed, r.total, safetext.Clip(s.Cleaner().Typed(next.address), 200))
	if r.total == 0 {
		failure.Message = fmt.Sprintf("one answer has room for only the first %d URLs of the list; --out FILE takes them all", r.printed)
	}
	failure.Scene.Session = s.Plan().Dir.ID()
	return failure
}

func (r *reading) showProgress() {
	switch {
	case r.call.Progress == nil:
	case r.total == 0:
		r.progress(fmt.Sprintf("%d done, %d failed", r.done, r.failed))
	default:
		r.progress(fmt.Sprintf("%d of %d done, %d failed", r.done, r.total, r.failed))
	}
}

func (r *reading) progress(line string) {
	if r.call.Progress != nil {
		_, _ = fmt.Fprint(r.call.Progress, "\r\x1b[K", line)
	}
}
