package cell

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"h5i.dev/h5i/sandbox/link"
)

// notification is struct seccomp_notif.
type notification struct {
	id         uint64
	pid, flags uint32
	call       int32
	arch       uint32
	pointer    uint64
	args       [6]uint64
}

// verdict is struct seccomp_notif_resp.
type verdict struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

// serveGate answers each socket call of a cell until its last process has gone.
// It judges by registers alone, which the caller cannot change behind its back.
func serveGate(listener *os.File, refused func(string)) {
	defer listener.Close()
	fd := link.Descriptor(listener)
	for {
		waiting := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		if _, err := unix.Poll(waiting, -1); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || waiting[0].Revents&unix.POLLIN == 0 {
			return
		}
		var call notification
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call))); errno != 0 {
			continue // the caller was interrupted
		}
		answer := verdict{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		family, kind, protocol := int32(call.args[0]), int32(call.args[1])&^(unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK), int32(call.args[2])
		if (family == unix.AF_INET || family == unix.AF_INET6) && protocol == unix.IPPROTO_MPTCP {
			// Every Go program that listens asks for this first. Told that the kernel lacks it, it takes TCP.
			answer = verdict{id: call.id, errno: -int32(unix.EPROTONOSUPPORT)}
		} else if !ordinarySocket(family, kind, protocol) {
			refused(fmt.Sprintf("family %d, type %d, protocol %d", family, kind, protocol))
			answer = verdict{id: call.id, errno: -int32(unix.EPERM)}
		}
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(fd), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
	}
}

// ordinarySocket admits what the boundary sees, and what stays inside.
func ordinarySocket(family, kind, protocol int32) bool {
	switch family {
	case unix.AF_UNIX:
		return true
	case unix.AF_NETLINK:
		return protocol == unix.NETLINK_ROUTE // the C library lists addresses so
	case unix.AF_INET, unix.AF_INET6:
		return kind == unix.SOCK_STREAM && (protocol == 0 || protocol == unix.IPPROTO_TCP) ||
			kind == unix.SOCK_DGRAM && (protocol == 0 || protocol == unix.IPPROTO_UDP)
	}
	return false
}
