package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"h5i.dev/h5i/e2e/testenv"
)

// developer is an ordinary user, who has Node and both agents under their home directory, and a Vite project.
type developer struct {
	t    *testing.T
	home string
	env  []string
}

const installUnderHome = `
node=$HOME/.nvm/versions/node/v20
mkdir -p $node/bin $node/lib/node_modules $HOME/app
cp "$(command -v node)" $node/bin
cp -r "$(dirname "$(readlink -f "$(command -v npm)")")/.." $node/lib/node_modules/npm
ln -s ../lib/node_modules/npm/bin/npm-cli.js $node/bin/npm
cp -r $MODULES/@anthropic-ai $MODULES/@openai $node/lib/node_modules
for agent in claude codex; do ln -s ../lib/node_modules/$(readlink $MODULES/.bin/$agent | cut -c4-) $node/bin/$agent; done
cd $HOME/app
mkdir node_modules
tar -cC $MODULES --exclude=./@anthropic-ai --exclude=./@openai --exclude=./.bin/claude --exclude=./.bin/codex . | tar -xC node_modules
echo '{"type": "module", "scripts": {"dev": "vite", "test": "vite build && node --test"}}' >package.json
echo '<title>App</title><h1>Boxed app</h1><script type="module" src="/sum.js"></script>' >index.html
echo 'export const sum = (a, b) => a + b' >sum.js
echo 'import {equal} from "node:assert"; import test from "node:test"; import {sum} from "./sum.js"; test("adds", () => equal(sum(1, 2), 3))' >sum.test.js
printf 'node_modules\ndist\n' >.gitignore
git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm first
`

// ordinaryID is not nobody's, which Claude Code takes for a user namespace with no map.
const ordinaryID = 60123

func newDeveloper(t *testing.T) *developer {
	modules := realAgents(t)
	home, err := os.MkdirTemp("/var/tmp", "h5i-developer")
	if err = errors.Join(err, build(), os.Chown(home, ordinaryID, ordinaryID)); err != nil {
		t.Fatal(err)
	}
	d := &developer{t: t, home: home, env: []string{
		"HOME=" + home, "MODULES=" + modules, "SHELL=/bin/bash", "TERM=xterm-256color", "LANG=C.UTF-8",
		"PATH=" + home + "/.nvm/versions/node/v20/bin:" + binDir + ":" + os.Getenv("PATH"),
	}}
	t.Cleanup(func() {
		d.t = t
		d.shell(`for name in $(ls ~/.local/state/h5i/boxes); do h5i box rm --force $name; done`)
		_ = os.RemoveAll(home)
	})
	d.shell(installUnderHome)
	return d
}

func (d *developer) shell(script string) string {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "sh", "-ec", "cd ~/app 2>/dev/null || cd\n"+script)
	command.Env, command.WaitDelay = d.env, time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: ordinaryID, Gid: ordinaryID}}
	out, err := command.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// converse runs a command in tmux, waits for a prompt, types a request, and waits for the stand-in's last word.
// A question at the start would take the place of the prompt.
func (d *developer) converse(command, prompt string) {
	const tmux = "tmux -S ~/tmux.sock "
	d.shell(tmux + "new-session -d -x 120 -y 50 '" + command + "; sleep 600'")
	defer d.shell(tmux + "kill-server")
	await := func(pattern string) {
		for began := time.Now(); ; time.Sleep(time.Second) {
			screen := d.shell(tmux + "capture-pane -p")
			if regexp.MustCompile(pattern).MatchString(screen) {
				d.t.Log(strings.TrimSpace(screen))
				return
			} else if time.Since(began) > 2*time.Minute {
				d.t.Fatalf("the screen never had %s:\n%s", pattern, screen)
			}
		}
	}
	await(prompt)
	d.shell(tmux + "send-keys -l 'Test the app'")
	await("Test the app")
	d.shell("sleep 1; " + tmux + "send-keys Enter")
	await(`[•●] Done\.`)
}

