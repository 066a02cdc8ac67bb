package proxyenv

import (
	"strings"
	"testing"
)

func TestSettings(t *testing.T) {
	for variables, want := range map[string]string{ // the proxies for http and https, or a part of the error
		"":                                       "- -",
		"http_proxy=p.test:3128":                 "http://p.test:3128 -",
		"HTTPS_PROXY=HTTPS://p.test/\r":          "- https://p.test:443/",
		"HTTPS_PROXY=u:a%23b@[::1]":              "- http://u:a%23b@[::1]:80",
		"ALL_PROXY=socks5h://p.test":             "socks5://p.test:1080 socks5://p.test:1080",
		"all_proxy=socks://p:1 https_proxy=q:2":  "socks5://p:1 http://q:2",
		"ALL_PROXY=% HTTP_PROXY=p HTTPS_PROXY=q": "http://p:80 http://q:80",
		"ALL_PROXY=p no_proxy=b.test,.a.test":    "- -",
		"HTTP_PROXY=http://ann:hunter#s%s@p:1":   "HTTP_PROXY is not a proxy's address",
		"https_proxy=http://ann:12#hunter@p:1":   "https_proxy is not a proxy's address",
		"HTTP_PROXY=http://ann:12/hunter@p:1":    "is not a proxy's address",
		"HTTP_PROXY=http://wpad/proxy.pac":       "is not a proxy's address",
		"HTTP_PROXY=http://:8080":                "is not a proxy's address",
		"HTTP_PROXY=http:/p:1":                   "is not a proxy's address",
		"HTTP_PROXY=p:70000":                     "has a port",
		"ALL_PROXY=socks4://p:1":                 "ALL_PROXY names a kind of proxy that h5i lacks",
	} {
		env := map[string]string{}
		for pair := range strings.SplitSeq(variables, " ") {
			name, value, _ := strings.Cut(pair, "=")
			env[name] = value
		}
		settings, err := Read(func(name string) string { return env[name] })
		if err != nil {
			if !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
				t.Errorf("%s: %v", variables, err)
			}
			continue
		}
		got := []string{"-", "-"}
		for i, secure := range []bool{false, true} {
			if proxy := settings.For("www.a.test:8000", secure); proxy != nil {
				got[i] = proxy.String()
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s", variables, got)
		}
	}
}
