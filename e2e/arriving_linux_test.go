package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAReadParsesADocumentWhileItArrives(t *testing.T) {
	const head = "<link rel=stylesheet href=/s.css><p class=hidden>no</p><p>caf"
	for _, c := range []struct {
		name, charset, start, rest, code string
		awaitsRest                       bool // what has come cannot be decoded without it
	}{
		{name: "cut in a letter", charset: "utf-8", start: head + "\xc3", rest: "\xa9", awaitsRest: true},
		{name: "declared in a meta", start: "<meta charset=windows-1252>" + head, rest: "\xe9"},
		{name: "marked", charset: "windows-1252", start: "\xef\xbb\xbf" + head, rest: "é"},
		{name: "long", charset: "utf-8", start: head, rest: "é" + strings.Repeat("<!-- more -->", 50_000)},
		{name: "declared late", start: head, rest: "\x8e<meta charset=macintosh>", awaitsRest: true},
		{name: "broken off", charset: "utf-8", start: head, code: "network"},
	} {
		t.Run(c.name, func(t *testing.T) {
			sheetAskedFor := make(chan struct{})
			site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/s.css" {
					out.Header().Set("Content-Type", "text/css")
					fmt.Fprint(out, ".hidden { display: none }")
					close(sheetAskedFor)
					return
				}
				out.Header().Set("Content-Type", "text/html; charset="+c.charset)
				fmt.Fprint(out, c.start)
				_ = http.NewResponseController(out).Flush()
				var pause <-chan time.Time
				if c.awaitsRest {
					pause = time.After(100 * time.Millisecond)
				}
				select {
				case <-sheetAskedFor:
				case <-pause:
				case <-r.Context().Done():
				}
				if c.code != "" {
					panic(http.ErrAbortHandler)
				}
				fmt.Fprint(out, c.rest)
			})
			user := newOperator(t)
			output, _ := user.command("browser", "read", site.URL, "--json").Output()
			var line readLine
			if err := json.Unmarshal(output, &line); err != nil || line.Error.Code != c.code || c.code == "" && strings.TrimSpace(line.Markdown) != "café" {
				t.Errorf("got %s", output)
			}
		})
	}
}
