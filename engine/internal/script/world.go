package script

import (
	"slices"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/script/lower"
)

// World is a realm as a debugger uses it. Those of its methods that take or give a Value are for use inside Run or Do, or in a Listener.
type World struct{ r *realm }

// Place is a position in a script, counted from 1.
type Place struct {
	URL          string
	Line, Column int
}

// Listener hears what script has to tell a debugger.
type Listener interface {
	// Logged is a call of the console's method of that name.
	Logged(w World, method string, values []Value, at Place)
	Uncaught(w World, thrown Value, at Place)
	// CutOff is a task that was stopped. What it had promised will never come.
	CutOff()
}

// Listen sets the engine's one listener.
func (e *Engine) Listen(listener Listener) { e.listener = listener }

func (r *realm) tellConsole(method string, values args) {
	if listener := r.engine.listener; listener != nil {
		at := placeOf(r.vm.CaptureCallStack(3, nil))
		listener.Logged(World{r}, method, slices.Clone(values), Place{at.url, at.line, at.column})
	}
}

func (r *realm) tellUncaught(thrown Value, at place) {
	if listener := r.engine.listener; listener != nil {
		listener.Uncaught(World{r}, thrown, Place{at.url, at.line, at.column})
	}
}

// MainWorld returns that of a frame's own script.
func (e *Engine) MainWorld(f *page.Frame) World { return World{e.realmOf(f)} }

// NewWorld returns an isolated one for a frame.
func (e *Engine) NewWorld(f *page.Frame) World { return World{e.newIsolated(f)} }

// Frame returns the frame, or the worker, that the world is of.
func (w World) Frame() *page.Frame { return w.r.frame }

// Do runs work that uses the world's objects, and reports what that throws as the page's own errors are.
func (w World) Do(work func()) { w.r.run(work) }

// Run gives done what compute returns or throws. If it awaits, that is once a promise has settled.
func (w World) Run(compute func() Value, awaits bool, done func(result Value, threw bool)) {
	r := w.r
	r.run(func() {
		var result Value
		thrown := r.vm.Try(func() { result = compute() })
		switch {
		case thrown != nil:
			done(thrown.Value(), true)
		case awaits && isObject(result):
			r.then(r.promised(func() Value { return result }), func(v Value) { done(v, false) }, func(v Value) { done(v, true) })
		default:
			done(result, false)
		}
	})
}

// Execute runs a program, or throws the error that stands in its place.
func (w World) Execute(program *lower.Program, err error) Value { return w.r.execute(program, err) }

// Call calls a function.
func (w World) Call(function, this Value, arguments ...Value) Value {
	return w.r.call(function, this, arguments...)
}

// ParseJSON returns the value of a text.
func (w World) ParseJSON(text string) Value { return w.r.parseJSON(text) }

// Node returns the world's object for a node.
func (w World) Node(n *dom.Node) Value { return w.r.node(n) }

// NodeOf returns the node that a value stands for, or nil.
func NodeOf(value Value) *dom.Node {
	n, _ := unwrap[*dom.Node](value)
	return n
}

// Bind gives the global a function that passes on one string.
func (w World) Bind(name string, called func(payload string)) {
	put(w.r.object, name, w.r.function(name, 0, func(_ Value, a args) Value {
		if len(a) != 1 || !goja.IsString(a[0]) {
			w.r.throwType("Invalid arguments: should be exactly one string.")
		}
		called(a.str(0))
		return nil
	}))
}

// SetContent replaces a frame's document with markup, as document.open, write and close do.
func (e *Engine) SetContent(f *page.Frame, markup string) {
	e.realmOf(f).run(func() {
		l := e.loaderOf(f)
		l.open()
		l.write(markup)
		l.parser.Close()
		l.madeByOpen = false
	})
}

// Select returns the nodes of the world's document that an XPath selects, or none if the text is no such thing.
func (w World) Select(expression string) (found []*dom.Node) {
	const orderedSnapshot = 7
	r := w.r
	_ = r.vm.Try(func() {
		result := r.evaluateXPath(r.compileXPath(expression), r.node(r.doc.Node), orderedSnapshot).ToObject(r.vm)
		for i := range int(result.Get("snapshotLength").ToInteger()) {
			found = append(found, NodeOf(r.call(result.Get("snapshotItem"), result, integer(i))))
		}
	})
	return found
}

// NodeName is a node's nodeName.
func NodeName(n *dom.Node) string { return nodeName(n) }
