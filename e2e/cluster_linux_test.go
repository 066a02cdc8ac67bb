package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"h5i.dev/h5i/receipt"
)

var clusterPrograms = flag.String("cluster", "", "a folder with etcd, kubectl, kubelet and Kubernetes' servers, for TestCluster")

// cluster is one of a single node, in this process's own namespaces.
type cluster struct {
	*testing.T
	dir  string
	site *witness
}

func (c cluster) run(program string, arguments ...string) string {
	c.Helper()
	command := exec.Command(program, arguments...)
	command.Dir = c.dir
	output, err := command.CombinedOutput()
	if err != nil {
		c.Fatalf("%s %v: %v: %s", program, arguments, err, output)
	}
	return string(output)
}

func (c cluster) write(path, content string) {
	path = filepath.Join(c.dir, path)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		c.Fatal(err)
	}
}

func (c cluster) await(what string, done func() bool) {
	for deadline := time.Now().Add(15 * time.Minute); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("gave up waiting for %s:\n%s", what, c.run("kubectl", "describe", "pods"))
		}
	}
}

// TestCluster applies the examples in deploy as they are, but for their list and their site.
func TestCluster(t *testing.T) {
	dir := os.Getenv("H5I_TEST_CLUSTER")
	switch {
	case *clusterPrograms == "":
		t.Skip("it needs root, and -cluster DIR; see README.md")
	case dir == "":
		enterCluster(cluster{T: t, dir: t.TempDir()})
		return
	}
	c := cluster{T: t, dir: dir}
	up := exec.Command(filepath.Join(dir, "up"), "h5i.tar", "agent.tar")
	up.Dir, up.Stdout, up.Stderr = dir, os.Stdout, os.Stderr
	if err := up.Run(); err != nil {
		t.Fatal(err)
	}
	c.site = &witness{seen: map[string]int{}}
	c.site.Server = httptest.NewUnstartedServer(http.HandlerFunc(c.serve))
	c.site.Listener, _ = net.Listen("tcp", "10.99.0.1:8080")
	c.site.Start()

	c.run("kubectl", "apply", "-f", "deploy/job/namespace.yaml")
	c.run("openssl", "genpkey", "-algorithm", "ed25519", "-out", "signing.key")
	c.run("kubectl", "create", "secret", "generic", "h5i-key", "--from-file", "signing.key")
	c.run("kubectl", "create", "secret", "generic", "h5i-token", "--from-literal", "token="+controllerToken)
	c.run("kubectl", "create", "secret", "generic", "h5i-logins", "--from-literal", "password=cluster-pa55word")
	c.addVolume("pages", "ReadWriteMany")
	c.addVolume("receipts", "ReadWriteOnce")
	c.runSidecar()
	c.site.mu.Lock()
	clear(c.site.seen)
	c.site.mu.Unlock()
	c.readList()
}

// enterCluster makes the images, and runs the test again in new namespaces.
func enterCluster(c cluster) {
	if err := build(); err != nil {
		c.Fatal(err)
	}
	root, _ := filepath.Abs(repository)
	self, _ := os.Executable()
	buildImage(c.T, filepath.Join(c.dir, "h5i.tar"))
	c.run("env", "CGO_ENABLED=0", "go", "build", "-C", root, "-o", filepath.Join(c.dir, "agent"), "./e2e/cluster/agent")
	c.run("tar", "cf", "layer.tar", "agent")
	layer, _ := tarball.LayerFromFile(filepath.Join(c.dir, "layer.tar"))
	image, _ := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH, Config: v1.Config{Entrypoint: []string{"/agent"}}})
	image, _ = mutate.AppendLayers(image, layer)
	if err := tarball.WriteToFile(filepath.Join(c.dir, "agent.tar"), name.MustParseReference("localhost/agent:0.0.0"), image); err != nil {
		c.Fatal(err)
	}
	c.run("cp", "-r", root+"/deploy", root+"/e2e/cluster/up", ".")
	c.Log(c.run("env", "H5I_TEST_CLUSTER="+c.dir, "KUBECONFIG="+c.dir+"/kubeconfig", "HOME="+c.dir, "PATH="+os.Getenv("PATH")+":"+*clusterPrograms,
		"H5I="+filepath.Join(binDir, "h5i"), "unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc",
		self, "-test.run", "^TestCluster$", "-test.v", "-test.timeout", "25m", "-cluster", *clusterPrograms))
}

func (c cluster) serve(out http.ResponseWriter, r *http.Request) {
	c.site.mu.Lock()
	c.site.seen["http://"+r.Host+r.RequestURI]++
	c.site.mu.Unlock()
	switch {
	case r.URL.Path == "/robots.txt":
		_, _ = io.WriteString(out, "User-agent: *\nDisallow: /private\n")
	case r.Method == http.MethodPost:
		fmt.Fprintf(out, "<!doctype html>right: %t, as it was %s", r.FormValue("p") == "cluster-pa55word", r.FormValue("p"))
	default:
		fmt.Fprintf(out, "<!doctype html><h1>Page %s</h1><form method=post><input name=p type=password></form>", r.URL.Path)
	}
}

