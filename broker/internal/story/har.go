package story

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
)

// These are the parts of HAR 1.2 that a receipt can fill. Headers and bodies need a recording, and cookies are always empty.
type (
	harPage struct {
		Started time.Time `json:"startedDateTime"`
		ID      string    `json:"id"`
		Title   string    `json:"title"`
		Timings struct{}  `json:"pageTimings"`
	}
	harPair struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	harMessage struct {
		Version     string    `json:"httpVersion"`
		Cookies     []harPair `json:"cookies"`
		Headers     []harPair `json:"headers"`
		HeadersSize int       `json:"headersSize"`
		BodySize    int64     `json:"bodySize"`
	}
	harRequest struct {
		Method string       `json:"method"`
		URL    string       `json:"url"`
		Query  []harPair    `json:"queryString"`
		Post   *harPostData `json:"postData,omitempty"`
		harMessage
	}
	harContent struct {
		Size     int64  `json:"size"`
		Type     string `json:"mimeType"`
		Text     string `json:"text,omitempty"`
		Encoding string `json:"encoding,omitempty"`
		Comment  string `json:"comment,omitempty"`
	}
	harResponse struct {
		Status     int        `json:"status"`
		StatusText string     `json:"statusText"`
		Content    harContent `json:"content"`
		Redirect   string     `json:"redirectURL"`
		Error      string     `json:"_error,omitempty"` // as Chromium writes it
		harMessage
	}
	harTimings struct {
		Send    int64 `json:"send"`
		Wait    int64 `json:"wait"`
		Receive int64 `json:"receive"`
	}
	harEntry struct {
		Page      string        `json:"pageref,omitempty"`
		Started   time.Time     `json:"startedDateTime"`
		Time      int64         `json:"time"`
		Request   harRequest    `json:"request"`
		Response  harResponse   `json:"response"`
		Cache     struct{}      `json:"cache"`
		Timings   harTimings    `json:"timings"`
		Comment   string        `json:"comment,omitempty"`
		Type      string        `json:"_resourceType"`
		FromCache string        `json:"_fromCache,omitempty"`
		Seq       uint64        `json:"_seq"`
		Actor     receipt.Actor `json:"_actor,omitempty"`
		Secrets   []string      `json:"_secrets,omitempty"`

		Messages []harSocketMessage `json:"_webSocketMessages,omitempty"`
	}
	harCreator struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	harLog struct {
		Version string     `json:"version"`
		Creator harCreator `json:"creator"`
		Pages   []harPage  `json:"pages"`
		Entries []harEntry `json:"entries"`
		Comment string     `json:"comment"`
	}
)

// HAR returns the requests, refused ones included, with a page for each verb or input that caused any.
func (s *Story) HAR(version string) []byte {
	log := harLog{"1.2", harCreator{"h5i", version}, []harPage{}, []harEntry{}, strings.TrimSpace(s.Verdict())}
	paged, redirects := map[uint64]bool{}, map[uint64]string{}
	for _, row := range s.requests {
		redirects[row.Redirect] = row.URL
	}
	for _, row := range s.requests {
		entry := row.harEntry(s.Events[row.Seq-1].Time)
		entry.Response.Redirect = redirects[row.Seq]
		s.addRecorded(&entry)
		if row.Cause != 0 {
			cause := s.Events[row.Cause-1]
			if entry.Page = "verb_" + strconv.FormatUint(row.Cause, 10); !paged[row.Cause] {
				paged[row.Cause] = true
				log.Pages = append(log.Pages, harPage{Started: cause.Time, ID: entry.Page, Title: causeLine(cause)})
			}
		}
		log.Entries = append(log.Entries, entry)
	}
	return append(encode(map[string]harLog{"log": log}), '\n')
}

func (r Request) harEntry(started time.Time) harEntry {
	unknown := harMessage{Cookies: []harPair{}, Headers: []harPair{}, HeadersSize: -1, BodySize: -1}
	content := harContent{Size: r.Size, Type: cmp.Or(r.MediaType, "x-unknown")}
	entry := harEntry{
		Started: started, Time: r.Millis, Timings: harTimings{Wait: r.Millis}, Seq: r.Seq, Comment: r.Reason, FromCache: when(r.Cached, "memory"),
		Type:     cmp.Or(map[string]string{"": "fetch", "style": "stylesheet", "iframe": "document"}[r.Destination], r.Destination),
		Request:  harRequest{r.Method, r.URL, []harPair{}, nil, unknown},
		Response: harResponse{r.Status, http.StatusText(r.Status), content, "", r.Error, unknown},
	}
	entry.Request.BodySize, entry.Actor, entry.Secrets = r.BodySize, r.Actor, r.Secrets
	if r.Decision == receipt.Deny {
		entry.Response.Error = "refused by h5i: " + r.Reason
	}
	if _, query, found := strings.Cut(r.URL, "?"); found {
		for pair := range strings.SplitSeq(query, "&") {
			name, value, _ := strings.Cut(pair, "=")
			entry.Request.Query = append(entry.Request.Query, harPair{name, value})
		}
	}
	return entry
}

// hostOf is for grouping only, and never for a decision.
func hostOf(address string) string {
	scheme, rest, _ := strings.Cut(address, ":")
	// Not net/url, which refuses a path with a stray %, as browsers do not.
	if rest, hasHost := strings.CutPrefix(rest, "//"); hasHost && !strings.HasPrefix(rest, "/") {
		host, _, _ := strings.Cut(rest, "/")
		return host
	}
	return scheme + ":"
}
