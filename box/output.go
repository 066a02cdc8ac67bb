package box

import (
	"os"
	"sync"
)

// OutputLog is the file that holds the latest output of what runs in the background.
func (b *Box) OutputLog() string { return b.path("output.log") }

// outputLog keeps between one and two times maxOutput.
type outputLog struct {
	path string
	mu   sync.Mutex
}

const maxOutput = 4 << 20

// Write never fails, since a full disk is no reason to stop a server.
func (o *outputLog) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if info, err := os.Stat(o.path); err == nil && info.Size() > maxOutput {
		_ = os.Rename(o.path, o.path+".old")
	}
	if file, err := os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.Write(data)
		_ = file.Close()
	}
	return len(data), nil
}