// TestRealAgentsInABox takes each agent through create and run, with no profile and no settings. e2e/README.md has its command.
func TestRealAgentsInABox(t *testing.T) {
	d := newDeveloper(t)
	testenv.Program(t, "tmux")
	const key = "made-up-key-that-stays-outside"
	steps := []agentStep{
		{"npm test", `(?s)built in.*pass 1`},
		{"setsid npm run dev >/tmp/vite.log 2>&1 & until grep -q Local /tmp/vite.log; do sleep 1; done; " +
			"h5i browser open localhost:5173 && h5i browser snapshot", `heading "Boxed app"`},
		{"env | grep -i -e key -e token; grep -rsa stays-outsid[e] /proc/*/environ ~ /tmp/*.log | head -3; echo searched", "searched"},
	}
	const claudePrompt, codexPrompt = `for shortcuts|shift\+tab|mode on`, `for shortcuts|Ask Codex`
	for i, c := range []struct{ name, variable, run, prompt string }{
		{"claude/print", "ANTHROPIC_API_KEY", "run $BOX -- claude -p Go $TRUST </dev/null", ""},
		{"claude/interactive", "ANTHROPIC_API_KEY", "run $BOX -- claude $TRUST", claudePrompt},
		{"claude/bearer", "ANTHROPIC_AUTH_TOKEN", "run $BOX -- claude -p Go $TRUST </dev/null", ""},
		{"claude/oauth attached", "CLAUDE_CODE_OAUTH_TOKEN", "run $BOX -dt -- claude $TRUST; h5i box attach $BOX", claudePrompt},
		{"codex/exec", "OPENAI_API_KEY", "run $BOX -- codex exec Go </dev/null", ""},
		{"codex/interactive", "OPENAI_API_KEY", "run $BOX -- codex", codexPrompt},
		{"codex/attached", "OPENAI_API_KEY", "run $BOX -dt -- codex; sleep 10; h5i box attach $BOX", codexPrompt},
	} {
		t.Run(c.name, func(t *testing.T) {
			model := &standIn{steps: steps, login: true}
			var leaked, unsigned atomic.Bool
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				leaked.CompareAndSwap(false, bytes.Contains(body, []byte(key)))
				unsigned.CompareAndSwap(false, r.Header.Get("X-Api-Key") != key && r.Header.Get("Authorization") != "Bearer "+key)
				r.Body = io.NopCloser(bytes.NewReader(body))
				if bytes.Contains(body, []byte("codex_output_schema")) { // a question on the side, for a title
					new(standIn).ServeHTTP(w, r)
				} else {
					model.ServeHTTP(w, r)
				}
			}))
			defer server.Close()
			agent, _, _ := strings.Cut(c.name, "/")
			user := &developer{t: t, home: d.home, env: append([]string{
				fmt.Sprint("BOX=b", i), c.variable + "=" + key, "ANTHROPIC_BASE_URL=" + server.URL, "OPENAI_BASE_URL=" + server.URL + "/v1",
				"TRUST=--permission-mode default --allowedTools Bash", // the stand-in has none of auto mode's checks
			}, d.env...)}
			fits(t, "create", user.shell("h5i box create $BOX --profile agent-"+agent), `tool +`+agent+`, read-only: .*\.nvm`)
			defer user.shell("h5i box rm --force $BOX")
			if c.prompt == "" {
				t.Log(user.shell("h5i box " + c.run))
			} else {
				user.converse("h5i box "+c.run, c.prompt)
			}
			model.mu.Lock()
			defer model.mu.Unlock()
			if len(model.sent) != len(steps) || leaked.Load() || unsigned.Load() {
				t.Fatalf("the key leaked: %v; a request lacked it: %v; the model was sent %q", leaked.Load(), unsigned.Load(), model.sent)
			}
			for i, step := range steps {
				fits(t, step.shell, model.sent[i], step.shows)
			}
			// Codex's terminal fetches its announcements, even with its tooltips off.
			if refused := user.shell("h5i box audit $BOX --denied | grep ' deny ' | grep -v raw.githubusercontent.com || true"); refused != "" {
				t.Errorf("a plain start was refused something:\n%s", refused)
			}
		})
	}
}

// TestRealAgentsPlaywrightInABox runs the profile and the script of the manual's page, against sites on loopback.
func TestRealAgentsPlaywrightInABox(t *testing.T) {
	d := newDeveloper(t)
	testenv.Program(t, "chromium")
	var strays atomic.Int64
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer unlisted.Close()
	listed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><img src="%s"><img src="http://tracker.test/"><script>document.title = "Made by script"</script>`, unlisted.URL)
	}))
	defer listed.Close()
	page, err := os.ReadFile("../docs/box-playwright.md")
	if err != nil {
		t.Fatal(err)
	}
	host := strings.TrimPrefix(listed.URL, "http://")
	local := strings.NewReplacer("https://app.example.com", listed.URL, "app.example.com", host).Replace(string(page))
	block := func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(local)[1]
	}
	d.env = append(d.env, "PROFILE="+block("toml"), "SCRIPT="+block("js"))
	out := d.shell(`mkdir .h5i; echo "$PROFILE" >.h5i/env.toml; echo "$SCRIPT" >visit.mjs` + "\n" + block("console"))
	t.Log(out)
	for _, want := range []string{"Made by script", "tcp allow " + host, "dns deny tracker.test"} {
		fits(t, "the page's commands", out, want)
	}
	if picture := d.shell("head -c4 page.png"); picture != "\x89PNG" || strays.Load() > 0 {
		t.Errorf("the picture starts with %q, and the unlisted site had %d requests", picture, strays.Load())
	}
}
