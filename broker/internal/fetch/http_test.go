package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
)

func compress(coding, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch coding {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "raw":
		w, _ = flate.NewWriter(&out, 1)
	case "br":
		w = brotli.NewWriter(&out)
	default:
		w, _ = zstd.NewWriter(&out)
	}
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func TestContentCodings(t *testing.T) {
	w := newWorld(t)
	c := w.client(allowAll(), Config{MaxBody: 1000})
	most, over := strings.Repeat("x", 1000), strings.Repeat("x", 1001)
	for _, test := range []struct{ coding, body, want string }{
		{"", most, most},
		{"", over, "limit: *1000 bytes*"},
		{"", strings.Repeat(over, 9), "limit: *"},
		{"GZIP", compress("gzip", most), most},
		{"gzip", compress("gzip", "a") + compress("gzip", "") + compress("gzip", "b") + "\n\n\n", "ab"},
		{"gzip", "", ""},
		{"gzip", "plain text, mislabelled", "network: *not valid gzip*"},
		{"gzip", compress("gzip", most)[:15], "network: *"},
		{"deflate", compress("zlib", "a"), "a"},
		{"deflate", compress("raw", "a"), "a"},
		{"br", compress("br", "a"), "a"},
		{"br", compress("br", most)[:8], "network: *"},
		{"zstd", compress("zstd", "a") + compress("zstd", "b"), "ab"},
		{"gzip, br", compress("br", compress("gzip", "a")), "a"},
		{"gzip, gzip, gzip", "x", "network: *3 times over"},
		{"utf-8", "a", "a"},
		{"gzip", compress("gzip", over), "limit: *"},
		{"br", compress("br", over), "limit: *"},
		{"zstd", compress("zstd", over), "limit: *"},
	} {
		query := url.Values{"Content-Encoding": {test.coding}, "body": {test.body}}
		like(t, fmt.Sprintf("%s %.20q", test.coding, test.body), get(c, typed("http://a.test/?"+query.Encode())), test.want)
	}
}

func TestTheTargetIsSentAsRecorded(t *testing.T) {
	w := newWorld(t)
	w.trust()
	c := w.client(allowAll(), Config{})
	for _, base := range []string{"http://a.test", "https://example.com"} {
		for _, target := range []string{"/a|b[1]%2F%41?c=|{}%zz", "//x/%2f", "/?", "/%C3%A9;a=b"} {
			get(c, typed(base+target+"#fragment"))
			same(t, "sent", w.last().RequestURI, target)
			same(t, "recorded", w.decisions[len(w.decisions)-1].URL, base+target)
		}
	}
}

func TestRequestHeaders(t *testing.T) {
	w := newWorld(t)
	w.trust()
	c := w.client(allowAll(), Config{})
	const page, near = "https://example.com/p?q#r", "https://b.example.com/"
	for _, test := range []struct {
		request wire.Request
		want    string // names and values, with | between
	}{
		{wire.Request{URL: page, Destination: "style"}, "Referer=https://example.com/p?q|Origin=|Sec-Fetch-Site=same-origin|Sec-Fetch-Dest=style|Sec-Fetch-Mode=no-cors|Accept=text/css,*/*;q=0.1"},
		{wire.Request{URL: near, Mode: "cors"}, "Referer=https://example.com/|Origin=https://example.com|Sec-Fetch-Site=same-site|Sec-Fetch-Dest=empty"},
		{wire.Request{URL: near + "?to=https://example.com/"}, "Sec-Fetch-Site=same-site|Referer=https://example.com/"},
		{wire.Request{URL: "https://example.com/?to=/&Referrer-Policy=no-referrer,bad"}, "Referer="},
		{wire.Request{URL: near, ReferrerPolicy: "unsafe-url"}, "Referer=https://example.com/p?q"},
		{wire.Request{URL: near, ReferrerPolicy: "same-origin", Method: "POST"}, "Referer=|Origin=null|Content-Length=0"},
		{wire.Request{URL: page, Method: "post", Destination: "document"}, "Origin=https://example.com|Sec-Fetch-Mode=navigate|Sec-Fetch-User="},
		{wire.Request{URL: "http://a.test/", Method: "POST", Destination: "document"}, "Referer=|Origin=null|Sec-Fetch-Site=|Accept-Encoding=gzip, deflate"},
		{wire.Request{URL: "http://example.com/", Destination: "image"}, "Sec-Fetch-Dest=image"},
		{wire.Request{URL: page, Mode: "cors", Headers: headers("cookie", "a", "Sec-X", "b", "x-a", "1", "X-A", "2", "accept", "c", "origin", "d")}, "Cookie=|Sec-X=|X-A=1, 2|Accept=c|Origin="},
		{wire.Request{URL: near, Method: "POST", Headers: headers("x-a", "1", "content-type", "application/json")}, "X-A=|Content-Type="},
		{wire.Request{URL: page, Destination: "iframe", Headers: headers("accept-language", "fr")}, "Accept-Language=en-US,en;q=0.9"},
		{wire.Request{URL: "https://example.com/?to=" + near, Mode: "cors", Headers: headers("authorization", "a")}, "Authorization="},
	} {
		test.request.Referrer = page
		get(c, from(page, test.request))
		for pair := range strings.SplitSeq(test.want, "|") {
			name, want, _ := strings.Cut(pair, "=")
			same(t, fmt.Sprint(name, " of ", test.request), w.last().Header.Get(name), want)
		}
	}
	get(c, typed(page))
	sent := w.last().Header
	same(t, "typed", sent.Get("Sec-Fetch-Site")+sent.Get("Sec-Fetch-User")+sent.Get("User-Agent"), "none?1"+DefaultUserAgent)
}

func TestRedirects(t *testing.T) {
	w := newWorld(t)
	c := w.client(allowAll(), Config{})
	for test, want := range map[string]string{"POST 301": "GET", "POST 302": "GET", "PUT 302": "PUTbodya/b", "PUT 303": "GET", "POST 307": "POSTbodya/b", "POST 308": "POSTbodya/b"} {
		method, status, _ := strings.Cut(test, " ")
		get(c, from("http://a.test/", wire.Request{Method: method, Mode: "cors", URL: "http://a.test/?to=/b&status=" + status, Body: []byte("body"), Headers: headers("content-type", "a/b")}))
		same(t, test, w.last().Method+w.last().body+w.last().Header.Get("Content-Type"), want)
	}
	for to, want := range map[string]string{"/b": "/b#kept", "/b%23own": "/b#own", "/%E9?%C3%A9": "/%E9?%C3%A9#kept"} {
		response, _ := fetchText(c, typed("http://a.test/?to="+to+"#kept"))
		same(t, to, response.URL.String(), "http://a.test"+want)
	}
	same(t, "connections", w.dials, 1)
}

func TestCookies(t *testing.T) {
	w := newWorld(t)
	c := w.client(policy.Options{Allow: []string{"a.test", "www.a.test", "b.test"}, AllowAssets: []string{"cdn.a.test"}}, Config{})
	set := url.Values{"to": {"/"}, "Set-Cookie": {"lax=; SameSite=Lax; Domain=a.test", "strict=; SameSite=Strict; HttpOnly"}}
	get(c, typed("http://a.test/?"+set.Encode()))
	same(t, "on the next hop", w.last().Header.Get("Cookie"), "lax=; strict=")
	for _, test := range []struct {
		top     string
		request wire.Request
		want    string
	}{
		{"a.test", wire.Request{URL: "http://cdn.a.test/?Set-Cookie=asset=%3BDomain=a.test", Destination: "image"}, ""},
		{"a.test", wire.Request{URL: "http://a.test/?Set-Cookie=omitted=", Credentials: "omit"}, ""},
		{"a.test", wire.Request{URL: "http://a.test/", Credentials: "same-origin"}, "lax=; strict="},
		{"a.test", wire.Request{URL: "http://www.a.test/", Credentials: "same-origin"}, ""},
		{"a.test", wire.Request{URL: "http://www.a.test/"}, "lax="},
		{"a.test", wire.Request{URL: "http://a.test/", Origin: "null"}, ""},
		{"b.test", wire.Request{URL: "http://a.test/", Destination: "document"}, "lax="},
		{"b.test", wire.Request{URL: "http://a.test/", Destination: "document", Method: "POST"}, ""},
		{"b.test", wire.Request{URL: "http://a.test/", Destination: "iframe"}, ""},
		{"b.test", wire.Request{URL: "http://a.test/", Origin: "http://a.test"}, ""},
	} {
		get(c, from("http://"+test.top, test.request))
		same(t, fmt.Sprint(test), w.last().url+w.last().Header.Get("Cookie"), test.request.URL+test.want)
	}
	response, _ := fetchText(c, typed("http://a.test/?Set-Cookie=x=1&X-A=b"))
	same(t, "headers for the renderer", response.Header("set-cookie")+response.Header("x-a"), "b")
}

func TestCache(t *testing.T) {
	hour := url.QueryEscape(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
	for _, test := range []struct {
		query  string
		second wire.Request
		want   string // hit, 304 or miss
	}{
		{"Cache-Control=max-age=60", wire.Request{}, "hit"},
		{"Cache-Control=private,+MAX-AGE=60&Set-Cookie=a=1", wire.Request{}, "hit"},
		{"Expires=" + hour, wire.Request{}, "hit"},
		{"Expires=0", wire.Request{}, "miss"},
		{"Cache-Control=max-age=0&Expires=" + hour, wire.Request{}, "miss"},
		{"Cache-Control=max-age=60&Age=60", wire.Request{}, "miss"},
		{"Cache-Control=max-age=60,no-store", wire.Request{}, "miss"},
		{"Cache-Control=max-age=60&status=500", wire.Request{}, "miss"},
		{"Cache-Control=max-age=60,no-cache&Etag=1", wire.Request{}, "304"},
		{"Etag=1", wire.Request{}, "304"},
		{"Etag=1", wire.Request{Cache: "force-cache"}, "hit"},
		{"Etag=1", wire.Request{Cache: "only-if-cached", Mode: "same-origin"}, "hit"},
		{"Cache-Control=max-age=60&Vary=*", wire.Request{}, "miss"},
		{"Cache-Control=max-age=60&Vary=accept", wire.Request{}, "hit"},
		{"Cache-Control=max-age=60&Vary=accept", wire.Request{Headers: headers("accept", "a/b")}, "miss"},
		{"Cache-Control=max-age=60&Vary=Cookie&Set-Cookie=a=1", wire.Request{}, "miss"},
		{"Cache-Control=max-age=60&Etag=1", wire.Request{Cache: "no-cache"}, "304"},
		{"Cache-Control=max-age=60&Etag=1", wire.Request{Cache: "reload"}, "miss"},
		{"Cache-Control=max-age=60&Etag=1", wire.Request{Cache: "no-store"}, "miss"},
		{"Cache-Control=max-age=60", wire.Request{Credentials: "omit"}, "miss"},
	} {
		w := newWorld(t)
		c := w.client(allowAll(), Config{})
		test.second.URL = "http://a.test/?body=ok&" + test.query
		get(c, from("http://a.test/", wire.Request{URL: test.second.URL}))
		response, text := fetchText(c, from("http://a.test/", test.second))
		got := "miss"
		if len(w.seen()) == 1 && w.decisions[1].Cached && w.outcomes[1].Status == 200 {
			got = "hit"
		} else if w.outcomes[1].Status == 304 && response.Status == 200 {
			got = "304"
		}
		same(t, fmt.Sprint(test), text+got, "ok"+test.want)
	}
}

func TestTheCacheIsUnderThePolicyAndForgetsOnAWrite(t *testing.T) {
	w := newWorld(t)
	c := w.client(policy.Options{Allow: []string{"a.test"}, AllowAssets: []string{"cdn.test"}}, Config{})
	const own, asset = "http://a.test/?Cache-Control=max-age=60", "http://cdn.test/?Cache-Control=max-age=60&Content-Type=text/css"
	for _, request := range []wire.Request{
		{URL: asset, Destination: "style"}, {URL: asset, Destination: "style"}, {URL: asset, Credentials: "omit"},
		{URL: own}, {URL: own, Method: "POST"}, {URL: own}, {URL: own},
	} {
		get(c, from("http://a.test/", request))
	}
	same(t, "records", w.story(), "GET allow, GET allow cached, GET deny, GET allow, POST allow, GET allow, GET allow cached")
}

func TestHeadersAreSpelledAsThePageWroteThem(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() { // which sends each request's head back
		conn, _ := listener.Accept()
		defer conn.Close()
		head := make([]byte, 4096)
		n, _ := conn.Read(head)
		_, _ = conn.Write(append([]byte("HTTP/1.0 200 OK\r\n\r\n"), head[:n]...))
	}()
	c := dialOnly(newWorld(t).client(allowAll(), Config{}), "tcp", listener.Addr().String())
	sent := get(c, from("http://a.test/", wire.Request{
		URL: "http://a.test/", Mode: "cors", Headers: headers("soapaction", "a", "x-b", "b", "user-agent", "c"),
		Spellings: []string{"SOAPAction", "soapACTION", "x-b", "USER-AGENT", "x-b\r\nEvil"},
	}))
	like(t, "the head", sent, "GET / *\r\nUser-Agent: Mozilla*\r\nSOAPAction: a\r\nx-b: b\r\n\r\n")
}
