package prime

import (
	"syscall"
	"unsafe"
)

// Heap has the kernel supply the next bytes of a young heap in one call, which takes about half
// the time of a fault for each page. It is only advice, and changes no memory, wherever it falls.
func Heap(bytes int) {
	const (
		populateWrite = 23 // MADV_POPULATE_WRITE, since Linux 5.14
		ownPages      = 40 << 10
	)
	edge = make([]byte, ownPages) // a block this large lies at the heap's end
	start := uintptr(unsafe.Pointer(unsafe.SliceData(edge))) + ownPages
	edge = nil
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, uintptr(bytes), populateWrite)
}

// edge keeps that block off the stack.
var edge []byte
