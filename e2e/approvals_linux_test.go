package e2e

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"h5i.dev/h5i/broker"
)

// till is a shop whose payments end in every way, with a person who answers for them in Chromium.
type till struct {
	*consoleTab
	u          *operator
	site       *witness
	down       string
	slowAnswer chan struct{}
	front      frontDesk
}

// frontDesk is where the parts of approvals are, in the view or in the console.
type frontDesk struct{ card, approve, deny, outcome, problem string }

var (
	viewDesk    = frontDesk{"#held article", "#held .approve", "#held .deny", "#outcomes div", "#problem"}
	consoleDesk = frontDesk{".approval", ".approval .primary", ".approval .danger", ".outcomes li", ".notice.bad"}
)

const tillPage = `<!doctype html><title>Till</title><h1>Pay</h1>
	<script>function pay(to, body = {amount: 20}) { fetch(to, {method: "POST", body: JSON.stringify(body)}).catch(() => {}) }</script>
	<form method=post action=/away><input name=amount value=20><button id=away>Pay and leave</button></form>
	<form method=post action=/slow><input name=amount value=20><button id=slow>Pay slowly</button></form>`

func TestApprovalsInChromium(t *testing.T) {
	t.Parallel()
	c := openConsole(t)
	down := httptest.NewServer(nil)
	down.Close()
	for _, front := range []struct {
		name string
		desk frontDesk
	}{{"view", viewDesk}, {"console", consoleDesk}} {
		for _, part := range []struct {
			name string
			test func(*till)
		}{{"outcomes", tillOutcomes}, {"cards", tillCards}} {
			t.Run(front.name+"/"+part.name, func(t *testing.T) {
				c.t = t
				part.test(openTill(c, front.desk, down.URL))
			})
		}
	}
	t.Run("login behind MCP", func(t *testing.T) {
		c.t = t
		loginAndPayBehindMCP(c)
	})
}

func openTill(c *consoleTab, front frontDesk, down string) *till {
	p := &till{consoleTab: c, u: &operator{t: c.t, home: c.dir + "/state"}, down: down, slowAnswer: make(chan struct{}), front: front}
	p.site = newWitness(c.t, func(out http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		switch r.URL.Path {
		case "/away":
			http.Redirect(out, r, "http://bank.invalid/thanks", http.StatusSeeOther)
		case "/drop":
			panic(http.ErrAbortHandler)
		case "/slow":
			select {
			case <-p.slowAnswer:
			case <-r.Context().Done():
			}
		}
		_, _ = io.WriteString(out, tillPage)
	})
	p.u.must("open", p.site.URL, "--new", "--eval", "--confirm", "--allow", down, "--budget-requests", "7")
	c.t.Cleanup(func() { p.u.run("close", "--all") })
	address := c.url + "#/approvals"
	if front == viewDesk {
		address = (&watched{c.t, p.u.home, p.site.URL}).view()
	}
	c.call("Page.navigate", params{"url": address}, nil)
	return p
}

// pay has the page's script ask for a payment.
func (p *till) pay(arguments string) {
	if r := p.u.run("eval", "pay("+arguments+")"); r.Error.Code != "awaiting-approval" {
		p.t.Fatal(r.output)
	}
}

func (p *till) approve() { p.follow(p.front.approve, "Approve") }

// says waits for the latest outcome to have some words.
func (p *till) says(words ...string) {
	p.t.Helper()
	wanted, _ := json.Marshal(words)
	p.await(fmt.Sprintf(`%s.every(words => document.querySelector(%q)?.textContent.includes(words))`, wanted, p.front.outcome))
}

func (p *till) cards(count int) {
	p.t.Helper()
	p.await(fmt.Sprintf(`document.querySelectorAll(%q).length == %d`, p.front.card, count))
}

