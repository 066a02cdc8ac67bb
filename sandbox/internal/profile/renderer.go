//go:build linux

// Package profile holds the syscall allowlists, as data and as compiled filters.
package profile

import "golang.org/x/sys/unix"

// Rule admits a syscall when all of When holds. Rules for one name are alternatives.
// A call that no rule admits fails with EPERM.
type Rule struct {
	Name   string
	When   []Argument
	Errno  unix.Errno // if set, the call fails with this instead
	Notify bool       // if set, a supervisor is asked
	Reason string
}

// Argument holds when the argument at Index, masked, equals Value.
type Argument struct {
	Index       uint
	Mask, Value uint64
}

// ownPID stands for the process's id, which is filled in as a filter is loaded.
const ownPID = 0x7e57_91d0

// Renderer is all that a Go process needs to compute and talk on its pipes.
// After a change, run go generate here. The constants are the same on amd64 and arm64.
func Renderer() []Rule {
	const (
		all        = ^uint64(0)
		thread     = unix.CLONE_VM | unix.CLONE_FS | unix.CLONE_FILES | unix.CLONE_SIGHAND | unix.CLONE_SYSVSEM | unix.CLONE_THREAD
		threadOpts = unix.CLONE_SETTLS | unix.CLONE_PARENT_SETTID | unix.CLONE_CHILD_CLEARTID
		mapOpts    = unix.MAP_FIXED | unix.MAP_NORESERVE | unix.MAP_STACK
		futexOpts  = 128 | 256 // FUTEX_PRIVATE_FLAG, FUTEX_CLOCK_REALTIME
		int32Bits  = 0xffff_ffff
	)
	notExecutable := Argument{2, all &^ (unix.PROT_READ | unix.PROT_WRITE), 0}
	futex := func(operation uint64) []Argument { return []Argument{{1, int32Bits &^ futexOpts, operation}} }
	advice := func(advice uint64) []Argument { return []Argument{{2, int32Bits, advice}} }
	return []Rule{
		{Name: "read", Reason: "the pipe from the broker"},
		{Name: "write", Reason: "the pipe to the broker, and stderr"},
		{Name: "close", Reason: "hanging up"},
		{Name: "fcntl", When: []Argument{{1, int32Bits, unix.F_GETFL}}, Reason: "os.NewFile asks whether a pipe blocks; F_SETOWN could signal others"},
		{Name: "exit", Reason: "a thread ends"},
		{Name: "exit_group", Reason: "the process ends"},

		{Name: "mmap", When: []Argument{notExecutable, {3, all &^ mapOpts, unix.MAP_PRIVATE | unix.MAP_ANONYMOUS}},
			Reason: "the heap; not code, nor the shared or growing mappings that RLIMIT_DATA leaves out"},
		{Name: "munmap", Reason: "the runtime returns reservations"},
		{Name: "madvise", When: advice(unix.MADV_DONTNEED), Reason: "the scavenger returns pages"},
		{Name: "madvise", When: advice(unix.MADV_FREE), Reason: "the same, lazily"},
		{Name: "madvise", When: advice(unix.MADV_HUGEPAGE), Reason: "script's heap, and the collector's tables once it is large"},
		{Name: "madvise", When: advice(unix.MADV_NOHUGEPAGE), Reason: "the same heap at rest, and the tables while it is small"},

		{Name: "clone", When: []Argument{{0, all &^ threadOpts, thread}}, Reason: "threads, and never a process or a namespace"},
		{Name: "futex", When: futex(0), Reason: "FUTEX_WAIT parks a thread; the priority-inheriting operations stay out"},
		{Name: "futex", When: futex(1), Reason: "FUTEX_WAKE wakes one"},
		{Name: "sched_yield", Reason: "spinning locks"},
		{Name: "nanosleep", Reason: "the runtime's monitor thread"},
		{Name: "restart_syscall", Reason: "a sleep resumes after the process was stopped"},
		{Name: "sched_getaffinity", When: []Argument{{0, int32Bits, 0}}, Reason: "the runtime recounts its own CPUs"},

		{Name: "epoll_create1", Reason: "the first timer starts the poller"},
		{Name: "eventfd2", Reason: "the poller's wake-up"},
		{Name: "epoll_ctl", Reason: "the poller's registrations"},
		{Name: "epoll_pwait", Reason: "waiting for timers and pipes"},
		{Name: "clock_gettime", Reason: "the time, on a host with no vDSO clock"},
		{Name: "getrandom", Reason: "crypto/rand"},

		{Name: "getpid", Reason: "preemption signals a thread of this process"},
		{Name: "gettid", Reason: "a new thread learns its id"},
		{Name: "tgkill", When: []Argument{{0, int32Bits, ownPID}}, Reason: "preemption, within this process only"},
		{Name: "rt_sigaction", Reason: "the runtime restores a default action in order to die of a signal"},
		{Name: "rt_sigprocmask", Reason: "signals are blocked while a thread starts"},
		{Name: "rt_sigreturn", Reason: "returning from a signal handler"},
		{Name: "sigaltstack", Reason: "each thread's signal stack"},

		// A plain `go build` or `go run` links the C library, which then starts the threads.
		{Name: "clone3", Errno: unix.ENOSYS, Reason: "its flags cannot be filtered, and this errno makes glibc use clone"},
		{Name: "mprotect", When: []Argument{notExecutable}, Reason: "the C library's thread stacks"},
		{Name: "brk", Reason: "the C library's malloc"},
		{Name: "set_robust_list", Reason: "glibc, as a thread starts"},
		{Name: "rseq", Reason: "glibc aborts if a new thread cannot register"},
	}
}
