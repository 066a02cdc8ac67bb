package e2e

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"
)

// sloppy is a response, and what fetch makes of it: its status, its header X and its body, or "error".
type sloppy struct {
	sends, want string
	chromium    string // where it differs, for the reason that docs/servers.md gives
}

func sloppyResponses() []sloppy {
	const (
		ok, sized       = "HTTP/1.1 200 OK\r\n", "Content-Length: 2\r\n\r\nhi"
		chunked, chunks = "Transfer-Encoding: chunked\r\n", "\r\n2\r\nhi\r\n0\r\n\r\n"
		zipped          = ok + "Content-Encoding: gzip\r\n"
		hi, fails       = "200 null hi", "error"
	)
	var whole, flushed, deflated bytes.Buffer
	long := strings.Repeat("hi", 100)
	pack := func(w io.WriteCloser, text string) { _, _ = io.WriteString(w, text); _ = w.Close() }
	pack(gzip.NewWriter(&whole), long)
	pack(zlib.NewWriter(&deflated), "hi")
	unfinished := gzip.NewWriter(&flushed)
	_, _ = io.WriteString(unfinished, "hi")
	_ = unfinished.Flush()
	packed, unpacked := whole.String(), "200 null "+long
	return []sloppy{
		// The status line.
		{sends: "\r\n\r\n" + ok + sized, want: hi},
		{sends: "\ufeff" + ok + sized, want: hi},
		{sends: "\r\n\r\n\r\n" + ok + sized, want: fails},
		{sends: "<h1>No status line</h1>", want: fails},
		{sends: "http/1.1 404\r\n" + sized, want: "404 null hi"},
		{sends: "HTTP/1.1   201Made\r\n" + sized, want: "201 null hi"},
		{sends: "HTTP/1.1 OK\r\n" + sized, want: hi},
		{sends: "HTTP\r\n" + sized, want: hi},
		{sends: "HTTP/2 200\r\n" + sized, want: hi},
		{sends: "HTTP/1.1 999 Request denied\r\n" + sized, want: "999 null hi"},
		{sends: "HTTP/1.1 100 Continue\r\nX: a\r\n\r\nHTTP/1.1 103 Early Hints\n\n" + ok + sized, want: hi},

		// Header lines.
		{sends: ok + "Set-Cookie: a=b\x01c\r\nX: a\x01\x7fb\r\n" + sized, want: "200 a\x01\x7fb hi"},
		{sends: ok + "X: a\x00b\r\n" + sized, want: fails},
		{sends: ok + "No colon\r\n: no name\r\nA b: c\r\nÉ: d\r\nX: a\r\n" + sized, want: "200 a hi"},
		{sends: ok + "X \t: a \r\n" + sized, want: "200 a hi"},
		{sends: ok + "X: a\r\n\t b\r\n c\r\n" + sized, want: "200 a b c hi"},
		{sends: ok + " X: a\r\n" + sized, want: hi},
		{sends: ok + "X: a\r\nNo colon\r\n b\r\n" + sized, want: "200 a hi"},
		{sends: ok + "X: a\rX: b\r\r\n" + sized, want: "200 a, b hi"},
		{sends: "HTTP/1.1 200 OK\nX: a\n\nhi", want: "200 a hi"},
		{sends: ok + "X: a\r\n", want: "200 a "},
		{sends: ok + "Location: /a\r\nLocation: /b\r\n" + sized, want: fails},
		{sends: ok + "Content-Disposition: inline\r\nContent-Disposition: attachment\r\n" + sized, want: fails},
		{sends: ok + "Content-Disposition: inline\r\nContent-Disposition: inline\r\n" + sized, want: hi},

		// Lengths.
		{sends: ok + sized + " and more", want: hi},
		{sends: ok + "Content-Length: 2, 2\r\n" + sized, want: hi},
		{sends: ok + "Content-Length: 1\r\n" + sized, want: fails},
		{sends: ok + "Content-Length: 1, 2\r\n\r\nhi", want: fails},
		{sends: ok + "Content-Length: 9\r\n\r\nhi", want: fails},
		{sends: ok + "Content-Length: -1\r\n\r\nhi", want: hi},
		{sends: ok + "Content-Length: +1\r\n\r\nhi", want: hi},
		{sends: ok + "Content-Length: 1 byte\r\n\r\nhi", want: hi},
		{sends: ok + "Content-Length:\r\n\r\nhi", want: hi},
		{sends: "HTTP/1.1 204 No Content\r\n" + sized, want: "204 null "},

		// Chunks.
		{sends: ok + chunked + chunked + chunks, want: hi},
		{sends: ok + "Transfer-Encoding: identity, CHUNKED\r\n" + chunks, want: hi},
		{sends: ok + "Transfer-Encoding: none\r\n" + sized, want: hi},
		{sends: ok + chunked + "Content-Length: 1\r\nContent-Length: 9\r\n" + chunks, want: hi},
		{sends: "HTTP/1.0 200 OK\r\n" + chunked + "\r\nhi", want: hi},
		{sends: ok + chunked + "\n1\nh\n00000000000000000001  ;a=b\r\ni\n0\nnot a trailer\n\n", want: hi},
		{sends: ok + chunked + "\r\n0x2\r\nhi\r\n0\r\n\r\n", want: fails},
		{sends: ok + chunked + "\r\n 2\r\nhi\r\n0\r\n\r\n", want: fails},
		{sends: ok + chunked + "\r\n1\r\nhi\r\n0\r\n\r\n", want: fails},
		{sends: ok + chunked + "\r\n2\r\nhi\r\n", want: fails},
		{sends: ok + chunked + "\r\n2\r\nhi\r\n0\r\n", want: hi, chromium: fails},

		// Compression.
		{sends: zipped + "\r\n" + packed[:len(packed)-8], want: unpacked},
		{sends: zipped + "\r\n" + packed[:len(packed)-3], want: unpacked},
		{sends: zipped + "\r\n" + packed[:len(packed)-8] + "wrong trailer, and more", want: unpacked},
		{sends: zipped + "\r\n" + flushed.String(), want: hi},
		{sends: zipped + "Content-Length: 200\r\n\r\n" + packed, want: unpacked},
		{sends: zipped + "Content-Length: 199\r\n\r\n" + packed, want: fails},
		{sends: zipped + "\r\n" + packed[:11], want: fails, chromium: "200 null "},
		{sends: ok + "Content-Encoding: deflate\r\n\r\n" + deflated.String()[:deflated.Len()-4], want: hi},
	}
}

