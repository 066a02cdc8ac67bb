package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"os"
	"strings"
	"syscall"

	"h5i.dev/h5i/sandbox/host/input"
)

const (
	shortestToken = 32
	longestToken  = 1024
)

// token is a hash, so that a comparison takes the same time whatever the lengths. Its zero value matches nothing.
type token [sha256.Size]byte

func (t token) matches(given string) bool {
	sum := sha256.Sum256([]byte(given))
	return subtle.ConstantTimeCompare(t[:], sum[:]) == 1
}

func readToken(path string) (token, error) {
	text, err := readTokenText(path)
	return sha256.Sum256([]byte(text)), err
}

// readTokenText also removes the token from this process's environment, which children inherit:
// a shell that starts the server may well hold it in a variable, for a client.
func readTokenText(path string) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a FIFO would hang it
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", path)
	case isMounted(info):
	case int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid():
		return "", fmt.Errorf("%s belongs to another user", path)
	case info.Mode().Perm()&0o077 != 0:
		return "", fmt.Errorf("%s is open to other users, with mode %o and not 600", path, info.Mode().Perm())
	}
	content, err := input.Text(file, 2*longestToken)
	text := strings.TrimSpace(content)
	switch {
	case err != nil:
		return "", err
	case len(text) < shortestToken || len(text) > longestToken:
		return "", fmt.Errorf("the token in %s must have from %d to %d bytes", path, shortestToken, longestToken)
	case strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", fmt.Errorf("the token in %s must be one word of printable ASCII, to fit in a header", path)
	}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.Contains(value, text) {
			if err := os.Unsetenv(name); err != nil {
				return "", err
			}
		}
	}
	return text, nil
}

// isMounted is true of a secret as Kubernetes gives it to a user who is not root: root's, and readable by one group.
func isMounted(info os.FileInfo) bool {
	return os.Geteuid() != 0 && info.Sys().(*syscall.Stat_t).Uid == 0 && info.Mode().Perm()&0o037 == 0
}
