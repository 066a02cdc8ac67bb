package main

import (
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// referencePrefix marks a folder or a test as one of https://web-platform-tests.org/writing-tests/reftests.html.
const referencePrefix = "ref:"

// sampledFolders have too many reference tests to run them all. One file in sampleSize runs, chosen by its name alone.
var sampledFolders = []string{"css/CSS2/", "css/css-text/", "css/css-grid/"}

const sampleSize = 10

// reference is a page that a test must look like, or must not.
type reference struct {
	address    string // from the root of the checkout
	mustDiffer bool
}

// referenceTest is what a page's head says about comparing it.
type referenceTest struct {
	references []reference
	fuzzy      []string
}

func isInSample(name string) bool {
	isSampled := slices.ContainsFunc(sampledFolders, func(folder string) bool { return strings.HasPrefix(name, folder) })
	return !isSampled || crc32.ChecksumIEEE([]byte(name))%sampleSize == 0
}

// listReferenceTests returns those under a folder. A file that is named by itself runs even if it is outside the sample.
func (s *site) listReferenceTests(folder string) (tests []string, err error) {
	err = fs.WalkDir(s.files, folder, func(name string, entry fs.DirEntry, err error) error {
		isPage := slices.Contains([]string{".html", ".htm", ".xht", ".xhtml", ".svg"}, path.Ext(name))
		// A test of printing needs pages, which h5i does not make.
		if err != nil || entry.IsDir() || !isPage || helperPath.MatchString(name) || strings.Contains(name, "-print.") {
			return err
		}
		if name != folder && !isInSample(name) {
			return nil
		}
		source, err := s.read(name)
		if len(readReferenceTest(name, source).references) > 0 {
			tests = append(tests, referencePrefix+name)
		}
		return err
	})
	return tests, err
}

func readReferenceTest(name, source string) (test referenceTest) {
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		tokens.NextIsNotRawText() // in XHTML, a script or a title can close itself
		token, attributes := tokens.Token(), map[string]string{}
		for _, a := range token.Attr {
			attributes[a.Key] = strings.TrimSpace(a.Val)
		}
		rel := attributes["rel"]
		switch {
		case strings.HasSuffix(token.Data, "link") && (rel == "match" || rel == "mismatch"):
			test.references = append(test.references, reference{resolve(name, attributes["href"]), rel == "mismatch"})
		case strings.HasSuffix(token.Data, "meta") && attributes["name"] == "fuzzy":
			test.fuzzy = append(test.fuzzy, attributes["content"])
		}
	}
	return test
}

func resolve(from, href string) string {
	address, err := (&url.URL{Path: "/" + from}).Parse(href)
	if err != nil {
		return href
	}
	return strings.TrimPrefix(address.String(), "/")
}

// difference is how two pictures differ: by how much in one channel at most, and in how many pixels.
type difference struct{ channel, pixels int }

// tolerance is the range of differences that counts as a match.
type tolerance struct{ least, most difference }

var fuzzyRange = regexp.MustCompile(`^\s*(?:(\w+)\s*=)?\s*(\d+)\s*(?:-\s*(\d+))?\s*$`)

// toleranceFor reads the fuzzy metadata, such as "ref.html:maxDifference=0-2;totalPixels=0-300".
func (test referenceTest) toleranceFor(name string, against reference) (allowed tolerance) {
	for _, content := range test.fuzzy {
		if i := strings.LastIndexByte(content, ':'); i >= 0 {
			if resolve(name, content[:i]) != against.address {
				continue
			}
			content = content[i+1:]
		}
		for i, part := range strings.Split(content, ";") {
			match := fuzzyRange.FindStringSubmatch(part)
			if match == nil {
				continue
			}
			least, _ := strconv.Atoi(match[2])
			most, err := strconv.Atoi(match[3])
			if err != nil {
				most = least
			}
			if match[1] == "maxDifference" || match[1] == "" && i == 0 {
				allowed.least.channel, allowed.most.channel = least, most
			} else {
				allowed.least.pixels, allowed.most.pixels = least, most
			}
		}
	}
	return allowed
}

