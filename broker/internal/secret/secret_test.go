package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"h5i.dev/h5i/broker/internal/policy"
)

const (
	value = "c0rrect  horse+&/é<*_"
	home  = "https://a.com"
	form  = "application/x-www-form-urlencoded"
)

func at(t testing.TB, raw string) *policy.URL {
	t.Helper()
	u, err := policy.ParseInput(raw)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func vaultOf(t testing.TB, value string) *Vault {
	t.Helper()
	v, err := NewVault([]Grant{{"PASS", home}}, func(name string) string { return map[string]string{"H5I_SECRET_PASS": value}[name] })
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestParseGrant(t *testing.T) {
	for flag, want := range map[string]string{
		"PASS":                   "PASS@http://wiki:81",
		"H5I_SECRET_PASS":        "PASS@http://wiki:81",
		"PASS@WIKI:81":           "PASS@http://wiki:81",
		"PASS@b.com":             "PASS@https://b.com",
		"PASS@127.0.0.2:9":       "PASS@http://127.0.0.2:9",
		"PASS@http://b.com:8/":   "PASS@http://b.com:8",
		"":                       "",
		"PASS=hunter2":           "",
		"PASS@":                  "",
		"PASS@*.b.com":           "",
		"PASS@b.com/login":       "",
		"PASS@https://u:p@b.com": "",
	} {
		grant, err := ParseGrant(flag, at(t, "http://wiki:81/x"))
		if (err != nil) != (want == "") || err == nil && grant.String() != want || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, %v", flag, grant, err)
		}
	}
	for _, unusable := range []string{"", " \n", "caf\xe9"} {
		if _, err := NewVault([]Grant{{"BAD", home}}, func(string) string { return unusable }); err == nil || !strings.Contains(err.Error(), "H5I_SECRET_BAD") {
			t.Errorf("with the value %q: %v", unusable, err)
		}
	}
}

func TestSubstitute(t *testing.T) {
	v := vaultOf(t, "\ufeffv\r\n")
	for _, c := range []struct{ text, origin, want string }{
		{"$H5I_SECRET_PASS", home, "v"},
		{"$$H5I_SECRET_PASS-${H5I_SECRET_PASS}x", home, "$v-vx"},
		{"$5 $HOME $H5I_SECRET_", "https://b.com", "$5 $HOME $H5I_SECRET_"},
		{"$H5I_SECRET_PASSWORD", home, "refused"},
		{"$H5I_SECRET_PASS", "http://a.com", "refused"},
	} {
		got, used, err := v.Substitute(c.text, c.origin, true)
		if err != nil {
			got = "refused"
		}
		if got != c.want || err == nil && used != (got != c.text) {
			t.Errorf("%+v: got %q, %v", c, got, used)
		}
	}
}

func TestStandInsAreSwappedOnlyAtHome(t *testing.T) {
	v := vaultOf(t, "é €\n日*~&")
	token, _, _ := v.Substitute("$H5I_SECRET_PASS", home, false)
	if second, _, _ := v.Substitute("$H5I_SECRET_PASS", home, false); second == token || formEscape(token) != token {
		t.Fatalf("stand-ins %q and %q", token, second)
	}
	for _, c := range []struct{ url, header, body, contentType, charset, want string }{
		{home, "", "p=@&q=@", form, "", "p=%C3%A9+%E2%82%AC%0D%0A%E6%97%A5*%7E%26&q=%C3%A9+%E2%82%AC%0D%0A%E6%97%A5*%7E%26"},
		{home, "", "p=@", form, "latin1", "p=%E9+%80%0D%0A%26%2326085%3B*%7E%26"},
		{home, "", "p=@", "text/plain", "UTF-16", "p=é €\r\n日*~&"},
		{home, "", "@", "Multipart/Form-Data; boundary=b", "shift_jis", "&#233; &#8364;\r\n\x93\xfa*~&"},
		{home, "", "@", "application/json", "", "refused"},
		{home, "", token[:20], form, "", "refused"},
		{home + "/?p=@", "", "", "", "", "refused"},
		{home, "@", "", "", "", "refused"},
		{"https://@.a.com", "", "", "", "", "refused"},
		{"https://a.com:444", "", "p=@", form, "", "refused"},
		{"https://b.com", "", "p=1", form, "", "p=1"},
	} {
		fill := func(text string) string { return strings.ReplaceAll(text, "@", token) }
		got, err := v.Release(Outgoing{at(t, fill(c.url)), []string{fill(c.header)}, []byte(fill(c.body)), c.contentType, c.charset})
		if err != nil {
			got = []byte("refused")
		}
		if string(got) != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	if got := v.Scrub("?p=" + token); got != "?p=[secret:PASS]" {
		t.Errorf("a stand-in shows as %q", got)
	}
	v.ExpireStandIns(token)
	if _, err := v.Release(Outgoing{URL: at(t, home), Body: []byte(token), ContentType: form}); err == nil {
		t.Error("a stand-in outlived its page")
	}
}

func encodings(value string) map[string]string {
	quoted, _ := json.Marshal(value)
	return map[string]string{
		"plain":     value,
		"query":     url.QueryEscape(value),
		"path":      url.PathEscape(value),
		"twice":     url.QueryEscape(url.QueryEscape(value)),
		"html":      html.EscapeString(value),
		"json":      string(quoted[1 : len(quoted)-1]),
		"hex":       hex.EncodeToString([]byte(value)),
		"upper":     strings.ToUpper(value),
		"collapsed": strings.Join(strings.Fields(value), " "),
	}
}

func TestScrub(t *testing.T) {
	v := vaultOf(t, value)
	cases := encodings(value)
	cases["entities"] = "&#x63;0rrect&nbsp;horse&plus;&amp;&#047;&eacute;&lt;*_"
	cases["php json"] = `c0rrect  horse+&\/\u00E9<*_`
	cases["markdown"] = "c0rrect\n horse\\+\\&/é\\<\\*\\_"
	cases["latin1 form"] = "c0rrect++horse%2b%26%2f%e9%3c*_"
	cases["latin1"] = "c0rrect  horse+&/\xe9<*_"
	cases["garbled"] = "c0rrect  horse+&/Ã©<*_"
	for name, text := range cases {
		if got := v.Scrub("(" + text + ")" + text); got != "([secret:PASS])[secret:PASS]" {
			t.Errorf("%s: %q", name, got)
		}
	}
	for _, prefix := range []string{"", "u", "u:", "me:"} {
		for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			text := url.QueryEscape(alphabet.EncodeToString([]byte(prefix + value + "!")))
			if got := v.Scrub(text); !strings.Contains(got, "[secret:PASS]") || len(got) > len("[secret:PASS]")+14 {
				t.Errorf("base64 after %q: %q", prefix, got)
			}
		}
	}
	for _, text := range []string{"", "c0rrect", "c0rrect horse", "correct  horse+&/é<*_"} {
		if got := v.Scrub(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestATypedValueLeavesForItsOriginOnly(t *testing.T) {
	v := vaultOf(t, value)
	if _, _, err := v.Substitute("$H5I_SECRET_PASS", home, true); err != nil {
		t.Fatal(err)
	}
	for name, text := range encodings(value) {
		for origin, wantRefusal := range map[string]bool{home: false, "https://b.com": true} {
			for _, out := range []Outgoing{
				{URL: at(t, origin), Body: []byte(text)},
				{URL: at(t, origin), Headers: []string{text}},
				{URL: at(t, origin+"/?"+text)},
			} {
				if _, err := v.Release(out); (err != nil) != wantRefusal {
					t.Errorf("%s in %+v: %v", name, out, err)
				}
			}
		}
	}
}

func TestPasswordsStayOutOfRecordsOnly(t *testing.T) {
	var v Vault
	for _, password := range []string{"my pass&é", "a", "evil.com", " "} {
		v.KeepOutOfRecords(password)
	}
	for text, want := range map[string]string{
		"https://a.com/in?u=me&p=my+pass%26%C3%A9": "https://a.com/in?u=me&p=[password]",
		"https://a.com/a?name=a":                   "https://a.com/a?name=[password]",
		"https://evil.com/evil.com":                "https://evil.com/evil.com",
	} {
		if got := v.ScrubRecord(text); got != want || v.Scrub(text) != text {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func FuzzScrub(f *testing.F) {
	for _, seed := range []string{value, `\\%25&amp;`, "aaab", "x +y", "日本語😀", "&&", "a \u3000b", "a" + strings.Repeat(" ", 300) + "b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if strings.TrimSpace(value) == "" || len(value) > 400 || !utf8.ValidString(value) || strings.HasPrefix(value, "\ufeff") {
			return
		}
		v := vaultOf(t, value)
		for _, text := range []string{value, url.QueryEscape(value), html.EscapeString(value)} {
			if got := v.Scrub(text); !strings.Contains(got, "[secret:PASS]") {
				t.Fatalf("%q survives as %q", value, got)
			}
		}
	})
}

func BenchmarkScrub(b *testing.B) {
	v, text := vaultOf(b, value), strings.Repeat("The correct use of [a link](/to/c0?x=%20&y) is shown in chapter 63. ", 15000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		v.Scrub(text)
	}
}

func TestAWatchedWordIsMaskedAndStopsNoRequest(t *testing.T) {
	var v Vault
	v.Watch("WORD", "test", home)
	v.Watch("TOKEN", "t0ken", home)
	for path, isRefused := range map[string]bool{"latest": false, "t0ken": true} {
		u, _ := policy.Parse("https://cdn.example.net/" + path)
		if _, err := v.Release(Outgoing{URL: u}); (err != nil) != isRefused || !strings.Contains(v.Scrub(path), "[secret:") {
			t.Errorf("%s: %v, shown as %s", path, err, v.Scrub(path))
		}
	}
}

func TestScrubUnderTwoEncodings(t *testing.T) {
	const password = `Größe"2024/it's&`
	v := vaultOf(t, password)
	python, php := `Gr\u00f6\u00dfe\"2024/it's&`, `Gr\u00f6\u00dfe\"2024\/it's&`
	for name, text := range map[string]string{
		"JSON in a URL":        url.QueryEscape(python),
		"PHP's JSON in a URL":  url.PathEscape(php),
		"JSON in an attribute": `Größe\&quot;2024/it&#039;s&amp;`,
		"HTML in JSON":         `Größe\u0026quot;2024/it\u0026#39;s\u0026amp;`,
		"HTML in a URL":        url.QueryEscape(html.EscapeString(password)),
		"CSV":                  `Größe""2024/it's&`,
		"SQL":                  `Größe"2024/it''s&`,
	} {
		if got := v.Scrub("(" + text + ")"); got != "([secret:PASS])" {
			t.Errorf("%s: %q", name, got)
		}
	}
	for _, written := range []string{python, php, `Größe\"2024/it's&`, `Größe\"2024/it's\u0026`, "Gr%C3%B6%C3%9Fe%222024%2Fit's%26",
		"Gr\xf6\xdfe\"2024/it's&", "Gr\xf6\xdfe\\\"2024/it's&", "Gr%C3%B6%C3%9Fe%5C%222024%2Fit's%26"} { // as btoa is given them
		for _, key := range []string{"p", "pw", "pwd"} {
			text := base64.URLEncoding.EncodeToString([]byte(`{"` + key + `":"` + written + `"}`))
			if got := v.Scrub(text); !strings.Contains(got, "[secret:PASS]") {
				t.Errorf("base64 of %s after %s: %q", written, key, got)
			}
		}
	}
}

func TestScrubAcrossMarkup(t *testing.T) {
	v := vaultOf(t, "hunter_2 go")
	for _, text := range []string{
		"h\u00adunter\u200b_2 go", "hun&shy;ter_2 go", `hun\u00adter_2 go`, "hun**ter**\\_2 go", "h`unt`er_2 ~~go",
		"hu[nt](/a_(b))er_2 go", `h<b title="a>b"><i>unter</i></b><!-- -->_2<wbr> go`,
	} {
		if got := v.Scrub("(" + text + ")"); got != "([secret:PASS])" {
			t.Errorf("%q: %q", text, got)
		}
	}
	// A mask for a beginning would let it be guessed letter by letter.
	for _, text := range []string{"hunter_2 g…", "hun ter_2 go", "hun<ter_2 go"} {
		if got := v.Scrub(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	if pages := "[1](/1)[2](/2)[3](/3)[4](/4)"; vaultOf(t, "1234").Scrub(pages) != pages {
		t.Error("page numbers give a PIN away")
	}
	row := []string{"It is hun", "", "ter_2", "go now", "hun"}
	if got := strings.Join(v.ScrubRow(row), "|"); got != "It is [secret:PASS]||[secret:PASS]|[secret:PASS] now|hun" {
		t.Errorf("a row: %s", got)
	}
	if got := strings.Join(v.Telling([]string{"a", "hun\u00ad", "ter_2", "go", "b"}), "|"); got != "go|hun\u00ad|ter_2" {
		t.Errorf("a picture: %q", got)
	}
}

// BenchmarkScrubFillers has the value whose letters are most easily taken for markup.
func BenchmarkScrubFillers(b *testing.B) {
	v, text := vaultOf(b, strings.Repeat("*", 19)+"x"), strings.Repeat("*", 2000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		v.Scrub(text)
	}
}
