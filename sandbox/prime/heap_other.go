//go:build !linux

package prime

// Heap does nothing off Linux.
func Heap(int) {}
