// Package daemon starts this program again, to outlive the command that needs it.
package daemon

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"h5i.dev/h5i/sandbox/spawn"
)

// Start runs this program with args in a session of its own, and in dir unless that is empty.
// It inherits files, from descriptor 3 on, and no others.
func Start(args []string, dir string, env []string, files ...*os.File) error {
	// A child that held its caller's pipe would keep that caller waiting.
	if err := spawn.WithholdDescriptors(); err != nil {
		return err
	}
	self, err := Self()
	if err != nil {
		return err
	}
	child := &exec.Cmd{
		Path: self, Args: append([]string{"h5i"}, args...), Dir: dir, Env: env, ExtraFiles: files,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := child.Start(); err != nil {
		return err
	}
	go child.Wait() //nolint:errcheck // for a caller that outlives it
	return nil
}

// Self returns a path by which this process can run its own program.
func Self() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil // which still works once the file is replaced, or deleted as by go run
	}
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("h5i cannot find its own program: %w", err)
	}
	return path, nil
}

// Executable is Self without the error: the path is then empty. New code should call Self.
func Executable() string {
	path, _ := Self()
	return path
}

// Rename has ps and top call this process h5i. Started through Self, it would be exe.
func Rename() {
	if runtime.GOOS == "linux" {
		_ = os.WriteFile("/proc/self/comm", []byte("h5i"), 0)
	}
}
