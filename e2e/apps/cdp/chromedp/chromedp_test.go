// Each test must pass whether ENDPOINT is h5i's or Chromium's. FOLDER is one that the browser may read and write.
package chromedp_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	. "github.com/chromedp/chromedp"
)

var site, folder = os.Getenv("SITE"), os.Getenv("FOLDER")

type tab struct {
	*testing.T
	ctx context.Context
}

func open(t *testing.T, path string) tab {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = NewRemoteAllocator(ctx, os.Getenv("ENDPOINT"))
	t.Cleanup(cancel)
	ctx, cancel = NewContext(ctx)
	t.Cleanup(cancel)
	opened := tab{t, ctx}
	opened.run(Navigate(site + path))
	return opened
}

func (t tab) run(actions ...Action) {
	t.Helper()
	if err := Run(t.ctx, actions...); err != nil {
		t.Fatal(err)
	}
}

func (t tab) shows(text string) {
	t.Helper()
	t.run(Poll("document.querySelector('#out').textContent === '"+text+"'", nil))
}

func (t tab) submit(want string) {
	t.Helper()
	var text string
	if _, err := RunResponse(t.ctx, Click("#send", ByQuery)); err != nil {
		t.Fatal(err)
	}
	if t.run(Text("pre", &text, ByQuery)); !strings.Contains(text, want) {
		t.Errorf("the server got %q, want %q", text, want)
	}
}

func TestLocatorsWaitingAndForms(t *testing.T) {
	shop := open(t, "/")
	shop.run(Click(`//button[text()="Later"]`), WaitVisible("#out b", ByQuery))
	shop.run(Navigate(site+"/form"), SendKeys("#name", "Ada", ByQuery), Click("#gift", ByQuery), SetValue("#size", "L", ByQuery))
	shop.submit("name=Ada&gift=on&size=L")
}

func TestFrames(t *testing.T) {
	var frames []*cdp.Node
	var value string
	outer := open(t, "/frames")
	outer.run(Nodes("iframe", &frames, ByQuery))
	outer.run(SendKeys("#name", "inside", ByQuery, FromNode(frames[0])), Value("#name", &value, ByQuery, FromNode(frames[0])))
	if value != "inside" {
		t.Errorf("the field has %q", value)
	}
}

func TestPopupsDialogsAndRouting(t *testing.T) {
	shop := open(t, "/")
	ListenTarget(shop.ctx, func(event any) {
		switch event := event.(type) {
		case *page.EventJavascriptDialogOpening:
			go Run(shop.ctx, page.HandleJavaScriptDialog(true).WithPromptText(event.Message))
		case *fetch.EventRequestPaused:
			go Run(shop.ctx, fetch.FulfillRequest(event.RequestID, 200).WithBody("bWFkZSB1cA=="))
		}
	})
	shop.run(Click("#ask", ByQuery))
	shop.shows("Name?")
	shop.run(fetch.Enable().WithPatterns([]*fetch.RequestPattern{{URLPattern: "*/api"}}), Click("#load", ByQuery))
	shop.shows("made up")

	opened := WaitNewTarget(shop.ctx, func(info *target.Info) bool { return info.URL != "" })
	shop.run(Click("#popup", ByQuery))
	ctx, cancel := NewContext(shop.ctx, WithTargetID(<-opened))
	defer cancel()
	tab{t, ctx}.run(WaitVisible("button", ByQuery))
}

func TestFilesCookiesAndScreenshots(t *testing.T) {
	shop, saved := open(t, "/"), make(chan string, 1)
	ListenTarget(shop.ctx, func(event any) {
		if progress, ok := event.(*browser.EventDownloadProgress); ok && progress.State == browser.DownloadProgressStateCompleted {
			saved <- folder + "/" + progress.GUID
		}
	})
	shop.run(browser.SetDownloadBehavior("allowAndName").WithDownloadPath(folder).WithEventsEnabled(true), Click("#file", ByQuery))
	shop.run(Navigate(site+"/upload"), SetUploadFiles("#file", []string{<-saved}, ByQuery))
	shop.submit("a,b")

	shop.run(Navigate(site+"/login"), ActionFunc(func(ctx context.Context) error {
		cookies, err := network.GetCookies().Do(ctx)
		if len(cookies) != 1 || cookies[0].Value != "ada" || !cookies[0].HTTPOnly {
			t.Errorf("the cookies are %v", cookies)
		}
		return err
	}))
	var picture []byte
	shop.run(Navigate(site+"/green"), CaptureScreenshot(&picture))
	if err := os.WriteFile(folder+"/chromedp.png", picture, 0o600); err != nil {
		t.Fatal(err)
	}
}
