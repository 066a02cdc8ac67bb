package modelproxy

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
)

const key = "real-key-real"

// call sends one request through a proxy for Claude, to a local stand-in for the API.
func call(t *testing.T, record error, method, path string, api http.HandlerFunc) *http.Response {
	upstream := httptest.NewServer(api)
	t.Cleanup(upstream.Close)
	claude, _ := For("claude")
	proxy := &Proxy{API: claude, Record: func(_, _, _ string) error { return record }}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	standIn, _, _ := proxy.Grant(claude.Credentials[0], key, upstream.URL)
	request, _ := http.NewRequest(method, front.URL+path, nil)
	request.Header.Set("X-Api-Key", standIn)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func TestAnEventArrivesBeforeTheReplyEnds(t *testing.T) {
	seen := make(chan struct{})
	defer close(seen)
	response := call(t, nil, "POST", "/v1/messages?beta=true", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Echo", r.Header.Get("X-Api-Key"))
		_, _ = io.WriteString(w, "data: "+r.URL.RawQuery+"\n\n")
		w.(http.Flusher).Flush()
		<-seen
	})
	if line, err := bufio.NewReader(response.Body).ReadString('\n'); line != "data: beta=true\n" || response.Header.Get("Echo") != mask(key) {
		t.Errorf("%q, %v, %v", line, err, response.Header)
	}
}

func TestNothingElseReachesTheAPI(t *testing.T) {
	reached := func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was sent", r.URL) }
	for _, line := range []string{"GET /v1/messages", "POST /v1/messages/batches", "GET /v1/models/..", "GET /v1/models/%2e%2e", "GET /v1/models/a%2F..%2F..%2Ffiles"} {
		method, path, _ := strings.Cut(line, " ")
		if status := call(t, nil, method, path, reached).StatusCode; status != http.StatusForbidden {
			t.Errorf("%s: %d", line, status)
		}
	}
	call(t, errors.New("the disk is full"), "POST", "/v1/messages", reached)
}

func TestTheKeyIsMaskedHoweverItIsCut(t *testing.T) {
	text := "a real-" + key + " and " + key + key + " real-key"
	for _, source := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text)), iotest.DataErrReader(strings.NewReader(text))} {
		got, err := io.ReadAll(replacing(io.NopCloser(source), key, mask(key)))
		if err != nil || string(got) != strings.ReplaceAll(text, key, mask(key)) {
			t.Errorf("%q, %v", got, err)
		}
	}
}

func TestAServicesLinksLeadBackToTheProxy(t *testing.T) {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Location", "/npm/next")
		_, _ = io.WriteString(w, "http://"+r.Host+"/npm/a.tgz "+user+" "+password)
	}))
	defer upstream.Close()
	service := &Service{URL: upstream.URL + "/npm", User: "me", Methods: []string{"GET"}}
	proxy := &Proxy{Services: map[string]*Service{"s": service}, RecordService: func(_, _, _ string) error { return nil }}
	local := ServiceURL("box.test", "s")
	get := func() *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		proxy.ServeHTTP(response, httptest.NewRequest("GET", local+"/a", nil))
		return response
	}
	release := service.Hold(key)
	if got := get(); got.Body.String() != local+"/a.tgz me "+mask(key) || got.Header().Get("Location") != local+"/next" {
		t.Errorf("%s, %v", got.Body, got.Header())
	}
	release()
	if got := get(); got.Code != http.StatusUnauthorized {
		t.Errorf("with no command running: %d", got.Code)
	}
}
