package session

import (
	"context"
	"net/http"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/pageverb"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/robots"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// Read is what came of one URL of read.
type Read struct {
	Answer  []byte
	Failure *verb.Error
	Found
}

// Found is what a read learns besides its answer.
type Found struct {
	// RetryAfter is set if the page's server turned it away, and said for how long.
	RetryAfter *time.Duration
	// CrawlDelay is that of the origin's robots.txt.
	CrawlDelay time.Duration
	// Sitemap is the content of one that was asked for with --list.
	Sitemap []byte
}

// Read is Perform in tabs that last only for this verb, so that several can run at once.
// stdin is the document that "-" stands for.
func (s *Session) Read(ctx context.Context, command verb.Command, stdin []byte) (read Read) {
	d := s.deskApart()
	defer d.tabs.Close()
	d.stdin = stdin
	read.Answer, read.Failure = s.perform(ctx, d, command, (*turn).beginRun)
	read.Found = d.found
	return read
}

func (s *Session) deskApart() *desk {
	if s.deskTaken.Swap(true) {
		return s.newDesk()
	}
	return s.desk // whose renderer has a head start
}

// readPage is the part of read that passes the gate, once for each URL.
func readPage(t *turn) error {
	if t.Plan.Lasts() {
		return t.Verb.Usage("read runs without a session")
	}
	t.Answer.Result.Receipt = t.Plan.Dir.Receipt()
	var err error
	switch address := t.Args.Text(verb.ArgURLs); {
	case t.Args.Has(verb.ArgList):
		return t.fetchSitemap(t.Args.Text(verb.ArgList))
	case address == verb.StandardInput:
		t.Files = []wire.File{{Type: "text/html", Data: t.desk.stdin}}
		err = t.Page.ShowHTML(t.desk.stdin)
	default:
		if err = t.obeyRobots(address); err == nil {
			err = pageverb.Navigate(&t.Turn)
		}
	}
	t.noteCaveats()
	if err != nil {
		return err
	}
	return pageverb.Read(&t.Turn)
}

// getOwn fetches something that h5i reads by itself, as it would a page.
func (t *turn) getOwn(u *policy.URL) (*tab.Response, *verb.Error) {
	request := wire.Request{Method: http.MethodGet, URL: u.String(), Destination: wire.ForDocument}
	return t.Page.Get(&fetch.Request{Request: request})
}

func (t *turn) fetchSitemap(address string) error {
	u, err := policy.ParseInput(address)
	if err != nil {
		return verb.AsError(err, verb.Usage)
	}
	response, failure := t.getOwn(u)
	if failure != nil {
		return failure
	}
	if response.Status != http.StatusOK {
		return verb.Errorf(verb.Network, "the sitemap %s was answered with %s", t.Clean.URL(u), phrase.HTTPStatus(response.Status))
	}
	t.desk.found.Sitemap = response.Body
	return nil
}

// robotsFile is an origin's, which is fetched once.
type robotsFile struct {
	mu    sync.Mutex
	rules *robots.Rules
}

// obeyRobots refuses a page that --robots keeps h5i from.
func (t *turn) obeyRobots(address string) error {
	page, err := policy.ParseInput(address)
	if err != nil || !page.HTTP() || !t.Args.On(verb.ArgRobots) {
		return nil //nolint:nilerr // the navigation says what is wrong with it
	}
	rules, failure := t.robotsRules(page)
	if failure != nil {
		return failure
	}
	t.desk.found.CrawlDelay = rules.Delay
	switch {
	case rules.Unreachable != "":
		return verb.Errorf(verb.Network, "the page was not asked for, since the robots.txt of %s could not be had: %s",
			page.Origin(), rules.Unreachable)
	case !rules.Allows(page.Path() + page.Query()):
		return verb.Errorf(verb.Refused, "the robots.txt of %s disallows this page, and --robots was given", page.Origin())
	}
	return nil
}

func (t *turn) robotsRules(page *policy.URL) (*robots.Rules, *verb.Error) {
	known, _ := t.session.robots.LoadOrStore(page.Origin(), new(robotsFile))
	file := known.(*robotsFile)
	file.mu.Lock()
	defer file.mu.Unlock()
	if file.rules != nil {
		return file.rules, nil
	}
	location, _ := page.Resolve("/robots.txt") // which any http URL can
	switch response, failure := t.getOwn(location); {
	case failure == nil:
		file.rules = robots.FromResponse(response.Status, response.Body)
	case failure.Code == verb.Network || failure.Code == verb.Timeout:
		file.rules = &robots.Rules{Unreachable: verb.Brief(failure)}
	default:
		return nil, failure
	}
	return file.rules, nil
}
