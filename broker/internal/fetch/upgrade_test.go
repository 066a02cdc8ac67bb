package fetch

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"h5i.dev/h5i/renderer/wire"
)

func TestHSTS(t *testing.T) {
	w := newWorld(t)
	w.trust()
	c := w.client(allowAll(), Config{})
	reached := func(request *Request) string {
		get(c, request)
		same(t, "the record", w.decisions[len(w.decisions)-1].URL, w.last().url)
		return w.last().url
	}
	promise := "example.com/?Strict-Transport-Security=" + url.QueryEscape("max-age=60; includeSubDomains")
	get(c, typed("http://"+promise))
	same(t, "after a promise in the clear", reached(typed("http://example.com/")), "http://example.com/")
	get(c, typed("https://"+promise))
	same(t, "typed", reached(typed("http://example.com:80/a")), "https://example.com/a")
	like(t, "its reason", w.decisions[len(w.decisions)-1].Reason, "made secure, as *Strict-Transport-Security")
	same(t, "redirected", reached(typed("http://a.test/?to=http://www.example.com/")), "https://www.example.com/")
	same(t, "a form", reached(post("http://example.com/b"))+w.last().body, "https://example.com/ba=1")
	like(t, "mixed content", get(c, from("https://example.com/", wire.Request{URL: "http://example.com/", Destination: "script"})), "refused: mixed*")
	get(c, typed("https://example.com/?Strict-Transport-Security=max-age%3D0"))
	same(t, "withdrawn", reached(typed("http://example.com/")), "http://example.com/")
}

func TestUpgradeInsecureRequests(t *testing.T) {
	w := newWorld(t)
	w.trust()
	options := allowAll()
	options.Allow = append(options.Allow, w.plain.URL)
	c := w.client(options, Config{})
	for _, test := range []struct {
		request wire.Request
		want    string
	}{
		{wire.Request{URL: "http://b.example.com/", Destination: "script"}, "https://b.example.com/"},
		{wire.Request{URL: "http://b.example.com/", Destination: "iframe"}, "https://b.example.com/"},
		{wire.Request{URL: "/?to=http://b.example.com/"}, "https://b.example.com/"},
		{wire.Request{URL: "http://example.com/", Destination: "document"}, "https://example.com/"},
		{wire.Request{URL: "http://b.example.com/", Destination: "document"}, "http://b.example.com/"},
		{wire.Request{URL: "http://b.example.com/", Destination: "document", Method: "POST"}, "https://b.example.com/"},
		{wire.Request{URL: w.plain.URL + "/"}, w.plain.URL + "/"},
	} {
		target, _ := parse("https://example.com/").Resolve(test.request.URL)
		test.request.URL, test.request.UpgradeInsecure = target.String(), true
		before := len(w.seen())
		get(c, from("https://example.com/", test.request))
		same(t, fmt.Sprint(test.request), fmt.Sprint(len(w.seen()) > before, w.last().url), fmt.Sprint(true, test.want))
	}
}

func TestCachedRedirects(t *testing.T) {
	for query, want := range map[string]bool{
		"status=301": true, "status=308": true, "status=302&Cache-Control=max-age=9": true, "status=307&Cache-Control=max-age=9": true,
		"status=302": false, "status=301&Cache-Control=no-cache": false, "status=301&Expires=0": false, "status=301&Set-Cookie=a=1": false,
	} {
		w := newWorld(t)
		c := w.client(allowAll(), Config{})
		get(c, typed("http://a.test/?to=/new&"+query))
		get(c, typed("http://a.test/?to=/new&"+query))
		same(t, query, fmt.Sprint(w.decisions[2].Cached, w.last().url), fmt.Sprint(want, "http://a.test/new"))
	}
}

func TestACachedRedirectMakesNoLoop(t *testing.T) {
	w := newWorld(t)
	c := w.client(allowAll(), Config{})
	home := "/b"
	w.mux.HandleFunc("/{page}", func(out http.ResponseWriter, r *http.Request) {
		if out.Header().Set("Cache-Control", "max-age=60"); r.URL.Path != home {
			http.Redirect(out, r, home, http.StatusMovedPermanently)
			return
		}
		out.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(out, home)
	})
	same(t, "at first", get(c, typed("http://a.test/a")), "/b")
	home = "/a"
	same(t, "once it is turned round", get(c, typed("http://a.test/a")), "/a")
}

func TestPartitionedCookies(t *testing.T) {
	w := newWorld(t)
	w.trust()
	c := w.client(allowAll(), Config{})
	const widget = "https://example.com/"
	inFrame := func(top, line string) string {
		get(c, from(top, wire.Request{URL: widget + "?Set-Cookie=" + url.QueryEscape(line), Destination: "iframe"}))
		return w.last().Header.Get("Cookie")
	}
	inFrame("https://a.test/", "id=a; Secure; SameSite=None; Partitioned")
	same(t, "under another site", inFrame("https://b.test/", "id=b; Secure; SameSite=None; Partitioned"), "")
	same(t, "under its own", inFrame("https://www.a.test/", "id=all; Secure; SameSite=None"), "id=a")
	same(t, "beside one that has no partition", inFrame("https://b.test/", ""), "id=b; id=all")
	get(c, typed(widget+"?Set-Cookie="+url.QueryEscape("insecure=1; Partitioned")))
	get(c, typed(widget))
	same(t, "at the top", w.last().Header.Get("Cookie"), "id=all")

	saved, _ := c.config.Jar.MarshalJSON()
	restored := w.client(allowAll(), Config{}).config.Jar
	same(t, "restoring", restored.UnmarshalJSON(saved), nil)
	same(t, "to script, once restored", restored.DocumentCookie(parse(widget), parse("https://a.test/")), "id=a; id=all")
}
