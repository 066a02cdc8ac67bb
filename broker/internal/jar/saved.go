package jar

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

const formatVersion = 1

type savedJar struct {
	Version int     `json:"version"`
	Cookies []Saved `json:"cookies"`
}

// Saved is a cookie as it is stored. It holds bytes where a server may have sent
// some that are not UTF-8, which a JSON string would change.
type Saved struct {
	Name     []byte    `json:"name"`
	Value    []byte    `json:"value"`
	Domain   string    `json:"domain"`
	Path     []byte    `json:"path"`
	Expires  time.Time `json:"expires,omitzero"`
	Created  time.Time `json:"created"`
	Used     time.Time `json:"used"`
	HostOnly bool      `json:"host_only,omitempty"`
	Secure   bool      `json:"secure,omitempty"`
	HTTPOnly bool      `json:"http_only,omitempty"`
	SameSite sameSite  `json:"same_site,omitempty"`

	Partition string `json:"partition,omitempty"`
}

// MarshalJSON exports the jar for --restore. It includes the cookies that have
// no expiry, since most logins are such.
func (j *Jar) MarshalJSON() ([]byte, error) { return j.Export(func(string) bool { return false }) }

// Export is MarshalJSON without the cookies that hold text for which omit is true.
func (j *Jar) Export(omit func(text string) bool) ([]byte, error) {
	return json.Marshal(savedJar{Version: formatVersion, Cookies: j.All(omit)})
}

// All returns the cookies, but for those that hold text for which omit is true.
func (j *Jar) All(omit func(text string) bool) []Saved {
	j.mu.Lock()
	all, now := make([]Saved, 0, j.count), j.now()
	for _, site := range slices.Sorted(maps.Keys(j.sites)) {
		for _, c := range j.sites[site] {
			if !c.expired(now) {
				all = append(all, Saved{
					[]byte(c.Name), []byte(c.Value), c.Domain, []byte(c.Path),
					c.Expires, c.Created, c.Used, c.HostOnly, c.Secure, c.HTTPOnly, c.SameSite, c.Partition,
				})
			}
		}
	}
	j.mu.Unlock()
	return slices.DeleteFunc(all, func(c Saved) bool {
		pair := string(c.Name) + "=" + string(c.Value)
		return !c.HTTPOnly && j.OmitReadable != nil && j.OmitReadable(pair) || omit(pair) || omit(string(c.Path))
	})
}

// UnmarshalJSON adds the cookies that MarshalJSON exported, or none on an error.
func (j *Jar) UnmarshalJSON(data []byte) error {
	var saved savedJar
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("the saved cookies are damaged: %w", err)
	}
	if saved.Version != formatVersion {
		return fmt.Errorf("the saved cookies have format version %d, and this h5i reads version %d", saved.Version, formatVersion)
	}
	return j.Restore(saved.Cookies)
}

// Restore adds the cookies that All returned, or none on an error.
func (j *Jar) Restore(saved []Saved) error {
	cookies := make([]*cookie, len(saved))
	for i, s := range saved {
		c := &cookie{
			string(s.Name), string(s.Value), s.Domain, string(s.Path),
			s.Expires, s.Created, s.Used, s.HostOnly, s.Secure, s.HTTPOnly, s.SameSite, s.Partition,
		}
		if pair := c.Name + c.Value; c.Domain == "" || !strings.HasPrefix(c.Path, "/") || strings.Contains(pair, ";") || strings.ContainsFunc(pair, isControl) {
			return errors.New("the saved cookies are damaged: one has a name, value, domain or path that no server could set")
		}
		cookies[i] = c
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range cookies {
		j.insert(c, true, false, j.now())
	}
	return nil
}
