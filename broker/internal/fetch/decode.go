package fetch

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// maxCodings bounds the work that nested codings can hide from the size limit.
const maxCodings = 2

// maxZstdWindow is what RFC 9659 permits on the web.
const maxZstdWindow = 8 << 20

// codingsOf returns a response's content codings. Browsers take a body as it
// is when one is unknown, since servers put such things as "utf-8" there.
func codingsOf(header http.Header) (codings []string) {
	for _, coding := range splitList(header.Values("Content-Encoding")...) {
		switch coding = strings.ToLower(coding); coding {
		case "gzip", "x-gzip", "deflate", "br", "zstd":
			codings = append(codings, coding)
		case "identity":
		default:
			return nil
		}
	}
	return codings
}

func decode(source io.Reader, codings []string) io.Reader {
	if len(codings) > maxCodings {
		return failedReader{fmt.Errorf("the response is compressed %d times over", len(codings))}
	}
	for _, coding := range slices.Backward(codings) {
		encoded := newEncodedBody(source)
		start, err := encoded.Peek(2)
		if len(start) == 0 {
			return failedReader{err} // an empty body is empty in every coding
		}
		if source, err = newDecoder(coding, encoded, start); err != nil {
			return failedReader{fmt.Errorf("the response is not valid %s: %w", coding, err)}
		}
	}
	return source
}

func newDecoder(coding string, encoded *encodedBody, start []byte) (io.Reader, error) {
	switch coding {
	case "br":
		return brotli.NewReader(encoded), nil
	case "zstd":
		// With no concurrency the decoder starts no goroutine, and needs no closing.
		return zstd.NewReader(encoded, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	case "deflate":
		// The name means zlib, and many servers leave out its header.
		if len(start) == 2 && start[0]&0x0f == 8 && (int(start[0])<<8|int(start[1]))%31 == 0 {
			_, _ = encoded.Discard(len(start))
		}
		return &inflater{data: flate.NewReader(encoded), encoded: encoded}, nil
	default:
		members := &inflater{encoded: encoded, isGzip: true}
		return members, members.beginMember()
	}
}

// encodedBody is a compressed body that knows how it ended.
type encodedBody struct {
	*bufio.Reader
	source io.Reader
	tail   uint32 // the last four bytes
	whole  bool   // HTTP's own framing has come to its proper end
}

func newEncodedBody(source io.Reader) *encodedBody {
	e := &encodedBody{source: source}
	e.Reader = bufio.NewReader(readerFunc(e.fill))
	return e
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (e *encodedBody) fill(p []byte) (int, error) {
	n, err := e.source.Read(p)
	for _, b := range p[max(0, n-4):n] {
		e.tail = e.tail<<8 | uint32(b)
	}
	e.whole = errors.Is(err, io.EOF)
	return n, err
}

// endsInFlush reports whether the server flushed all that it had, and then ended the response without a last block.
func (e *encodedBody) endsInFlush() bool { return e.whole && e.tail == 0x0000ffff }

// inflater reads deflate data, or one gzip member after another. As browsers do, it takes no notice of
// a trailer that is wrong or missing, or of anything that follows. Data that breaks off is still an error.
type inflater struct {
	data    io.Reader
	encoded *encodedBody
	isGzip  bool
	header  gzip.Reader // only ever reads a member's header
}

const gzipTrailer = 8

func (f *inflater) beginMember() error {
	if err := f.header.Reset(f.encoded); err != nil {
		return err
	}
	if used, ok := f.data.(flate.Resetter); ok {
		return used.Reset(f.encoded, nil)
	}
	f.data = flate.NewReader(f.encoded)
	return nil
}

func (f *inflater) Read(p []byte) (int, error) {
	for {
		n, err := f.data.Read(p)
		if errors.Is(err, io.ErrUnexpectedEOF) && f.encoded.endsInFlush() {
			return n, io.EOF
		}
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		after, err := f.encoded.Peek(gzipTrailer + 2)
		if err != nil {
			return 0, err
		}
		if !f.isGzip || string(after[gzipTrailer:]) != "\x1f\x8b" {
			return 0, io.EOF
		}
		_, _ = f.encoded.Discard(gzipTrailer)
		if err := f.beginMember(); err != nil {
			return 0, err
		}
	}
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// statedDecodedLength reports whether a body only seems short, as its Content-Length was counted before something compressed it.
func (b *body) statedDecodedLength(decoded int64) bool {
	return len(b.codings) > 0 && b.exchange.response.ContentLength == decoded
}
