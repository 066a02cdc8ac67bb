package urllist

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func parsed(text string) (string, error) {
	var found []string
	err := Parse(strings.NewReader(text), Visitor{
		Page:    func(address string) error { found = append(found, address); return nil },
		Sitemap: func(address string) error { found = append(found, "map:"+address); return nil },
	})
	return strings.Join(found, " "), err
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	const a, b = "https://a.example/é?x=1,2&y", "b.example"
	const sitemap = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:i="urn:i"><url><loc>
		https://a.example/é?x=1,2&amp;y </loc><i:image><i:loc>x.png</i:loc></i:image></url><url><loc><![CDATA[b.example]]></loc></url></urlset>`
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(sitemap))
	_ = packer.Close()
	for name, text := range map[string]string{
		"clean":                   a + "\n" + b + "\n",
		"Notepad":                 "\ufeff" + a + "\r\n\r\n" + b,
		"PowerShell":              utf16(a + "\r\n" + b + "\r\n"),
		"old Mac":                 a + "\r" + b + "\r",
		"two files joined":        "\ufeff" + a + "\n\ufeff" + b,
		"comments and spaces":     "\n# mine\n  " + a + "\u00a0\n\t\n\t" + b + " ",
		"one quoted column":       `"` + a + "\"\r\n" + b,
		"one column":              "URL\n" + a + "\n" + b,
		"CSV":                     "Name,Url\nAnn,\"" + a + "\"\nnobody,\n\"Bob, Jr\"," + b,
		"semicolons":              "Link;Name\n" + a + ";Ann\n" + b + ";Bob",
		"titles above":            "sep=;\nReport\nMade: 1.2.2026;\n;\nName;URL\nAnn;" + a + "\nBob;" + b,
		"a Markdown fence":        "```text\n" + a + "\n" + b + "\n```",
		"tabs":                    "name\turl\n\t" + a + "\nBob\t" + b,
		"tabs with no heading":    a + "\tAnn\n" + b + "\tBob",
		"a sitemap":               "\ufeff\n<?xml version='1.0'?>" + sitemap,
		"a sitemap with a bare &": strings.Replace(sitemap, "&amp;", "&", 1),
		"a sitemap in Latin-1":    `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(sitemap, "é", "\xe9", 1),
		"a sitemap in UTF-16":     utf16(`<?xml version="1.0" encoding="UTF-16"?>` + sitemap),
		"a gzipped sitemap":       packed.String(),
	} {
		if got, err := parsed(text); got != a+" "+b || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if got, _ := parsed("<sitemapindex><sitemap><loc>x.xml</loc><lastmod>2026</lastmod></sitemap></sitemapindex>"); got != "map:x.xml" {
		t.Errorf("an index: got %q", got)
	}
	if got, _ := parsed("intranet\nwiki"); got != "intranet wiki" {
		t.Errorf("hosts that look like titles: got %q", got)
	}
	for text, cause := range map[string]string{
		"<!doctype html><html>": "no sitemap", sitemap[:150]: "not a whole sitemap", "PK\x03\x04\x00": "not text",
		strings.Repeat("x", 2<<20): "one URL a line", packed.String()[:40]: "unexpected EOF",
	} {
		if _, err := parsed(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, and not %q", text, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("url,b\n\"a,b")
	f.Add("<urlset><url><loc>a</loc></url></urlset>")
	f.Fuzz(func(_ *testing.T, text string) { _, _ = parsed(text) })
}

// split returns how many pages of each site each shard gets, having checked that every page is in exactly one.
func split(t *testing.T, count int, sites []string) []map[string]int {
	spool, err := NewSpool(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer spool.Close()
	for i, site := range sites {
		_ = spool.Add(Entry{Address: fmt.Sprint(i), Site: site})
	}
	shares, seen := make([]map[string]int, count), map[string]int{}
	for i := range shares {
		shares[i] = map[string]int{}
		_ = Shard{i, count}.Each(spool, func(entry Entry) error {
			shares[i][entry.Site]++
			seen[entry.Address]++
			return nil
		})
	}
	for i := range sites {
		if times := seen[fmt.Sprint(i)]; times != 1 {
			t.Fatalf("page %d of %d is in %d of %d shards", i, len(sites), times, count)
		}
	}
	return shares
}

func TestShardsAreTheSameEverywhere(t *testing.T) {
	pages := func(site string, count int) []string { return slices.Repeat([]string{site}, count) }
	for wanted, sites := range map[string][]string{
		"[map[a:3] map[a:3] map[a:3] map[a:1]]":           pages("a", 10),
		"[map[a:5] map[b:5] map[c:4] map[d:3 e:1]]":       slices.Concat(pages("a", 5), pages("b", 5), pages("c", 4), pages("d", 3), pages("e", 1)),
		"[map[a:6 b:4] map[a:8 c:2] map[a:10] map[a:10]]": slices.Concat(pages("a", 34), pages("b", 4), pages("c", 2)),
	} {
		if got := fmt.Sprint(split(t, 4, sites)); got != wanted {
			t.Errorf("got %s, not %s", got, wanted)
		}
	}
	if got := (Shard{Count: 1000}).byHash("example.com"); got != 0xa379a6f6eeafb9a5%1000 {
		t.Errorf("a small site has moved to shard %d", got)
	}
}

func TestShardsAreBalancedAndKeepSitesTogether(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		count, zipf := 1+random.IntN(6), rand.NewZipf(random, 1.01+random.Float64(), 1, random.Uint64N(800))
		sites, pages := make([]string, 1+random.IntN(1500)), map[string]int{}
		for i := range sites {
			sites[i] = fmt.Sprint(zipf.Uint64())
			pages[sites[i]]++
		}
		fair := len(sites)/count + 1
		for _, share := range split(t, count, sites) {
			load := 0
			for site, got := range share {
				if load += got; got != pages[site] && pages[site] < fair {
					t.Errorf("a site with %d of %d pages is split among %d shards", pages[site], len(sites), count)
				}
			}
			if load > 2*fair+fair/2 {
				t.Errorf("a shard has %d pages, where %d would be fair", load, fair)
			}
		}
	}
}

func TestAnOutputIsCarriedOn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	first := string(Line("a", []byte(`{"ok":true}`+"\n"))) + string(Line("<b>", []byte(`{"ok":false}`+"\n")))
	for _, tail := range []string{"", "{", `{"input":"c","ok":tr`, "\x00\x00"} {
		_ = os.WriteFile(path, []byte(first+tail), 0o600)
		output, err := OpenOutput(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := OpenOutput(path); err != ErrInUse { //nolint:errorlint // it is not wrapped
			t.Errorf("a second writer got %v", err)
		}
		_, _ = output.WriteString("next\n")
		_ = output.Close()
		if now, _ := os.ReadFile(path); string(now) != first+"next\n" || !output.Has("<b>") || output.Has("c") || output.Failed != 1 {
			t.Errorf("after %q: %q", tail, now)
		}
	}
	for _, other := range []string{"https://example.com\n", first + "notes", `{"ok":true}` + "\n"} {
		_ = os.WriteFile(path, []byte(other), 0o600)
		_, err := OpenOutput(path)
		if now, _ := os.ReadFile(path); err == nil || string(now) != other {
			t.Errorf("%q: got %v, and it is now %q", other, err, now)
		}
	}
}
