package box

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"h5i.dev/h5i/e2e/testenv"
	"h5i.dev/h5i/sandbox/cell"
	"h5i.dev/h5i/sandbox/egress"
)

func policyOf(t *testing.T, dir, name string) Policy {
	t.Helper()
	profile, err := LoadProfile(dir, name)
	if err != nil {
		t.Fatal(err)
	}
	policy, err := resolve(profile, Options{AllowUnconfined: true}, protectedPaths{state: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestCodeReviewAdmitsTheBuiltInProfilesAndNoMore(t *testing.T) {
	dir := project(t, `[profile.loose]
isolation = "workspace"
[profile.open.net]
mode = "host"
[profile.listed]
isolation = "supervised"
net.egress = ["docs.test"]
[profile.large]
resources.mem = "8G"
secrets = ["PASS"]
fs = {read = ["/var"], home = [".vimrc"]}`)
	for name, want := range map[string]string{
		"default": "", "agent-claude": "", "agent-codex": "", "loose": "below process", "open": "network is open", "listed": "can reach docs.test",
		"large": "it is granted /var; it has a copy of ~/.vimrc; it may be granted the secret PASS; it has more than 4096 MiB of memory",
	} {
		excess, err := policyOf(t, dir, name).Exceeds(builtIn()["code-review"])
		if got := strings.Join(excess, "; "); err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	if excess, _ := policyOf(t, dir, "agent-codex").Exceeds(builtIn()["agent-claude"]); !slices.Contains(excess, "it has the model API of codex") {
		t.Errorf("one agent's ceiling admits another: %q", excess)
	}
}

func TestTheDigestFollowsMeaningNotSpelling(t *testing.T) {
	digest := func(content string) string { return policyOf(t, project(t, content), "reading").Digest() }
	respelled := "\ufeff" + strings.NewReplacer("\n", "\r\n", `"docs.rs", "static.crates.io"`, `"static.crates.io", "https://Docs.RS/"`).Replace(reading)
	if digest(reading) != digest(respelled) || digest(reading) == digest(strings.Replace(reading, "64", "65", 1)) {
		t.Error("the digest does not follow the policy")
	}
	if writable := policyOf(t, project(t, reading), "reading").Writable; len(writable) != 0 {
		t.Errorf("write = [] leaves %q writable", writable)
	}
}

func TestBoxKeysNameTheirLine(t *testing.T) {
	for _, line := range []string{`agent = "other"`, `image = 3`, `net.egress = ["a/b"]`, `fs.write = ["../x"]`, `fs.home = ["/etc"]`, `resources.time = "soon"`} {
		key, _, _ := strings.Cut(line, " ")
		_, err := LoadProfile(project(t, "\ufeff[profile.a]\r\n\r\n"+line+"\r\n"), defaultProfile)
		if err == nil || !strings.Contains(err.Error(), "env.toml:3: profile.a."+key+": ") {
			t.Errorf("%s: %v", line, err)
		}
	}
}

// Without KVM, msb gets as far as starting the machine, which is after it has checked all that it was given.
func TestMsbAcceptsOurArguments(t *testing.T) {
	testenv.Program(t, "msb")
	if cell.CheckMicroVM() == nil {
		t.Skip("this host has KVM, and the test's image cannot boot")
	}
	home, err := os.MkdirTemp("", "msb") // short, for its sockets
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(home)
	msb := func(args ...string) string {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		command := exec.CommandContext(ctx, "msb", args...)
		command.Env, command.Dir = []string{"HOME=" + home}, home
		out, _ := command.CombinedOutput()
		return string(out)
	}
	b := &Box{Name: "vm", ID: "b_vm", store: Store(home), Policy: settle(Profile{
		Isolation: MicroVM, Image: "any", Net: Net{NetHost, []string{"docs.test", "*.docs.test:8443", "private", "192.0.2.1", "[2001:db8::1]:1", "*"}},
	})}
	b.Policy.ImageID = t.TempDir() // msb takes a directory for an image
	if err := b.furnish(); err != nil {
		t.Fatal(err)
	}
	spec, err := b.spec("")
	if err != nil {
		t.Fatal(err)
	}
	const booting = `failed to start "h5i-b_vm"`
	if out := msb(cell.MicroVMCreate(spec)...); !strings.Contains(out, booting) {
		t.Errorf("create: %s", out)
	}
	for _, terminal := range []*cell.Size{nil, {}} {
		if out := msb(cell.MicroVMExec(spec, cell.Command{Args: []string{"ls", "-l"}, Env: b.environment(), Terminal: terminal})...); !strings.Contains(out, booting) {
			t.Errorf("exec: %s", out)
		}
	}
	spec.NetRules = []string{"allow@docs.test:nonsense:1"}
	if out := msb(cell.MicroVMCreate(spec)...); strings.Contains(out, booting) {
		t.Errorf("a bad rule gets as far, so this test shows nothing: %s", out)
	}
	if rules := microVMRules(egress.List{{Host: "private", Port: 1}}); rules[0] != "allow@domain=private:tcp:1" {
		t.Errorf("a host is taken for a group: %s", rules)
	}
}

func TestAMicroVMLooksUpOnlyWhatItMayReach(t *testing.T) {
	for entry, anyName := range map[string]bool{"docs.test": false, "*.docs.test": false, "192.0.2.1": false, "*": true} {
		list, _ := egress.Parse([]string{entry})
		args := strings.Join(cell.MicroVMCreate(cell.Spec{NetRules: microVMRules(list)}), " ")
		if strings.Contains(args, "allow@dns") != anyName {
			t.Errorf("%s: %s", entry, args)
		}
	}
}

func TestOnlyAPlainHostIsOfferedForAllowing(t *testing.T) {
	for target, want := range map[string]string{
		"a.test:443": "a.test", "A.test:8080": "a.test:8080", "192.0.2.1:80": "192.0.2.1",
		"*.test:443": "", "*:443": "", "a.test,b.test:443": "", "$(id).test:443": "", "-f:443": "", "": "",
	} {
		if got := hostToAllow("tcp", target); got != want {
			t.Errorf("%q: %q", target, got)
		}
	}
}
