package urlpattern

import (
	"fmt"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/weburl"
)

// These are https://urlpattern.spec.whatwg.org/#canon-encoding-callbacks. Each is given text that is not empty.

var defaultPorts = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443", "ftp": "21", "file": ""}

func invalid(what, text string) error { return fmt.Errorf("%.80q is not a valid %s", text, what) }

// bySetter returns an encoder that passes text through a URL. What it puts before the text keeps that from being special at the start.
func bySetter(lead string, set func(*weburl.URL, string), get func(*weburl.URL) string) func(string) (string, error) {
	return func(text string) (string, error) {
		u, _ := weburl.Parse("", "https://dummy.invalid/", "")
		set(u, lead+text)
		return strings.TrimPrefix(get(u), lead), nil
	}
}

func encodeProtocol(text string) (string, error) {
	u, ok := weburl.Parse("", text+"://dummy.invalid/", "")
	if !ok {
		return "", invalid("protocol", text)
	}
	return strings.TrimSuffix(u.Protocol(), ":"), nil
}

func encodeHostname(text string) (string, error) {
	host := text
	if end := strings.IndexAny(host, `/?#\`); end >= 0 {
		host = host[:end]
	}
	// The parser would take these for the ends of a login and of the host.
	hasOthers := strings.Contains(host, "@") || strings.Contains(host[strings.IndexByte(host, ']')+1:], ":")
	u, ok := weburl.Parse("", "https://"+host+"/", "")
	if !ok || hasOthers {
		return "", invalid("hostname", text)
	}
	return u.Hostname(), nil
}

func encodeIPv6(text string) (string, error) {
	if strings.Trim(text, "0123456789abcdefABCDEF[]:") != "" {
		return "", invalid("IPv6 address", text)
	}
	return infra.Lower(text), nil
}

func encodePort(text string) (string, error) {
	digits := strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(text)
	digits = digits[:len(digits)-len(strings.TrimLeft(digits, "0123456789"))]
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return "", invalid("port", text)
	}
	return strconv.FormatUint(port, 10), nil
}

func encodePathname(text string) (string, error) {
	lead := "/-"
	if text[0] == '/' {
		lead = ""
	}
	return bySetter(lead, (*weburl.URL).SetPathname, (*weburl.URL).Pathname)(text)
}

func encodeOpaquePathname(text string) (string, error) {
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		text = text[:end]
	}
	u, ok := weburl.Parse("", "a:-"+text+"-", "")
	if !ok {
		return "", invalid("pathname", text)
	}
	return strings.TrimSuffix(strings.TrimPrefix(u.Pathname(), "-"), "-"), nil
}

// syntaxOf returns a component's usual syntax. A pathname has it only under a special scheme.
func syntaxOf(c Component) syntax {
	switch c {
	case Protocol:
		return syntax{encode: encodeProtocol}
	case Username:
		return syntax{encode: bySetter("", (*weburl.URL).SetUsername, (*weburl.URL).Username)}
	case Password:
		return syntax{encode: bySetter("", (*weburl.URL).SetPassword, (*weburl.URL).Password)}
	case Hostname:
		return syntax{delimiter: ".", encode: encodeHostname}
	case Port:
		return syntax{encode: encodePort}
	case Pathname:
		return syntax{delimiter: "/", prefix: "/", encode: encodePathname}
	case Search:
		return syntax{encode: bySetter("?", (*weburl.URL).SetSearch, (*weburl.URL).Search)}
	}
	return syntax{encode: bySetter("#", (*weburl.URL).SetHash, (*weburl.URL).Hash)}
}
