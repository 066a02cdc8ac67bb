package cell

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"h5i.dev/h5i/sandbox/link"
)

// spawn starts a command in a session of its own.
func (a *agent) spawn(command Command, stdio []*os.File) (pid int, terminal []*os.File, failure *Exit) {
	fail := func(err error) (int, []*os.File, *Exit) {
		link.Close(terminal...)
		if errors.Is(err, fs.ErrNotExist) {
			const missing = "%q is not in the box, or its interpreter is not; a profile's fs.read grants more of the host"
			return 0, nil, &Exit{127, fmt.Sprintf(missing, command.Args[0])}
		}
		return 0, nil, &Exit{126, fmt.Sprintf("%q could not be run: %v", command.Args[0], err)}
	}
	dir := a.spec.Dir
	if a.spec.Kind == MicroVM {
		dir = "/"
	}
	env := (&exec.Cmd{Env: append(os.Environ(), command.Env...)}).Environ()
	if a.spec.Kind == Podman { // the image's own PATH, and h5i
		path := strings.ReplaceAll(variable(env, "PATH"), "${PATH}", os.Getenv("PATH"))
		env = (&exec.Cmd{Env: append(env, "PATH="+path+":"+filepath.Dir(Program))}).Environ()
	}
	if a.spec.Kind == Podman || a.spec.Kind == Namespaces {
		env = append(env, PathVariable+"="+variable(env, "PATH"))
	}
	path, err := lookPath(command.Args[0], dir, variable(env, "PATH"))
	if err != nil {
		return fail(err)
	}
	if command.Terminal != nil {
		master, slave, err := openTerminal(*command.Terminal)
		if err != nil {
			return fail(fmt.Errorf("it needs a terminal: %s", err.Error()))
		}
		defer slave.Close()
		terminal, stdio = []*os.File{master}, []*os.File{slave, slave, slave}
	}
	attributes := &syscall.ProcAttr{Dir: dir, Env: env, Sys: &syscall.SysProcAttr{
		Setsid: true, Setctty: command.Terminal != nil, Ptrace: a.marks(),
	}}
	for _, file := range stdio {
		attributes.Files = append(attributes.Files, uintptr(link.Descriptor(file)))
	}
	if pid, err = syscall.ForkExec(path, command.Args, attributes); err == nil && attributes.Sys.Ptrace {
		err = a.limit(pid)
	}
	if err != nil {
		return fail(err)
	}
	return pid, terminal, nil
}

// limit sets the limits of a process that is stopped before its first
// instruction. Go has no hook between fork and exec, and a second program to set
// them would cost more than all the rest of a run.
func (a *agent) limit(pid int) error {
	var status syscall.WaitStatus
	_, err := syscall.Wait4(pid, &status, 0, nil)
	lower := func(resource int, value uint64) {
		var current unix.Rlimit
		if err == nil {
			err = unix.Prlimit(pid, resource, nil, &current)
		}
		if value = min(value, current.Max); err == nil {
			err = unix.Prlimit(pid, resource, &unix.Rlimit{Cur: value, Max: value}, nil)
		}
	}
	lower(commandMark, a.started)
	lower(unix.RLIMIT_CORE, 0)
	if limits := a.spec.Limits; !a.spec.Cgroups {
		// No rlimit holds memory: they count address space, of which a sanitizer reserves terabytes.
		if self, ok := inspect(os.Getpid()); limits.Processes > 0 && ok { // the kernel counts the agent's threads too
			lower(unix.RLIMIT_NPROC, uint64(limits.Processes+self.threads))
		}
	}
	if err == nil {
		err = syscall.PtraceDetach(pid)
	}
	if err != nil {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		return fmt.Errorf("its limits could not be set: %s", err.Error())
	}
	return nil
}

func variable(env []string, name string) string {
	for _, entry := range env {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// lookPath is exec.LookPath for the command's PATH and directory, not the agent's.
func lookPath(name, dir, path string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	for _, entry := range filepath.SplitList(path) {
		if !filepath.IsAbs(entry) {
			entry = filepath.Join(dir, entry)
		}
		if found, err := exec.LookPath(filepath.Join(entry, name)); err == nil {
			return found, nil
		}
	}
	return "", fs.ErrNotExist
}

func openTerminal(size Size) (master, slave *os.File, err error) {
	if master, err = os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0); err != nil {
		return nil, nil, err
	}
	fd := link.Descriptor(master)
	err = errors.Join(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0),
		unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: size.Rows, Col: size.Columns}))
	if err == nil {
		peer, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), unix.TIOCGPTPEER, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC)
		if err = errno; errno == 0 {
			return master, os.NewFile(peer, "terminal"), nil
		}
	}
	link.Close(master)
	return nil, nil, err
}
