package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/fetch/cache"
)

// body decodes and bounds a response's body. At its end it records the
// outcome of the exchange, and fills the cache. One goroutine uses it.
type body struct {
	ctx      context.Context
	client   *Client
	exchange *exchange
	source   io.ReadCloser
	codings  []string
	length   int64 // after decoding, or -1 if that is not known
	release  func()
	held     *atomic.Int64  // if set, the bytes that the page's other bodies hold too
	copy     io.WriteCloser // if set, it gets what is read

	tap Tap // if set, it gets what is read too

	decoded *bufio.Reader // nil until it is needed, as a decoder starts by reading
	limit   int64
	left    int64
	read    int64
	entry   *cache.Entry // collects the body while that may be stored
	end     error        // what each Read returns once it is finished
}

func (b *body) reader() *bufio.Reader {
	if b.decoded == nil {
		b.decoded = bufio.NewReaderSize(b.exchange.capture.tee(decode(b.source, b.codings)), sniffLength)
	}
	return b.decoded
}

func (b *body) Read(p []byte) (int, error) {
	if b.end != nil {
		return 0, b.end
	}
	n, err := b.reader().Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) && b.statedDecodedLength(b.read+int64(n)) {
		err = io.EOF
	}
	if n > 0 && !b.exchange.fresh {
		if err := b.client.config.Carry(b.exchange.url, n); err != nil {
			b.exchange.capture.cutAt(b.read)
			b.finish(refused(b.exchange.url, err))
			return 0, b.end
		}
	}
	b.copyOut(p[:n], err == io.EOF)
	if b.tap != nil {
		b.tap.Read(p[:n])
	}
	b.read, b.left = b.read+int64(n), b.left-int64(n)
	crowded := b.held != nil && b.held.Add(int64(n)) > heldBodies*b.client.config.MaxBody
	if b.entry != nil && b.read > cache.MaxEntry {
		b.entry = nil
	} else if b.entry != nil {
		b.entry.Body = append(b.entry.Body, p[:n]...)
	}
	switch {
	case b.left < 0:
		b.finish(b.tooLarge())
		return 0, b.end
	case crowded:
		b.finish(errorf(Limit, b.exchange.url, "the page is loading too much at once"))
		return 0, b.end
	case err == io.EOF:
		b.store()
		b.finish(nil)
	case err != nil:
		b.finish(explain(b.ctx, b.exchange.url, err))
	}
	return n, b.end
}

// readAll reads the body into one slice, which the cache then shares.
func (b *body) readAll(grown func(soFar []byte)) (data []byte, err error) {
	defer b.Close() //nolint:errcheck // it never fails
	entry := b.entry
	b.entry = nil
	if grown != nil {
		data, err = b.readTelling(grown)
	} else if b.length > 0 && b.end == nil {
		// Fresh pages cost nothing until they are written, so a false length wastes no memory.
		data = make([]byte, b.length)
		if _, err = io.ReadFull(b, data); err == nil {
			_, err = io.Copy(io.Discard, b)
		}
	} else {
		data, err = io.ReadAll(b)
	}
	if err != nil {
		return nil, explain(b.ctx, b.exchange.url, err)
	}
	if b.entry = entry; entry != nil {
		entry.Body = data
		b.store()
	}
	return data, nil
}

// readTelling never writes again to what it has told of.
func (b *body) readTelling(grown func(soFar []byte)) (data []byte, err error) {
	const leastRoom = 32 << 10
	if b.length > 0 && b.end == nil {
		data = make([]byte, 0, b.length+1) // with room to meet the end
	}
	for err == nil {
		if len(data) == cap(data) {
			data = slices.Grow(data, max(leastRoom, len(data)))
		}
		var count int
		if count, err = b.Read(data[len(data):cap(data)]); count > 0 {
			data = data[:len(data)+count]
			grown(data)
		}
	}
	if err == io.EOF { //nolint:errorlint // a failure that wraps it is no end
		return data, nil
	}
	return nil, err
}

func (b *body) store() {
	if b.entry != nil {
		b.client.cache.Put(b.exchange.slot, *b.entry, b.exchange.started)
	}
}

// Close ends the exchange, with the rest of the body unread.
func (b *body) Close() error {
	b.finish(nil)
	if b.release != nil {
		b.release()
	}
	return nil
}

const (
	// Reading a short body to its end saves the connection, if it comes at once.
	maxDiscard  = 32 << 10
	discardWait = 50 * time.Millisecond
)

// discard ends an exchange whose body nobody will see.
func (b *body) discard() {
	if network := b.exchange.response; network != nil && network.ProtoMajor == 1 && network.Body != http.NoBody {
		drained := make(chan struct{})
		go func() {
			_, _ = io.CopyN(io.Discard, b.source, maxDiscard)
			close(drained)
		}()
		select {
		case <-drained:
		case <-time.After(discardWait):
		}
	}
	if b.entry != nil && isRedirect(b.entry.Status) {
		b.store()
	}
	b.entry = nil
	b.finish(nil)
}

// endless lifts the size limit for an event stream, which nobody holds whole.
func (b *body) endless() { b.left, b.length, b.entry = math.MaxInt64, -1, nil }

func (b *body) finish(failure *Error) {
	if b.end != nil {
		return
	}
	if b.end = io.EOF; failure != nil {
		b.end = failure
	}
	_ = b.source.Close()
	b.client.recordOutcome(b.exchange, b.read, failure)
	if b.tap != nil {
		b.tap.Ended(failure)
	}
}

func (b *body) tooLarge() *Error {
	limit := fmt.Sprintf("%d bytes", b.limit)
	if b.limit%(1<<20) == 0 {
		limit = fmt.Sprintf("%d MB", b.limit>>20)
	}
	failure := errorf(Limit, b.exchange.url, "the response from %s is over the limit of %s once it is decoded", b.exchange.url.Authority(), limit)
	if b.limit == b.client.config.MaxBody { // and not one request's lower limit
		failure.Message += "; --max-response allows more"
	}
	return failure
}

// sniffLength is how much of a body the MIME Sniffing Standard looks at.
const sniffLength = 1445

// peek returns the start of the body, and leaves it to be read.
func (b *body) peek() []byte {
	start, err := b.reader().Peek(sniffLength)
	if err != nil && !errors.Is(err, io.EOF) {
		b.finish(explain(b.ctx, b.exchange.url, err))
	}
	return start
}
