package robots

import (
	"strings"
	"testing"
	"time"
)

// Most of these are the examples of RFC 9309.
func TestRules(t *testing.T) {
	for file, paths := range map[string]string{
		"User-Agent: *\nDisallow: *.gif$\nDisallow: /example/\nAllow: /publications/":               "-/a/b.gif +/a.gif?x -/example/x +/example +/publications/a",
		"user-agent: *\ndisallow: /\n\nUSER-AGENT: H5i/1.0\nuser-agent: b\nDisallow:/x":             "+/a -/x",
		"User-agent: h5i\nDisallow: /a\nUser-agent: b\nDisallow: /b\nUser-agent: h5i\nDisallow: /c": "-/a +/b -/c",
		"User-agent: *\nDisallow: /\nUser-agent: h5i":                                               "+/a",
		"User-agent: h5ibot\nDisallow: /":                                                           "+/a",
		"Disallow: /\nUser-agent: *\nDisallow:":                                                     "+/a",
		"User-agent: *\nAllow: /example/page/\nDisallow: /example/page/disallowed.gif":              "+/example/page/a -/example/page/disallowed.gif",
		"User-agent: *\nDisallow: /a\nAllow: /a":                                                    "+/a",
		"\ufeffUser-agent: *\r\nSitemap: /s\rDisallow: / # all\r\n":                                 "-/ -/a +/robots.txt",
		"User-agent: *\nDisallow: /foo/bar/ツ\nDisallow: /%62%61%7a\nDisallow: /a%2fb":               "-/foo/bar/%E3%83%84 -/baz -/a%2Fb +/a/b",
		"User-agent: *\nDisallow: /file-%2A.html\nDisallow: /foo-%24":                               "-/file-*.html +/file-a.html -/foo-$ +/foo-",
		"User-agent: *\nDisallow: /*a*b$\nDisallow: /$\nDisallow: /Case":                            "-/xabab +/xaba -/ +/case",
	} {
		rules := FromResponse(200, []byte(file))
		for path := range strings.FieldsSeq(paths) {
			if rules.Allows(path[1:]) != (path[0] == '+') {
				t.Errorf("%q is wrong about %s", file, path)
			}
		}
	}
}

func TestAFileThatCannotBeHad(t *testing.T) {
	for status, allows := range map[int]bool{404: true, 401: true, 429: false, 500: false, 503: false} {
		if FromResponse(status, []byte("User-agent: *\nDisallow: /")).Allows("/a") != allows {
			t.Errorf("wrong after a %d", status)
		}
	}
}

func TestCrawlDelay(t *testing.T) {
	if got := FromResponse(200, []byte("User-agent: b\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: 0.5")).Delay; got != time.Second/2 {
		t.Error(got)
	}
}