func (t tolerance) admits(d difference) bool {
	if d.pixels == 0 && (t.least.pixels == 0 || t.least.channel == 0) {
		return true
	}
	return t.least.channel <= d.channel && d.channel <= t.most.channel && t.least.pixels <= d.pixels && d.pixels <= t.most.pixels
}

func differenceOf(a, b image.Image) (d difference) {
	area := a.Bounds().Union(b.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			r1, g1, b1, _ := a.At(x, y).RGBA()
			r2, g2, b2, _ := b.At(x, y).RGBA()
			if apart := max(distance(r1, r2), distance(g1, g2), distance(b1, b2)); apart > 0 {
				d.channel = max(d.channel, apart)
				d.pixels++
			}
		}
	}
	return d
}

func distance(a, b uint32) int { return int(max(a, b)>>8) - int(min(a, b)>>8) }

// runReferenceTest passes a page that looks like one of its matches, if it has any, and like none of its mismatches.
func (b browser) runReferenceTest(session, name string) (result, error) {
	source, err := b.site.read(name)
	if err != nil {
		return result{}, err
	}
	test := readReferenceTest(name, source)
	got, err := b.picture(session, name)
	if err != nil {
		return result{}, err
	}
	outcome, matched := subtest{Name: "picture"}, false
	for _, against := range test.references {
		want, err := b.picture(session, against.address)
		if err != nil {
			return result{}, err
		}
		d, err := compareFiles(got, want)
		if err != nil {
			return result{}, err
		}
		switch alike := test.toleranceFor(name, against).admits(d); {
		case against.mustDiffer && alike:
			return result{Subtests: []subtest{{Name: outcome.Name, Failure: "looks like " + against.address}}}, nil
		case against.mustDiffer || matched:
		case alike:
			outcome.Failure, matched = "", true
		default:
			outcome.Failure = fmt.Sprintf("%d pixels differ from %s, by up to %d", d.pixels, against.address, d.channel)
		}
	}
	return result{Subtests: []subtest{outcome}}, nil
}

// untilReady waits for a page that says that it is not yet to be drawn.
const untilReady = `(async () => {
	const root = document.documentElement, frame = () => new Promise(requestAnimationFrame);
	await document.fonts.ready;
	await frame();
	root.dispatchEvent(new Event("TestRendered", { bubbles: true }));
	for (let i = 0; i < 600 && root.classList.contains("reftest-wait"); i++) await frame();
	return !root.classList.contains("reftest-wait");
})()`

// picture returns the file with a page's screenshot. Many tests share a reference, which is drawn once.
func (b browser) picture(session, address string) (file string, err error) {
	file = filepath.Join(b.pictures, session+"_"+url.QueryEscape(strings.ReplaceAll(address, "/", "_"))+".png")
	if _, drawn := b.drawn.Load(file); drawn {
		return file, nil
	}
	// A session costs more than most of these pages, so one is opened only if the last has failed.
	if _, err = b.verb(session, "navigate", b.site.addressOf(address)); err != nil {
		if err = b.open(session, address); err != nil {
			return "", err
		}
	}
	if source, _ := b.site.read(address); strings.Contains(source, "reftest-wait") {
		ready, err := b.verb(session, "eval", untilReady)
		if err != nil {
			return "", err
		}
		if string(ready) != "true" {
			return "", fmt.Errorf("%s keeps its class reftest-wait", address)
		}
	}
	if _, err = b.verb(session, "screenshot", "--out", file); err == nil {
		b.drawn.Store(file, true)
	}
	return file, err
}

func compareFiles(a, b string) (difference, error) {
	var pictures [2]image.Image
	var contents [2]string
	for i, name := range [...]string{a, b} {
		data, err := os.ReadFile(name)
		if err != nil {
			return difference{}, err
		}
		contents[i] = string(data)
	}
	if contents[0] == contents[1] {
		return difference{}, nil
	}
	for i, content := range contents {
		var err error
		if pictures[i], err = png.Decode(strings.NewReader(content)); err != nil {
			return difference{}, err
		}
	}
	return differenceOf(pictures[0], pictures[1]), nil
}
