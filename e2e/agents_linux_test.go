package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// agentStep is a shell command, or else a call of the MCP tool read, and a pattern for what the model is then sent.
type agentStep struct{ shell, shows string }

// standIn is a model that makes one call for each step. It speaks Anthropic's Messages API and OpenAI's Responses API.
type standIn struct {
	steps []agentStep
	site  string
	login bool // Codex runs each step in a login shell, as it does unless told otherwise

	mu   sync.Mutex
	sent []string
}

// textOf takes a string, or a list of parts that have a text.
func textOf(content json.RawMessage) (text string) {
	var parts []struct{ Text string }
	if json.Unmarshal(content, &parts) != nil {
		_ = json.Unmarshal(content, &text)
	}
	for _, part := range parts {
		text += part.Text
	}
	return text
}

func (m *standIn) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	type item struct {
		Type            string
		Content, Output json.RawMessage
	}
	var request struct{ Messages, Input []item }
	_ = json.NewDecoder(r.Body).Decode(&request)
	items := request.Input
	for _, message := range request.Messages {
		var blocks []item
		_ = json.Unmarshal(message.Content, &blocks) // or it is a string
		items = append(items, blocks...)
	}
	var sent []string
	for _, item := range items {
		if item.Type == "tool_result" || item.Type == "function_call_output" {
			sent = append(sent, textOf(item.Content)+textOf(item.Output))
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(sent) > len(m.sent) {
		m.sent = sent
	}
	events := m.forCodex
	if request.Messages != nil {
		events = m.forClaude
	}
	out.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events(len(sent)) {
		fmt.Fprintf(out, "event: %s\ndata: %s\n\n", event["type"], encoded(event))
	}
}

func encoded(value params) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func (m *standIn) forClaude(turn int) []params {
	block, delta, stop := params{"type": "text", "text": ""}, params{"type": "text_delta", "text": "Done."}, "end_turn"
	if turn < len(m.steps) {
		tool, input := "Bash", params{"command": m.steps[turn].shell}
		if m.steps[turn].shell == "" {
			tool, input = "mcp__h5i__read", params{"url": []string{m.site}}
		}
		block = params{"type": "tool_use", "id": fmt.Sprint("toolu_", turn), "name": tool, "input": params{}}
		delta, stop = params{"type": "input_json_delta", "partial_json": encoded(input)}, "tool_use"
	}
	usage := params{"input_tokens": 1, "output_tokens": 1}
	message := params{"id": fmt.Sprint("msg_", turn), "type": "message", "role": "assistant", "model": "stand-in", "content": []params{}, "usage": usage}
	return []params{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": params{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func (m *standIn) forCodex(turn int) []params {
	item := params{"type": "function_call", "call_id": fmt.Sprint("call_", turn)}
	switch {
	case turn >= len(m.steps):
		item = params{"type": "message", "role": "assistant", "content": []params{{"type": "output_text", "text": "Done."}}}
	case m.steps[turn].shell == "":
		item["namespace"], item["name"], item["arguments"] = "mcp__h5i", "read", encoded(params{"url": []string{m.site}})
	default:
		item["name"], item["arguments"] = "exec_command", encoded(params{"cmd": m.steps[turn].shell, "login": m.login, "yield_time_ms": 30000})
	}
	response := params{"id": "response"}
	return []params{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

// codexConfig gives the stand-in the limit on a tool's output that Codex has for the models that it knows.
const codexConfig = `model = "stand-in"
model_provider = "local"
tool_output_token_limit = 10000
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
analytics.enabled = false
feedback.enabled = false
model_providers.local = { name = "local", base_url = "%s/v1", wire_api = "responses" }
[mcp_servers.h5i]
command = "h5i"
args = ["mcp", "--allow", "%s"]
default_tools_approval_mode = "approve"
`

// realAgents returns the node_modules folder that has them.
func realAgents(t *testing.T) string {
	modules := os.Getenv("H5I_TEST_AGENTS")
	if modules == "" {
		t.Skip("set H5I_TEST_AGENTS to a node_modules folder that has Claude Code and Codex")
	}
	links, _ := net.Interfaces()
	if slices.ContainsFunc(links, func(link net.Interface) bool { return link.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		t.Fatal("run this in a network namespace that has only loopback, so that the agents can reach nothing else")
	}
	return modules
}

// TestRealAgents follows the advice that h5i gives in each agent's sandbox. e2e/README.md has its command.
func TestRealAgents(t *testing.T) {
	modules := realAgents(t)
	site := newWitness(t, serveLongPage).URL
	const whole = `(?s)BEGIN UNTRUSTED.*Paragraph 150 .*END UNTRUSTED.*--offset \d+`
	open, read, snapshot := "h5i browser open "+site, "h5i browser read "+site, "h5i browser snapshot"
	inHere, fromInput := "H5I_HOME=$PWD/state ", "echo '<h1>Hi</h1>' | h5i browser read -"
	letOut := []agentStep{{open, "Opened"}, {snapshot, whole}, {snapshot + " | cat", "is live, and cannot be reached from here"}}
	for _, c := range []struct {
		name, file, setting string
		steps               []agentStep
	}{
		{"claude/no sandbox", ".claude/settings.json", `{}`, []agentStep{{"", whole}, {read, whole}, {open, "Opened"}, {snapshot, whole}}},
		{"claude/sandbox", ".claude/settings.json", `{"sandbox": {"enabled": true}}`, []agentStep{
			{"", whole}, {fromInput, `(?s)# Hi.*allowWrite`}, {read, "localhost of its own"}, {open, "excludedCommands"},
			{inHere + open, "denies Unix sockets.*excludedCommands"},
		}},
		{"claude/sockets", ".claude/settings.json", `{"sandbox": {"enabled": true, "network": {"allowAllUnixSockets": true}}}`, []agentStep{
			{"timeout 20 python3 -m http.server -b 127.0.0.1 8000 & sleep 3; " + inHere + "h5i browser open localhost:8000", "ends a session with"},
			{inHere + snapshot, `(?s)session-died.*ends a session with.*excludedCommands`},
		}},
		{"claude/let out", ".claude/settings.json", `{"sandbox": {"enabled": true, "excludedCommands": ["h5i browser *"]}}`, letOut},
		{"codex/sandbox", ".codex/config.toml", "", []agentStep{
			{"", whole}, {fromInput, `(?s)# Hi.*writable_roots`}, {read, "network_access = true"}, {open, "prefix_rule"},
			{inHere + open, "denies Unix sockets.*prefix_rule"},
		}},
		{"codex/network", ".codex/config.toml", "[sandbox_workspace_write]\nnetwork_access = true\n", []agentStep{
			{read, whole}, {inHere + open + " && " + inHere + "h5i browser find Long", `(?s)ends a session with.*heading "Long"`},
			{inHere + snapshot, `(?s)session-died.*ends a session with.*prefix_rule`},
		}},
		{"codex/let out", ".codex/rules/default.rules", `prefix_rule(pattern = ["h5i", "browser"], decision = "allow")`, letOut},
	} {
		t.Run(c.name, func(t *testing.T) {
			model := &standIn{steps: c.steps, site: site}
			server := httptest.NewServer(model)
			defer server.Close()
			home, host := agentHome(t), strings.TrimPrefix(site, "http://")
			files := map[string]string{".codex/config.toml": fmt.Sprintf(codexConfig, server.URL, host)}
			files[c.file] += c.setting
			for name, content := range files {
				_ = os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700)
				if err := os.WriteFile(filepath.Join(home, name), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
			defer cancel()
			agent := exec.CommandContext(ctx, filepath.Join(modules, ".bin", "codex"), "exec", "--skip-git-repo-check", "Go")
			if strings.HasPrefix(c.name, "claude") {
				servers := encoded(params{"mcpServers": params{"h5i": params{"command": "h5i", "args": []string{"mcp", "--allow", host}}}})
				agent = exec.CommandContext(ctx, filepath.Join(modules, ".bin", "claude"),
					"-p", "Go", "--permission-mode", "default", "--allowedTools", "Bash,mcp__h5i", "--mcp-config", servers)
			}
			agent.Dir, agent.Env = t.TempDir(), []string{
				"HOME=" + home, "TMPDIR=" + t.TempDir(), "SHELL=/bin/bash", "PATH=" + binDir + ":" + os.Getenv("PATH"),
				"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=stand-in",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
			}
			output, err := agent.CombinedOutput()
			if err != nil || len(model.sent) != len(c.steps) {
				t.Fatalf("%v, after %d steps:\n%s", err, len(model.sent), output)
			}
			for i, step := range c.steps {
				fits(t, step.shell, model.sent[i], step.shows)
			}
		})
	}
}

// agentHome is not under /tmp, which Codex's sandbox lets commands write.
func agentHome(t *testing.T) string {
	if err := build(); err != nil {
		t.Fatal(err)
	}
	home, err := os.MkdirTemp("/var/tmp", "h5i-agent")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		(&operator{t: t, home: filepath.Join(home, ".local", "state", "h5i")}).run("close", "--all")
		_ = os.RemoveAll(home)
	})
	return home
}
