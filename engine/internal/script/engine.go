// Package script runs a page's JavaScript in goja, over the one DOM.
//
// Each frame is a realm with a runtime of its own. Interfaces are bound
// natively and on first use; interfaces.go lists them, and each has a file with
// its members. What is not implemented is absent, so that feature tests work.
package script

import (
	"maps"
	"slices"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/headroom"
	"h5i.dev/h5i/engine/internal/idb"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/selector"
	"h5i.dev/h5i/engine/note"
)

// Engine is the script of a group of pages. It implements page.Scripting.
type Engine struct {
	realmsMade  int
	group       *page.Group
	definitions map[string]*definition
	realms      map[*page.Frame]*realm
	loaders     map[*dom.Document]*loader

	running  []*realm // those that script has entered, innermost last
	watchdog watchdog
	stopped  bool // the task that last ended was cut off
	faulted  bool // if so, it was by a panic

	reactions         []*customElement // those with reactions to run
	mutations         mutationState
	changes           changeCounts
	selectors         map[string]selector.List
	hasCustomElements bool
	constructing      map[*goja.Object]*customDefinition // by the constructors that are running
	importingInto     *customRegistry                    // what importNode was given, while it runs
	stores            map[storeKey]*store
	locks             []*webLock
	idb               databaseState
	uncaught          int // how many exceptions have been reported
	channels          []*broadcastChannel
	listener          Listener
	consoles          map[*page.Page][]ConsoleEntry
	affairs           map[*page.Page]*affairs
}

// Attach gives a group script, before it has a document.
func Attach(p *page.Group) *Engine {
	e := &Engine{group: p, consoles: map[*page.Page][]ConsoleEntry{}, affairs: map[*page.Page]*affairs{},
		definitions: definitions(), realms: map[*page.Frame]*realm{}, loaders: map[*dom.Document]*loader{},
		stores: map[storeKey]*store{}, idb: databaseState{origins: map[string]*idb.Origin{}},
		constructing: map[*goja.Object]*customDefinition{}, changes: changeCounts{attributes: map[string]uint64{}}}
	// An interrupt does not reach into a match.
	regexp2.DefaultMatchTimeout = p.Config.ScriptTimeout
	p.Script, p.Loop.AfterTask, p.Styles.OnLoad = e, e.advanceLoaders, e.sheetLoaded
	p.World.Observe(treeObserver{e})
	return e
}

// realmOf returns a frame's realm, making it on first use.
func (e *Engine) realmOf(f *page.Frame) *realm {
	r := e.realms[f]
	if r == nil {
		r = newRealm(e, f, nil)
	}
	return r
}

// realmFor returns the realm that a document's nodes belong to.
func (e *Engine) realmFor(doc *dom.Document) *realm {
	if b, bound := doc.Node.Binding.(*binding); bound {
		return b.r
	}
	if f := e.group.FrameOf(doc); f != nil {
		return e.realmOf(f)
	}
	return e.caller()
}

// caller returns the realm whose script is running.
func (e *Engine) caller() *realm {
	if len(e.running) > 0 {
		return e.running[len(e.running)-1]
	}
	return e.realmOf(e.group.Current.Top)
}

// runningPage returns the page whose script is running, or else the current one.
func (e *Engine) runningPage() *page.Page {
	if len(e.running) > 0 {
		return e.running[len(e.running)-1].page
	}
	return e.group.Current
}

func (e *Engine) forgetPage(p *page.Page) {
	delete(e.consoles, p)
	maps.DeleteFunc(e.stores, func(key storeKey, _ *store) bool { return key.page == p })
}

// Discard forgets a frame that has gone.
func (e *Engine) Discard(f *page.Frame) {
	if r := e.realms[f]; r != nil {
		if f.IsInitial() {
			e.bind(f.Doc.Node) // by which KeepWindow finds the realm
		}
		for _, timer := range r.timers {
			e.group.Loop.Stop(timer)
		}
		if r.wasm != nil {
			r.wasm.store.Close()
		}
		e.abandonDatabases(r)
		e.dropLocks(func(l *webLock) bool { return l.r == r })
	}
	if f.Parent == nil {
		e.forgetPage(f.Page)
	}
	e.channels = slices.DeleteFunc(e.channels, func(channel *broadcastChannel) bool { return channel.r.frame == f })
	e.discardIsolated(f)
	delete(e.realms, f)
	delete(e.loaders, f.Doc)
	e.forgetUnusedStorage(f.Doc.Origin)
}

