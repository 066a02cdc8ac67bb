package renderer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/engine/note"
	"h5i.dev/h5i/renderer/wire"
)

// server holds the pages between calls.
type server struct {
	host *host
	site *engine.Site
	page *engine.Page // of the latest call's tab
}

func (s *server) answerOnTape(ctx context.Context, call *wire.Call) *wire.Reply {
	tape := s.host.tape
	if tape == nil {
		return s.answer(ctx, call)
	}
	tape.begin(call)
	reply := s.answer(ctx, call)
	reply.Tape = tape.end()
	return reply
}

func (s *server) answer(ctx context.Context, call *wire.Call) *wire.Reply {
	s.site.SetCause(engine.Cause(call.By))
	if call.ReadFile != nil {
		return readFile(ctx, call.ReadFile, call.Budget)
	}
	s.endDialogFor(ctx, call)
	if news := call.News; news != nil {
		s.site.SetWindows(convert(news.Windows, fromWireWindow), news.NextRef)
	}
	if call.Viewport != [2]int{} {
		s.site.Resize(call.Viewport[0], call.Viewport[1])
	}
	if call.Inspect != nil {
		s.inspect(call.Inspect)
	}
	if call.Load != nil {
		s.load(call.Tab, *call.Load)
	}
	if s.page = s.site.Page(call.Tab); s.page == nil {
		return &wire.Reply{Failure: &wire.Failure{Code: "usage", Message: "no page is loaded; navigate to one first"}}
	}
	reply := new(wire.Reply)
	s.page.BeginContext(ctx, call.Budget)
	err := s.run(call, reply)
	if errors.Is(err, errTooLargeForVerb) && call.Load != nil {
		err = s.loadNothing(ctx, call)
	}
	if err != nil {
		reply.Failure = &wire.Failure{Code: "limit", Message: err.Error()}
		if failure, ok := errors.AsType[*engine.Failure](err); ok {
			reply.Failure = &wire.Failure{Code: string(failure.Code), Message: failure.Message, Request: failure.Request, Cause: failure.Cause}
		}
	}
	reports, events := s.site.End()
	addReports(reply, call.Tab, reports)
	reply.Due = s.site.Due()
	reply.NextRef, reply.Events = s.page.NextRef(), convert(events, toWireEvent)
	return reply
}

func (s *server) load(tab int, load wire.Load) {
	host := tabHost{s.host, tab}
	response := &engine.Response{URL: load.URL, Status: load.Status, Headers: fromWireHeaders(load.Headers), Body: load.Body}
	if load.IsArriving {
		response.Rest = &restOfDocument{host: host}
	}
	s.site.Load(tab, host, engine.Document{
		Response: response,
		Referrer: load.Referrer, NextRef: load.NextRef, History: fromWirePosition(load.History), Arrival: engine.Arrival(load.Arrival),
	})
}

// loadNothing replaces a document that did not fit, since half of one could be taken for all of it.
func (s *server) loadNothing(ctx context.Context, call *wire.Call) error {
	empty := *call.Load
	empty.Body, empty.IsArriving = nil, false
	if call.Inspect != nil {
		s.inspect(call.Inspect)
	}
	s.load(call.Tab, empty)
	s.page = s.site.Page(call.Tab)
	s.page.BeginContext(ctx, call.Budget)
	s.page.Settle()
	return errTooLargeToOpen
}

var (
	errTooLargeToOpen = &engine.Failure{Code: "limit", Cause: note.OutOfMemory,
		Message: "the page is too large for the renderer's memory, so nothing of it is shown"}
	errTooLargeForVerb = &engine.Failure{Code: "limit", Cause: note.OutOfMemory,
		Message: "the page is too large for the renderer's memory to do that; it is still open"}
)

