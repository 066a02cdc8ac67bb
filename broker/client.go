package broker

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"h5i.dev/h5i/broker/internal/awake"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/sandbox/host/socket"
)

// On the control socket a command is one line of JSON. The broker sends an empty
// line at each heartbeat while it works, then an envelope on one line, and then
// the answer's bytes, which the command only has to copy out.
const (
	heartbeat = 2 * time.Second
	silence   = 5 * heartbeat
)

type envelope struct {
	Error *Error `json:"error,omitempty"`
	Scene scene  `json:"scene,omitzero"`
	Size  int    `json:"size"`
}

var (
	errGone   = errors.New("the broker has gone")
	errSilent = errors.New("the broker does not answer")
)

// session finds the session that a command is for.
func (c *invocation) session() (store.Dir, error) { return c.find(c.Args.text(argSession)) }

func (c *invocation) find(nameOrID string) (store.Dir, error) {
	if err := c.checkName(nameOrID); err != nil {
		return "", err
	}
	if g := c.browser.gateway; g != nil {
		return g.find(nameOrID)
	}
	dir, err := c.home.Find(nameOrID)
	switch {
	case err == nil:
		return dir, nil
	case !errors.Is(err, store.ErrNoSession):
		return "", Errorf(Config, "h5i's state cannot be read: %v; check H5I_HOME", err)
	case nameOrID == "":
		return "", Errorf(NoSession, "there is no session").withHint("Start one", "h5i browser open URL")
	default:
		return "", Errorf(NoSession, "there is no session %s", nameOrID).withHint("See which there are", "h5i browser list")
	}
}

// sessions returns those that the caller can see.
func (c *invocation) sessions() ([]store.Dir, error) {
	if g := c.browser.gateway; g != nil {
		return g.all(), nil
	}
	return c.home.All(store.Session)
}

func (c *invocation) checkName(name string) error {
	if name != "" && !store.ValidName(name) {
		return c.verb.usage("%.80q cannot name a session: use up to 64 letters, digits, '_', '-' and '.', and start with neither of the last two", name)
	}
	return nil
}

func (c *invocation) record() (store.Dir, store.Record, error) {
	dir, err := c.session()
	if err != nil {
		return "", store.Record{}, err
	}
	record, err := dir.Load()
	if err != nil {
		return "", record, asError(err, Config)
	}
	return dir, record, nil
}

// forward has a session's broker carry out the command.
func (c *invocation) forward(dir store.Dir) error {
	answer, err := exchange(c.ctx, dir, c.Command)
	if err != nil {
		return explainLoss(dir, err)
	}
	return c.write(answer)
}

func exchange(ctx context.Context, dir store.Dir, command Command) ([]byte, error) {
	return exchangeRequest(ctx, dir, controlRequest{Command: command})
}

func exchangeRequest(ctx context.Context, dir store.Dir, request controlRequest) ([]byte, error) {
	conn, err := socket.Dial(dir.Socket())
	if err != nil {
		return nil, errors.Join(errGone, err)
	}
	defer conn.Close()
	return converse(ctx, conn, encodeJSON(request))
}

func converse(ctx context.Context, conn net.Conn, request []byte) ([]byte, error) {
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	patience := awake.AfterFunc(silence, func() { _ = conn.SetDeadline(time.Now()) })
	defer patience.Stop()
	_, err := conn.Write(request)
	reader := bufio.NewReader(conn)
	var line []byte
	for err == nil && len(line) <= 1 {
		line, err = reader.ReadBytes('\n')
		patience.Renew(silence)
	}
	var head envelope
	if err == nil {
		err = json.Unmarshal(line, &head)
	}
	answer := make([]byte, max(0, head.Size))
	if err == nil {
		_, err = io.ReadFull(reader, answer)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, cancelled()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, errSilent
	case err != nil:
		return nil, errors.Join(errGone, err)
	case head.Error != nil:
		head.Error.scene = head.Scene
		return nil, head.Error
	}
	return answer, nil
}

// explainLoss says what became of a session whose broker gave no answer.
func explainLoss(dir store.Dir, err error) error {
	closing := "h5i browser close --session " + dir.ID()
	if errors.Is(err, errSilent) {
		return Errorf(Timeout, "session %s has not answered for %v", dir.ID(), silence).withHint("To end it", closing)
	}
	if !errors.Is(err, errGone) {
		return err
	}
	// A broker that is killed loses its socket a moment before its lock.
	dir.AwaitEnd(time.Second)
	record, loadErr := dir.Load()
	switch {
	case loadErr != nil:
		return asError(loadErr, Config)
	case record.State == store.Live:
		return Errorf(NoSession, "session %s cannot be reached: %v", dir.ID(), err).withHint("To end it", closing)
	}
	return endedError(record)
}

// endedError is the failure of a verb on a session that is over.
func endedError(record store.Record) *Error {
	failure := Errorf(NoSession, "session %s has ended: %s", record.Session, record.Reason)
	if record.State == store.Died {
		failure = Errorf(SessionDied, "session %s died: %s", record.Session, record.Reason)
	}
	failure.scene.Session = record.Session
	if record.Server != "" {
		failure.Message += "; open starts another"
		return failure
	}
	words := []string{"h5i", "browser", "open", "URL"}
	if originOf(record.URL) != "" {
		words[3] = record.URL
	}
	if record.Name != store.DefaultName && record.Name != "" {
		words = append(words, "--session", record.Name)
	}
	words = append(append(words, "--new"), record.Flags...)
	if record.Ephemeral {
		return failure.withHint("Start another", shellLine(words...))
	}
	return failure.withHint("Start another with its cookies", shellLine(append(words, "--restore", record.Session)...))
}
