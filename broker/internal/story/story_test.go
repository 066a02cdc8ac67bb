package story

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"h5i.dev/h5i/receipt"
)

func write(t *testing.T, events ...receipt.Event) string {
	path := filepath.Join(t.TempDir(), "receipt")
	start := receipt.Start{Session: "s2", RestoredFrom: "s1", Lane: "engine-claimed", Policy: []byte(`{"allow":["a.test"]}`), PolicyDigest: "d1"}
	log, err := receipt.Create(path, start, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	for _, event := range events {
		if _, err := log.Append(event); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func load(t *testing.T, path string, expect receipt.Expect) *Story {
	s, err := Load(path, expect)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func session(t *testing.T) string {
	ad := receipt.Request{Method: "GET", URL: "https://ads.test/1", Decision: receipt.Deny, Reason: "not allowed", Flag: "--allow ads.test", Cause: 3}
	return write(t,
		receipt.Sandbox{Confined: true, Detail: "landlock+seccomp"},
		receipt.Verb{Name: "open", Args: []byte(`["a.test","two words"]`)},
		receipt.Request{Method: "GET", URL: "https://a.test/", Decision: receipt.Allow, Cause: 3},
		receipt.Response{Request: 4, Status: 302},
		receipt.Request{Method: "GET", URL: "https://a.test/b", Decision: receipt.Allow, Cause: 3, Redirect: 4, Cached: true},
		receipt.Response{Request: 6, Status: 200},
		ad, ad, ad,
		receipt.Result{Verb: 3, OK: true},
		receipt.Sandbox{Confined: true, Detail: "landlock+seccomp"},
		receipt.Verb{Name: "click", Args: []byte(`{"target":"@e1"}`), Actor: "agent"},
		receipt.Request{Method: "POST", URL: "https://in.test/", Decision: receipt.Allow, Cause: 13, BodySize: 9},
		receipt.Address{Request: 14, Reason: "a private address"},
		receipt.Response{Request: 14, Error: "a private address"},
		receipt.Result{Verb: 13, Code: "refused", Error: "in.test is private"},
		receipt.Handover{To: "human"},
		receipt.Seal{Reason: receipt.Expired, Detail: "idle"})
}

func TestText(t *testing.T) {
	const want = `Session s2 began T UTC (restored from s1; lane engine-claimed)
    policy allow=[a.test] (d1)
T #2 renderer confined (landlock+seccomp)
T #3 open a.test "two words"
    #4 302 GET https://a.test/ (at T)
    #6 200 GET https://a.test/b (cached; redirected from #4; at T)
    #8 REFUSED GET https://ads.test/1 (not allowed; --allow ads.test would admit it; at T), and 2 more to ads.test
    ok
T #13 click target=@e1 (by agent)
    #14 REFUSED POST https://in.test/ (body of 9 bytes; a private address; at T)
    REFUSED: in.test is private
T #18 CONTROL passed to human
T #19 session expired (idle)
In all: 2 verbs, 6 requests, 4 refused
`
	text := load(t, session(t), receipt.Expect{}).Text()
	if got := regexp.MustCompile(`(\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d`).ReplaceAllString(text, "T"); got != want {
		t.Error(got)
	}
}

func TestRequests(t *testing.T) {
	s := load(t, session(t), receipt.Expect{})
	for filter, want := range map[Filter]string{{}: "[4 6 8 9 10 14]", {Denied: true}: "[8 9 10 14]", {Since: 9}: "[10 14]", {Since: 14}: "[]"} {
		var seqs []uint64
		for _, row := range s.Requests(filter) {
			seqs = append(seqs, row.Seq)
		}
		if fmt.Sprint(seqs) != want {
			t.Errorf("%+v: got %v, want %s", filter, seqs, want)
		}
	}
	const want = `{"seq":4,"method":"GET","url":"https://a.test/","decision":"allow","reason":"","status":302,"cached":false,"error":"","cause":3,"lane":"engine-claimed",` +
		`"time":"0001-01-01T00:00:00Z","secrets":[]}`
	first := s.Requests(Filter{})[0]
	if !first.Time.Equal(s.Events[3].Time) {
		t.Error("its time is", first.Time)
	}
	first.Time = time.Time{}
	if got, _ := json.Marshal(first); string(got) != want {
		t.Error(string(got))
	}
}

func TestPageTextCannotForgeALine(t *testing.T) {
	const hostile = "x\x1b[2J\nforged"
	args, _ := json.Marshal(map[string][]string{hostile: {hostile}})
	s := load(t, write(t, receipt.Verb{Name: "click", Args: args}, receipt.Note{Text: hostile}, receipt.Request{URL: hostile, Decision: receipt.Deny}), receipt.Expect{})
	events, _ := json.Marshal(s.Events)
	for _, shown := range []string{s.Text(), RequestsText(s.Requests(Filter{})), string(events)} {
		if regexp.MustCompile(`\x1b|\\u001b|(\n|\\n)forged`).MatchString(shown) || !strings.Contains(shown, "forged") {
			t.Errorf("%q", shown)
		}
	}
}

func TestVerdict(t *testing.T) {
	path := session(t)
	data, _ := os.ReadFile(path)
	whole := string(data)
	for _, test := range []struct {
		text   string
		sealed bool
		want   string
	}{
		{whole, true, "19 records is unbroken and sealed"},
		{whole[:len(whole)-9], false, "18 records is unbroken but unsealed"},
		{whole[:len(whole)-9], false, "cut off in line 19"},
		{whole[:len(whole)-9], true, "INVALID at line 19"},
		{whole[:9], false, "no whole record"},
		{strings.Replace(whole, `"status":302`, `"status":200`, 1), false, "INVALID at line 5"},
	} {
		if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if s := load(t, path, receipt.Expect{Sealed: test.sealed}); !strings.Contains(s.Verdict(), test.want) || !strings.Contains(s.Text(), "In all") {
			t.Errorf("got %q, want %q", s.Verdict(), test.want)
		}
	}
	if load(t, path+"-gone", receipt.Expect{}).Invalid == nil {
		t.Error("a missing receipt passes")
	}
}
