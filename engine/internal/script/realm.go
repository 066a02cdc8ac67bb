package script

import (
	_ "embed"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/page"
)

// realm is the runtime of a frame or a worker, and its global.
type realm struct {
	eventTarget
	intrinsics
	engine    *Engine
	page      *page.Page
	frame     *page.Frame
	worker    *worker    // nil for a window
	isolation *isolation // nil for the page's own
	doc       *dom.Document
	vm        *goja.Runtime
	born      time.Time
	serial    int // in the order of their making

	classes     map[*definition]*boundClass
	traps       *goja.ProxyTrapConfig
	singletons  map[string]*goja.Object
	windows     map[windowKey]*windowProxy // other frames
	callerAware map[string]Value           // the window's built-in methods that must know who calls them
	membrane    map[*goja.Object]*goja.Object
	files       map[*dom.File]*goja.Object
	regExps     map[regExpKey]args // each is one expression, ready to be passed on

	timers       map[int]*loop.Timer
	lastTimer    int
	timerDepth   int
	frameQueue   []frameRequest
	frameDue     bool
	observation  observation
	mediaQueries []*mediaQuery
	size         frameSize
	registry     *customRegistry
	modules      moduleMap
	rejections   rejections
	evaluation   *evaluation // the latest
	currentEvent Value
	reporting    bool
	historyState cachedState
	selection    *goja.Object
	named        namedCache
	motion       motion
	animations   []*animation
	sheets       map[*css.Sheet]*ruleHolder
	entries      []*performanceEntry
	entryWatches []*performanceObserver
	navigation   *performanceEntry
	navigations  *navigationAPI
	transition   *viewTransition    // the active one
	moments      map[string]float64 // the steps of loading that have been reached
	wasm         *assembly
	firstURL     string
}

// intrinsics are taken before the page can replace them.
type intrinsics struct {
	trampoline      Value
	objectPrototype *goja.Object
	enqueue         goja.Callable
	original        *goja.Object
	reflectGet      func(goja.FunctionCall) Value
	reflectSet      func(goja.FunctionCall) Value
	originalRegExp  func(goja.FunctionCall) Value
}

//go:embed js/language.js
var languageSource string

var languageProgram = sync.OnceValue(func() *goja.Program { return goja.MustCompile("h5i:language", languageSource, true) })

// maxCallDepth keeps runaway recursion from costing much to unwind.
const maxCallDepth = 2500

func newRealm(e *Engine, f *page.Frame, w *worker) *realm {
	vm := goja.New()
	r := &realm{engine: e, page: f.Page, frame: f, worker: w, doc: f.Doc, vm: vm, born: e.group.Loop.Now(), currentEvent: undefined,
		moments: map[string]float64{}, firstURL: f.Doc.URL,
		classes: map[*definition]*boundClass{}, singletons: map[string]*goja.Object{}, timers: map[int]*loop.Timer{},
		windows: map[windowKey]*windowProxy{}, membrane: map[*goja.Object]*goja.Object{}, files: map[*dom.File]*goja.Object{}}
	e.realmsMade++
	e.realms[f], r.serial = r, e.realmsMade
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	vm.SetMaxCallStackSize(maxCallDepth)
	r.useSources()
	vm.SetPromiseRejectionTracker(r.trackRejection)
	r.original = r.call(must(vm.RunProgram(languageProgram())), nil, r.languageSupport()).ToObject(vm)
	r.trampoline, r.objectPrototype = r.original.Get("trampoline"), r.original.Prototype()
	r.enqueue, _ = goja.AssertFunction(r.original.Get("enqueue"))
	r.reflectGet, _ = r.original.Get("get").Export().(func(goja.FunctionCall) Value)
	r.reflectSet, _ = r.original.Get("set").Export().(func(goja.FunctionCall) Value)
	r.originalRegExp, _ = r.original.Get("OriginalRegExp").Export().(func(goja.FunctionCall) Value)
	r.traps = r.exoticTraps()
	r.installGlobals()
	return r
}

// must rethrows what a call into script threw.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// ignore drops the error of defining a property, which means that script froze the object.
func ignore(error) {}

func (r *realm) installGlobals() {
	isWindow := r.worker == nil
	global, scope := r.vm.GlobalObject(), r.class(either(isWindow, "Window", "DedicatedWorkerGlobalScope"))
	ignore(global.SetPrototype(scope.prototype))
	ignore(global.DeleteSymbol(goja.SymToStringTag)) // goja's own, which would hide the interface's
	r.attach(global, scope.definition, r)
	either(isWindow, r.defineGlobal, r.defineWorkerGlobal)(windows{members: members{r: r, definition: scope.definition, home: global}})
	for name, d := range r.engine.definitions {
		if strings.Contains(name, ".") { // in a namespace
			continue
		}
		if isWindow && !isWorkerOnly(name) || !isWindow && isInWorkers(name) {
			r.lazyGlobal(name, func() Value { return r.bound(d).constructor })
		}
	}
}

// lazyGlobal defines a global that is made when it is first read.
func (r *realm) lazyGlobal(name string, build func() Value) {
	global := r.vm.GlobalObject()
	// One function is both getter and setter, which halves what a new realm costs.
	accessor := r.vm.ToValue(func(call goja.FunctionCall) Value {
		value := call.Argument(0)
		if len(call.Arguments) == 0 {
			value = build()
		}
		ignore(global.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		return value
	})
	ignore(global.DefineAccessorProperty(name, accessor, accessor, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// singleton returns the one object of a name that the realm has.
func (r *realm) singleton(name string, build func() *goja.Object) *goja.Object {
	if r.singletons[name] == nil {
		r.singletons[name] = build()
	}
	return r.singletons[name]
}

// library runs one of our scripts once, and returns what it exports.
func (r *realm) library(name, source string, arguments ...Value) *goja.Object {
	return r.singleton(name, func() *goja.Object {
		return r.call(must(r.vm.RunProgram(goja.MustCompile("h5i:"+name, source, true))), nil, arguments...).ToObject(r.vm)
	})
}

// now is performance.now(), at a tenth of a millisecond.
func (r *realm) now() float64 { return float64(r.page.Loop.Now().Sub(r.born).Microseconds()/100) / 10 }
