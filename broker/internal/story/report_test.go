package story

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"h5i.dev/h5i/receipt"
)

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestOnlyASignedReceiptIsGreen(t *testing.T) {
	for path, want := range map[string]string{session(t): "but not signed", write(t): "not signed, and may have been shortened"} {
		s := load(t, path, receipt.Expect{})
		wantAll(t, s.Verdict(), want)
		wantAll(t, string(s.HTML()), want, "id=verdict class=warn")
		wantAll(t, string(s.HAR("")), want)
	}
}

func TestABadLineAndWhatFollowsAreUnproven(t *testing.T) {
	path := session(t)
	data, _ := os.ReadFile(path)
	changed := strings.Replace(string(data), `"status":302`, `"status":200`, 1) + "junk\n" + `{"seq":3,"request":{}}` + "\n"
	if err := os.WriteFile(path, []byte(changed), 0o600); err != nil {
		t.Fatal(err)
	}
	s := load(t, path, receipt.Expect{})
	if len(s.Events) != 4 || len(s.Unproven()) != 15 || s.Totals().Refused != 0 {
		t.Errorf("%d events, %d unproven, %+v", len(s.Events), len(s.Unproven()), s.Totals())
	}
	wantAll(t, s.Text(), "#4 unproven GET https://a.test/")
	wantAll(t, s.UnprovenText(), "UNPROVEN From line 5 on", "out of order: 2 lines", "UNPROVEN     #14 REFUSED POST")
	proven, rest, _ := strings.Cut(string(s.HTML()), "<section id=unproven")
	if strings.Contains(proven, "in.test") || !strings.Contains(rest, "in.test") {
		t.Error("a request past the bad line is not set apart")
	}
}

func TestWhatWasReachedAndWhatSentData(t *testing.T) {
	request := func(method, url string, cause uint64) receipt.Request {
		return receipt.Request{Method: method, URL: url, Destination: "document", Decision: receipt.Allow, Cause: cause}
	}
	s := load(t, write(t,
		receipt.Verb{Name: "open"},
		request("GET", "https://typed.test/?q=1", 2), receipt.Response{Request: 3, Status: 200},
		receipt.Verb{Name: "click"},
		request("GET", "https://form.test/?q=1", 5), receipt.Response{Request: 6, Status: 200},
		request("POST", "https://down.test/", 5), receipt.Response{Request: 8, Error: "down.test refused the connection; is the server running?"},
		request("POST", "https://mute.test/", 5), receipt.Response{Request: 10, Error: "cannot fetch from mute.test: refused the connection;"},
		receipt.Handover{To: "human", Reason: "to log in, with reads refused; advisory"}, receipt.Handover{To: "agent"},
	), receipt.Expect{})
	want := []HostUse{
		{Host: "form.test", Reached: 1, SentData: 1}, {Host: "typed.test", Reached: 1},
		{Host: "down.test", Unanswered: 1}, {Host: "mute.test", Unanswered: 1, SentData: 1},
	}
	if got := s.Totals().Hosts; !slices.Equal(got, want) {
		t.Errorf("%+v", got)
	}
	wantAll(t, s.Totals().Text(), "2 requests, to form.test, mute.test", "from: down.test, mute.test", "1 time (1 to log in privately)")
}

func TestLongRunsFoldButWritesDoNot(t *testing.T) {
	events := []receipt.Event{receipt.Verb{Name: "click"}}
	for i := range 100 {
		method := []string{"GET", "POST"}[i%2]
		events = append(events, receipt.Request{Method: method, URL: fmt.Sprint("https://a.test/", i), Decision: receipt.Allow, Cause: 2})
	}
	s := load(t, write(t, events...), receipt.Expect{})
	if text := s.Text(); strings.Count(text, "GET") != 10 || strings.Count(text, "POST") != 50 {
		t.Error(text)
	}
	wantAll(t, s.Text(), "and 40 more like it to a.test", "100 requests")
	wantAll(t, string(s.HTML()), "<summary>40 more: unanswered GET to a.test", "https://a.test/98")
}

func TestADigestIsReadAgainOnlyAfterAChange(t *testing.T) {
	var digests Digests
	path := session(t)
	first := digests.Of(path, receipt.Expect{})
	if again := digests.Of(path, receipt.Expect{}); first.Refused != 4 || &again.Hosts[0] != &first.Hosts[0] {
		t.Errorf("%+v, and then %+v", first, again)
	}
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	if got := digests.Of(path, receipt.Expect{}); got.Standing != Invalid {
		t.Errorf("%+v", got)
	}
}
