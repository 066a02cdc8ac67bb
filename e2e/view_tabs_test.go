package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestTheViewFollowsTheCurrentTab(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	if err := build(); err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		colour := map[string]string{"/": "blue", "/popup": "lime"}[r.URL.Path]
		fmt.Fprintf(w, `<!doctype html><title>&lt;b>%s</title><body style="background:%[1]s"><a href=/popup target=_blank>Open</a>`, colour)
	}))
	w := &watched{t, t.TempDir(), site.URL}
	t.Cleanup(site.Close)
	t.Cleanup(func() { w.run("close", "--all") })
	w.expect("Loaded a page", "open", site.URL)
	shows := func(colour string) {
		t.Helper()
		browser.await(`String(document.querySelector("canvas")?.getContext("2d").getImageData(900, 600, 1, 1).data) == "` + colour + `"`)
	}
	const blue, lime = "0,0,255,255", "0,255,0,255"

	browser.call("Page.navigate", params{"url": w.view()}, nil)
	shows(blue)
	w.expect("tab t2", "click", "a")
	shows(lime)
	browser.await(`tabs.disabled && tabs.selectedOptions[0]?.text == "t2 <b>lime"`)
	w.expect("/popup", "status")

	browser.clickOn("#take")
	browser.await(`!tabs.disabled`)
	browser.await(`(tabs.value = "t1", tabs.dispatchEvent(new Event("change")))`)
	shows(blue)
	browser.clickOn("#close-tab")
	shows(lime)
	browser.await(`tabs.hidden`)
}
