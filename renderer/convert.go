package renderer

import (
	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
)

func convert[From, To any](items []From, each func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}

func fromWireHeaders(headers []wire.Header) []engine.Header {
	return convert(headers, func(h wire.Header) engine.Header { return engine.Header(h) })
}

func fromWireResponse(r *wire.Response) *engine.Response {
	return &engine.Response{Error: r.Error, Refused: r.Refused, URL: r.URL, Redirected: r.Redirected, Type: r.Type, Status: r.Status,
		StatusText: r.StatusText, Headers: fromWireHeaders(r.Headers), Body: r.Body, Streaming: r.Streaming, Downloaded: r.Downloaded}
}

func toWireRequest(r engine.Request) wire.Request {
	return wire.Request{Method: r.Method, URL: r.URL, Destination: wire.Destination(r.Destination), Body: r.Body, Charset: r.Charset,
		Headers: convert(r.Headers, func(h engine.Header) wire.Header { return wire.Header(h) }),
		Origin:  r.Origin, Referrer: r.Referrer, ReferrerPolicy: r.ReferrerPolicy,
		Mode: r.Mode, Credentials: r.Credentials, Redirect: r.Redirect, Cache: r.Cache, Stream: r.Stream, Protocols: r.Protocols,
		By: wire.Cause(r.By), UpgradeInsecure: r.UpgradeInsecure, Spellings: r.Spellings, Label: wire.Label(r.Label)}
}

func toWireNode(n engine.Node) wire.Node {
	return wire.Node{Depth: n.Depth, Role: n.Role, Name: n.Name, Ref: n.Ref, Value: n.Value, HasValue: n.HasValue, Href: n.Href,
		Level: n.Level, Checked: wire.State(n.Checked), Pressed: wire.State(n.Pressed), Expanded: wire.State(n.Expanded),
		Selected: n.Selected, Disabled: n.Disabled, Required: n.Required, ReadOnly: n.ReadOnly, Focused: n.Focused, Placeholder: n.Placeholder,
		Hint: n.Hint}
}

func fromWireAction(a *wire.Action) engine.Action {
	return engine.Action{Kind: string(a.Kind), Target: a.Target, Text: a.Text, Options: a.Options, X: a.X, Y: a.Y, SecretOrigin: a.SecretOrigin,
		Insert: a.Insert, Entry: a.Entry, Pointer: engine.Pointer(a.Pointer),
		Files: convert(a.Files, fromWireFile)}
}

func fromWireFile(file wire.File) *engine.File { return new(engine.File(file)) }

// addReports puts that of the call's own tab in the reply itself.
func addReports(reply *wire.Reply, tab int, reports []engine.Report) {
	for _, report := range convert(reports, toWireReport) {
		if report.Tab != tab {
			reply.Others = append(reply.Others, report)
			continue
		}
		reply.Title, reply.Name, reply.Told = report.Title, report.Name, report.Told
		reply.History, reply.Navigation, reply.Saved = report.History, report.Navigation, report.Saved
	}
}

func toWireReport(r engine.Report) wire.Report {
	report := wire.Report{Tab: r.Tab, Title: r.Title, Name: r.Name, Told: r.Told}
	for _, change := range r.History {
		report.History = append(report.History, wire.HistoryChange(change))
	}
	if r.Saved != nil {
		report.Saved = new(wire.File(*r.Saved))
	}
	if n := r.Navigation; n != nil {
		report.Navigation = &wire.Navigation{Request: toWireRequest(n.Request), Replace: n.Replace, Download: n.Download,
			Filename: n.Filename, Delta: n.Delta, Reload: n.Reload, Automatic: n.Automatic, AppState: n.AppState}
	}
	return report
}

func fromWireWindow(w wire.Window) engine.Window {
	return engine.Window{Tab: w.Tab, Family: w.Family, Name: w.Name, Opener: engine.Address(w.Opener), Closable: w.Closable, Here: w.Here,
		Popup: engine.Popup(w.Popup), Sandbox: engine.Sandbox(w.Sandbox)}
}

func toWireEvent(e engine.WindowEvent) wire.WindowEvent {
	return wire.WindowEvent{Kind: wire.WindowEventKind(e.Kind), From: wire.Address(e.From), To: wire.Address(e.To), Popup: wire.Popup(e.Popup),
		Origin: e.Origin, TargetOrigin: e.TargetOrigin, Data: e.Data, By: wire.Cause(e.By)}
}

func fromWireEvent(e wire.WindowEvent) engine.WindowEvent {
	return engine.WindowEvent{Kind: engine.WindowEventKind(e.Kind), From: engine.Address(e.From), To: engine.Address(e.To),
		Origin: e.Origin, TargetOrigin: e.TargetOrigin, Data: e.Data, By: engine.Cause(e.By)}
}

func toWirePicture(picture engine.Picture, err error) (*wire.Picture, error) {
	if picture.PNG == nil {
		return nil, err
	}
	return new(wire.Picture(picture)), err
}

func fromWirePosition(p wire.HistoryPosition) engine.HistoryPosition {
	entries := convert(p.Entries, func(entry wire.HistoryEntry) engine.HistoryEntry { return engine.HistoryEntry(entry) })
	return engine.HistoryPosition{Index: p.Index, Length: p.Length, State: p.State, Entries: entries, Current: p.Current, Serial: p.Serial}
}