func tillOutcomes(p *till) {
	p.pay(`"` + p.down + `/pay"`)
	p.approve()
	p.says("was not sent", "refused the connection")
	if p.front == consoleDesk {
		p.shows("#toast", "was not sent")
	}

	p.u.run("click", "#away")
	p.approve()
	p.says("was sent, and the server answered 303", "Do not repeat", "redirect was not followed: bank.invalid")
	p.await(`!/refused/.test(document.querySelector("#notes, #toast").textContent)`)

	p.u.run("click", "#slow")
	p.approve()
	p.u.await("the slow payment", func() bool { return p.site.count("/slow") == 1 })
	p.await(fmt.Sprintf(`!document.querySelector(%q)`, p.front.deny+":enabled"))
	p.says("/slow", "no answer has come yet")
	p.cards(0)
	close(p.slowAnswer)
	p.says("/slow", "the server answered 200")

	p.pay(`"/drop"`)
	p.approve()
	p.says("/drop", "may have arrived")

	p.pay(`"/late"`)
	p.u.must("eval", `for (let i = 0; i < 2; i++) fetch("/spend" + i)`)
	p.approve()
	p.says("/late", "was not sent: the budget is spent")
	p.picture("outcomes")
	if got := fmt.Sprint(p.site.count("/away"), p.site.count("/slow"), p.site.count("/drop"), p.site.count("/late")); got != "1 1 1 0" {
		p.t.Errorf("the payments arrived %s times", got)
	}
}

