package client

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// Whichever job ends next, and with the first one ending last of all, the queue keeps its bounds and never stalls.
func TestReadQueueIsBounded(t *testing.T) {
	const total, parallel, perHost = 3000, 6, 2
	for _, size := range []int{10, 1 << 20} {
		random, line := rand.New(rand.NewPCG(1, 2)), make([]byte, size)
		q := &readQueue{parallel: parallel, perHost: perHost, busy: map[string]int{}}
		for i := range total {
			q.jobs = append(q.jobs, &readJob{address: fmt.Sprint(i), host: fmt.Sprint(i / 50 % 7)})
		}
		var running []*readJob
		for printed := 0; printed < total; {
			running = append(running, q.take()...)
			hosts := map[string]int{}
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
			running[i].line = line
			q.finish(running[i])
			running = slices.Delete(running, i, i+1)
			for job := q.pop(); job != nil; job = q.pop() {
				if job.address != fmt.Sprint(printed) {
					t.Fatalf("%s is printed in place %d", job.address, printed)
				}
				printed++
			}
		}
	}
}
