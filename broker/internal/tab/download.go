package tab

import (
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/files"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxDownloads bounds the files that a page can have saved within one verb.
const maxDownloads = 10

// download is a file that a page or a server hands over.
type download struct {
	url         *policy.URL // nil if the page made it
	name        string      // as the page suggests it
	disposition string
	attached    bool
	mediaType   string
	charset     string
	body        []byte
}

func (t *Tab) saveDownload(file download) error {
	s := t.set
	if s.downloads.Add(1) > maxDownloads {
		return verb.Errorf(verb.Limit, "the page started over %d downloads in one verb, and the rest were not saved", maxDownloads)
	}
	if int64(len(file.body)) > s.Plan.Args.Size(verb.ArgMaxResponse) {
		return verb.Errorf(verb.Limit, "the download is over %s; --max-response allows more", s.Plan.Args.Text(verb.ArgMaxResponse))
	}
	if !s.Clean.Vault.IsEmpty() {
		if scrubbed := s.Clean.Vault.Scrub(string(file.body)); scrubbed != string(file.body) {
			file.body = []byte(scrubbed)
			s.note("the download held a secret, which was replaced in the saved file")
		}
	}
	offer := files.Offer{Disposition: file.disposition, Suggested: file.name, MediaType: file.mediaType}
	record := receipt.Transfer{Cause: s.cause.Load(), Direction: receipt.Received, Size: int64(len(file.body)),
		SHA256: files.Digest(file.body)}
	if file.url != nil {
		offer.URLPath, record.URL = file.url.Path(), safetext.Clip(s.Clean.URL(file.url), 2048)
	}
	var err error
	if record.Path, err = files.Save(s.Plan.Dir.Path("downloads"), s.Clean.Line(offer.Name()), file.body); err != nil {
		return verb.Errorf(verb.Limit, "the download could not be saved: %v", err)
	}
	if err := s.Record(record); err != nil {
		return err
	}
	s.remember(file, record)
	s.tell(feed.Saved{Path: record.Path, Size: record.Size, SHA256: record.SHA256})
	t.tellInspectorOf(file, offer.Name())
	return nil
}

// saveFrameDownload saves a frame's response if it is a file and not a page.
func (d *document) saveFrameDownload(response *fetch.Response) (saved bool, err error) {
	head := Response{URL: response.URL, headers: response.Headers}
	file, isDownload := head.asDownload()
	// A PDF or a picture that a page merely embeds is not a download.
	if !isDownload || !file.attached && d.tab.loading.Load() {
		return false, nil
	}
	if file.body, err = response.Bytes(); err != nil {
		return false, err
	}
	return true, d.tab.saveDownload(file)
}
