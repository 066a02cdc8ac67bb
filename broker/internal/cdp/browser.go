package cdp

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// maxMessage leaves room for the 50 MB of files that Playwright sends in one, as base64.
const maxMessage = 100 << 20

// Conn carries whole messages.
type Conn interface {
	// Receive returns the next message, which must be read to its end.
	Receive(ctx context.Context) (io.Reader, error)
	Send(ctx context.Context, message []byte) error
}

// browser is all that one client has. Its lock guards everything of its contexts, targets and
// attachments too, and is never held while their tabs are driven.
type browser struct {
	server *Server
	conn   Conn
	alive  context.Context
	hangUp context.CancelFunc
	outbox chan []byte // nil hangs up, after what came before it
	work   sync.WaitGroup

	mu          sync.Mutex
	defaultID   string
	contexts    []*browserContext
	attachments []*attachment // the first is the connection itself
	lastSerial  uint64
	backlog     int // the bytes of the commands that have yet to be answered
	downloads   map[string]downloadBehavior
	hasBegun    bool
}

func newBrowser(ctx context.Context, server *Server, conn Conn) *browser {
	const outboxRoom = 256
	b := &browser{server: server, conn: conn, outbox: make(chan []byte, outboxRoom), defaultID: newID()}
	b.alive, b.hangUp = context.WithCancel(ctx)
	b.attachments, b.downloads = []*attachment{newAttachment(b, "")}, map[string]downloadBehavior{}
	b.work.Go(b.write)
	return b
}

func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // which cannot fail
	return fmt.Sprintf("%X", id)
}

func (b *browser) nextSerial() uint64 {
	b.lastSerial++
	return b.lastSerial
}

func (b *browser) write() {
	const patience = time.Minute
	defer b.hangUp()
	for {
		select {
		case message := <-b.outbox:
			if message == nil {
				return
			}
			ctx, cancel := context.WithTimeout(b.alive, patience)
			err := b.conn.Send(ctx, message)
			cancel()
			if err != nil {
				return
			}
		case <-b.alive.Done():
			return
		}
	}
}

// send waits for a client that reads slowly, which holds its pages back too.
func (b *browser) send(message []byte) {
	select {
	case b.outbox <- message:
	case <-b.alive.Done():
	}
}

func (b *browser) listen() {
	for {
		reader, err := b.conn.Receive(b.alive)
		if err != nil {
			return
		}
		message, err := io.ReadAll(io.LimitReader(reader, maxMessage+1))
		if err == nil {
			_, err = io.Copy(io.Discard, reader)
		}
		if err != nil {
			return
		}
		b.mu.Lock()
		b.take(message)
		b.mu.Unlock()
	}
}

// The protocol's error codes, which are JSON-RPC's.
const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoMethod       = -32601
	codeInvalidParams  = -32602
	codeServer         = -32000
	codeNoSession      = -32001
)

func (b *browser) take(message []byte) {
	var sent struct {
		ID        *int64
		Method    string
		Params    json.RawMessage
		SessionID string
	}
	c := &command{browser: b, began: time.Now()}
	if len(message) > maxMessage {
		c.id = leadingID(message)
		c.finish(nil, &failure{codeInvalidRequest, fmt.Sprintf("the message is over h5i's limit of %d MB", maxMessage>>20)})
		return
	}
	err := json.Unmarshal(message, &sent)
	c.id, c.method, c.params, c.sessionID = sent.ID, sent.Method, sent.Params, sent.SessionID
	switch c.from = b.attachment(sent.SessionID); {
	case err != nil:
		c.finish(nil, &failure{codeParse, "Message must be a JSON object with an integer id and a string method"})
	case sent.ID == nil || sent.Method == "":
		c.finish(nil, &failure{codeInvalidRequest, "Message must have an integer id and a string method"})
	case c.from == nil:
		c.sessionID = ""
		c.finish(nil, &failure{codeNoSession, "Session with given id not found."})
	default:
		c.carryOut()
	}
}

// leadingID finds that of a message which was cut off, if it comes first.
func leadingID(start []byte) *int64 {
	var head struct{ ID *int64 }
	first, _, _ := bytes.Cut(start[:min(len(start), 64)], []byte(","))
	_ = json.Unmarshal(append(slices.Clone(first), '}'), &head) // without one, the error has none
	return head.ID
}

// end seals every session.
func (b *browser) end(reason string) {
	b.hangUp()
	b.mu.Lock()
	for _, x := range slices.Clone(b.contexts) {
		x.close(reason, nil)
	}
	b.mu.Unlock()
	b.work.Wait()
}
