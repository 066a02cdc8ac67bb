package session

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"h5i.dev/h5i/broker/internal/child"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
)

// maxLooks between two verbs are recorded, which is half an hour of the live view or more.
const maxLooks = 20_000

// recordingState is what --record keeps between verbs. Its Writer is nil without the flag.
type recordingState struct {
	*recording.Writer

	mu      sync.Mutex
	looks   []recording.Run
	gap     string
	stopped string // why, until an answer has said so
}

// startRecording follows the receipt's first lines.
func (s *Session) startRecording() {
	p := s.plan
	if p.Args.On(verb.ArgRecord) && !p.Records() {
		const note = "nothing is recorded, since --ephemeral keeps nothing of a page on disk"
		s.record.Notes = append(s.record.Notes, note)
		_ = s.recordOnly(receipt.Note{Text: note}) // a failure stays with the log
	}
	if !p.Records() {
		return
	}
	s.recording.Writer = &recording.Writer{
		Dir: string(p.Dir), Limit: p.Args.Size(verb.ArgRecordLimit), LimitText: p.Args.Text(verb.ArgRecordLimit),
		Append: func(event receipt.Event) { _ = s.recordOnly(event) }, Stopped: s.recordingStopped,
	}
}

// keepSetup comes once the session's notes and its lock are known.
func (s *Session) keepSetup() {
	p, state := s.plan, s.state()
	if !p.Records() {
		return
	}
	setup := recording.Setup{
		Version: recording.Version, Purpose: string(p.Purpose), Name: p.Name, Folder: string(p.Dir), Caller: p.Caller,
		ByServer: p.Server != "", Flags: verb.Args{}, Policy: p.Policy, Grants: p.Grants, Lock: state.Lock,
		IsInspected: p.IsInspected, FixedViewport: p.FixedViewport, MaxTimeout: p.MaxTimeout,
		HintFlags: s.scrubEach(p.HintFlags()), Caveats: slices.Concat(state.Notes, p.Caveats),
	}
	for name, values := range p.Args {
		setup.Flags[name] = s.scrubEach(values)
	}
	if p.Script() {
		setup.TimeZone, setup.TimeZoneData = child.LocalTimeZone()
	}
	s.recording.Keep(1, recording.JSON(recording.SetupPart, setup))
}

func (s *Session) scrubEach(texts []string) (scrubbed []string) {
	for _, text := range texts {
		scrubbed = append(scrubbed, s.clean.Vault.Scrub(text))
	}
	return scrubbed
}

func (s *Session) recordingStopped(why string) {
	note := why + ", so the rest of this session is not recorded; --record-limit sets a new session's"
	s.update(func(r *store.Record) { r.Notes = append(r.Notes, note) })
	s.recording.mu.Lock()
	defer s.recording.mu.Unlock()
	s.recording.stopped = note
}

// requestRecorder is nil for a session that is not recorded.
func (s *Session) requestRecorder() *fetch.Recorder {
	if s.recording.Writer == nil {
		return nil
	}
	return &fetch.Recorder{Writer: s.recording.Writer, ByPerson: func() bool { return s.state().Control == store.ByHuman }}
}

// beginRun starts to record a verb, or a look through the live view.
func (t *turn) beginRun() {
	if writer := t.session.recording.Writer; writer != nil {
		t.journal = recording.NewJournal(t.Clean.Vault.Scrub)
		t.began, t.beganAt = writer.NextTurn(), time.Now()
	}
}

// endTurn comes as soon as the answer hears no more.
func (t *turn) endTurn() {
	if writer := t.session.recording.Writer; writer != nil && t.ended == 0 {
		t.ended = writer.NextTurn()
	}
}

func (t *turn) endRun() recording.Run {
	t.endTurn()
	return recording.Run{Began: t.began, Ended: t.ended, Calls: t.journal.Calls()}
}

// noteRecording has an answer say what is not being kept.
func (t *turn) noteRecording() {
	r := &t.session.recording
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped != "" {
		t.Answer.Note("%s", r.stopped)
		r.stopped = ""
	}
	if r.Writer != nil && t.Verb.Name == "login" {
		t.Answer.Note("nothing is recorded during the login, so a replay stops here")
	}
}