func (s *server) run(call *wire.Call, reply *wire.Reply) (err error) {
	defer func() {
		if fault := recover(); engine.IsOutOfMemory(fault) {
			err = errTooLargeForVerb
		} else if fault != nil {
			err = fmt.Errorf("h5i's engine failed on this page (%v); reload it, and please report this", fault)
		}
	}()
	if news := call.News; news != nil {
		s.site.Deliver(convert(news.Messages, fromWireEvent), news.StorageOf)
	}
	var nodes []engine.Node
	switch page := s.page; {
	case call.Inspect != nil:
		page.Settle()
	case page.IsAsking() && call.Watch == nil && call.Input == nil:
		return refusalWhileAsking(call)
	case call.HandBack != nil:
		page.HandBack(call.HandBack.Private)
	case call.Screenshot != nil:
		reply.Picture, err = toWirePicture(page.Screenshot(engine.Shot(*call.Screenshot)))
	case call.Watch != nil:
		page.SetAttended(call.Watch.Attended)
		reply.Picture, err = toWirePicture(page.Watch(call.Watch.Hide, call.Watch.Again))
		reply.Choices, reply.Asked = page.Choices(), (*wire.OpenDialog)(page.Asked())
	case call.Input != nil:
		page.SetAttended(true)
		reply.Typed = convert(page.Input(fromWireInput(call.Input)), func(typed engine.Typed) wire.Typed { return wire.Typed(typed) })
	case call.Unload != nil:
		page.Unload()
	case call.Traverse != nil:
		page.Traverse(call.Traverse.URL, fromWirePosition(call.Traverse.History))
	case call.Changes != nil && len(call.Changes.GiveRefs) > 0:
		reply.Refs = convert(call.Changes.GiveRefs, page.GiveRef)
	case call.Changes != nil:
		var before []engine.Node
		before, nodes, err = page.ChangesWithin(cmp.Or(call.Changes.Most, math.MaxInt))
		reply.Before = convert(before, toWireNode)
	case call.Snapshot != nil:
		nodes, err = s.snapshot(call.Snapshot, reply)
	case call.Read != nil:
		reply.Text, err = page.Read(engine.Format(call.Read.Format), call.Read.Selector, call.Read.Main)
		if most := call.Read.Most; most > 0 {
			reply.Whole, reply.Text = len(reply.Text), reply.Text[:min(most, len(reply.Text))]
		}
	case call.Extract != nil:
		reply.Text, err = page.Extract(call.Extract.Schema)
	case call.Action != nil:
		page.Mark()
		nodes, err = page.Act(fromWireAction(call.Action))
	case call.Wait != nil && call.Wait.Selector != "":
		err = page.WaitForSelector(call.Wait.Selector)
	case call.Wait != nil && call.Wait.Text != "":
		err = page.WaitForText(call.Wait.Text)
	case call.Wait != nil:
		err = page.WaitForURL(call.Wait.URL)
	case call.Eval != nil && call.Eval.Resume:
		reply.Text, err = page.AwaitEval()
	case call.Eval != nil:
		reply.Text, err = page.Eval(call.Eval.Source)
	case call.Console != nil:
		reply.Console = convert(page.Console(call.Console.Clear), func(entry engine.ConsoleEntry) wire.ConsoleEntry { return wire.ConsoleEntry(entry) })
	case call.Dialog != nil:
		page.AnswerNextDialog(call.Dialog.Accept, call.Dialog.Text)
	default:
		page.Settle()
	}
	reply.Nodes = convert(nodes, toWireNode)
	if call.Snapshot != nil && call.Snapshot.Boxes {
		for i, node := range nodes {
			reply.Nodes[i].Box = (*wire.Box)(s.page.BoxOf(node))
		}
	}
	return err
}

func (s *server) snapshot(wanted *wire.Snapshot, reply *wire.Reply) ([]engine.Node, error) {
	if wanted.Boxes && wanted.From == 0 {
		s.page.PrepareBoxes()
	}
	part, err := s.page.SnapshotPart(engine.PartWanted{Target: wanted.Selector, AllText: wanted.AllText, From: wanted.From,
		Most: cmp.Or(wanted.Most, math.MaxInt), Keep: wanted.Keep, Compare: wanted.Compare, Margin: wanted.Margin})
	reply.Whole, reply.IsComparison, reply.Before = part.Lines, part.IsComparison, convert(part.Before, toWireNode)
	return part.Nodes, err
}