// enter runs something that calls into script, under the time limit. It
// returns what script threw. A task that is cut off unwinds to its outermost entry.
func (r *realm) enter(run func() error) (thrown *goja.Exception) {
	e := r.engine
	outermost := len(e.running) == 0
	if outermost && !e.startWatchdog() {
		return nil
	}
	e.running = append(e.running, r)
	depth := len(e.running)
	defer func() {
		e.running = e.running[:depth-1]
		if !outermost {
			return
		}
		e.watchdog.stop()
		e.endFreshTransactions()
		if fault := recover(); fault != nil {
			e.cutOff(fault)
		}
	}()
	err := run()
	if thrown, ok := err.(*goja.Exception); ok || err == nil { //nolint:errorlint // an interrupt wraps an Exception too
		return thrown
	}
	panic(err)
}

func (e *Engine) cutOff(fault any) {
	e.stopped, e.faulted = true, false
	if e.listener != nil {
		defer e.listener.CutOff()
	}
	switch fault.(type) {
	case *goja.InterruptedError:
		if e.group.Current.OutOfTime() {
			e.watchdog.lateStops++
		}
		e.group.Current.Note(note.Note{Kind: note.ScriptTooLong})
	case *goja.StackOverflowError:
		e.group.Current.Note(note.Note{Kind: note.ScriptTooDeep})
	case headroom.Exhausted:
		e.faulted = true
		e.group.Current.Note(note.Note{Kind: note.ScriptFault, Detail: "the renderer's memory is nearly used up"})
	default:
		// The words of a Go panic would read as the page's own error, and say nothing that a user can act on.
		e.faulted = true
		e.group.Current.Note(note.Note{Kind: note.ScriptFault, Detail: "its JavaScript engine failed, which is worth reporting"})
	}
}

// run is enter for Go code that uses script's objects, and reports what is thrown.
func (r *realm) run(work func()) {
	r.callback(r.trampoline, nil, r.function("", 0, func(Value, args) Value { work(); return nil }))
}

// callback calls a function of the page, and reports what it throws.
func (r *realm) callback(function, this Value, arguments ...Value) (result Value) {
	call, callable := goja.AssertFunction(function)
	if !callable {
		return undefined
	}
	r, result = r.homeOf(function), undefined
	thrown := r.enter(func() error {
		value, err := call(this, arguments...)
		if err == nil {
			result = value
		}
		return err
	})
	if thrown != nil {
		r.reportException(thrown)
	}
	return result
}

// homeOf returns the realm that made an object, going by its prototypes, or else r.
func (r *realm) homeOf(value Value) *realm {
	object, ok := value.(*goja.Object)
	if !ok || len(r.engine.realms) < 2 {
		return r
	}
	const longestChain = 20
	// A proxy's own prototype is its handler's business, which must not run here.
	for i := 0; i < longestChain && object.ExportType() != proxyType && object.Prototype() != nil; i++ {
		object = object.Prototype()
	}
	for _, other := range r.engine.realms {
		if other.objectPrototype == object {
			return other
		}
	}
	return r
}

// post runs work as a later task.
func (r *realm) post(work func()) { r.frame.Post(func() { r.run(work) }) }

// queueMicrotask runs work once the present script has finished.
func (r *realm) queueMicrotask(work func()) {
	if _, err := r.enqueue(nil, r.function("", 0, func(Value, args) Value { work(); return nil })); err != nil {
		panic(err)
	}
}

// afterTask does what is owed after the page, and not script, has changed something.
func (e *Engine) afterTask() {
	if len(e.running) > 0 {
		return
	}
	e.react(0)
	if e.mutations.due {
		e.caller().run(e.notifyObservers)
	}
	for _, r := range slices.SortedFunc(maps.Values(e.realms), func(a, b *realm) int { return a.serial - b.serial }) {
		if len(e.realms) > 1 {
			r.callback(r.trampoline, nil) // for promises that another realm settled
		}
		r.reportRejections()
		r.scheduleObservation()
	}
}
