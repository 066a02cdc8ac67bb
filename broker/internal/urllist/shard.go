package urllist

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxShards keeps the table of large sites small.
const maxShards = 10_000

// Shard is one of several shares of a list.
type Shard struct{ Index, Count int }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(strings.TrimSpace(index))
	n, countErr := strconv.Atoi(strings.TrimSpace(count))
	if indexErr != nil || countErr != nil || i < 0 || i >= n || n > maxShards {
		return Shard{}, fmt.Errorf("takes I/N, such as 0/4 to 3/4: I counts from 0 and is below N, which is at most %d", maxShards)
	}
	return Shard{i, n}, nil
}

// Each visits the shard's entries. What it does depends on nothing but the list, so every machine splits that alike.
func (s Shard) Each(list *Spool, visit func(Entry) error) error {
	large, err := findLarge(list, 16*s.Count)
	if err != nil {
		return err
	}
	loads := make([]int64, s.Count)
	if err := list.Each(func(entry Entry) error {
		if site := large[entry.Site]; site != nil {
			site.pages++
		} else {
			loads[s.byHash(entry.Site)]++
		}
		return nil
	}); err != nil {
		return err
	}
	s.place(large, loads, list.count)
	return list.Each(func(entry Entry) error {
		site := large[entry.Site]
		if site == nil && s.byHash(entry.Site) != s.Index || site != nil && !site.nextIsOurs() {
			return nil
		}
		if site != nil {
			entry.Sharers = site.sharers
		}
		return visit(entry)
	})
}

func (s Shard) byHash(site string) int {
	sum := sha256.Sum256([]byte(site))
	return int(binary.BigEndian.Uint64(sum[:]) % uint64(s.Count)) //nolint:gosec // below the count
}

// largeSite is one with enough pages to unbalance the shards, if chance placed it.
type largeSite struct {
	name     string
	pages    int64
	sharers  int
	from, to int64 // the run of its pages that is this shard's
	seen     int64
}

func (site *largeSite) nextIsOurs() bool {
	site.seen++
	return site.from < site.seen && site.seen <= site.to
}

// findLarge returns at most so many sites, among them each with over that fraction of the pages (Misra and Gries, 1982).
func findLarge(list *Spool, most int) (map[string]*largeSite, error) {
	counts := map[string]int64{}
	err := list.Each(func(entry Entry) error {
		if counts[entry.Site]++; len(counts) > most {
			for name := range counts {
				counts[name]--
			}
			maps.DeleteFunc(counts, func(_ string, count int64) bool { return count == 0 })
		}
		return nil
	})
	large := map[string]*largeSite{}
	for name := range counts {
		large[name] = &largeSite{name: name}
	}
	return large, err
}

// place gives each large site to the shard with the least work. Only one that is far above a fair share is split.
func (s Shard) place(large map[string]*largeSite, loads []int64, total int64) {
	fair := (total + int64(s.Count) - 1) / int64(s.Count)
	sites := slices.SortedFunc(maps.Values(large), func(a, b *largeSite) int {
		return cmp.Or(cmp.Compare(b.pages, a.pages), strings.Compare(a.name, b.name))
	})
	isSplit := func(site *largeSite) bool { return site.pages > fair+fair/2 }
	give := func(site *largeSite, pages func(load int64) int64) {
		for placed := int64(0); placed < site.pages; site.sharers++ {
			idlest := slices.Index(loads, slices.Min(loads))
			share := min(site.pages-placed, pages(loads[idlest]))
			if idlest == s.Index {
				site.from, site.to = placed, placed+share
			}
			loads[idlest] += share
			placed += share
		}
	}
	for _, site := range sites {
		if !isSplit(site) {
			give(site, func(int64) int64 { return site.pages })
		}
	}
	// While pages are left some shard is below the fair share, and once it is filled it is not chosen again.
	for _, site := range sites {
		if isSplit(site) {
			give(site, func(load int64) int64 { return fair - load })
		}
	}
}
