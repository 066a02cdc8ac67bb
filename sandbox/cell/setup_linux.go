package cell

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlockcall "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"h5i.dev/h5i/sandbox/internal/profile"
	"h5i.dev/h5i/sandbox/link"
)

func namespaceCommand(spec Spec) (*exec.Cmd, error) {
	if _, err := LandlockVersion(); err != nil {
		return nil, err
	}
	namespaces := uintptr(unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS)
	if spec.PrivateNet {
		namespaces |= unix.CLONE_NEWNET
	}
	same := func(id int) []syscall.SysProcIDMap {
		return []syscall.SysProcIDMap{{ContainerID: id, HostID: id, Size: 1}}
	}
	capabilities := []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP}
	if len(spec.Layers) > 0 { // an overlay keeps its mounter's, with which it copies read-only directories up
		capabilities = append(capabilities, unix.CAP_DAC_OVERRIDE)
	}
	return &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{"h5i", setupArgument}, Env: []string{}, Dir: "/",
		SysProcAttr: &syscall.SysProcAttr{
			Cloneflags: namespaces, UidMappings: same(os.Getuid()), GidMappings: same(os.Getgid()), Setsid: true,
			AmbientCaps: capabilities,
		},
	}, nil
}

// LandlockVersion returns the kernel's Landlock ABI, or why it will not do.
func LandlockVersion() (int, error) {
	version, err := landlockcall.LandlockGetABIVersion()
	if err != nil || version < 2 { // the first forbids moving a file between directories, which git needs
		return 0, errors.New("this kernel's Landlock is missing, turned off or too old; it needs Linux 5.19 with landlock in lsm=, or else use --isolation container")
	}
	return version, nil
}

// setUp is the first process of new namespaces. It furnishes them, gives up
// every privilege, and becomes the agent.
func setUp(spec Spec, control *link.Conn) error {
	// Capabilities and the filter are a thread's, and exec keeps only this one.
	runtime.LockOSThread()
	if os.Getpid() != 1 {
		return errors.New("only h5i box can set up a box")
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("making mounts private: %w", err)
	}
	if err := unix.Sethostname([]byte(Hostname)); err != nil {
		return fmt.Errorf("setting the host name: %w", err)
	}
	// If a burst between two of the agent's checks exhausts the host's memory, the kernel is to end the box's processes first.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("500"), 0)
	for _, step := range []func(Spec) error{setUpNetwork, buildRoot, dropCapabilities, restrictPaths} {
		if err := step(spec); err != nil {
			return err
		}
	}
	gate, err := filterSyscalls(spec.Supervised)
	if err != nil {
		return err
	}
	if err := control.Send(reply{Gate: len(gate) > 0}, gate...); err != nil {
		return err
	}
	inherited, err := control.File()
	if err != nil {
		return err
	}
	// Go may have taken this number since, but only for a file that exec closes.
	defer runtime.KeepAlive(inherited)
	if fd := link.Descriptor(inherited); fd == controlFD {
		_, err = unix.FcntlInt(controlFD, unix.F_SETFD, 0)
	} else {
		err = unix.Dup3(fd, controlFD, 0)
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("starting %s: %w", Program, syscall.Exec(Program, []string{"h5i", agentArgument}, nil))
}

func dropCapabilities(Spec) error {
	for capability := uintptr(0); ; capability++ {
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); errors.Is(err, unix.EINVAL) {
			break
		} else if err != nil {
			return fmt.Errorf("dropping capabilities: %w", err)
		}
	}
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
}

// restrictPaths repeats the mounts in Landlock, so that each backs the other.
func restrictPaths(spec Spec) error {
	rules := []landlock.Rule{
		landlock.PathAccess(landlockcall.AccessFSReadDir, "/"),
		landlock.RODirs("/proc"),
		landlock.RWDirs("/dev").WithIoctlDev(),
	}
	for _, mount := range spec.Mounts {
		info, err := os.Stat(mount.Target)
		switch {
		case err != nil:
			return err
		case info.IsDir() && mount.Writable:
			rules = append(rules, landlock.RWDirs(mount.Target).WithRefer().WithResolveUnix())
		case info.IsDir():
			rules = append(rules, landlock.RODirs(mount.Target))
		case mount.Writable:
			rules = append(rules, landlock.RWFiles(mount.Target))
		default:
			rules = append(rules, landlock.ROFiles(mount.Target))
		}
	}
	// Scoping keeps the host's abstract sockets, such as X11's, from a box that shares its network.
	config := landlock.V11.BestEffort()
	if err := errors.Join(config.RestrictPaths(rules...), config.RestrictScoped()); err != nil {
		return fmt.Errorf("applying Landlock: %w", err)
	}
	// The library settles for nothing on a kernel with known faults.
	if file, err := os.OpenFile("/proc/self/comm", os.O_WRONLY, 0); err == nil {
		link.Close(file)
		return errors.New("this kernel's Landlock did not take effect; use --isolation container")
	}
	return nil
}

// filterSyscalls returns the gate's listener, if there is a gate.
func filterSyscalls(gated bool) ([]*os.File, error) {
	filter := profile.BoxFilter(runtime.GOARCH, gated)
	if filter == nil {
		return nil, fmt.Errorf("there is no seccomp filter for %s; use --isolation container", runtime.GOARCH)
	}
	var flags uintptr
	if gated {
		flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return nil, fmt.Errorf("applying seccomp: %w; it needs a kernel with CONFIG_SECCOMP_FILTER", errno)
	}
	if !gated {
		return nil, nil
	}
	return []*os.File{os.NewFile(listener, "gate")}, nil
}
