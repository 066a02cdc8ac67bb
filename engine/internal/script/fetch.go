package script

import (
	"cmp"
	"crypto"
	"encoding/base64"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/webcrypto"
)

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}

func (r *realm) fetch(a args) Value {
	p := r.newPromise()
	if thrown := r.vm.Try(func() {
		r.require("fetch", 1, a)
		r.startFetch(r.newRequest(a), p)
	}); thrown != nil {
		p.reject(thrown.Value())
	}
	return p.value()
}

// maxKeepalive is the largest body of a request that is to outlive its page.
const maxKeepalive = 64 << 10

func (r *realm) startFetch(q *request, p promise) {
	if q.signal.isAborted() {
		p.reject(q.signal.reason)
		r.cancelBody(q.body, q.signal.reason)
		return
	}
	q.signal.onAbort(func() { p.reject(q.signal.reason) }) // while its body is still being read
	r.readAll(q.body, func(data []byte) {
		if q.keepalive && len(data) > maxKeepalive {
			p.reject(r.exception("TypeError", "Failed to fetch"))
			return
		}
		q.Body, q.Headers, q.Spellings, q.Stream = data, q.headers.list, q.headers.spellings, q.integrity == ""
		if q.noReferrer {
			q.ReferrerPolicy = "no-referrer"
		}
		r.send(q, p)
	}, p.reject)
}

func (r *realm) logFailure(url, reason string) {
	text := clip("Failed to load "+wholeAddress(url)+": "+reason, maxConsoleText)
	r.engine.keep(r.page, ConsoleEntry{Level: "error", Text: text, Failed: clip(url, maxConsoleText)})
}

func (r *realm) send(q *request, p promise) {
	if q.signal.isAborted() {
		p.reject(q.signal.reason)
		return
	}
	content := &body{}
	failure := func(reason string) Value {
		r.logFailure(q.URL, reason)
		return r.exception("TypeError", "Failed to fetch")
	}
	transfer := r.frame.Fetch(q.Request, func(head *resource.Response) {
		r.run(func() {
			if reason := cmp.Or(head.Error, checkIntegrity(q.integrity, head.Body)); reason != "" {
				p.reject(failure(reason))
				return
			}
			s := &response{*head, message{headers: &headers{list: head.Headers, guard: immutableGuard}}}
			if content.data, content.arriving = head.Body, head.Streaming; !hasNoBody(head.Status) && q.Method != "HEAD" && head.Status != 0 {
				s.body = content
			}
			p.resolve(r.wrap("Response", s))
		})
	}, func(chunk *resource.Chunk) {
		r.run(func() {
			switch content.data = append(content.data, chunk.Data...); {
			case chunk.Error != "":
				content.end(failure(chunk.Error))
			case chunk.Last:
				content.end(nil)
			default:
				content.update()
			}
		})
	})
	content.cancel = transfer.Abort
	q.signal.onAbort(func() {
		transfer.Abort()
		p.reject(q.signal.reason)
		content.fail(q.signal.reason)
	})
}

// checkIntegrity is https://w3c.github.io/webappsec-subresource-integrity/. It returns what is wrong, or "".
func checkIntegrity(metadata string, data []byte) string {
	var strongest crypto.Hash
	matches := false
	for token := range infra.Tokens(metadata) {
		name, wanted, _ := strings.Cut(token, "-")
		algorithm := webcrypto.HashNamed(strings.Replace(name, "sha", "sha-", 1))
		if algorithm <= crypto.SHA1 || algorithm < strongest {
			continue
		}
		wanted, _, _ = strings.Cut(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(wanted), "?")
		matches = matches && algorithm == strongest || base64.RawStdEncoding.EncodeToString(webcrypto.Digest(algorithm, data)) == wanted
		strongest = algorithm
	}
	return either(strongest == 0 || matches, "", "it does not match its integrity attribute")
}
