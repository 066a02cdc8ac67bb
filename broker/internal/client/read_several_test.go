package client

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"h5i.dev/h5i/broker/internal/session"
)

// Whichever job ends next, and with the first one ending last of all, the queue keeps its bounds and never stalls.
func TestReadQueueIsBounded(t *testing.T) {
	const total, parallel, perHost = 3000, 6, 2
	for _, size := range []int{10, 1 << 20} {
		random, line := rand.New(rand.NewPCG(1, 2)), make([]byte, size)
		q := &readQueue{parallel: parallel, perHost: perHost, isOrdered: true, hosts: map[string]*readHost{}}
		address := func(i int) string { return fmt.Sprintf("host%d.example/%d", i/50%7, i) }
		var jobs []*readJob
		for i := range total {
			jobs = append(jobs, &readJob{address: address(i)})
		}
		q.add(jobs, time.Time{})
		var running []*readJob
		for printed := 0; printed < total; {
			ready, _ := q.take(time.Time{})
			running = append(running, ready...)
			hosts := map[*readHost]int{}
			for _, job := range running {
				if hosts[job.host]++; hosts[job.host] > perHost {
					t.Fatalf("%d are read from one host", hosts[job.host])
				}
			}
			if len(running) == 0 || len(running) > parallel || q.waiting > min(maxAhead*size, maxWaiting+2*parallel*size) {
				t.Fatalf("after %d: %d are running, and %d bytes wait", printed, len(running), q.waiting)
			}
			i := random.IntN(len(running))
			if running[i] == q.jobs[0] {
				i = (i + 1) % len(running)
			}
			running[i].Answer = line
			q.finish(running[i], time.Time{})
			running = slices.Delete(running, i, i+1)
			for job := q.pop(); job != nil; job = q.pop() {
				if job.address != address(printed) {
					t.Fatalf("%s is printed in place %d", job.address, printed)
				}
				printed++
			}
		}
	}
}

// The clock is made up, and each page takes 10 ms on it.
func TestReadQueueKeepsEachHostsPace(t *testing.T) {
	const page = 10 * time.Millisecond
	for name, c := range map[string]struct {
		queue   readQueue
		sharers int
		found   map[string]session.Found // at the first try
		starts  string
	}{
		"a delay":     {queue: readQueue{delay: time.Second}, starts: "a/1@0s b/1@0s a/2@1s a/3@2s"},
		"shared site": {queue: readQueue{delay: time.Second}, sharers: 3, starts: "a/1@0s b/1@0s a/2@3s a/3@6s"},
		"Crawl-delay": {
			queue: readQueue{obeysRobots: true}, found: map[string]session.Found{"a/1": {CrawlDelay: 2 * time.Second}},
			starts: "a/1@0s b/1@0s a/2@2.01s a/3@4.01s",
		},
		"Retry-After": {
			queue: readQueue{retries: true, delay: 20 * time.Millisecond}, found: map[string]session.Found{"a/1": {RetryAfter: new(time.Minute)}},
			starts: "a/1@0s b/1@0s a/1@1m0.01s a/2@1m0.03s a/3@1m0.05s",
		},
		"too long a wait": {
			queue: readQueue{retries: true, delay: 20 * time.Millisecond}, found: map[string]session.Found{"a/1": {RetryAfter: new(time.Hour)}},
			starts: "a/1@0s b/1@0s a/2@5m0.01s a/3@5m0.03s",
		},
	} {
		q, now := c.queue, time.Unix(0, 0)
		q.parallel, q.perHost, q.hosts = 8, 4, map[string]*readHost{}
		for address := range strings.FieldsSeq("a/1 a/2 a/3 b/1") {
			q.add([]*readJob{{address: address, sharers: c.sharers}}, now)
		}
		var starts []string
		for len(q.jobs) > 0 {
			ready, wake := q.take(now)
			for _, job := range ready {
				starts = append(starts, fmt.Sprint(job.address, "@", now.Sub(time.Unix(0, 0))))
				if job.retries == 0 {
					job.Found = c.found[job.address]
				}
				q.finish(job, now.Add(page))
			}
			for job := q.pop(); job != nil; {
				job = q.pop()
			}
			if now = now.Add(page); len(ready) == 0 {
				now = wake
			}
		}
		if got := strings.Join(starts, " "); got != c.starts {
			t.Errorf("%s: got %s, not %s", name, got, c.starts)
		}
	}
}
