// Package headstart starts the renderer of a read or a session as the process begins, so that
// the two initialize side by side. Go initializes a package as soon as its imports allow, and
// nearly all others wait for os, so this one imports neither that nor strings, which comes late too.
// It does nothing off Linux.
package headstart

import (
	"syscall"

	"h5i.dev/h5i/sandbox/prime"
	"h5i.dev/h5i/sandbox/spawn"
)

func init() {
	const heapOfPackages = 1200 << 10 // about what they allocate as they initialize
	prime.DeepStack()
	startRenderer()
	prime.Heap(heapOfPackages)
}

func startRenderer() {
	file, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	var line [512]byte
	size, _ := syscall.Read(file, line[:])
	_ = syscall.Close(file)
	var words [3]string
	for word, start, end := 0, 0, 0; end < size && word < len(words); end++ {
		if line[end] == 0 {
			words[word], word, start = string(line[start:end]), word+1, end+1
		}
	}
	needsRenderer := words[1] == "browser" && words[2] == "read" || words[1] == "--as-broker"
	if unsplit, _ := syscall.Getenv("H5I_BROWSER_NO_SPLIT"); unsplit == "1" || !needsRenderer {
		return
	}
	// This is the main thread, so a renderer that is never wanted ends with the process. A failure is met again, and told, later.
	if child, err := spawn.Start("/proc/self/exe", []string{words[0], spawn.RendererArgument}, nil); err == nil {
		spawn.Ahead <- child
	}
}
