package broker

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"strconv"
	"time"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/control"
	"h5i.dev/h5i/broker/internal/fields"
	"h5i.dev/h5i/broker/internal/live"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
)

// Viewer shows a session to a person until it ends or the person leaves. With term, it does so in the terminal.
type Viewer func(ctx context.Context, session Watchable, term, asJSON bool, out io.Writer) error

// Watchable is a session that a person can look at.
type Watchable struct{ dir store.Dir }

// Scene is a session as a person sees it. All but Origin, Control and Holder may come from the page.
type Scene struct {
	Session string `json:"session"`
	Origin  string `json:"origin"` // as the broker committed it
	URL     string `json:"url"`
	Title   string `json:"title"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Control string `json:"control"` // agent or human
	Private bool   `json:"private"` // the agent's reads are refused too
	Holder  bool   `json:"holder"`  // this watcher's input is taken

	Tabs     []SceneTab     `json:"tabs"`
	Choices  []string       `json:"choices"`          // of the drop-down list that has the focus
	Dialog   *SceneDialog   `json:"dialog,omitempty"` // only for the watcher that has control
	Notes    []string       `json:"notes"`
	Requests []SceneRequest `json:"requests"` // the latest, oldest first
	Held     []HeldRequest  `json:"held"`
	Outcomes []Outcome      `json:"outcomes"`          // of the latest requests that were held, oldest first
	Answers  int            `json:"answers,omitempty"` // how many of this view's answers to them have been dealt with
	Problem  string         `json:"problem,omitempty"` // why all of this may be out of date
	Refused  int            `json:"refused"`           // requests, in the whole session

	// PNG is the viewport, if it differs from the last that this watcher was given.
	PNG   []byte `json:"png,omitempty"`
	Frame uint64 `json:"frame"` // numbers the picture
}

// SceneRequest is a request that was made or refused.
type SceneRequest live.SceneRequest

// SceneTab is one of a session's tabs.
type SceneTab tab.Summary

// SceneDialog is a dialog or a file chooser that waits for a person.
type SceneDialog live.SceneDialog

// AttachedFile is a file that a person gives to the page.
type AttachedFile = live.AttachedFile

// Input is one thing that a person does.
type Input live.Input

// HeldRequest is one that waits for a person. Its Method, URL and Fields come from the page.
type HeldRequest answer.HeldRequest

// Outcome is what has become of a request that was held.
type Outcome answer.Outcome

// Approvals is what waits for a person, and what has become of the latest requests that did.
type Approvals struct {
	Held     []HeldRequest `json:"held"`
	Outcomes []Outcome     `json:"outcomes"` // oldest first
}

// Field is one part of a request's body.
type Field = fields.Field

// Watcher is one person's view of a session. It is for one goroutine.
type Watcher struct {
	session Watchable
	id      string
	frame   uint64
}

// Watchable finds a live session by its name or id, or with "" the default one.
func (b Browser) Watchable(nameOrID string) (Watchable, error) {
	dir, err := client.FindLive(nameOrID)
	return Watchable{dir}, publicError(err)
}

// view is the view verb, in the command's process.
func (b Browser) view(c *client.Call) error {
	if b.Viewer == nil {
		return verb.Errorf(verb.Unavailable, "the live view is for a person, who can open it with: h5i browser view")
	}
	watched, err := b.Watchable(c.Args.Text(verb.ArgSession))
	if err == nil {
		err = b.Viewer(c.Ctx, watched, c.Args.On(verb.ArgTerm), c.JSON, c.Out)
	}
	return internalError(err)
}

// ID returns the session's id.
func (w Watchable) ID() string { return w.dir.ID() }

// Ended reports whether the session is over.
func (w Watchable) Ended() bool { return !w.dir.Running() }

// Watch puts on record that a person is looking. Close must follow.
func (w Watchable) Watch(ctx context.Context) (*Watcher, error) {
	watcher := &Watcher{session: w, id: rand.Text()}
	_, err := w.exchange(ctx, control.Request{Command: verb.Command{Verb: "view"}})
	return watcher, err
}

func (w Watchable) exchange(ctx context.Context, request control.Request) ([]byte, error) {
	encoded, err := client.Exchange(ctx, w.dir, request)
	return encoded, publicError(err)
}

// Look lets the page run, and returns how things stand.
func (w *Watcher) Look(ctx context.Context) (scene Scene, err error) {
	encoded, err := w.session.exchange(ctx, control.Request{Live: &live.Request{Watcher: w.id, Frame: w.frame}})
	if err == nil {
		err = json.Unmarshal(encoded, &scene)
		w.frame = scene.Frame
	}
	return scene, err
}

// Send passes on a person's input. Other than taking control or answering a held request,
// it is refused unless this watcher holds control.
func (w *Watcher) Send(ctx context.Context, input Input) error {
	if input.Kind == "approve" || input.Kind == "deny" {
		return w.session.Answer(ctx, "view", uint64(input.Count), input.Kind == "approve")
	}
	_, err := w.session.exchange(ctx, control.Request{Live: &live.Request{Watcher: w.id, Input: new(live.Input(input))}})
	return err
}

// Close gives up this watcher's hold. Control stays with a person, so that a closed tab hands the agent nothing.
func (w *Watcher) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), promptly)
	defer cancel()
	_ = w.Send(ctx, Input{Kind: "leave"})
}

// promptly is how soon a broker that is well answers what needs no page.
const promptly = 3 * time.Second

// Approvals is Held with the outcomes. It fails if the broker does not answer within a few seconds.
func (w Watchable) Approvals(ctx context.Context) (approvals Approvals, err error) {
	brief, cancel := context.WithTimeout(ctx, promptly)
	defer cancel()
	encoded, err := w.exchange(brief, control.Request{Live: &live.Request{Held: true, Outcomes: true}})
	switch {
	case err != nil && brief.Err() != nil && ctx.Err() == nil:
		return approvals, publicError(verb.Errorf(verb.Timeout, "its broker does not answer"))
	case err != nil:
		return approvals, err
	case bytes.HasPrefix(encoded, []byte("[")): // from a session that an earlier release started
		err = json.Unmarshal(encoded, &approvals.Held)
	default:
		err = json.Unmarshal(encoded, &approvals)
	}
	return approvals, err
}

// Held returns the requests that wait for a person. Asking leaves no record.
func (w Watchable) Held(ctx context.Context) (held []HeldRequest, err error) {
	encoded, err := w.exchange(ctx, control.Request{Live: &live.Request{Held: true}})
	if err != nil {
		return nil, err
	}
	return held, json.Unmarshal(encoded, &held)
}

// Answer approves or denies a held request, for a person who saw it in the front end that via names.
func (w Watchable) Answer(ctx context.Context, via string, id uint64, approve bool) error {
	command := verb.Command{Verb: "deny", Args: verb.Args{verb.ArgHeld.Name: {strconv.FormatUint(id, 10)}}, Caller: verb.Caller{Via: via}}
	if approve {
		command.Verb = "approve"
	}
	_, err := w.exchange(ctx, control.Request{Command: command})
	return err
}
