package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

func TestReportAndApprovalInChromium(t *testing.T) {
	t.Parallel()
	const markup = `</title></script><img src=x onerror="document.title='ran'"><b id=planted>`
	browser := startChromium(t)
	reportOfAStrippedReceipt(t, browser)
	stranger, strangerHost := newPlainSite(t)
	var orders atomic.Int32
	site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			orders.Add(1)
		}
		fmt.Fprintf(out, `<title>%s</title><link rel=stylesheet href=%s/ad.css><form method=post action=/order><input name=note value="%[1]s"><button>Buy</button></form>`,
			html.EscapeString(markup), stranger.URL)
	})
	u := newOperator(t)
	w := &watched{t, u.home, site.URL}
	u.must("open", site.URL+"/?q='&lt;i&gt;"+markup, "--confirm", "--budget-requests", "50")
	u.run("navigate", "data:text/html,"+markup)
	u.run("click", "[title='"+markup+"']")

	// A person denies one order in the live view, and approves the next.
	browser.call("Page.navigate", params{"url": w.view()}, nil)
	for sent, button := range []string{"#held button:not(.approve)", "#held .approve"} {
		w.expect("awaiting-approval", "click", "button")
		browser.await(fmt.Sprintf(`document.querySelector("#held dd")?.textContent == %q && !document.querySelector(".approve").disabled`, markup))
		browser.clickOn(button)
		browser.await(`!document.querySelector("#held article")`)
		if u.must("text"); int(orders.Load()) != sent {
			t.Fatalf("after %s, %d orders were sent", button, orders.Load())
		}
	}
	u.must("lock")
	u.must("close")

	report := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(report, []byte(w.run("audit", "--format", "html")), 0o600); err != nil {
		t.Fatal(err)
	}
	browser.call("Page.navigate", params{"url": "file://" + report}, nil)
	browser.await(`document.querySelector("#verdict h2")?.textContent == "Unbroken, sealed and signed" && filters.oninput != null`)
	var page struct {
		Text, Hosts, Title string
		Planted, Fetched   int
	}
	_ = json.Unmarshal(browser.await(`({text: timeline.innerText, hosts: hosts.innerText, title: document.title,
		planted: document.querySelectorAll("img, #planted, i, a").length, fetched: performance.getEntriesByType("resource").length})`), &page)
	if page.Planted+page.Fetched > 0 || !strings.HasPrefix(page.Title, "Session s_") || !strings.Contains(page.Hosts, strangerHost) {
		t.Errorf("the report is %+v", page)
	}
	for _, text := range []string{markup + " · " + site.URL, "&lt;i&gt;%3C/title%3E", "data:text/html,</title></script><img", "by view"} {
		if !strings.Contains(page.Text, text) {
			t.Errorf("the timeline lacks %s:\n%s", text, page.Text)
		}
	}

	shown := `[...timeline.querySelectorAll("ul > li")].filter(row => row.checkVisibility()).map(row => row.innerText)`
	browser.await(`(filters.scrollIntoView(), true)`)
	browser.clickOn("[value=write]")
	browser.await(`(rows => rows.length == 1 && rows[0].includes("POST ` + site.URL + `/order"))(` + shown + `)`)
	browser.await(`([...hosts.querySelectorAll("button")].find(host => host.textContent == "` + strangerHost + `").click(), true)`)
	browser.await(`(rows => rows.length == 2 && rows.every(row => row.startsWith("refused")))(` + shown + `)`)

	// The developer tools' own importer, which their Network panel calls, takes the HAR. The page is only
	// a file of theirs, since their front end would start up in a tab that has nothing for it to inspect.
	browser.call("Page.navigate", params{"url": "devtools://devtools/bundled/models/har/har.js"}, nil)
	imported := string(browser.await(`import(location.href).then(({HARFormat, Importer}) => Importer.Importer
		.requestsFromHARLog(new HARFormat.HARRoot(` + w.run("audit", "--format", "har") + `).log).map(r => [r.statusCode, r.requestMethod, r.url()].join(" ")), () => null)`))
	if !strings.Contains(imported, `"200 POST `+site.URL+`/order"`) || !strings.Contains(imported, `"0 GET `+stranger.URL+`/ad.css"`) {
		t.Errorf("the developer tools have %s", imported)
	}
}

// reportOfAStrippedReceipt reads the report of a busy session whose receipt has lost its signature, and then a line.
func reportOfAStrippedReceipt(t *testing.T, browser *chromium) {
	u := newOperator(t, "H5I_SECRET_PIN=correct-horse")
	down := httptest.NewServer(nil)
	down.Close()
	site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprint(out, "<!doctype html>")
		for i := 0; r.URL.RequestURI() == "/" && i < 30; i++ {
			fmt.Fprintf(out, `<link rel=stylesheet href=/sheet%d.css>`, i)
		}
		fmt.Fprintf(out, `<form action=/find><input name=q value=lamp><button id=find>Find</button></form>
			<form method=post action=%s><button id=pay>Pay</button></form>`, down.URL)
	})
	w := &watched{t, u.home, site.URL}
	downHost := strings.TrimPrefix(down.URL, "http://")
	u.must("open", site.URL, "--allow", downHost, "--secret", "PIN")
	u.must("click", "#find")
	u.run("click", "#pay")
	u.must("take")
	var status struct{ Receipt string }
	_ = json.Unmarshal([]byte(u.must("status").output), &status)
	u.must("close")
	signed, _ := os.ReadFile(status.Receipt)
	stripped := regexp.MustCompile(`,"key":"[^}]*`).ReplaceAllString(string(signed), "")
	show := func(receipt string) {
		file := filepath.Join(t.TempDir(), "receipt")
		browser.must(os.WriteFile(file, []byte(receipt), 0o600))
		browser.must(os.WriteFile(file+".html", []byte(w.run("audit", file, "--format", "html")), 0o600))
		browser.call("Page.navigate", params{"url": "file://" + file + ".html"}, nil)
	}

	show(stripped)
	browser.await(`document.querySelector("#verdict.warn h2")?.textContent.includes("not signed") && filters.oninput != null`)
	const table = `[...hosts.rows].slice(1).map(row => [...row.cells].slice(1).map(cell => cell.textContent).join()).join(" ")`
	browser.await(table + ` == "32,,,1, ,1,,,"`) // reached, no answer, cached, sent data, refused
	browser.await(`/1handovers to a person1secrets granted/.test(document.querySelector(".figures").textContent)`)
	browser.await(`document.querySelector(".facts").textContent.includes("secrets grantedPIN")`)
	const shown = `[...timeline.querySelectorAll("li[data-kind]")].filter(row => row.checkVisibility() && /sheet/.test(row.textContent))`
	browser.await(shown + `.length == 10 && document.querySelector("summary").textContent.startsWith("20 more")`)
	browser.await(`(words.value = "sheet", filters.oninput(), ` + shown + `.length == 30)`)

	show(strings.Replace(stripped, "q=lamp", "q=desk", 1))
	browser.await(`document.querySelector("#unproven")?.innerText.includes("q=desk") && !timeline.innerText.includes("q=desk")`)
}
