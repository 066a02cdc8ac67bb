package clean

import (
	"strconv"
	"strings"

	"h5i.dev/h5i/sandbox/host/safetext"
)

// Message is Text for a renderer's sentence, which quotes the page's texts whole.
// Each is read back, scrubbed, and only then cut.
func (c Cleaner) Message(sentence string) string {
	const longestQuote = 120
	var out strings.Builder
	// A secret may have a quotation mark of its own, and so lie across what looks like a quote.
	rest := c.Text(sentence)
	for {
		at := strings.IndexByte(rest, '"')
		if at < 0 {
			break
		}
		quoted, err := strconv.QuotedPrefix(rest[at:])
		if err != nil {
			break
		}
		text, _ := strconv.Unquote(quoted) // which QuotedPrefix has checked
		if cleaned := c.Text(text); cleaned != safetext.Clean(text) || len(text) > longestQuote {
			out.WriteString(rest[:at] + strconv.Quote(safetext.Clip(cleaned, longestQuote)))
		} else {
			out.WriteString(rest[:at] + quoted)
		}
		rest = rest[at+len(quoted):]
	}
	return out.String() + rest
}

// Logged is Text for an entry of the console, of which a renderer keeps only the start.
// It also masks what was typed in a private login.
func (c Cleaner) Logged(entry string) string {
	return cutLogged(entry, c.Vault.ScrubEntered(safetext.Clean(entry)))
}

// LoggedURL is Record for the address in such an entry.
func (c Cleaner) LoggedURL(address string) string {
	return cutLogged(address, c.Record(address))
}

// cutLogged drops the end of what a renderer has cut, which may be the start of a secret. It does so
// whatever is there: a mask for just a secret's start would let an agent guess it letter by letter.
func cutLogged(sent, cleaned string) string {
	const shown = 4000 // characters, and half of what a renderer keeps
	letters := []rune(cleaned)
	kept := shown
	if len(sent) >= 2*shown && strings.HasSuffix(sent, "…") {
		kept = min(shown, len(letters)/2)
	}
	if len(letters) <= kept {
		return cleaned
	}
	return string(letters[:kept]) + "…"
}
