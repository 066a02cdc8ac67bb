package http1

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"
)

const (
	// maxChunkLine bounds the line before a chunk, and each trailer. It is the size of the connection's buffer.
	maxChunkLine = 16 << 10
	maxTrailers  = 1000
)

// body reads a response's body to where its head says that it ends. Close may come during a Read.
type body struct {
	conn    *Conn
	chunked bool
	left    int64 // of the body or the present chunk, or untilClosed
	inChunk bool  // a chunk has begun, so a line break is due after it
	end     error

	once   sync.Once
	finish func(whole bool)
}

// newBody calls finish once, when the connection is no longer needed.
func newBody(c *Conn, h *head, finish func(whole bool)) io.ReadCloser {
	switch {
	case h.chunked:
		return &body{conn: c, chunked: true, finish: finish}
	case h.length == 0:
		finish(true)
		return http.NoBody
	}
	return &body{conn: c, left: h.length, finish: finish}
}

func (b *body) Read(p []byte) (n int, err error) {
	if b.end != nil || len(p) == 0 {
		return 0, b.end
	}
	if n, err = b.read(p); err == nil {
		return n, nil
	}
	if b.end = err; err != io.EOF { //nolint:errorlint // as io.Reader has it
		b.end = cmp.Or(b.conn.Err(), err) // a read fails when another has closed the connection, and that knew why
	}
	b.once.Do(func() { b.finish(errors.Is(err, io.EOF)) })
	return n, b.end
}

func (b *body) Close() error {
	b.once.Do(func() { b.finish(false) })
	return nil
}

func (b *body) read(p []byte) (int, error) {
	if b.left == untilClosed {
		return b.conn.in.Read(p)
	}
	if b.left == 0 {
		if err := b.nextChunk(); err != nil {
			return 0, err
		}
	}
	n, err := b.conn.in.Read(p[:min(int64(len(p)), b.left)])
	b.left -= int64(n)
	if b.left == 0 && !b.chunked {
		return n, io.EOF
	}
	return n, unexpected(err)
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// nextChunk reads up to a chunk's data, or returns io.EOF after the last.
func (b *body) nextChunk() error {
	if b.inChunk {
		if line, err := b.readLine(); err != nil || len(line) > 0 {
			return cmp.Or(unexpected(err), errors.New("malformed chunked encoding: a chunk is longer than it says"))
		}
	}
	line, err := b.readLine()
	if err != nil {
		return unexpected(err)
	}
	digits, _, _ := bytes.Cut(line, []byte(";"))
	size, err := strconv.ParseUint(string(bytes.TrimRight(digits, " ")), 16, 63)
	if err != nil {
		return errors.New("malformed chunked encoding: a chunk length is not a number")
	}
	if b.left, b.inChunk = int64(size), true; size > 0 {
		return nil
	}
	return b.skipTrailers()
}

// skipTrailers returns io.EOF also if the connection ends first, since the last chunk has shown that the body is whole.
func (b *body) skipTrailers() error {
	for range maxTrailers {
		if line, err := b.readLine(); err != nil || len(line) == 0 {
			return cmp.Or(err, io.EOF)
		}
	}
	return errors.New("malformed chunked encoding: its trailers do not end")
}

func (b *body) readLine() ([]byte, error) {
	line, err := b.conn.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return nil, errors.New("malformed chunked encoding: a line is too long")
	}
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), err
}
