package heap

import (
	"runtime/debug"
	"unsafe"

	"golang.org/x/sys/unix"
)

// region is a stretch of addresses in Go's heap. It holds no pointer, since the memory there must stay free.
type region struct{ start, size uintptr }

// reserve has the heap map size bytes now and leave them untouched, so that advice on them holds for what is allocated later.
func reserve(size int64) region {
	block := make([]byte, size)
	reserved := region{uintptr(unsafe.Pointer(unsafe.SliceData(block))), uintptr(len(block))} //nolint:gosec // it is never read through
	debug.FreeOSMemory()
	return reserved
}

// useHugePages is only advice, which a kernel without them refuses.
func (r region) useHugePages(on bool) {
	advice := uintptr(unix.MADV_NOHUGEPAGE)
	if on {
		advice = unix.MADV_HUGEPAGE
	}
	if r.size > 0 {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, r.start, r.size, advice)
	}
}
