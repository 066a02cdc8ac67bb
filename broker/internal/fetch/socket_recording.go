package fetch

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"h5i.dev/h5i/broker/internal/recording"
)

// socket is an open WebSocket: the network's, or a recording's.
type socket interface {
	Read(context.Context) (websocket.MessageType, []byte, error)
	Write(context.Context, websocket.MessageType, []byte) error
	Close(websocket.StatusCode, string) error
	CloseNow() error
	Subprotocol() string
}

func (c *Client) openSocket(ctx context.Context, h *hop) (socket, *exchange, error) {
	if c.config.Player != nil {
		return c.playSocket(ctx, h)
	}
	conn, x, err := c.handshake(ctx, h)
	switch {
	case err != nil:
		return nil, nil, err
	case x.capture != nil:
		return &capturedSocket{socket: conn, client: c, seq: x.seq, isPrivate: x.capture.isPrivate}, x, nil
	}
	return conn, x, nil
}

// capturedSocket keeps a socket's messages when it ends, as far as they fit in the largest response.
type capturedSocket struct {
	socket
	client    *Client
	seq       uint64
	isPrivate bool // it was opened in a private login

	mu       sync.Mutex
	messages []recording.Message
	size     int64
}

func (s *capturedSocket) add(message recording.Message) {
	const overhead = 64
	config := &s.client.config
	s.mu.Lock()
	defer s.mu.Unlock()
	if config.Secrets.IsPrivate() || s.size > config.MaxBody {
		return
	}
	s.size += int64(len(message.Data)) + overhead
	switch {
	case s.size > config.MaxBody:
		message = recording.Message{Error: "the recording has no more of this socket's messages, which passed --max-response"}
	case message.Sent && config.Recorder.ByPerson():
		message.Data = nil
	case message.Sent:
		message.Data = []byte(config.Secrets.ScrubSent(string(message.Data)))
	default:
		message.Data = []byte(config.Secrets.Scrub(string(message.Data)))
	}
	message.Turn = config.Recorder.Turn()
	s.messages = append(s.messages, message)
}

func (s *capturedSocket) Read(ctx context.Context) (websocket.MessageType, []byte, error) {
	kind, data, err := s.socket.Read(ctx)
	closed, isClosed := errors.AsType[websocket.CloseError](err)
	switch {
	case err == nil:
		s.add(recording.Message{Data: data, Binary: kind == websocket.MessageBinary})
	case isClosed:
		s.add(recording.Message{CloseCode: int(closed.Code), Data: []byte(closed.Reason)})
	case ctx.Err() == nil:
		s.add(recording.Message{Error: s.client.config.Secrets.ScrubRecord(err.Error())})
	}
	return kind, data, err
}

func (s *capturedSocket) Write(ctx context.Context, kind websocket.MessageType, data []byte) error {
	s.add(recording.Message{Sent: true, Data: data, Binary: kind == websocket.MessageBinary})
	return s.socket.Write(ctx, kind, data)
}

// Close counts as a message, since the server's own closing answers it.
func (s *capturedSocket) Close(code websocket.StatusCode, reason string) error {
	s.add(recording.Message{Sent: true, CloseCode: int(code), Data: []byte(reason)})
	return s.socket.Close(code, reason)
}

func (s *capturedSocket) CloseNow() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.messages) > 0 && !s.isPrivate {
		s.client.config.Recorder.Keep(s.seq, recording.JSON(recording.MessagesPart, s.messages))
	}
	return s.socket.CloseNow()
}

func (c *Client) playSocket(ctx context.Context, h *hop) (socket, *exchange, error) {
	h.referrer = ""
	h.prepare()
	x, failure := c.pass(ctx, h)
	if failure != nil {
		return nil, nil, failure
	}
	_ = x.response.Body.Close()
	if x.played.Failure != nil || x.response.StatusCode != http.StatusSwitchingProtocols {
		return nil, nil, c.fail(x, c.playedEnd(ctx, h.url, x.played))
	}
	messages, err := recording.Decode[[]recording.Message](c.config.Player.Recording, x.played.Seq, recording.MessagesPart)
	if err != nil {
		return nil, nil, c.fail(x, errorf(Network, h.url, "the recording is damaged: %v", err))
	}
	c.recordOutcome(x, 0, nil)
	s := &playedSocket{player: c.config.Player, protocol: x.response.Header.Get("Sec-WebSocket-Protocol")}
	if messages != nil {
		s.messages = *messages
	}
	s.written = make(chan struct{}, len(s.messages))
	s.closed, s.close = context.WithCancel(context.Background())
	return s, x, nil
}

// playedSocket gives each recorded message once the page has sent as many as had gone before it.
type playedSocket struct {
	player   *recording.Player
	protocol string
	messages []recording.Message
	written  chan struct{}
	closed   context.Context
	close    context.CancelFunc
}

func (s *playedSocket) Read(ctx context.Context) (websocket.MessageType, []byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()
	for len(s.messages) > 0 {
		message := s.messages[0]
		s.messages = s.messages[1:]
		if !s.isDue(ctx, message) {
			break
		}
		data := s.player.Unmask(string(message.Data))
		switch {
		case message.Sent:
		case message.Error != "":
			return 0, nil, errors.New(message.Error)
		case message.CloseCode != 0:
			return 0, nil, websocket.CloseError{Code: websocket.StatusCode(message.CloseCode), Reason: data}
		default:
			return messageType(message.Binary), []byte(data), nil
		}
	}
	<-ctx.Done()
	return 0, nil, ctx.Err()
}

func (s *playedSocket) isDue(ctx context.Context, message recording.Message) bool {
	if !message.Sent {
		return s.player.AwaitTurn(ctx, message.Turn)
	}
	select {
	case <-s.written:
		return true
	case <-ctx.Done():
		return len(s.written) > 0
	}
}

func (s *playedSocket) Write(context.Context, websocket.MessageType, []byte) error {
	select {
	case s.written <- struct{}{}:
	default: // it is more than the recording has
	}
	return nil
}

func (s *playedSocket) Close(websocket.StatusCode, string) error {
	_ = s.Write(s.closed, 0, nil)
	return s.CloseNow()
}

func (s *playedSocket) CloseNow() error {
	s.close()
	return nil
}

func (s *playedSocket) Subprotocol() string { return s.protocol }