// keepLook holds a look for the next verb's step. isInput is true if a person did something.
func (t *turn) keepLook(isInput bool) {
	r := &t.session.recording
	if r.Writer == nil {
		return
	}
	run := t.endRun()
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case isInput || t.session.state().Private:
		r.looks, r.gap = nil, "a person used the page, and what a person does is not recorded"
	case r.gap != "":
	case len(r.looks) == maxLooks:
		r.looks, r.gap = nil, "the live view was open for longer than a recording holds"
	default:
		r.looks = append(r.looks, run)
	}
}

// keepStep records a verb with what its caller is about to be shown.
func (t *turn) keepStep(command verb.Command, shown []byte, failure *verb.Error) {
	s := t.session
	if s.recording.Writer == nil || t.Seq == 0 || !s.enter() {
		return
	}
	defer s.leave()
	step := recording.Step{Command: t.keptCommand(command, failure), Run: t.endRun()}
	if s.state().Private {
		s.recording.Omit(t.Seq, recording.PrivateLogin)
		return
	}
	s.recording.mu.Lock()
	step.Looks, step.Gap = s.recording.looks, s.recording.gap
	s.recording.looks, s.recording.gap = nil, ""
	s.recording.mu.Unlock()
	if failure != nil {
		step.Failure, shown = failure.Code, Shown(command, failure)
		step.TooSoon = failure.Code == verb.Budget && failure.Retryable
	}
	if t.wasCancelled {
		step.CancelledAfter = time.Since(t.beganAt)
	}
	if held := t.Answer.Result.Answered; held != nil {
		step.Answered = &recording.Held{Method: held.Method, URL: held.URL, Host: held.Host}
	}
	items := []recording.Item{{Name: recording.AnswerPart, Data: shown}}
	if t.Picture != nil {
		items = append(items, recording.Item{Name: recording.PicturePart, Data: t.Picture})
	}
	for _, file := range t.Files {
		step.Files = append(step.Files, recording.File{Name: s.clean.Vault.Scrub(file.Name), Type: file.Type, Modified: file.Modified})
		items = append(items, recording.Item{Name: recording.FilePart, Data: s.clean.Vault.ScrubBody(file.Data, file.Type)})
	}
	s.recording.Keep(t.Seq, append(items, recording.JSON(recording.StepPart, step))...)
}

// Shown returns a failure as the caller of a command sees it.
func Shown(command verb.Command, failure *verb.Error) []byte {
	if failure = failure.Within(command.Room); command.JSON {
		return failure.JSON()
	}
	return []byte(failure.Plain())
}

// keptCommand returns the command without secrets, passwords or credentials.
func (t *turn) keptCommand(command verb.Command, failure *verb.Error) verb.Command {
	s, args := t.session, verb.Values{}
	for _, arg := range t.Verb.Args {
		// The setup has the session's flags. Those of a later open matter only if they were refused.
		isSetup := (t.Verb.Name == "open" || t.Verb.Name == "read") && plan.IsFlagOfOpen(arg)
		isLeftOut := isSetup && (arg.Private || failure == nil || !t.Plan.Lasts())
		if t.Args.Has(arg) && !isLeftOut {
			args[arg.Name] = s.scrubEach(t.Args.List(arg))
		}
	}
	if args.Has(verb.ArgURL) {
		args.Set(verb.ArgURL, userInfo().ReplaceAllString(args.Text(verb.ArgURL), "${1}withheld@"))
	}
	if text := args.Text(verb.ArgTyped); t.Verb.Name == "type" && t.mayBePassword(text, failure) {
		args.Set(verb.ArgTyped, madeUpPassword(utf8.RuneCountInString(text)))
	}
	command.Args = verb.Args(args)
	return command
}

// userInfo finds the name and password in an address, which is refused for having them.
var userInfo = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\s*(?:[a-zA-Z]+:)?[/\\]{2,}|)[^/?#\\]*@`) })

// mayBePassword is true too of text that never reached a field, since only the field would have told.
func (t *turn) mayBePassword(text string, failure *verb.Error) bool {
	if len(secret.Names(text)) > 0 || strings.Contains(text, secret.CodePrefix) {
		return false
	}
	return t.Clean.Vault.ScrubSent(text) != text || failure != nil
}

func madeUpPassword(length int) string {
	const pattern = "Xq7-Zv3_Kw9."
	return strings.Repeat(pattern, length/len(pattern)+1)[:length]
}
