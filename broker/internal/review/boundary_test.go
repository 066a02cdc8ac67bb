package review

import (
	"testing"
	"time"

	"h5i.dev/h5i/broker/internal/boxed"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/receipt"
)

func TestAConnectionThatNoRequestExplainsIsFlagged(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	record := store.Record{Session: "ours", Started: at(10), Ended: at(20)}
	events := []receipt.Record{
		{Time: at(12), Request: &receipt.Request{URL: "https://a.test/", Decision: receipt.Allow}},
		{Time: at(12), Request: &receipt.Request{URL: "https://refused.test/", Decision: receipt.Deny}},
	}
	for connection, want := range map[boxed.Connection]string{
		{Time: at(13), Target: "a.test:443", Session: "ours"}:       "reported",
		{Time: at(11), Target: "a.test:443", Session: "ours"}:       "flagged",
		{Time: at(13), Target: "a.test:8443", Session: "ours"}:      "flagged",
		{Time: at(13), Target: "refused.test:443", Session: "ours"}: "flagged",
		{Time: at(13), Target: "a.test:443"}:                        "flagged",
		{Time: at(13), Target: "b.test:443", Session: "another"}:    "left out",
		{Time: at(21), Target: "b.test:443"}:                        "left out",
	} {
		account := compareAccounts(record, events, []boxed.Connection{connection})
		if got := []string{"left out", "reported", "flagged"}[len(account.Connections)+account.Unreported]; got != want {
			t.Errorf("%+v is %s, not %s", connection, got, want)
		}
	}
}
