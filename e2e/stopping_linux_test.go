package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"h5i.dev/h5i/receipt"
)

// newSignallingSite serves one page, and tells when its script has asked for /running.
func newSignallingSite(t *testing.T, page string) (site *witness, running chan struct{}) {
	running = make(chan struct{}, 10)
	const signal = `<script>function signal() { const x = new XMLHttpRequest; x.open('GET', '/running', false); x.send() }</script>`
	site = newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/running" {
			running <- struct{}{}
		}
		out.Header().Set("Content-Type", "text/html")
		fmt.Fprint(out, signal, page)
	})
	return site, running
}

func TestAVerbThatRunsOutOfTimeKeepsItsPage(t *testing.T) {
	t.Parallel()
	site, _ := newSignallingSite(t, `<textarea id=slow></textarea><textarea id=stuck></textarea><button id=many>Go</button><script>
		slow.oninput = () => { for (const end = Date.now() + 80; Date.now() < end;); }
		stuck.oninput = () => { for (;;); }
		for (let i = 0; i < 1000; i++) many.addEventListener('click', () => { for (;;); })
	</script>`)
	u := newOperator(t)
	u.must("open", site.URL, "--eval")
	draft := strings.Repeat("word ", 36)
	u.must("type", "#slow", draft, "--timeout", "6s")
	if r := u.run("type", "#stuck", draft, "--timeout", "1s"); r.Error.Code != "timeout" || !strings.Contains(r.Error.Message, "after 1 of 180") {
		t.Errorf("typing where every key hangs: %s", r.output)
	}
	if r := u.run("click", "#many", "--timeout", "1s"); !strings.Contains(r.output, "was stopped") {
		t.Errorf("a thousand endless listeners: %s", r.output)
	}
	if r := u.must("eval", "slow.value"); !strings.Contains(r.output, `"`+draft+`"`) {
		t.Errorf("the draft is lost: %s", r.output)
	}
}

func TestARendererThatCannotBeInterruptedIsKept(t *testing.T) {
	t.Parallel()
	// Nothing reaches into a regular expression, which ends at the limit on one task.
	site, _ := newSignallingSite(t, `<p>Draft<script>function stall() { /^(a+)+\1(?=c)$/.test('a'.repeat(60) + 'b') }</script>`)
	u := newOperator(t)
	u.must("open", site.URL, "--eval", "--script-timeout", "7s")
	for _, next := range [][]string{{"text"}, {"navigate", "/other"}} {
		if r := u.run("eval", "stall()", "--timeout", "500ms"); r.Error.Code != "timeout" || !strings.Contains(r.Error.Message, "is kept") {
			t.Fatal(r.output)
		}
		u.must(next...)
		if r := u.must("text"); !strings.Contains(r.output, "Draft") {
			t.Errorf("after %v: %s", next, r.output)
		}
	}
}

func TestAPauseOfTheMachineEndsNoSession(t *testing.T) {
	t.Parallel()
	site, running := newSignallingSite(t, "<p>Draft")
	u := newOperator(t)
	u.must("open", site.URL, "--eval", "--script-timeout", "1s")
	status := u.must("status")
	var output strings.Builder
	eval := u.command("browser", "eval", "--json", "--timeout", "2s", "fetch('/running'); for (;;);")
	eval.Stdout = &output
	if err := eval.Start(); err != nil {
		t.Fatal(err)
	}
	<-running
	signal := func(signal syscall.Signal) {
		for _, pid := range []int{eval.Process.Pid, status.BrokerPID, status.RendererPID} {
			_ = syscall.Kill(pid, signal)
		}
	}
	signal(syscall.SIGSTOP)
	time.Sleep(11 * time.Second) // longer than any process waits for another
	signal(syscall.SIGCONT)
	_ = eval.Wait()
	if !strings.Contains(output.String(), "the script was stopped") {
		t.Errorf("eval: %s", &output)
	}
	if r := u.must("text"); !strings.Contains(r.output, "Draft") {
		t.Error(r.output)
	}
}

func TestCancellingAToolCallStopsItsVerb(t *testing.T) {
	t.Parallel()
	site, running := newSignallingSite(t, `<form method=post action=/buy><button onclick="signal(); for (;;);">Buy</button></form>`)
	u := newOperator(t)
	client := u.stdio("--allow", site.URL, "--eval", "--script-timeout", "4m")
	call := func(ctx context.Context, steps string) (*mcp.CallToolResult, error) {
		return client.CallTool(ctx, &mcp.CallToolParams{Name: "batch", Arguments: params{"steps": steps}})
	}
	if result, err := call(t.Context(), `{"verb": "open", "url": "`+site.URL+`", "timeout": "4m"}`); err != nil || result.IsError {
		t.Fatal(result, err)
	}
	for _, step := range []string{`{"verb": "click", "target": "button"}`, `{"verb": "eval", "script": "signal(); new Promise(() => fetch('/').then(function again() { fetch('/').then(again) }))"}`} {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-running; cancel() }()
		_, _ = call(ctx, step)
		if result, err := call(t.Context(), `{"verb": "text", "timeout": "1m"}`); err != nil || result.IsError {
			t.Fatalf("after %s: %v, %v", step, result.Content[0], err)
		}
	}
	stopped := 0
	u.eachRecord(func(_ string, record receipt.Record) {
		if record.Request != nil && record.Request.Method == http.MethodPost {
			t.Error("the cancelled click sent its form")
		}
		if record.Result != nil && strings.Contains(record.Result.Error, "cancelled") {
			stopped++
		}
	})
	if stopped != 2 {
		t.Errorf("the receipt has %d cancelled verbs", stopped)
	}
}
