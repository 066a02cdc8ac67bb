package page

import (
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
)

// Features are what is asked of a new window.
type Features struct {
	NoOpener   bool // it cannot reach the one that opens it
	NoReferrer bool
	Popup      Popup
}

// ParseFeatures reads the third argument of window.open.
func ParseFeatures(text string) Features {
	list := tokenizeFeatures(text)
	features := Features{NoReferrer: list.isOn("noreferrer")}
	features.NoOpener = features.NoReferrer || list.isOn("noopener")
	delete(list, "noopener")
	delete(list, "noreferrer")
	if list.requestsPopup() {
		features.Popup = Popup{IsPopup: true,
			Left: list.number("left"), Top: list.number("top"), Width: list.number("width"), Height: list.number("height")}
	}
	return features
}

// featureList has the value of each feature that is named.
type featureList map[string]string

// tokenizeFeatures is https://html.spec.whatwg.org/#concept-window-open-features-tokenize.
func tokenizeFeatures(text string) featureList {
	const spaces = " \t\n\f\r"
	const separators = spaces + "=,"
	rest := infra.Lower(text)
	takeWord := func() (word string) {
		end := strings.IndexAny(rest, separators)
		if end < 0 {
			end = len(rest)
		}
		word, rest = rest[:end], rest[end:]
		return word
	}
	list := featureList{}
	for rest != "" {
		rest = strings.TrimLeft(rest, separators)
		name, value := takeWord(), ""
		rest = strings.TrimLeft(rest, spaces)
		if strings.HasPrefix(rest, "=") {
			rest = strings.TrimLeft(rest, spaces+"=")
			value = takeWord()
		}
		if name != "" {
			list[standardFeatureName(name)] = value
		}
	}
	return list
}

func standardFeatureName(name string) string {
	switch name {
	case "screenx":
		return "left"
	case "screeny":
		return "top"
	case "innerwidth":
		return "width"
	case "innerheight":
		return "height"
	}
	return name
}

func (l featureList) has(name string) bool {
	_, isNamed := l[name]
	return isNamed
}

// number is 0 for a value that does not start with one.
func (l featureList) number(name string) int {
	number, _ := infra.ParseInteger(l[name])
	return number
}

// isOn is https://html.spec.whatwg.org/#concept-window-open-features-parse-boolean.
func (l featureList) isOn(name string) bool {
	value := l[name]
	return l.has(name) && (value == "" || value == "yes" || value == "true" || l.number(name) != 0)
}

// requestsPopup is https://html.spec.whatwg.org/#popup-window-is-requested.
func (l featureList) requestsPopup() bool {
	switch {
	case len(l) == 0:
		return false
	case l.has("popup"):
		return l.isOn("popup")
	}
	hasAddress := l.isOn("location") || l.isOn("toolbar")
	isResizable := !l.has("resizable") || l.isOn("resizable")
	return !hasAddress || !isResizable || !l.isOn("menubar") || !l.isOn("scrollbars") || !l.isOn("status")
}
