// Package agent knows the coding agents in whose shells h5i runs: how much of an
// answer they pass on, what their sandboxes deny, and the settings that change that.
package agent

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

const (
	// usualRoom is the most bytes that both Claude Code and Codex pass on whole.
	usualRoom    = 24_000
	roomVariable = "H5I_ANSWER_BYTES"
	leastRoom    = 4000
	// addedLines is kept back for what a front end adds.
	addedLines = 500
)

// Room returns the most bytes that a whole answer may take, or 0 for any number.
func Room(isForModel bool) (int, error) {
	setting := strings.TrimSpace(os.Getenv(roomVariable))
	bytes, err := strconv.Atoi(setting)
	switch {
	case setting == "" && isForModel:
		bytes = usualRoom
	case setting == "" || setting == "0":
		return 0, nil
	case err != nil || bytes < leastRoom:
		return 0, fmt.Errorf("%s must be 0, for no limit, or a number from %d, and is %.40q", roomVariable, leastRoom, setting)
	}
	return bytes - addedLines, nil
}

// Name is an agent's, or empty for none.
type Name string

// The agents.
const (
	ClaudeCode Name = "Claude Code"
	Codex      Name = "Codex"
)

// Current returns the agent that started this process, or one of its ancestors.
func Current() Name {
	switch {
	case os.Getenv("CODEX_THREAD_ID") != "" || os.Getenv("CODEX_SANDBOX") != "" || codexDeniesNetwork():
		return Codex
	case os.Getenv("CLAUDECODE") == "1":
		return ClaudeCode
	}
	return ""
}

// Reads reports whether an agent may be reading what is written to out. Claude Code collects a
// command's output and errors in one file, so any other file is the command's own redirection.
func Reads(out io.Writer) bool {
	file, isFile := out.(*os.File)
	if !isFile || Current() == "" {
		return false
	}
	info, err := file.Stat()
	errorsInfo, _ := os.Stderr.Stat()
	return err != nil || !info.Mode().IsRegular() || os.SameFile(info, errorsInfo)
}

// Sandbox returns the agent in whose sandbox this process is.
func Sandbox() Name {
	switch name := Current(); {
	case name == ClaudeCode && os.Getenv("SANDBOX_RUNTIME") == "1",
		name == Codex && (codexDeniesNetwork() || os.Getenv("CODEX_SANDBOX") != "" || firstProcess() == "codex-linux-sandbox"):
		return name
	}
	return ""
}

func codexDeniesNetwork() bool { return os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") == "1" }

// EndsProcesses reports whether a sandbox kills all that a command started once that command is over.
// On Linux both agents give each command a PID namespace of its own.
func EndsProcesses() bool {
	sandbox := Sandbox()
	return sandbox == ClaudeCode && runtime.GOOS == "linux" || sandbox == Codex && firstProcess() == "codex-linux-sandbox"
}

func firstProcess() string {
	words, _ := os.ReadFile("/proc/1/cmdline") // there is none on other systems
	program, _, _ := strings.Cut(string(words), "\x00")
	return filepath.Base(program)
}
