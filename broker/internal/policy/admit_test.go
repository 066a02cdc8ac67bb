package policy

import (
	"net/netip"
	"strings"
	"testing"

	"h5i.dev/h5i/renderer/wire"
)

func admit(t *testing.T, options Options, host string, assets bool) (*Policy, error) {
	t.Helper()
	options.Ask = true
	p, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	admission, err := ParseAdmission(host, assets)
	if err != nil {
		t.Fatal(err)
	}
	return p.Admit(admission)
}

func TestAnAnswerPassesNoCeiling(t *testing.T) {
	profile := Options{Profile: &Profile{Name: "p", Egress: []string{"*.a.test", "*:8080"}}, Allow: []string{"x.a.test"}}
	box := Options{AskWithin: &Bound{Name: "the box", Hosts: []string{"a.test"}, Loopback: true}}
	server := Options{AskWithin: &Bound{Name: "the server"}, Allow: []string{"a.test"}}
	for _, c := range []struct {
		options       Options
		host, refusal string
	}{
		{profile, "y.a.test", ""}, {profile, "b.test", "profile"}, {profile, "127.0.0.1:8080", "profile"},
		{box, "a.test", ""}, {box, "localhost:3000", ""}, {box, "b.test", "the box"}, {box, "*.b.test", "the box"},
		{server, "b.test", "the server"}, {server, "*", "the server"},
	} {
		_, err := admit(t, c.options, c.host, false)
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: %v", c.host, err)
		}
	}
	outside, _ := Parse("https://b.test/")
	for _, options := range []Options{profile, box} {
		wider, err := admit(t, options, "*", false)
		if err != nil {
			t.Fatal(err)
		}
		if _, refusal := wider.Decide("GET", outside, wire.ForDocument); refusal == nil {
			t.Error("a wildcard passed the ceiling")
		}
	}
}

func TestANameThatLeadsToAPrivateAddressNeedsItsOwnAnswer(t *testing.T) {
	u, _ := Parse("https://cdn.test/")
	private := []netip.Addr{netip.MustParseAddr("10.0.0.1")}
	p, _ := admit(t, Options{}, "cdn.test", true)
	if _, refusal := p.Decide("GET", u, wire.ForData); refusal == nil {
		t.Error("an answer for assets admits a call")
	}
	grant, _ := p.Decide("GET", u, wire.ForImage)
	_, refusal := grant.Addresses(private, false)
	if refusal == nil || p.Has(refusal.Admission()) {
		t.Fatal("the first answer reaches a private address")
	}
	wider, err := p.Admit(refusal.Admission())
	if err != nil || wider.Digest() == p.Digest() {
		t.Fatal(err)
	}
	grant, _ = wider.Decide("GET", u, wire.ForImage)
	if _, refusal = grant.Addresses(private, false); refusal != nil {
		t.Error(refusal)
	}
}
