package web

import "testing"

func TestParseURL(t *testing.T) {
	for reference, want := range map[string]string{
		"/a^b?c^d#e^f": "https://example.com/a%5Eb?c^d#e^f", "/a%5eb": "https://example.com/a%5eb", "data:a  #b": "data:a %20#b",
	} {
		if got, err := ParseURL("https://example.com/", reference); err != nil || got.Href(false) != want {
			t.Errorf("%q: got %v, %v", reference, got, err)
		}
	}
}

func TestTrustworthy(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com": true, "wss://example.com": true, "http://example.com": false, "ws://localhost:81": true,
		"http://127.0.0.1": true, "http://127.9.8.7": true, "http://0x7f.1": true, "http://[::1]": true,
		"http://localhost.": true, "http://app.LOCALHOST": true,
		"http://127.example.com": false, "http://127.0.0.1.example.com": false, "http://localhost.example.com": false,
		"http://notlocalhost": false, "http://0.0.0.0": false, "http://[::ffff:127.0.0.1]": false, "other://localhost": false,
	} {
		if u, err := ParseURL("", address); err != nil || Trustworthy(u) != want {
			t.Errorf("%s: want %v (%v)", address, want, err)
		}
	}
}

func TestParseMediaType(t *testing.T) {
	for text, want := range map[string]string{
		" Text/HTML ; Charset=GBK ": "text/html;charset=GBK", "a/b;x=1;X=2": "a/b;x=1", `a/b;x="1;\"2" junk;y=3`: `a/b;x="1;\"2";y=3`,
		"a/b;x =1;y= 2": `a/b;y=" 2"`, `a/b;x=;y=""`: `a/b;y=""`, `a/b;x="1\`: `a/b;x="1\\"`, "a/b;x=\x01": "a/b", "a/b;x=1,c/d": `a/b;x="1,c/d"`,
		"a/b,c/d": "", "a /b": "", "a/": "", "/b": "", "a/b/c": "", "a/\u212a": "", "": "",
	} {
		if got, ok := ParseMediaType(text); got.String() != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v", text, got, ok)
		}
	}
}

func TestExtractMediaType(t *testing.T) {
	for header, want := range map[string][2]string{
		"Text/HTML; Charset=GBK":                       {"text/html", "GBK"},
		`text/html;broken;charset="gbk";charset=x`:     {"text/html", "gbk"},
		"text/html;charset=gbk, text/html":             {"text/html", "gbk"},
		"text/html;charset=gbk, text/html;charset=x":   {"text/html", "x"},
		"text/plain;charset=gbk, text/html, */*":       {"text/html", ""},
		`text/plain;x=", text/html;y="`:                {"text/plain", ""},
		`text/plain;x="\", text/html", nonsense,, a/ `: {"text/plain", ""},
		"text": {}, "": {},
	} {
		got, ok := ExtractMediaType(header)
		if [2]string{got.Essence, got.Parameter("charset")} != want || ok != (want[0] != "") {
			t.Errorf("%q: got %v, %v", header, got, ok)
		}
	}
	if got, _ := ExtractMediaType("text/plain", "text/html", ""); got.Essence != "text/html" {
		t.Errorf("of three lines: got %v", got)
	}
}

func TestFamilies(t *testing.T) {
	for essence, want := range map[string][3]bool{
		"application/x-javascript": {true, false, false}, "application/ld+json": {false, true, false},
		"image/svg+xml": {false, false, true}, "text/html": {},
	} {
		kind := MediaType{Essence: essence}
		if got := [3]bool{kind.IsJavaScript(), kind.IsJSON(), kind.IsXML()}; got != want {
			t.Errorf("%s: script, JSON and XML are %v", essence, got)
		}
	}
}
