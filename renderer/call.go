package renderer

import (
	"context"
	"errors"
	"fmt"

	"h5i.dev/h5i/engine"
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
	if load := call.Load; load != nil {
		s.site.Load(call.Tab, tabHost{s.host, call.Tab}, engine.Document{
			Response: &engine.Response{URL: load.URL, Status: load.Status, Headers: fromWireHeaders(load.Headers), Body: load.Body},
			Referrer: load.Referrer, NextRef: load.NextRef, History: fromWirePosition(load.History), Arrival: engine.Arrival(load.Arrival),
		})
	}
	if s.page = s.site.Page(call.Tab); s.page == nil {
		return &wire.Reply{Failure: &wire.Failure{Code: "usage", Message: "no page is loaded; navigate to one first"}}
	}
	reply := new(wire.Reply)
	s.page.BeginContext(ctx, call.Budget)
	if err := s.run(call, reply); err != nil {
		reply.Failure = &wire.Failure{Code: "limit", Message: err.Error()}
		if failure, ok := errors.AsType[*engine.Failure](err); ok {
			reply.Failure = &wire.Failure{Code: string(failure.Code), Message: failure.Message, Request: failure.Request, Cause: failure.Cause}
		}
	}
	reports, events := s.site.End()
	addReports(reply, call.Tab, reports)
	reply.NextRef, reply.Events = s.page.NextRef(), convert(events, toWireEvent)
	return reply
}

func (s *server) run(call *wire.Call, reply *wire.Reply) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("h5i's engine failed on this page (%v); reload it, and please report this", fault)
		}
	}()
	if news := call.News; news != nil {
		s.site.Deliver(convert(news.Messages, fromWireEvent), news.StorageOf)
	}
	var nodes []engine.Node
	switch page := s.page; {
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
		before, nodes = page.Changes()
		reply.Before = convert(before, toWireNode)
	case call.Snapshot != nil && call.Snapshot.AllText:
		nodes, err = page.SnapshotWithAllText(call.Snapshot.Selector)
	case call.Snapshot != nil:
		if call.Snapshot.Boxes {
			page.PrepareBoxes()
		}
		nodes, err = page.Snapshot(call.Snapshot.Selector)
	case call.Read != nil:
		reply.Text, err = page.Read(engine.Format(call.Read.Format), call.Read.Selector, call.Read.Main)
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
