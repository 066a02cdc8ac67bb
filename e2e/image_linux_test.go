package e2e

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"h5i.dev/h5i/e2e/testenv"
)

// buildImage writes localhost/h5i:0.0.0 with the binary under test, which stands in for another architecture's too.
func buildImage(t *testing.T, path string) []byte {
	binary := filepath.Join(binDir, "h5i")
	command := exec.Command("go", "run", "./deploy/image", "-version", "0.0.0", "-out", path, runtime.GOARCH+"="+binary, "s390x=LICENSE")
	command.Dir = repository
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	image, _ := os.ReadFile(path)
	return image
}

func TestTheImageUnderPodman(t *testing.T) {
	t.Parallel()
	podman, dir := testenv.Program(t, "podman"), t.TempDir()
	if os.Geteuid() != 0 {
		t.Skip("it runs Podman as root, with storage of its own")
	}
	if err := build(); err != nil {
		t.Fatal(err)
	}
	image := filepath.Join(dir, "h5i.tar")
	if !bytes.Equal(buildImage(t, image), buildImage(t, image)) {
		t.Error("two builds of the image differ")
	}
	site := newWitness(t, func(out http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(out, "<h1>From a container</h1>")
	})
	run := func(arguments ...string) (string, int) {
		own := []string{"--root", dir + "/root", "--runroot", dir + "/run", "--storage-driver", "vfs", "--runtime", "runc", "--events-backend", "none"}
		command := exec.Command(podman, append(own, arguments...)...)
		output, _ := command.CombinedOutput()
		return string(output), command.ProcessState.ExitCode()
	}
	if output, status := run("load", "--input", image); status != 0 {
		t.Fatal(output)
	}
	read := func(flags ...string) (string, int) {
		const confined = "run --rm --pull never --network host --read-only --read-only-tmpfs=false --cap-drop all " +
			"--security-opt no-new-privileges --ulimit nofile=4096:4096 --ulimit nproc=4096:4096"
		return run(append(append(strings.Fields(confined), flags...), "localhost/h5i:0.0.0", "browser", "read", "--require-sandbox", site.URL)...)
	}
	if output, status := read(); status != 0 || !strings.Contains(output, "# From a container") || strings.Contains(output, "note:") {
		t.Errorf("exit %d: %s", status, output)
	}

	// This is how a kernel without Landlock answers.
	profile := filepath.Join(dir, "seccomp.json")
	_ = os.WriteFile(profile, []byte(`{"defaultAction": "SCMP_ACT_ALLOW",
		"syscalls": [{"names": ["landlock_create_ruleset"], "action": "SCMP_ACT_ERRNO", "errnoRet": 38}]}`), 0o600)
	output, status := read("--security-opt", "seccomp="+profile)
	if status != 69 || !strings.Contains(output, "cannot be confined here") || site.seen[site.URL+"/"] != 1 {
		t.Errorf("exit %d, and the site saw %v: %s", status, site.seen, output)
	}
}
