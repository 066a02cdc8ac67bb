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
	"github.com/chromedp/chromedp/remote"
)

var site, folder = os.Getenv("SITE"), os.Getenv("FOLDER")

type tab struct {
	*testing.T
	ctx context.Context
}

func open(t *testing.T, path string) tab {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = remote.NewAllocator(ctx, os.Getenv("ENDPOINT"))
	t.Cleanup(cancel)
	ctx, cancel = NewContext(ctx)
	t.Cleanup(cancel)
	opened := tab{t, ctx}
	opened.do(Navigate(site + path))
	return opened
}

func (t tab) do(steps ...Action[Void]) {
	t.Helper()
	if err := Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func get[T any](t tab, action Action[T]) T {
	t.Helper()
	value, err := Run(t.ctx, action)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func call[P, R any](t tab, command cdp.Command[P, R], params P) R {
	t.Helper()
	result, err := Call(t.ctx, command, params)
	if err != nil {
		t.Error(err)
	}
	return result
}

// once answers the next event of a kind in the background.
func once[E any](t tab, event cdp.Event[E], answer func(E) (isDone bool)) {
	events := Events(t.ctx, event)
	go func() {
		for told, err := range events {
			if err != nil || answer(told) {
				return
			}
		}
	}()
}

func (t tab) shows(text string) {
	t.Helper()
	get(t, Poll[bool]("document.querySelector('#out').textContent === '"+text+"'"))
}

func (t tab) submit(want string) {
	t.Helper()
	if _, err := RunResponse(t.ctx, Click(ID("send"))); err != nil {
		t.Fatal(err)
	}
	if text := get(t, Text(CSS("pre"))); !strings.Contains(text, want) {
		t.Errorf("the server got %q, want %q", text, want)
	}
}

func TestLocatorsWaitingAndForms(t *testing.T) {
	shop := open(t, "/")
	shop.do(Click(Search(`//button[text()="Later"]`)), WaitVisible(CSS("#out b")))
	shop.do(Navigate(site+"/form"), SendKeys(ID("name"), "Ada"), Click(ID("gift")), SetValue(ID("size"), "L"))
	shop.do(SetAttributeValue(ID("name"), "name", "who"))
	shop.submit("who=Ada&gift=on&size=L")
}

func TestFrames(t *testing.T) {
	outer := open(t, "/frames")
	inside := FromNode(get(outer, Nodes(CSS("iframe")))[0])
	outer.do(SendKeys(CSS("#name"), "inside", inside))
	if value := get(outer, Value(CSS("#name"), inside)); value != "inside" {
		t.Errorf("the field has %q", value)
	}
}

func TestPopupsDialogsAndRouting(t *testing.T) {
	shop := open(t, "/")
	once(shop, page.JavascriptDialogOpening, func(dialog page.EventJavascriptDialogOpening) bool {
		call(shop, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true, PromptText: dialog.Message})
		return true
	})
	shop.do(Click(ID("ask")))
	shop.shows("Name?")

	once(shop, fetch.RequestPaused, func(paused fetch.EventRequestPaused) bool {
		call(shop, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: paused.RequestID, ResponseCode: 200, Body: []byte("made up")})
		return true
	})
	call(shop, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*/api"}}})
	shop.do(Click(ID("load")))
	shop.shows("made up")

	opened := WaitNewTarget(shop.ctx, func(info *target.Info) bool { return info.URL != "" })
	shop.do(Click(ID("popup")))
	ctx, cancel := NewContext(shop.ctx, WithTargetID(<-opened))
	defer cancel()
	tab{t, ctx}.do(WaitVisible(CSS("button")))
}

func TestFilesCookiesAndScreenshots(t *testing.T) {
	shop, saved := open(t, "/"), make(chan string, 1)
	once(shop, browser.DownloadProgress, func(progress browser.EventDownloadProgress) bool {
		if progress.State == "completed" {
			saved <- folder + "/" + progress.GUID
		}
		return progress.State == "completed"
	})
	call(shop, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allowAndName", DownloadPath: folder, EventsEnabled: new(true)})
	shop.do(Click(ID("file")))
	path := <-saved
	shop.do(Navigate(site+"/upload"), SetUploadFiles(ID("file"), []string{path}))
	shop.submit("a,b")

	shop.do(Navigate(site + "/login"))
	if cookies := call(shop, network.GetCookies, network.GetCookiesParams{}).Cookies; len(cookies) != 1 || !cookies[0].HTTPOnly {
		t.Errorf("the cookies are %v", cookies)
	}
	shop.do(Navigate(site + "/green"))
	if err := os.WriteFile(folder+"/chromedp.png", get(shop, CaptureScreenshot()), 0o600); err != nil {
		t.Fatal(err)
	}
}
