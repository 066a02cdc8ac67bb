package cell

import (
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// marks reports whether each command's processes carry commandMark.
func (a *agent) marks() bool { return a.spec.Limits != Limits{} && a.spec.Kind != MicroVM }

func (a *agent) commandOf(p process) uint64 {
	if a.marks() {
		return p.command()
	}
	return a.sessions[p.session]
}

func (a *agent) members() (members []Member) {
	for _, p := range descendants() {
		members = append(members, Member{PID: p.pid, Command: a.commandOf(p), Memory: p.memory, Line: commandLine(p.pid)})
	}
	return members
}

func commandLine(pid int) string {
	file, err := os.Open("/proc/" + strconv.Itoa(pid) + "/cmdline")
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := io.ReadAll(io.LimitReader(file, 1024))
	return strings.TrimSpace(strings.ReplaceAll(string(line), "\x00", " "))
}

func (a *agent) signalAll(number uint64, signal syscall.Signal) {
	for _, p := range descendants() {
		if a.commandOf(p) == number {
			_ = syscall.Kill(p.pid, signal)
		}
	}
}