func tillCards(p *till) {
	// Neither half of a double click answers the card that has moved up, however the system counts it.
	p.pay(`"/1"); pay("/2"); pay("/3"`)
	p.cards(3)
	for i, secondCount := range []int{2, 1} {
		p.await(fmt.Sprintf(`document.querySelector(%q)`, p.front.approve+":enabled"))
		p.doubleClick(p.front.deny, secondCount, func() { p.cards(2 - i) })
		p.await(fmt.Sprintf(`document.querySelector(%q)`, p.front.approve+":enabled"))
		p.cards(2 - i)
	}
	p.u.must("lock", "--offline")
	p.approve()
	p.says("was not sent: the session is locked")

	p.u.must("open", p.site.URL, "--new", "--eval", "--confirm")
	if p.front == viewDesk {
		p.call("Page.navigate", params{"url": (&watched{p.t, p.u.home, p.site.URL}).view()}, nil)
	}
	p.pay(`"/long", Object.fromEntries(Array.from({length: 53}, (_, i) => ["field" + i, i]))`)
	p.shows(p.front.card+" dd", "3 further fields are not shown")
	p.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].every(part => part.scrollHeight <= part.clientHeight + 2)`, p.front.card+" dl"))
	p.picture("long")

	// A new card is announced at the far end of the page too.
	p.await(`(document.querySelectorAll("html, body > aside").forEach(part => part.scrollTop = 1e6), true)`)
	p.u.must("eval", `for (let i = 0; i < 120; i++) fetch("http://ads.invalid/" + i).catch(() => {})`)
	p.pay(`"/new"`)
	p.await(`(alarm => alarm.textContent == "2 waiting for you" && document.title.startsWith("(2)") &&
		(box => document.elementFromPoint(box.x + box.width/2, box.y + box.height/2))(alarm.getBoundingClientRect()) == alarm)(waiting)`)
	if p.front == viewDesk {
		p.shows("#refusals", "(120 refused)")
	}

	pid := p.u.must("status").BrokerPID
	p.must(syscall.Kill(pid, syscall.SIGSTOP))
	defer syscall.Kill(pid, syscall.SIGCONT) //nolint:errcheck // it has gone, unless the test has failed
	p.shows(p.front.problem, "broker does not answer")
	isDead := fmt.Sprintf(`!document.querySelector(%q)`, p.front.card+" button:enabled")
	p.await(isDead + ` && !document.body.innerText.includes("Nothing waits")`)
	p.picture("silent")
	p.must(syscall.Kill(pid, syscall.SIGCONT))
	p.await(fmt.Sprintf(`document.querySelector(%q) && !document.querySelector(%q)?.textContent`, p.front.approve+":enabled", p.front.problem))

	p.must(syscall.Kill(pid, syscall.SIGKILL))
	p.await(isDead + ` && (!waiting.textContent || waiting.hidden)`)
	if p.site.count("/1")+p.site.count("/2")+p.site.count("/3")+p.site.count("/long")+p.site.count("/new") > 0 {
		p.t.Errorf("a payment arrived: %v", p.site.seen)
	}
}

// loginAndPayBehindMCP has a person log in over HTTPS, hand back with a double click, and approve what the agent then asks for.
func loginAndPayBehindMCP(c *consoleTab) {
	var payments atomic.Int32
	site := httptest.NewTLSServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		_, noCookie := r.Cookie("sid")
		switch out.Header().Set("Content-Type", "text/html; charset=utf-8"); {
		case r.PostFormValue("pass") == loginPassword:
			out.Header().Set("Set-Cookie", "sid=7; HttpOnly; Secure")
			http.Redirect(out, r, "/account", http.StatusSeeOther)
		case noCookie != nil:
			fmt.Fprint(out, `<form method=post action=/session><input name=pass type=password style="width: 90vw; height: 90vh"></form>`)
		case r.Method == http.MethodPost:
			fmt.Fprint(out, "Paid ", payments.Add(1))
		default:
			fmt.Fprint(out, `<h1>Your account</h1><form method=post action=/pay><input name=amount value=20><button>Pay</button></form>`)
		}
	}))
	defer site.Close()
	authority := filepath.Join(c.t.TempDir(), "authority.pem")
	c.must(os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600))
	u := &operator{c.t, c.dir + "/state", []string{"SSL_CERT_FILE=" + authority}}
	agent := u.stdio("--allow", site.URL, "--confirm")
	call := throughTools(c.t, agent, agent)
	tool := func(wanted, name string, arguments params) {
		c.t.Helper()
		if _, said := call(broker.Verb{Name: name}, arguments); !strings.Contains(said, wanted) || strings.Contains(said, "Tr0ub4") {
			c.t.Fatalf("%s: wanted %q, got %s", name, wanted, said)
		}
	}
	tool("Loaded a page", "open", params{"url": site.URL})
	var list struct{ Sessions []struct{ Session string } }
	_ = json.Unmarshal([]byte(u.must("list").output), &list)
	id := list.Sessions[len(list.Sessions)-1].Session

	c.call("Page.navigate", params{"url": c.url + "view/" + id + "/"}, nil)
	c.shows("#origin", site.URL)
	c.clickOn("#login")
	c.shows("#control", "the agent cannot see")
	c.clickOn("#screen")
	c.press(append(strings.Split(loginPassword, ""), "Enter")...)
	c.shows("#held dd", "[redacted]")
	tool("human-in-control", "snapshot", nil)
	c.follow("#held .approve", "Approve")
	c.shows("#path", "/account")
	c.shows("#requests small", "by a person")
	c.picture("login")
	c.doubleClick("#release", 2, func() { c.shows("#control", "The agent has control") })

	tool("awaiting-approval", "click", params{"target": "button"})
	c.call("Page.navigate", params{"url": c.url + "#/sessions/" + id}, nil)
	c.follow(".approval .primary", "Approve")
	c.shows("#toast", "was sent, and the server answered 200")
	tool("Paid 1", "text", nil)
	tool("the server answered 200", "approvals", nil)
	c.await(`[...document.querySelectorAll(".requests .who")].map(who => who.textContent.match(/^\D+/)).join() == "agent,person,person,agent"`)
	c.picture("requests")
	if audit := u.must("audit", "--session", id).output; strings.Count(audit, `"type":"handover"`) != 2 || strings.Contains(audit, "Tr0ub4") {
		c.t.Errorf("the double click passed control again, or the password is on record: %s", audit)
	}
}
