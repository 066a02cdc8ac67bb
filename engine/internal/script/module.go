package script

import (
	"strconv"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/script/lower"
)

// module is one module, from its request to its evaluation. See lower.Module for how it is linked.
type module struct {
	r       *realm
	url     string
	fetched bool
	problem string // why it could not be loaded
	waiters []func()

	requests     []string
	dependencies map[string]*module
	code         func() (*lower.Module, error)

	*lower.Module
	importGetters, imports *goja.Object // by index, and by name
	exports                map[string]Value
	namespace              *goja.Object
	namespaceGetter        Value
	body                   Value // a generator
	linked                 bool

	started, finished bool
	visiting          bool // its dependencies are being started, so one that imports it closes a cycle
	failure           *moduleFailure
	followers         []func(*moduleFailure)
}

// moduleFailure is what a module threw, and where.
type moduleFailure struct {
	thrown Value
	at     place
}

func failureOf(thrown *goja.Exception) *moduleFailure {
	return &moduleFailure{thrown.Value(), placeOf(thrown.Stack())}
}

// run links and evaluates a loaded graph, and calls done with what it threw, or nil.
func (m *module) run(done func(*moduleFailure)) {
	if failure := m.linkGraph(); failure != nil {
		done(failure)
		return
	}
	m.evaluate(done)
}

// linkGraph links every module that is new, or none, so that nothing runs with an import missing.
func (m *module) linkGraph() *moduleFailure {
	fresh := m.unlinked(nil, map[*module]bool{})
	for _, each := range fresh {
		if _, err := each.code(); err != nil {
			return &moduleFailure{m.r.syntaxError(err), placeOfSyntaxError(err)}
		}
	}
	thrown := m.r.vm.Try(func() {
		for _, each := range fresh {
			each.instantiate()
		}
		for _, each := range fresh {
			each.link()
		}
	})
	if thrown != nil {
		return failureOf(thrown)
	}
	for _, each := range fresh {
		each.linked = true
	}
	return nil
}

// unlinked appends the modules of a graph that are still to be linked.
func (m *module) unlinked(found []*module, seen map[*module]bool) []*module {
	if m.linked || seen[m] {
		return found
	}
	seen[m] = true
	found = append(found, m)
	for _, specifier := range m.requests {
		found = m.dependencies[specifier].unlinked(found, seen)
	}
	return found
}

// instantiate makes the module's functions, and the getters of its exports.
func (m *module) instantiate() {
	r := m.r
	if m.Module != nil {
		return
	}
	m.Module = must(m.code())
	m.importGetters, m.imports, m.exports = r.array(), r.vm.CreateObject(nil), map[string]Value{}
	generator := r.call(r.execute(m.Program, nil), nil, m.importGetters, m.imports, m.newMeta())
	m.body = r.call(generator, nil)
	getters, _ := m.resume("next", undefined)
	// A binding is told by its getter, so one that is exported twice gets only one.
	byLocalName := map[string]Value{}
	for i, export := range m.Exports {
		if byLocalName[export.Source] == nil {
			byLocalName[export.Source] = getters.ToObject(r.vm).Get(strconv.Itoa(i))
		}
		m.exports[export.Name] = byLocalName[export.Source]
	}
}

func (m *module) newMeta() Value {
	r := m.r
	resolve := r.function("resolve", 1, func(_ Value, a args) Value {
		url, err := r.modules.resolve(a.str(0), m.url)
		if err != nil {
			r.throwType("%v", err)
		}
		return str(url)
	})
	meta := r.record(field{"url", str(m.url)}, field{"resolve", resolve})
	ignore(meta.SetPrototype(nil))
	return meta
}

// resume runs the body until it yields or ends. method is next or throw.
func (m *module) resume(method string, value Value) (yielded Value, done bool) {
	step := m.r.call(m.r.original.Get("resume").ToObject(m.r.vm).Get(method), m.body, value).ToObject(m.r.vm)
	return step.Get("value"), step.Get("done").ToBoolean()
}

// evaluate starts the module's dependencies, and runs it once they have finished.
func (m *module) evaluate(done func(*moduleFailure)) {
	if m.finished || m.visiting {
		done(m.failure)
		return
	}
	m.followers = append(m.followers, done)
	if m.started {
		return
	}
	m.started, m.visiting = true, true
	pending := 1 // the loop below counts as one, so that the body cannot run in the middle of it
	arrived := func(failure *moduleFailure) {
		pending--
		switch {
		case m.finished:
		case failure != nil:
			m.finish(failure)
		case pending == 0:
			m.proceed("next", undefined)
		}
	}
	for _, specifier := range m.requests {
		if !m.finished {
			pending++
			m.dependencies[specifier].evaluate(arrived)
		}
	}
	m.visiting = false
	arrived(nil)
}

// proceed runs the body up to its next await, and goes on when that has settled.
func (m *module) proceed(method string, value Value) {
	var awaited Value
	var done bool
	thrown := m.r.vm.Try(func() { awaited, done = m.resume(method, value) })
	switch {
	case thrown != nil:
		m.finish(failureOf(thrown))
	case done:
		m.finish(nil)
	default:
		m.r.then(awaited, func(v Value) { m.proceed("next", v) }, func(v Value) { m.proceed("throw", v) })
	}
}

func (m *module) finish(failure *moduleFailure) {
	m.finished, m.failure = true, failure
	for _, follower := range m.followers {
		follower(failure)
	}
	m.followers = nil
}
