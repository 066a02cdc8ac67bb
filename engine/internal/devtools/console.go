package devtools

import (
	"cmp"
	"regexp"
	"strconv"
	"sync"

	"h5i.dev/h5i/engine/internal/script"
)

// maxLogged objects of one context's console can be looked into. Older ones are let go.
const maxLogged = 1000

// listener turns what script tells into events.
type listener struct{ in *Inspector }

// contextOf returns the one that speaks for a world, or nil. A worker's is that of its page.
func (l listener) contextOf(w script.World) *context {
	f := l.in.nearest(w.Frame())
	if f == nil {
		return nil
	}
	for _, x := range f.contexts {
		if x.isolated != nil && *x.isolated == w {
			return x
		}
	}
	return f.context("")
}

func (l listener) Logged(w script.World, method string, values []script.Value, at script.Place) {
	x := l.contextOf(w)
	if x == nil || method == "timeStamp" {
		return
	}
	renamed := map[string]string{"warn": "warning", "group": "startGroup", "groupCollapsed": "startGroupCollapsed", "groupEnd": "endGroup"}
	arguments := make([]remoteObject, len(values))
	for i, value := range values {
		arguments[i] = x.log(value)
	}
	x.frame.target.emit("Runtime.consoleAPICalled", fields{
		"type": cmp.Or(renamed[method], method), "args": arguments, "executionContextId": x.id,
		"timestamp": l.in.seconds() * 1000, "stackTrace": stackAt(at),
	})
}

func (x *context) log(value script.Value) remoteObject {
	remote := x.remote(value, "console")
	if remote.ObjectID == "" {
		return remote
	}
	x.logged = append(x.logged, remote.ObjectID)
	if len(x.logged) > maxLogged {
		delete(x.objects, x.logged[0])
		x.logged = x.logged[1:]
	}
	if remote.Type == "object" && (remote.Subtype == "" || remote.Subtype == "array" || remote.Subtype == "error") {
		remote.Preview = x.preview(value, remote.Description)
	}
	return remote
}

// preview has the first few properties, of which clients make a message's text.
func (x *context) preview(value script.Value, whole script.Description) fields {
	most, w, shown := 5, x.world(), []fields{}
	if whole.Subtype == "array" {
		most = 100
	}
	overflow := false
	for _, p := range w.Properties(value, true) {
		if p.Value == nil || !p.Enumerable.Bool() {
			continue
		}
		if overflow = len(shown) == most; overflow {
			break
		}
		d := w.Describe(p.Value)
		if d.Text == "" {
			d.Text = p.Value.String()
		}
		shown = append(shown, fields{"name": p.Name, "type": d.Type, "value": d.Text})
	}
	if whole.Subtype == "error" {
		for _, p := range w.Properties(value, false) {
			if p.Name == "name" && !p.IsOwn && p.Value != nil && w.Describe(p.Value).Type == "string" {
				shown = append(shown, fields{"name": p.Name, "type": "string", "value": p.Value.String()})
			}
		}
	}
	return fields{"type": whole.Type, "description": whole.Text, "overflow": overflow, "properties": shown}
}

func stackAt(at script.Place) fields {
	frames := []fields{}
	if at.URL == "<anonymous>" {
		at.URL = ""
	}
	if at.Line > 0 {
		frames = append(frames, fields{"functionName": "", "scriptId": "0", "url": at.URL, "lineNumber": at.Line - 1, "columnNumber": at.Column - 1})
	}
	return fields{"callFrames": frames}
}

var stackLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^    at (?:(\S+) \()?(.*):(\d+):(\d+)\)?$`) })

// callFrames takes apart an error's description. Puppeteer finds where the message ends by their number.
func callFrames(description string) (frames []fields) {
	for _, match := range stackLine().FindAllStringSubmatch(description, -1) {
		line, _ := strconv.Atoi(match[3])
		column, _ := strconv.Atoi(match[4])
		frames = append(frames, fields{"functionName": match[1], "scriptId": "0", "url": match[2], "lineNumber": line - 1, "columnNumber": column - 1})
	}
	return frames
}

func (x *context) exception(thrown remoteObject, at script.Place) fields {
	details := fields{
		"exceptionId": x.frame.target.in.nextID(), "text": "Uncaught", "exception": thrown, "executionContextId": x.id,
		"lineNumber": max(at.Line-1, 0), "columnNumber": max(at.Column-1, 0),
	}
	if at.Line > 0 {
		details["url"], details["stackTrace"] = at.URL, stackAt(at)
	}
	if frames := callFrames(thrown.Text); thrown.Subtype == "error" && len(frames) > 0 {
		details["stackTrace"] = fields{"callFrames": frames}
	}
	return details
}

func (l listener) Uncaught(w script.World, thrown script.Value, at script.Place) {
	if x := l.contextOf(w); x != nil {
		x.frame.target.emit("Runtime.exceptionThrown", fields{"timestamp": l.in.seconds() * 1000, "exceptionDetails": x.exception(x.log(thrown), at)})
	}
}

// CutOff fails every evaluation that waits, since any of them may have been waiting for that task.
func (l listener) CutOff() {
	const why = "h5i stopped a script that ran for longer than --script-timeout, recursed too deeply or met a fault of the engine"
	for _, t := range l.in.targets {
		for _, x := range t.contexts {
			for c := range x.waiting {
				c.finish(fields{
					"result":           remoteObject{Description: script.Description{Type: "undefined"}},
					"exceptionDetails": fields{"exceptionId": l.in.nextID(), "text": why, "lineNumber": 0, "columnNumber": 0},
				}, nil)
			}
			clear(x.waiting)
		}
	}
	if t := l.in.targets[l.in.group.Current]; t != nil {
		t.emit("Log.entryAdded", fields{"entry": fields{"source": "javascript", "level": "error", "text": why, "timestamp": l.in.seconds() * 1000}})
	}
}