func (c cluster) addVolume(name, mode string) {
	c.run("install", "-d", "-o", "65532", name)
	c.write("volume.json", fmt.Sprintf(`{"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": %q},
		"spec": {"accessModes": [%q], "capacity": {"storage": "20Gi"}, "hostPath": {"path": %q}}}`, name, mode, c.dir+"/"+name))
	c.run("kubectl", "apply", "-f", "volume.json")
}

func (c cluster) lines(shard string) [][]byte {
	paths, _ := filepath.Glob(c.dir + "/pages/pages-" + shard + ".jsonl")
	var all []byte
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		all = append(all, content...)
	}
	return slices.Collect(bytes.Lines(all))
}

func (c cluster) readList() {
	const urls = 10_000
	var list strings.Builder
	for i := range urls {
		fmt.Fprintf(&list, "%s/%d\n", c.site.URL, i)
	}
	c.write("deploy/job/urls.txt", list.String())
	began := time.Now()
	if applied := c.run("kubectl", "apply", "--server-side", "-k", "deploy/job"); strings.Contains(applied, "Warning") {
		c.Error(applied)
	}
	c.await("a shard to be midway", func() bool { return len(c.lines("2")) > urls/8 })
	const shard = "batch.kubernetes.io/job-completion-index=2"
	container := c.run("kubectl", "get", "pod", "-l", shard, "-o", "jsonpath={.items[0].status.containerStatuses[0].containerID}")
	c.run("ctr", "--namespace", "k8s.io", "tasks", "kill", "--all", "--signal", "SIGKILL", strings.TrimPrefix(container, "containerd://"))
	c.await("the job", func() bool {
		return c.run("kubectl", "get", "job", "read", "-o", "jsonpath={.status.succeeded}") == "4"
	})
	took := time.Since(began)

	read := map[string]bool{}
	for _, line := range c.lines("?") {
		var page struct{ Input, Markdown string }
		err := json.Unmarshal(line, &page)
		if err != nil || read[page.Input] || !strings.Contains(page.Markdown, strings.TrimPrefix(page.Input, c.site.URL)) {
			c.Fatalf("%v: a wrong or repeated line: %s", err, line)
		}
		read[page.Input] = true
	}
	allowed, starts, seals, seen := map[string]int{}, 0, 0, 0
	(&operator{t: c.T, home: c.dir + "/pages"}).eachRecord(func(_ string, r receipt.Record) {
		switch {
		case r.Start != nil:
			starts++
		case r.Seal != nil:
			seals++
		case r.Request != nil && r.Request.Decision == receipt.Allow:
			allowed[r.Request.URL]++
		case r.Sandbox != nil && !r.Sandbox.Confined:
			c.Errorf("a renderer was not confined: %s", r.Sandbox.Detail)
		}
	})
	for url, times := range c.site.seen {
		if seen += times; times > allowed[url] {
			c.Errorf("the site saw %s %d times, and the receipts allow %d", url, times, allowed[url])
		}
	}
	if len(read) != urls || seals == starts {
		c.Errorf("%d URLs were read, and %d of %d receipts are sealed, though a pod was killed", len(read), seals, starts)
	}
	c.Logf("%d URLs in %v; the site saw %d requests; %d of %d receipts are sealed\n%s", len(read), took, seen, seals, starts, c.run("kubectl", "get", "pods"))
}

func (c cluster) runSidecar() {
	c.run("sed", "-i", "-e", "s|=example.com|=10.99.0.1:8080|; s|@example.com|@"+c.site.URL+"|",
		"-e", "/name: H5I_URL/i\\            - { name: SITE, value: '"+c.site.URL+"' }", "deploy/sidecar/agent.yaml")
	if applied := c.run("kubectl", "apply", "--server-side", "-k", "deploy/sidecar"); strings.Contains(applied, "Warning") {
		c.Error(applied)
	}
	c.run("kubectl", "rollout", "status", "--timeout", "5m", "deployment/agent")
	var told string
	c.await("the agent", func() bool {
		told = c.run("kubectl", "logs", "deployment/agent", "-c", "agent")
		return strings.HasSuffix(told, "done\n")
	})
	isRight := strings.Contains(told, "right: true, as it was [secret:PASSWORD]") && strings.Contains(told, `"sandbox":"process"`)
	if !isRight || strings.Contains(told, "pa55word") || strings.Contains(told, "found /key") || strings.Contains(told, "found /var") {
		c.Errorf("the agent saw:\n%s", told)
	}
	pod := c.run("kubectl", "get", "pod", "-l", "app=agent", "-o", "jsonpath={.items[0].metadata.name}")
	if metrics := c.run("kubectl", "get", "--raw", "/api/v1/namespaces/h5i/pods/"+pod+":9457/proxy/metrics"); !strings.Contains(metrics, "\nh5i_sessions 1\n") {
		c.Error(metrics)
	}
	c.run("kubectl", "delete", "deployment", "agent", "--cascade=foreground")
	key := c.run("env", "H5I_SIGNING_KEY_FILE="+c.dir+"/signing.key", os.Getenv("H5I"), "browser", "key")
	receipts, _ := filepath.Glob(c.dir + "/receipts/sessions/*/receipt.jsonl")
	if len(receipts) != 1 {
		c.Fatal(receipts)
	}
	c.Log(c.run(os.Getenv("H5I"), "browser", "audit", "--verify", receipts[0], "--key", strings.TrimSpace(key)))
}
