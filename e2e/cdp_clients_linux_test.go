package e2e

import (
	"bufio"
	"context"
	"image/color"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"h5i.dev/h5i/e2e/testenv"
	"h5i.dev/h5i/receipt"
)

// firstLine starts a program that lasts as long as the test, and returns what follows a prefix in the first line that has it.
func firstLine(t *testing.T, process *exec.Cmd, prefix string) string {
	output, into, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	process.Stdout, process.Stderr, process.SysProcAttr = into, into, &syscall.SysProcAttr{Setpgid: true}
	_, _ = process.StdinPipe() // which stays open
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	_ = into.Close()
	t.Cleanup(func() {
		if process.ProcessState == nil {
			_ = syscall.Kill(-process.Process.Pid, syscall.SIGKILL)
			_ = process.Wait()
		}
		_ = output.Close()
	})
	said := ""
	for lines := bufio.NewScanner(output); lines.Scan(); said += lines.Text() + "\n" {
		if rest, found := strings.CutPrefix(lines.Text(), prefix); found {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return rest
		}
	}
	t.Fatalf("%v said only: %s", process.Args, said)
	return ""
}

// cdp starts h5i cdp. stop waits until it has sealed its sessions.
func (u *operator) cdp(flags ...string) (endpoint string, stop func()) {
	process := u.command(append([]string{"cdp"}, flags...)...)
	endpoint = "ws://" + firstLine(u.t, process, "ws://")
	return endpoint, func() {
		_ = process.Process.Signal(syscall.SIGINT)
		if err := process.Wait(); err != nil {
			u.t.Errorf("h5i cdp ended with %v", err)
		}
	}
}

func chromiumEndpoint(t *testing.T) string {
	profile, _ := os.MkdirTemp("", "h5i-chromium-")
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	return firstLine(t, exec.Command(testenv.Program(t, "chromium-headless-shell"), "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
		"--remote-debugging-port=0", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--hide-scrollbars", "--user-data-dir="+profile, "about:blank"), "DevTools listening on ")
}

func needPackage(t *testing.T, name string) (node string) {
	if _, err := os.Stat("apps/node_modules/" + name); err != nil {
		testenv.Missing(t, name, "is not installed; run npm ci in e2e/apps")
	}
	return testenv.Program(t, "node")
}

// runClient runs the tests of one in apps/cdp, each of which leaves a screenshot of a green page.
func runClient(t *testing.T, name, endpoint, site, folder string) {
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	var client *exec.Cmd
	if name == "chromedp" {
		// It is a module of its own, so that h5i does not depend on it. Its generated code compiles far sooner unoptimised.
		client = exec.CommandContext(ctx, "go", "test", "-count=1", "-vet=off", "-gcflags=github.com/chromedp/...=-N -l -dwarf=false")
		client.Dir = "apps/cdp/chromedp"
	} else {
		client = exec.CommandContext(ctx, needPackage(t, name+"-core"), "--test-reporter=spec", "apps/cdp/"+name+".js")
	}
	client.Env = append(os.Environ(), "ENDPOINT="+endpoint, "SITE="+site, "FOLDER="+folder, "TMPDIR="+folder)
	if output, err := client.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	file, err := os.Open(filepath.Join(folder, name+".png"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if picture, err := png.Decode(file); err != nil || color.RGBAModel.Convert(picture.At(100, 100)) != (color.RGBA{G: 255, A: 255}) {
		t.Errorf("the screenshot is not green: %v", err)
	}
}

func TestClientsOfTheDevToolsProtocol(t *testing.T) {
	t.Parallel()
	site := "http://" + firstLine(t, exec.Command(needPackage(t, "playwright-core"), "apps/cdp/site.js"), "http://")
	clients := []string{"playwright", "puppeteer", "chromedp"}
	for _, name := range clients {
		t.Run("h5i/"+name, func(t *testing.T) {
			u, folder := newOperator(t), t.TempDir()
			endpoint, stop := u.cdp("--allow", strings.TrimPrefix(site, "http://"), "--uploads", folder, "--downloads", folder, "--record")
			runClient(t, name, endpoint, site, folder)
			stop()
			u.checkSealed()
		})
	}
	t.Run("chromium", func(t *testing.T) {
		endpoint := chromiumEndpoint(t)
		for _, name := range clients {
			t.Run(name, func(t *testing.T) { runClient(t, name, endpoint, site, t.TempDir()) })
		}
	})
}

// checkSealed fails unless every receipt ends in a seal, and every verb in it has its result.
func (u *operator) checkSealed() {
	open := map[string]int{}
	u.eachRecord(func(path string, record receipt.Record) {
		switch {
		case record.Start != nil, record.Verb != nil:
			open[path]++
		case record.Seal != nil, record.Result != nil:
			open[path]--
		}
	})
	for path, count := range open {
		if count != 0 {
			u.t.Errorf("%s lacks its seal, or a verb's result", path)
		}
	}
	if len(open) == 0 {
		u.t.Error("there is no receipt")
	}
}
