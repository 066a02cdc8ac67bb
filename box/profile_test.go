package box

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const reading = `[profile.reading]
isolation = "supervised"
[profile.reading.net]
mode = "host"
egress = ["docs.rs", "static.crates.io"]
[profile.reading.fs]
read = ["/usr", "/etc"]
write = []
[profile.reading.resources]
mem = "512M"
procs = 64
secrets = ["ACME_PASS"]
`

func project(t *testing.T, content string, folders ...string) string {
	dir := t.TempDir()
	for _, folder := range append(folders, ".h5i") {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, profileFile), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestProfileLoadsHoweverItWasSaved(t *testing.T) {
	want := Profile{
		Name: "reading", Isolation: Supervised, Net: Net{NetHost, []string{"docs.rs", "static.crates.io"}},
		FS: FS{Read: []string{"/usr", "/etc"}, Write: []string{}}, Resources: Resources{Memory: 512 << 20, Processes: 64}, Secrets: []string{"ACME_PASS"},
	}
	for _, content := range []string{
		reading,
		"\ufeff" + strings.ReplaceAll(reading, "\n", "\r\n"),
		"\xff\xfe" + strings.Join(strings.Split(reading, ""), "\x00") + "\x00", // UTF-16, as PowerShell saves it
		strings.NewReplacer("supervised", "Supervised", "512M", "0.5 GiB").Replace(reading),
		strings.NewReplacer(`secrets = ["ACME_PASS"]`, "", "isolation", "secrets = ['ACME_PASS']\nisolation").Replace(reading),
	} {
		if got, err := LoadProfile(project(t, content), "reading"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", content, got, err)
		}
	}
}

func TestNetworkIsDeniedUnlessMentioned(t *testing.T) {
	profiles, err := parseProfiles("[profile.bare]\n[profile.listed.net]\negress = ['a.test']")
	if bare := profiles["bare"]; err != nil || bare.Net.Mode != NetDeny || bare.Isolation != Process || profiles["listed"].Net.Mode != NetHost {
		t.Errorf("%+v, %v", profiles, err)
	}
}

func TestMistakesNameTheLineAndKey(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"egress", "egres"}:                                "env.toml:5: profile.reading.net.egres: unknown key; here there can be egress, mode",
		{"mode", "Mode"}:                                   "env.toml:4: profile.reading.net.Mode: unknown key",
		{"reading.fs", "reading.f"}:                        "env.toml:6: profile.reading.f: unknown key",
		{"[profile.", "[profiles."}:                        "profiles: unknown key; here there can be profile",
		{`"host"`, `"open"`}:                               `env.toml:4: profile.reading.net.mode: must be one of ["host" "deny"]`,
		{`"512M"`, "512"}:                                  "env.toml:10: profile.reading.resources.mem: must be a size",
		{"64", "0"}:                                        "env.toml:11: profile.reading.resources.procs: must be a whole number",
		{`"docs.rs"`, `""`}:                                "env.toml:5: profile.reading.net.egress: must hold only strings",
		{"write = []", `write = ""`}:                       "env.toml:8: profile.reading.fs.write: must be a list",
		{"ACME_PASS", "p@ss"}:                              "env.toml:12: profile.reading.resources.secrets: must hold names",
		{`"supervised"`, "x"}:                              "env.toml:2: ",
		{reading, "profile = 1"}:                           "env.toml:1: profile: must be a table",
		{"64", "64\ntime = '30'"}:                          "env.toml:12: profile.reading.resources.time: must be a time",
		{"64", "64" + strings.Repeat(" ", maxProfileFile)}: "env.toml is over 1 MB",
		{"reading", "other"}:                               `has no profile "reading"; it has other, and agent-claude,`,
	} {
		_, err := LoadProfile(project(t, strings.ReplaceAll(reading, change[0], change[1])), "reading")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", change[1], err, want)
		}
	}
}

func TestFileIsSoughtOnlyWithinTheRepository(t *testing.T) {
	if _, err := LoadProfile(project(t, reading, ".git", "a/b")+"/a/b", "reading"); err != nil {
		t.Error(err)
	}
	if _, err := LoadProfile(project(t, reading, "a/.git", "a/b")+"/a/b", "reading"); err == nil || !strings.Contains(err.Error(), "does not exist") {
		t.Error("a profile from above the repository:", err)
	}
}

// FuzzProfiles checks that any profile file ends in an error, or in profiles that each have a known tier.
func FuzzProfiles(f *testing.F) {
	f.Add(reading)
	f.Add(`profile = {a = {net.egress = ["*.a.test:1"], resources = {mem = "0.5 GiB"}}}`)
	f.Fuzz(func(t *testing.T, content string) {
		profiles, err := parseProfiles(content)
		for name, profile := range profiles {
			if err == nil && (!slices.Contains(tiers(), profile.Isolation) || profile.Resources.Memory < 0) {
				t.Errorf("%s: %+v", name, profile)
			}
		}
	})
}

func TestExtendsReplacesListsAndMergesTables(t *testing.T) {
	profiles, err := parseProfiles(`[profile.agent-claude]
extends = "agent-claude"
secrets = ["A"]
env = {A = "1", B = "1"}
net.mode = "deny"
[profile.child]
extends = "agent-claude"
secrets = ["B"]
env.B = "2"
net.egress = ["a.test"]`)
	want := Profile{
		Name: "child", Isolation: Process, Agent: Claude, Secrets: []string{"B"},
		Env: map[string]string{"A": "1", "B": "2"}, Net: Net{NetHost, []string{"a.test"}},
	}
	if err != nil || !reflect.DeepEqual(profiles["child"], want) || profiles["agent-claude"].Env["B"] != "1" {
		t.Errorf("%+v, %v", profiles, err)
	}
}

func TestMistakesInWhatABoxStartsWith(t *testing.T) {
	for line, want := range map[string]string{
		`extends = "absent"`:    "2: profile.a.extends: must name a profile",
		`extends = "a"`:         "goes in a circle",
		`env.HOME = "/"`:        "2: profile.a.env.HOME: is set by h5i",
		`env."A B" = "1"`:       "a variable's name",
		`cache = ["/var"]`:      "not a directory in the home",
		`cache = ["~/"]`:        "not a directory in the home",
		`tools = ["ssh"]`:       "is not one of",
		`fs.include = ["../x"]`: "not a file or directory in the repository",
		`services.s = {url = "http://a.test", secret = "A"}`: "needs an https url",
		`services.s = {url = "https://a.test"}`:              "needs the name of a secret",
	} {
		if _, err := parseProfiles("[profile.a]\n" + line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
