// Package appserver runs one of the scripts in e2e/applications, which serves a large application on loopback.
package appserver

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// Password is that of the user "writer", in each application that has users.
const Password = "an0ther-l0ng-one"

const (
	nobody = 65534

	// endWithCaller ends a server's process group when its input closes, so that an interrupted caller leaves none.
	endWithCaller = "exec 3<&0; { read -r _ <&3; kill -KILL 0; } &\n"
)

// Server is an application that answers at Site, and keeps all that it has in the folder Data.
type Server struct {
	Site, Data string
	PID        int
	ended      chan struct{}
}

// Start runs a script, and returns once it answers. installed is the folder that e2e/applications/install filled.
func Start(script, installed string) (*Server, error) {
	source, err := os.ReadFile(script) //nolint:gosec // it is the repository's
	if err != nil {
		return nil, err
	}
	port, err := unusedPort()
	if err != nil {
		return nil, err
	}
	log, err := os.CreateTemp("", "h5i-application-*.log")
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = log.Close(), os.Remove(log.Name()) }()

	s := &Server{Site: "http://127.0.0.1:" + port, ended: make(chan struct{})}
	// A test's own folder is closed to other users, and its path too long for a socket.
	if s.Data, err = os.MkdirTemp("", "h5i-application-"); err != nil {
		return nil, err
	}
	command := exec.CommandContext(context.Background(), "sh", "-c", endWithCaller+string(source)) //nolint:gosec // likewise
	command.Dir, command.Stdout, command.Stderr = s.Data, log, log
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.Data, "INSTALLED=" + installed, "PORT=" + port, "PASSWORD=" + Password}
	if err = s.launch(command); err == nil {
		err = s.awaitSite()
	}
	if err != nil {
		s.Close()
		output, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s: %w\n%s", script, err, output)
	}
	return s, nil
}

func (s *Server) launch(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Getuid() == 0 { // Gitea and MariaDB refuse to run as root
		if err := os.Chown(s.Data, nobody, nobody); err != nil {
			return err
		}
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	if _, err := command.StdinPipe(); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	s.PID = command.Process.Pid
	go func() {
		_ = command.Wait()
		close(s.ended)
	}()
	return nil
}

// Close ends the server, and removes its data.
func (s *Server) Close() {
	if s.PID != 0 {
		_ = syscall.Kill(-s.PID, syscall.SIGKILL)
		<-s.ended
	}
	_ = os.RemoveAll(s.Data)
}

// unusedPort is for servers that must know their address before they listen.
func unusedPort() (string, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

func (s *Server) awaitSite() error {
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.Site, nil)
	if err != nil {
		return err
	}
	for {
		if response, err := http.DefaultClient.Do(request); err == nil {
			return response.Body.Close()
		}
		select {
		case <-s.ended:
			return fmt.Errorf("it ended before it answered at %s", s.Site)
		case <-ctx.Done():
			return fmt.Errorf("it did not answer at %s in %v", s.Site, patience)
		case <-time.After(200 * time.Millisecond):
		}
	}
}
