package jar

import (
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
)

// The limits are Chromium's, near enough.
const (
	maxPerSite = 180
	maxInAll   = 3000
)

// insert adds, replaces or deletes a cookie, unless one that it would displace
// is better protected than its source.
func (j *Jar) insert(c *cookie, secureSource, script bool, now time.Time) {
	site := policy.RegistrableDomain(c.Domain)
	j.remove(site, func(old *cookie) bool { return old.expired(now) })
	replaced := -1
	for i, old := range j.sites[site] {
		if old.Name != c.Name || old.Partition != c.Partition {
			continue
		}
		if !secureSource && old.Secure && pathMatches(c.Path, old.Path) && (domainMatches(c.Domain, old.Domain) || domainMatches(old.Domain, c.Domain)) {
			return
		}
		if old.Domain == c.Domain && old.HostOnly == c.HostOnly && old.Path == c.Path {
			if script && old.HTTPOnly {
				return
			}
			replaced = i
		}
	}
	j.revision++
	if j.sites == nil {
		j.sites = map[string][]*cookie{}
	}
	if replaced >= 0 {
		if old := j.sites[site][replaced]; old.Value == c.Value {
			c.Created = old.Created // a new value starts laxPostWindow again, as in Chromium
		}
		j.sites[site][replaced] = c
	} else {
		j.sites[site] = append(j.sites[site], c)
		j.count++
	}
	if c.expired(now) {
		j.remove(site, func(other *cookie) bool { return other == c })
	}
	if len(j.sites[site]) > maxPerSite {
		j.evict(j.sites[site], now)
	}
	if j.count > maxInAll {
		all := make([]*cookie, 0, j.count)
		for _, cookies := range j.sites {
			all = append(all, cookies...)
		}
		j.evict(all, now)
	}
}

// evict removes the candidate that matters least. HttpOnly cookies go last, so
// script that floods the jar loses its own cookie before it touches one.
func (j *Jar) evict(candidates []*cookie, now time.Time) {
	rank := func(c *cookie) int {
		switch {
		case c.expired(now):
			return 0
		case c.HTTPOnly:
			return 3
		case c.Secure:
			return 2
		default:
			return 1
		}
	}
	victim := slices.MinFunc(candidates, func(a, b *cookie) int {
		if order := rank(a) - rank(b); order != 0 {
			return order
		}
		return a.Used.Compare(b.Used)
	})
	j.remove(policy.RegistrableDomain(victim.Domain), func(c *cookie) bool { return c == victim })
}

func (j *Jar) remove(site string, unwanted func(*cookie) bool) {
	before := len(j.sites[site])
	kept := slices.DeleteFunc(j.sites[site], unwanted)
	j.count -= before - len(kept)
	if len(kept) == 0 {
		delete(j.sites, site)
	} else {
		j.sites[site] = kept
	}
}

// Remove deletes the cookies for which unwanted is true.
func (j *Jar) Remove(unwanted func(Foreign) bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.revision++
	for site := range j.sites {
		j.remove(site, func(c *cookie) bool {
			return unwanted(Foreign{Name: c.Name, Domain: c.Domain, Path: c.Path, HostOnly: c.HostOnly, Partition: c.Partition})
		})
	}
}
