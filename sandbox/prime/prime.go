// Package prime does at one go, at the start of a short process, what Go's runtime would do piece by piece.
// It imports little, so that it can be used before other packages initialize.
package prime

// Stack grows the stack of a new goroutine to 32 kB while there is nothing on it. A stack that grows later is
// unwound frame by frame, which reads tables from all over the binary: megabytes, for a process that lives 20 ms.
func Stack() { smallFrame(false) }

// DeepStack is Stack for 128 kB.
func DeepStack() { largeFrame(false) }

// These need room for their frames, and touch none of it unless told to.

//go:noinline
func smallFrame(touches bool) {
	if touches {
		var frame [28 << 10]byte
		keep(&frame[0])
	}
}

//go:noinline
func largeFrame(touches bool) {
	if touches {
		var frame [120 << 10]byte
		keep(&frame[0])
	}
}

//go:noinline
func keep(*byte) {}
