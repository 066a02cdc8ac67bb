package e2e

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var applications = flag.String("applications", "", "the `folder` that applications/install filled, as an absolute path")

const (
	applicationPassword = "an0ther-l0ng-one"
	nobody              = 65534

	// endWithTest ends a server's process group when its input closes, so that an interrupted test leaves none.
	endWithTest = "exec 3<&0; { read -r _ <&3; kill -KILL 0; } &\n"
)

// TestApplications finishes one job in each of some large applications.
func TestApplications(t *testing.T) {
	if *applications == "" {
		t.Skip("these are slow, and run only with -applications; see README.md")
	}
	if err := build(); err != nil {
		t.Fatal(err)
	}
	cmds := commands()
	cmds["start"] = taking(1, "APPLICATION", startApplication)
	var turn sync.Mutex // each keeps two cores busy, so they run one at a time
	testscript.Run(t, testscript.Params{Dir: "testdata/applications", Cmds: cmds, Setup: func(env *testscript.Env) error {
		turn.Lock()
		env.Defer(turn.Unlock)
		env.Setenv("H5I_SECRET_PASSWORD", applicationPassword)
		return setup(env)
	}})
}

// startApplication runs a script of the folder applications until the test ends, and sets $SITE and $DATA.
func startApplication(ts *testscript.TestScript, args []string) {
	source, err := os.ReadFile(filepath.Join(repository, "e2e", "applications", args[0]))
	ts.Check(err)
	// The test's own folder is closed to other users, and its path too long for a socket.
	data, err := os.MkdirTemp("", "h5i-"+args[0]+"-")
	ts.Check(err)
	ts.Defer(func() { _ = os.RemoveAll(data) })
	log, err := os.Create(ts.MkAbs(args[0] + ".log"))
	ts.Check(err)
	defer log.Close()

	port := strconv.Itoa(unusedPort(ts))
	server := exec.Command("sh", "-c", endWithTest+string(source))
	server.Dir, server.Stdout, server.Stderr = data, log, log
	server.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + data,
		"INSTALLED=" + *applications, "PORT=" + port, "PASSWORD=" + applicationPassword,
	}
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Getuid() == 0 { // Gitea and MariaDB refuse to run as root
		ts.Check(os.Chown(data, nobody, nobody))
		server.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	_, err = server.StdinPipe()
	ts.Check(err)
	ts.Check(server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(ended)
	}()
	ts.Defer(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		<-ended
	})

	site := "http://127.0.0.1:" + port
	if err := awaitSite(site, ended); err != nil {
		ts.Fatalf("%s: %v\n%s", args[0], err, ts.ReadFile(log.Name()))
	}
	ts.Setenv("SITE", site)
	ts.Setenv("DATA", data)
}

// unusedPort is for servers that must know their address before they listen.
func unusedPort(ts *testscript.TestScript) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func awaitSite(site string, ended <-chan struct{}) error {
	const patience = 5 * time.Minute
	client := http.Client{Timeout: patience}
	deadline := time.After(patience)
	for {
		if response, err := client.Get(site); err == nil {
			return response.Body.Close()
		}
		select {
		case <-ended:
			return fmt.Errorf("it ended before it answered at %s", site)
		case <-deadline:
			return fmt.Errorf("it did not answer at %s in %v", site, patience)
		case <-time.After(200 * time.Millisecond):
		}
	}
}
