package headstart

import (
	"syscall"

	"h5i.dev/h5i/sandbox/prime"
	"h5i.dev/h5i/sandbox/spawn"
)

// timerSlack is how many nanoseconds late the kernel may end a sleep. Go's monitor thread sleeps
// for 20 µs at a time in a young process, and each waking takes a core from the work.
const timerSlack = 400_000

func init() {
	prime.DeepStack()
	words := firstWords()
	isVerb := words[1] == "browser"
	if isVerb {
		// A child inherits it from this thread, and so has it before its runtime starts.
		_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, timerSlack, 0)
	}
	if isRead := isVerb && words[2] == "read"; isRead || words[1] == "--as-broker" {
		startRenderer(words[0], isRead)
	}
	if isVerb {
		_, _, _ = syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, timerSlack, 0) // it only saves time
	}
}

// firstWords returns the start of the command line, or nothing if that cannot be read.
func firstWords() (words [3]string) {
	file, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return words
	}
	var line [512]byte
	size, _ := syscall.Read(file, line[:])
	_ = syscall.Close(file)
	for word, start, end := 0, 0, 0; end < size && word < len(words); end++ {
		if line[end] == 0 {
			words[word], word, start = string(line[start:end]), word+1, end+1
		}
	}
	return words
}

func startRenderer(program string, isBrief bool) {
	if unsplit, _ := syscall.Getenv("H5I_BROWSER_NO_SPLIT"); unsplit == "1" {
		return
	}
	// This is the main thread, so a renderer that is never wanted ends with the process. A failure is met again, and told, later.
	child, err := spawn.Start("/proc/self/exe", []string{program, spawn.RendererArgument}, nil)
	if err != nil {
		return
	}
	// Most documents then cross in one write. All of a user's pipes share one quota, which lasting sessions would use up.
	if isBrief {
		const pipeBytes = 512 << 10
		_, _, _ = syscall.RawSyscall(syscall.SYS_FCNTL, uintptr(child.Pipes[syscall.Stdin]), syscall.F_SETPIPE_SZ, pipeBytes) //nolint:gosec // a descriptor
	}
	spawn.Ahead <- child
}
