//go:build !linux

package sandbox

import (
	"fmt"
	"runtime"
)

func capMemory(int64) error {
	return fmt.Errorf("%w: %s has no hard memory cap", ErrUnavailable, runtime.GOOS)
}

func restrictAccess() error { return fmt.Errorf("%w: Landlock needs Linux", ErrUnavailable) }

func filterSyscalls() error { return fmt.Errorf("%w: seccomp needs Linux", ErrUnavailable) }
