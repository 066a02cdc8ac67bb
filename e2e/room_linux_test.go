package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// agentsRoom is the most that Claude Code and Codex both pass on whole.
const agentsRoom = 24_000

// serveLongPage has much of everything, and quotes, which JSON doubles. Its calls are POSTs, which audit never folds.
func serveLongPage(out http.ResponseWriter, r *http.Request) {
	out.Header().Set("Content-Type", "text/html")
	if strings.HasPrefix(r.URL.Path, "/api") {
		return
	}
	fmt.Fprint(out, `<h1>Long</h1><button onclick="for (let i = 0; i < 150; i++) fetch('/api?' + 'x'.repeat(250), {method: 'POST'}), console.log('y'.repeat(300))">Call</button>`)
	for i := range 900 {
		fmt.Fprintf(out, `<p>Paragraph %d of "the" page, with <a href="/%d">a link</a>`, i, i)
	}
}

func (u *operator) printed(arguments ...string) string {
	output, _ := u.command(append([]string{"browser"}, arguments...)...).CombinedOutput()
	return string(output)
}

func fits(t *testing.T, what any, answer, mustShow string) {
	t.Helper()
	fenced := strings.Count(answer, "BEGIN UNTRUSTED") == strings.Count(answer, "END UNTRUSTED")
	if len(answer) >= agentsRoom || !fenced || !regexp.MustCompile(mustShow).MatchString(answer) {
		t.Errorf("%.200v: %d bytes, which should show %s and end in:\n%s", what, len(answer), mustShow, answer[max(0, len(answer)-700):])
	}
}

func TestAnAnswerFitsInAnAgentsShell(t *testing.T) {
	t.Parallel()
	const goesOn = `--offset \d+|"next_offset":\d+`
	site, u := newWitness(t, serveLongPage).URL, newOperator(t, "CLAUDECODE=1")
	u.must("open", site, "--eval")
	fits(t, "click", u.printed("click", "button", "--json"), `only the first \d+ of 150 requests`)
	hovers := "[" + strings.Repeat(`{"verb": "hover", "target": "h1"},`, 120) + `{"verb": "text"}]`
	for _, form := range []string{"--json=false", "--json"} {
		for _, words := range [][]string{
			{"snapshot"}, {"markdown"}, {"html"}, {"find", "page"}, {"console"}, {"requests"}, {"audit"},
			{"extract", `{"all": ["p"]}`}, {"eval", "document.body.innerHTML"}, {"read", site}, {"read", site, site, site},
			{"batch", `[{"verb": "snapshot"}, {"verb": "hover", "target": "h1"}, {"verb": "markdown"}, {"verb": "requests"}]`},
		} {
			fits(t, words, u.printed(append(words, form)...), goesOn)
		}
		fits(t, "many steps", u.printed("batch", hovers, form), `(?s)Paragraph 1 .*no room for the answers of \d+ steps`)
		fits(t, "many URLs", u.printed(append([]string{"read", form}, slices.Repeat([]string{site}, 14)...)...), `first \d+ of these 14 URLs`)
	}

	whole := u.printed("markdown", "--max-bytes", "0")
	if !strings.Contains(whole, "Paragraph 899") {
		t.Errorf("--max-bytes 0 gave %d bytes", len(whole))
	}
	for bytes, isRight := range map[string]func(int) bool{
		"0": func(size int) bool { return size > agentsRoom }, "8000": func(size int) bool { return 6000 < size && size < 8000 },
	} {
		set := &operator{t, u.home, append([]string{"H5I_ANSWER_BYTES=" + bytes}, u.env...)}
		if size := len(set.printed("snapshot")); !isRight(size) {
			t.Errorf("H5I_ANSWER_BYTES=%s gave %d bytes", bytes, size)
		}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "requests"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	redirected := u.command("browser", "requests")
	redirected.Stdout = file
	if err := redirected.Run(); err != nil {
		t.Fatal(err)
	}
	if info, _ := file.Stat(); info.Size() < agentsRoom {
		t.Errorf("a file got only %d bytes", info.Size())
	}
}

func TestOffsetsLeadThroughEveryRow(t *testing.T) {
	t.Parallel()
	site, u := newWitness(t, serveLongPage).URL, newOperator(t)
	u.must("open", site, "--script")
	u.must("click", "button")
	type page struct {
		Requests, Events []struct{ Seq int }
		Next             int `json:"next_offset"`
	}
	get := func(words ...string) (p page) {
		if err := json.Unmarshal([]byte(u.must(words...).output), &p); err != nil {
			t.Fatal(err)
		}
		return p
	}
	u.must("close")
	for _, verb := range []string{"requests", "audit"} {
		whole := get(verb)
		var rows []struct{ Seq int }
		for offset, more := 0, true; more; {
			part := get(verb, "--max-bytes", "20000", "--offset", fmt.Sprint(offset))
			rows, offset, more = slices.Concat(rows, part.Requests, part.Events), part.Next, part.Next > 0
		}
		if whole.Next != 0 || len(rows) < 150 || !slices.Equal(rows, append(whole.Requests, whole.Events...)) {
			t.Errorf("%s: %d rows in parts, and %d whole", verb, len(rows), len(whole.Requests)+len(whole.Events))
		}
	}
}

func TestAnAnswerFitsOverMCP(t *testing.T) {
	t.Parallel()
	site := newWitness(t, serveLongPage).URL
	session := newOperator(t).stdio("--allow", strings.TrimPrefix(site, "http://"))
	call := func(tool string, arguments params) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
	fits(t, "one URL", call("read", params{"url": site}), `--offset \d+\n$`)
	fits(t, "two URLs", call("read", params{"url": []string{site, site}}), `(?s)next_offset.*next_offset`)
	steps := []params{{"verb": "open", "url": site}, {"verb": "snapshot"}, {"verb": "html"}}
	fits(t, "batch", call("batch", params{"steps": steps}), `repeat this step alone with --offset`)
	if answer := call("snapshot", params{"max-bytes": 30000}); len(answer) < 29000 {
		t.Errorf("max-bytes gave %d bytes", len(answer))
	}
}
