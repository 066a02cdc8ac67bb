package identity

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/sandbox/host/input"
)

// storageState is the file of Playwright's context.storageState().
type storageState struct {
	Cookies []stateCookie `json:"cookies"`
	Origins []stateOrigin `json:"origins"`
}

type stateCookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"` // with a leading dot if its subdomains count
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`

	PartitionKey partitionKey `json:"partitionKey,omitempty"`

	URL            string  `json:"url,omitempty"`            // in place of Domain and Path, as addCookies takes it
	ExpirationDate float64 `json:"expirationDate,omitempty"` // as browsers' extensions call Expires
}

// partitionKey is a top-level site. Playwright writes it as text, and Chromium's own tools within an object.
type partitionKey string

func (k *partitionKey) UnmarshalJSON(data []byte) error {
	var within struct{ TopLevelSite string }
	if json.Unmarshal(data, &within) == nil {
		*k = partitionKey(within.TopLevelSite)
		return nil
	}
	return json.Unmarshal(data, (*string)(k))
}

type stateOrigin struct {
	Origin       string            `json:"origin"`
	LocalStorage []stateItem       `json:"localStorage"`
	IndexedDB    []json.RawMessage `json:"indexedDB,omitempty"`
}

type stateItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// parseStorageState also reads a bare list of cookies, as context.cookies() gives.
func parseStorageState(text string) (state foreignState, _ error) {
	if !utf8.ValidString(text) {
		return state, fmt.Errorf("it %w", input.ErrNotUTF8)
	}
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		text = `{"cookies":` + text + "}"
	}
	var file storageState
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return state, explainJSON(text, err)
	}
	for _, cookie := range file.Cookies {
		state.cookies = append(state.cookies, cookie.foreign())
	}
	for _, area := range file.Origins {
		origin := policy.OriginOf(area.Origin)
		if origin == "" {
			state.notes = append(state.notes, fmt.Sprintf("left out the storage of %.80q, which is no http or https origin", area.Origin))
			continue
		}
		for _, item := range area.LocalStorage {
			state.items = append(state.items, Item{origin, item.Name, item.Value})
		}
		if len(area.IndexedDB) > 0 {
			state.notes = append(state.notes, "left out the IndexedDB of "+origin+"; if its login is there, log in once with --identity")
		}
	}
	return state, nil
}

// explainJSON says where a mistake is, and quotes nothing.
func explainJSON(text string, err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("it is not Playwright's storage state, since %q has the wrong type", wrong.Field)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("its JSON has a mistake, or ends too soon, in line %d", strings.Count(text[:syntax.Offset], "\n")+1)
	}
	return err
}

func (c stateCookie) foreign() jar.Foreign {
	if u, err := policy.Parse(c.URL); err == nil && u.HTTP() && c.Domain == "" {
		c.Domain, c.Path, c.Secure = u.Host(), u.Path()[:strings.LastIndexByte(u.Path(), '/')+1], u.TLS()
	}
	return jar.Foreign{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: expiry(max(c.Expires, c.ExpirationDate)),
		HostOnly: !strings.HasPrefix(c.Domain, "."), Secure: c.Secure, HTTPOnly: c.HTTPOnly,
		SameSite: strings.Replace(c.SameSite, "no_restriction", "none", 1), Partition: string(c.PartitionKey),
	}
}

// Export writes a state as Playwright reads it.
func Export(state State) (content []byte, moved Moved, err error) {
	file := storageState{Cookies: []stateCookie{}, Origins: []stateOrigin{}}
	for _, saved := range state.Cookies {
		c := saved.Foreign()
		if !utf8.ValidString(c.Name + "=" + c.Value + c.Path) {
			moved.Notes = append(moved.Notes, fmt.Sprintf("left out the cookie %.40q of %s, whose bytes JSON cannot hold", c.Name, c.Domain))
			continue
		}
		file.Cookies = append(file.Cookies, stateCookieOf(c))
	}
	position := map[string]int{}
	for _, item := range state.Items {
		if _, known := position[item.Origin]; !known {
			position[item.Origin] = len(file.Origins)
			file.Origins = append(file.Origins, stateOrigin{Origin: item.Origin})
		}
		area := &file.Origins[position[item.Origin]]
		area.LocalStorage = append(area.LocalStorage, stateItem{item.Key, item.Value})
	}
	for _, databases := range state.Indexed {
		moved.Notes = append(moved.Notes, "left out the IndexedDB of "+databases.Origin)
	}
	moved.Cookies, moved.Items = len(file.Cookies), len(state.Items)
	content, err = json.MarshalIndent(file, "", "  ")
	return append(content, '\n'), moved, err
}

func stateCookieOf(c jar.Foreign) stateCookie {
	cookie := stateCookie{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: -1, HTTPOnly: c.HTTPOnly, Secure: c.Secure,
		SameSite: map[string]string{"": "Lax", "lax": "Lax", "strict": "Strict", "none": "None"}[c.SameSite],

		PartitionKey: partitionKey(c.Partition),
	}
	if !c.HostOnly {
		cookie.Domain = "." + c.Domain
	}
	if !c.Expires.IsZero() {
		cookie.Expires = float64(c.Expires.UnixMilli()) / 1000
	}
	return cookie
}
