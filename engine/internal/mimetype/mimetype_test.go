package mimetype

import "testing"

func TestParseDataURL(t *testing.T) {
	for url, want := range map[string]string{
		"data:,a%20b%#c": "text/plain;charset=US-ASCII a b%", "data:;charset=x,a": "text/plain;charset=x a",
		"data:a/b; BASE64,Y Q==": "a/b a", "data:a/b;base64,YQ": "a/b a",
		"data:a/b;base64,YQ=": "", "data:a/b;base64,Y": "", "data:a/b": "",
	} {
		if kind, body, ok := ParseDataURL(url); ok != (want != "") || ok && kind+" "+string(body) != want {
			t.Errorf("%s: got %q, %q, %v", url, kind, body, ok)
		}
	}
}