// sloppySite sends the response that a path numbers, and then hangs up. Its page fetches each into results.
func sloppySite(t *testing.T) *witness {
	responses := sloppyResponses()
	return newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		i, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil {
			fmt.Fprintf(out, `<!doctype html><script>
				const read = async (r) => r.status + " " + r.headers.get("x") + " " + await r.text();
				const all = (async (got) => {
					for (let i = 0; i < %d; i++) got.push(await fetch("/" + i).then(read).catch(() => "error"));
					return window.results = got;
				})([])</script>`, len(responses))
			return
		}
		conn, _, _ := http.NewResponseController(out).Hijack()
		_, _ = io.WriteString(conn, responses[i].sends)
		_ = conn.Close()
	})
}

func checkSloppy(t *testing.T, results []byte, want func(sloppy) string) {
	var got []string
	responses := sloppyResponses()
	if err := json.Unmarshal(results, &got); err != nil || len(got) != len(responses) {
		t.Fatalf("%v: %s", err, results)
	}
	for i, response := range responses {
		if got[i] != want(response) {
			t.Errorf("%q gave %.40q, want %.40q", response.sends, got[i], want(response))
		}
	}
}

func TestSloppyServers(t *testing.T) {
	t.Parallel()
	u, site := newOperator(t), sloppySite(t)
	u.must("open", site.URL, "--eval")
	var answer struct{ Value []string }
	_ = json.Unmarshal([]byte(u.must("eval", "all.then((got) => got.map(encodeURIComponent))").output), &answer)
	for i, text := range answer.Value { // which an answer would have cleaned
		answer.Value[i], _ = url.PathUnescape(text)
	}
	results, _ := json.Marshal(answer.Value)
	checkSloppy(t, results, func(s sloppy) string { return s.want })
	u.checkAccounted(site)
}

func TestSloppyServersInChromium(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	browser.call("Page.navigate", params{"url": sloppySite(t).URL}, nil)
	checkSloppy(t, browser.await("window.results"), func(s sloppy) string { return cmp.Or(s.chromium, s.want) })
}

func TestTheClockDoesNotJumpToASlowCallsTimeout(t *testing.T) {
	t.Parallel()
	u, site := newOperator(t), newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			time.Sleep(2500 * time.Millisecond) // longer than a verb waits for what may be a long poll
			fmt.Fprint(out, "Answered")
		}
	})
	u.must("open", site.URL, "--eval")
	const call = `fetch("/slow", { signal: AbortSignal.timeout(40000) }).then((r) => r.text(), (e) => e.name)`
	if output := u.must("eval", call, "--timeout", "1m").output; !strings.Contains(output, "Answered") {
		t.Error(output)
	}
}
