package cell

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// commandMark is a limit that the kernel no longer uses. Set to a command's
// number, it marks all that the command starts. A process can lower it but not
// raise it, so leaving its session or its parent never buys it more time.
const commandMark = unix.RLIMIT_LOCKS

type process struct {
	pid, parent, session int
	threads, memory      int64
}

func (p process) command() uint64 {
	var mark unix.Rlimit
	_ = unix.Prlimit(p.pid, commandMark, nil, &mark)
	return mark.Max
}

// numbers reads a file of /proc that has lines such as "Threads: 4".
func numbers(pid int, file string) map[string]int64 {
	content, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file)
	leaveIfBlind(err)
	found := map[string]int64{}
	for line := range strings.Lines(string(content)) {
		name, value, _ := strings.Cut(line, ":")
		if number, err := strconv.ParseInt(strings.Trim(value, " \t\nkB"), 10, 64); err == nil {
			found[name] = number
		}
	}
	return found
}

// leaveIfBlind ends the agent, and so the cell, if it cannot watch. A command
// has the same user, and so can lower the agent's limit on open files.
func leaveIfBlind(err error) {
	if errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM) {
		os.Exit(1)
	}
}

func inspect(pid int) (process, bool) {
	status := numbers(pid, "status")
	session, _ := unix.Getsid(pid)
	memory := (status["RssAnon"] + status["RssShmem"] + status["VmSwap"]) << 10
	return process{pid, int(status["PPid"]), session, status["Threads"], memory}, len(status) > 0
}

// descendants are the cell's processes, since orphans come to the agent.
func descendants() (found []process) {
	entries, err := os.ReadDir("/proc")
	leaveIfBlind(err)
	children := map[int][]process{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid != os.Getpid() {
			if p, ok := inspect(pid); ok {
				if os.Getpid() == 1 { // then all that is in view is the cell's, even if its parent has just gone
					p.parent = 1
				}
				children[p.parent] = append(children[p.parent], p)
			}
		}
	}
	found = children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
		delete(children, found[i].pid)
	}
	return found
}

// kill ends the processes that match, and counts them.
func (a *agent) kill(matches func(process) bool, reason string) (count int) {
	for _, p := range descendants() {
		if !matches(p) {
			continue
		}
		for pid, j := range a.running {
			if pid == p.pid || j.number == p.command() {
				j.reason = reason
			}
		}
		_ = syscall.Kill(p.pid, syscall.SIGKILL)
		count++
	}
	a.reap()
	return count
}

// The agent looks more often as memory runs short.
const (
	longestPause  = 200 * time.Millisecond
	shortestPause = 50 * time.Millisecond
	fastestGrowth = 4 << 30 // bytes a second
)

// enforce holds the cell to what rlimits cannot: time on the clock, memory in use
// summed over processes, and the number of processes of root, whom the kernel exempts.
func (a *agent) enforce() {
	limits := a.spec.Limits
	if limits == (Limits{}) || a.spec.Kind == MicroVM {
		return
	}
	for len(a.due) > 0 && time.Now().After(a.due[0].at) {
		number := a.due[0].number
		if a.kill(func(p process) bool { return p.command() <= number }, fmt.Sprintf("it was killed at the box's time limit of %v (resources.time)", limits.Time)) > 0 {
			return // and look again, for what they forked meanwhile
		}
		if len(a.due) > 0 {
			a.due = a.due[1:]
		}
	}
	all := descendants()
	if a.spec.Cgroups || len(all) == 0 {
		return
	}
	var threads, memory int64
	for _, p := range all {
		threads, memory = threads+p.threads, memory+p.memory
	}
	if limits.Memory > 0 {
		untilFull := time.Duration(float64(limits.Memory-memory) / fastestGrowth * float64(time.Second))
		a.pause = min(max(untilFull, shortestPause), longestPause)
	}
	if limits.Processes > 0 && threads > limits.Processes && os.Getuid() == 0 {
		held := map[uint64]int64{}
		for _, p := range all {
			held[p.command()] += p.threads
		}
		worst := slices.MaxFunc(all, func(a, b process) int { return cmp.Compare(held[a.command()], held[b.command()]) }).command()
		a.kill(func(p process) bool { return p.command() == worst },
			fmt.Sprintf("it was killed at the box's limit of %d processes and threads (resources.procs)", limits.Processes))
	} else if limits.Memory > 0 && memory > limits.Memory && proportionalMemory(all) > limits.Memory {
		largest := slices.MaxFunc(all, func(a, b process) int { return cmp.Compare(a.memory, b.memory) })
		a.kill(func(p process) bool { return p.pid == largest.pid },
			fmt.Sprintf("a process was killed at the box's memory limit of %d MiB (resources.mem)", limits.Memory>>20))
	}
}

// proportionalMemory counts once what forked processes share. It is slow, so it only confirms.
func proportionalMemory(all []process) (total int64) {
	for _, p := range all {
		if rollup := numbers(p.pid, "smaps_rollup"); len(rollup) > 0 {
			p.memory = (rollup["Pss_Anon"] + rollup["Pss_Shmem"] + rollup["SwapPss"]) << 10
		}
		total += p.memory
	}
	return total
}
