package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlockcall "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"h5i.dev/h5i/sandbox/internal/profile"
)

func capMemory(limit int64) error {
	if err := lower(unix.RLIMIT_DATA, uint64(limit)); err != nil { //nolint:gosec // it is positive
		return fmt.Errorf("cannot cap memory: %w", err)
	}
	// Go reserves address space and then maps over it, and RLIMIT_DATA notices
	// only at the mapping after, so one allocation of any size would pass.
	// Bound the growth of the reservations too.
	var pages uint64
	statm, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(statm), &pages)
	}
	if err == nil {
		const heapArena = 64 << 20                                                          // the unit in which Go reserves
		err = lower(unix.RLIMIT_AS, pages*uint64(os.Getpagesize())+uint64(limit)+heapArena) //nolint:gosec // both are positive
	}
	if err != nil {
		return fmt.Errorf("cannot cap address space: %w", err)
	}
	return nil
}

// lower sets both the soft and the hard limit, and keeps one that is already tighter.
func lower(resource int, limit uint64) error {
	var current unix.Rlimit
	if err := unix.Getrlimit(resource, &current); err != nil {
		return err
	}
	limit = min(limit, current.Cur)
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: limit, Max: limit})
}

// restrictAccess grants nothing, of all that this kernel's Landlock can withhold.
func restrictAccess() error {
	// Best effort succeeds with no Landlock at all, so ask first.
	if _, err := landlockcall.LandlockGetABIVersion(); err != nil {
		return fmt.Errorf("%w: Landlock is missing or turned off (%w); it needs Linux 5.13 with landlock in lsm=", ErrUnavailable, err)
	}
	if err := landlock.V11.BestEffort().Restrict(); err != nil {
		return fmt.Errorf("%w: Landlock: %w", ErrUnavailable, err)
	}
	// The library may also settle for nothing on a kernel with known faults.
	if root, err := os.Open("/"); err == nil {
		_ = root.Close()
		return fmt.Errorf("%w: Landlock did not take effect", ErrUnavailable)
	}
	return nil
}

func filterSyscalls() error {
	filter := profile.RendererFilter(runtime.GOARCH, os.Getpid())
	if filter == nil {
		return fmt.Errorf("%w: there is no seccomp filter for %s", ErrUnavailable, runtime.GOARCH)
	}
	// TSYNC copies no_new_privs from the calling thread to the others.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("%w: no_new_privs: %w", ErrUnavailable, err)
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}                                                                             //nolint:gosec // a few dozen instructions
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))) //nolint:gosec // the kernel's interface
	if errno != 0 {
		return fmt.Errorf("%w: seccomp: %w", ErrUnavailable, errno)
	}
	if thread != 0 {
		return fmt.Errorf("%w: seccomp could not be applied to thread %d", ErrUnavailable, thread)
	}
	return nil
}
