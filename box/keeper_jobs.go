package box

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/cell"
)

// job is a command that the keeper started.
type job struct {
	process  *cell.Process
	args     []string
	started  time.Time
	detached bool

	screen   screen // of a detached one
	draining sync.WaitGroup
	ended    chan struct{}
	exit     Exit
}

func (j *job) hasEnded() bool {
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}

type jobTable struct {
	mu       sync.Mutex
	byNumber map[uint64]*job
	refused  []refusal // the latest, each host once
}

type refusal struct {
	host string
	at   time.Time
}

const (
	jobsKept     = 64 // that have ended, and left nothing running
	refusalsKept = 5
)

func (t *jobTable) noteRefusal(host string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.refused = append(slices.DeleteFunc(t.refused, func(r refusal) bool { return r.host == host }), refusal{host, time.Now()})
	t.refused = t.refused[max(0, len(t.refused)-refusalsKept):]
}

func (t *jobTable) refusedSince(start time.Time) (hosts []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.refused {
		if r.at.After(start) {
			hosts = append(hosts, r.host)
		}
	}
	return hosts
}

func (t *jobTable) find(number uint64) *job {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byNumber[number]
}

func (k *keeper) addJob(j *job) {
	number := j.process.Number
	var live []Job
	if number%jobsKept == 0 {
		live, _ = k.listJobs()
	}
	k.jobs.mu.Lock()
	defer k.jobs.mu.Unlock()
	if k.jobs.byNumber == nil {
		k.jobs.byNumber = map[uint64]*job{}
	}
	k.jobs.byNumber[number] = j
	if number%jobsKept == 0 {
		maps.DeleteFunc(k.jobs.byNumber, func(old uint64, j *job) bool {
			return old+jobsKept < number && j.hasEnded() && !slices.ContainsFunc(live, func(l Job) bool { return l.ID == old })
		})
	}
}

func (k *keeper) listJobs() (jobs []Job, err error) {
	members, err := k.cell.Members()
	slices.SortFunc(members, func(a, b cell.Member) int { return cmp.Or(cmp.Compare(a.Command, b.Command), a.PID-b.PID) })
	for _, member := range members {
		if len(jobs) == 0 || jobs[len(jobs)-1].ID != member.Command {
			listed := Job{ID: member.Command, State: "background", Args: []string{}}
			if j := k.jobs.find(member.Command); j != nil {
				listed.Args, listed.Started, listed.State, listed.Terminal = j.args, j.started.UTC(), j.state(), j.process.Terminal != nil
			}
			jobs = append(jobs, listed)
		}
		last := &jobs[len(jobs)-1]
		last.Processes = append(last.Processes, JobProcess{PID: member.PID, Memory: member.Memory, Line: member.Line})
	}
	return jobs, err
}

func (j *job) state() string {
	switch {
	case j.hasEnded():
		return "background"
	case j.detached:
		return "detached"
	}
	return "foreground"
}

func (k *keeper) hasProcesses(number uint64) bool {
	members, _ := k.cell.Members() // a cell that has ended has none
	return slices.ContainsFunc(members, func(m cell.Member) bool { return m.Command == number })
}

// endJob asks a command's processes to end, and kills those that do not.
func (k *keeper) endJob(number uint64) error {
	const grace, patience = 3 * time.Second, 15 * time.Second
	if !k.hasProcesses(number) {
		return k.box.noJob(number)
	}
	if _, err := k.log.Append(receipt.Note{Text: "stopping command " + strconv.FormatUint(number, 10)}); err != nil {
		return err
	}
	err := k.cell.SignalAll(number, syscall.SIGTERM)
	for began := time.Now(); err == nil && k.hasProcesses(number); time.Sleep(25 * time.Millisecond) {
		if time.Since(began) > patience {
			return Errorf(Unavailable, "command %d has not ended; this ends all: h5i box stop %s", number, k.box.Name)
		} else if time.Since(began) > grace {
			err = k.cell.SignalAll(number, syscall.SIGKILL)
		}
	}
	return err
}
