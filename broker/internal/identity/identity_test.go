package identity

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/renderer/wire"
)

type user struct {
	Identity
	*Keeper
	t *testing.T
}

func site() *policy.URL {
	u, _ := policy.Parse("https://www.example.com/")
	return u
}

func start(t *testing.T, named Named) *user {
	u := &user{t: t}
	var err error
	if u.Keeper, err = u.Adopt(named, func(text string) bool { return strings.Contains(text, "s3cret") }); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(u.Close)
	return u
}

func (u *user) set(cookies ...string) {
	u.Jar.Store(site(), cookies, jar.Context{})
	if err := u.Keep(ledger.Lock{}); err != nil {
		u.t.Error(err)
	}
}

func (u *user) cookies() string { return u.Jar.Header(site(), jar.Context{}) }

func TestSessionsThatShareAnIdentityLoseNothing(t *testing.T) {
	named := Named{store.Home(t.TempDir()), "work"}
	area := wire.StorageArea{Origin: site().Origin()}
	var sessions sync.WaitGroup
	for i := range 4 {
		u := start(t, named)
		sessions.Go(func() {
			for j := range 5 {
				u.Storage.Apply(wire.Store{Area: area, Item: wire.StorageItem{Key: fmt.Sprint(i, j), Value: "v"}})
				u.set(fmt.Sprintf("c%d%d=1", i, j))
			}
		})
	}
	sessions.Wait()
	if state, _, err := named.Load(); err != nil || len(state.Cookies) != 20 || len(state.Items) != 20 {
		t.Errorf("%d cookies, %d items, %v", len(state.Cookies), len(state.Items), err)
	}
}

func TestAStaleSessionUndoesNothing(t *testing.T) {
	named := Named{store.Home(t.TempDir()), "work"}
	start(t, named).set("renewed=1", "ended=1", "contested=1")
	fresh, stale := start(t, named), start(t, named)
	fresh.set("renewed=2", "ended=; Max-Age=0", "contested=2")
	if err := fresh.Keep(ledger.Lock{Offline: true}); err != nil {
		t.Fatal(err)
	}
	stale.cookies()
	stale.set("contested=; Max-Age=0", "own=1", "password=s3cret")
	if next := start(t, named); next.cookies() != "renewed=2; contested=2; own=1" || !next.Inherited.Offline {
		t.Errorf("got %s, locked to %s", next.cookies(), next.Inherited)
	}
	if named.Remove() == nil {
		t.Error("it was removed while in use")
	}
}

func TestFilesAreImportedAsTheyAreSaved(t *testing.T) {
	for _, c := range []struct{ file, want, note string }{
		{"# Netscape HTTP Cookie File\r\n\r\n#HttpOnly_.Example.com\ttrue\t/\tTRUE\t0\ta\t1\r\nwww.example.com:8443\tFALSE\t/\tFALSE\t\tb\r\n", "a=1; b=", ""},
		{"example.com\tFALSE\t/\tFALSE\t0\thost\t1\n.com\tTRUE\t/\tFALSE\t0\tsuffix\t1\n.example.com\tTRUE\t/\tFALSE\t13400000000000000\ta\tx=y", "a=x=y", ""},
		{".example.com\tTRUE\t/\tFALSE\t1\told\t1\n.example.com\tTRUE\t/\tFALSE\t0\ta\t1", "a=1", "1 cookie that had expired"},
		{`{"cookies": [{"name": "a", "value": "1", "domain": ".example.com", "path": "/", "expires": 4102444800.5, "sameSite": "None"},
			{"name": "b", "value": "1; Secure", "domain": ".example.com"}]}`, "a=1", `cookie "b"`},
		{`[{"name": "a", "value": "1", "url": "https://www.example.com/page", "sameSite": null, "expirationDate": 4102444800}]`, "a=1", ""},
		{`{"origins": [{"origin": "https://a.test", "localStorage": [{"name": "k", "value": "v"}], "indexedDB": [{}]}]}`, "", "IndexedDB"},
	} {
		named := Named{store.Home(t.TempDir()), "work"}
		moved, err := named.Import(c.file)
		notes := strings.Join(moved.Notes, "\n")
		if got := start(t, named).cookies(); err != nil || got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%q: got %q, %v, %s", c.file, got, err, notes)
		}
	}
	for file, want := range map[string]string{
		"": "no cookie", "{}": "no cookie", "#\nsid=hunter2": "line 2", "a\tb\tc\td\te\tf\thunter2": "TRUE or FALSE",
		"{\n\"cookies\": [hunter2": "line 2", `{"cookies": "hunter2"}`: "wrong type", "{\"\xe9\": 1}": "UTF-8",
	} {
		_, err := Named{store.Home(t.TempDir()), "work"}.Import(file)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", file, err)
		}
	}
}
