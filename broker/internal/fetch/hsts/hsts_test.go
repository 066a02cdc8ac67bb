package hsts

import (
	"fmt"
	"testing"
	"time"
)

func TestHeaders(t *testing.T) {
	const none, host, all = "false false", "true false", "true true"
	now := time.Now()
	for header, want := range map[string]string{
		"max-age=61": host, ` ; MAX-AGE = "61" ;preload; x="y";`: host, "max-age=99999999999999999999": host,
		"includeSubDomains; max-age=61": all,
		"max-age=60":                    none, "max-age=0": none, "max-age=-1": none, "max-age=+61": none, "max-age": none, "max-age=61s": none,
		"includeSubDomains": none, "max-age=61; max-age=61": none, "max-age=61; includeSubDomains=1": none,
		"max-age=61 includeSubDomains": none, "max-age=61, max-age=61": none, "max-age=61; a b": none,
	} {
		var hosts Hosts
		hosts.Hear("a.test", header, now)
		later := now.Add(time.Minute)
		if got := fmt.Sprint(hosts.Covers("a.test", later), hosts.Covers("x.y.a.test", later)); got != want || hosts.Covers("ba.test", now) {
			t.Errorf("%q: got %s", header, got)
		}
	}
}

func TestOnlyAValidHeaderOfTheHostItselfEndsItsPromise(t *testing.T) {
	var hosts Hosts
	now := time.Now()
	hosts.Hear("a.test", "max-age=9; includeSubDomains", now)
	hosts.Hear("a.test", "nonsense", now)
	hosts.Hear("www.a.test", "max-age=0", now)
	before := hosts.Covers("www.a.test", now)
	hosts.Hear("a.test", "max-age=0", now)
	if after := hosts.Covers("a.test", now); !before || after {
		t.Errorf("covered before: %v, and after: %v", before, after)
	}
}
