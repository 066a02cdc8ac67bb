package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/internal/page"
)

// loader parses one document, and runs its scripts in their order.
type loader struct {
	engine *Engine
	frame  *page.Frame
	parser *htmlparse.Parser // nil once the document has been parsed

	blocking  *scriptJob   // the parser waits for it
	deferred  []*scriptJob // run in order, after parsing
	inOrder   []*scriptJob // inserted without async
	async     []*scriptJob
	preloaded map[string]*classicScript

	current     *dom.Node
	advancing   bool
	mayWrite    bool // the parser is stopped at a script, so document.write has a place
	madeByOpen  bool
	ignoreWrite int
}

// scriptJob is a script element that has been prepared.
type scriptJob struct {
	isReady func() bool
	run     func()
}

func (e *Engine) loaderOf(f *page.Frame) *loader {
	if e.loaders[f.Doc] == nil {
		e.loaders[f.Doc] = &loader{engine: e, frame: f, preloaded: map[string]*classicScript{}}
	}
	return e.loaders[f.Doc]
}

// Parse parses an HTML document and runs its scripts.
func (e *Engine) Parse(f *page.Frame, source string) {
	l := e.loaderOf(f)
	l.preload(source)
	l.parser = htmlparse.New(f.Doc, source)
	l.advance()
}

// RunParsedScripts runs the scripts of an XML document in order, as if all were deferred.
func (e *Engine) RunParsedScripts(f *page.Frame) {
	l := e.loaderOf(f)
	for _, script := range elementsWhere(f.Doc.Node, isScript) {
		script.Set(dom.AlreadyStarted, false)
		script.Set(dom.ParserInserted, true)
		if job := l.prepare(script); job != nil {
			l.deferred = append(l.deferred, job)
		}
	}
	l.parser = htmlparse.New(f.Doc, "")
	l.parser.Abort()
}

// advanceLoaders follows each task, since any may have brought what a loader waits for.
func (e *Engine) advanceLoaders() {
	e.afterTask()
	for _, l := range e.loaders {
		l.advance()
	}
}

func (l *loader) advance() {
	if l.advancing {
		return
	}
	l.advancing = true
	defer func() { l.advancing = false }()
	for !l.frame.Discarded && l.step() {
		l.engine.afterTask()
		if l.frame.Page.OutOfTime() {
			l.frame.Post(func() {}) // the next verb goes on from here
			return
		}
	}
}

// step does the next thing that can be done, if there is one.
func (l *loader) step() (progressed bool) {
	isReady := func(job *scriptJob) bool { return job.isReady() }
	styled := !css.Of(l.frame.Doc).IsLoading()
	take := func(list *[]*scriptJob, i int) {
		job := (*list)[i]
		*list = slices.Delete(*list, i, i+1)
		job.run()
	}
	switch job, parser := l.blocking, l.parser; {
	case job != nil && job.isReady() && styled:
		l.blocking = nil
		parser.Unblock(func() { l.runInParser(job) })
	case job == nil && parser != nil && !parser.Done() && l.parseSome():
	case slices.ContainsFunc(l.async, isReady):
		take(&l.async, slices.IndexFunc(l.async, isReady))
	case len(l.inOrder) > 0 && l.inOrder[0].isReady():
		take(&l.inOrder, 0)
	case job != nil || parser == nil || !parser.Done():
		return false
	case l.frame.ReadyState == page.Loading:
		l.frame.SetReadyState(page.Interactive)
	case len(l.deferred) == 0:
		l.parser, l.madeByOpen = nil, false
		l.frame.FinishParsing()
	case l.deferred[0].isReady() && styled:
		take(&l.deferred, 0)
	default:
		return false
	}
	return true
}

func (l *loader) parseSome() (progressed bool) {
	parser := l.parser
	script := parser.Run()
	if script != nil {
		l.engine.afterTask()
		l.blocking = l.prepare(script)
	}
	return script != nil || parser.Done()
}

func (l *loader) runInParser(job *scriptJob) {
	outer := l.mayWrite
	l.mayWrite = true
	job.run()
	l.mayWrite = outer
}

func (r *realm) writableLoader(doc *dom.Document) *loader {
	if doc.IsXML {
		r.throw("InvalidStateError", "only an HTML document can be written to")
	}
	if f := r.page.FrameOf(doc); f != nil {
		return r.engine.loaderOf(f)
	}
	return nil
}

// open is https://html.spec.whatwg.org/#document-open-steps.
func (l *loader) open() {
	if l.mayWrite {
		return
	}
	if l.parser != nil {
		l.parser.Abort()
	}
	doc := l.frame.Doc
	for n := range doc.Node.ShadowIncluding() {
		if b := boundTo(n); b != nil {
			b.removeAll()
		}
	}
	l.engine.realmOf(l.frame).removeAll()
	doc.Node.ReplaceAll(nil)
	doc.Mode = dom.NoQuirks
	l.parser, l.madeByOpen, l.blocking, l.deferred = htmlparse.Open(doc), true, nil, nil
	l.frame.Reopen()
}

func (l *loader) write(text string) {
	if !l.mayWrite && !l.madeByOpen {
		if l.ignoreWrite > 0 {
			l.engine.log("warn", "document.write from a script that was loaded asynchronously is ignored", place{})
			return
		}
		l.open()
	}
	l.parser.Write(text, func(script *dom.Node) (blocked bool) {
		job := l.prepare(script)
		if job != nil && script.HasAttr("src") {
			l.blocking = job
			return true
		} else if job != nil {
			l.runInParser(job)
		}
		return false
	})
}

func (r *realm) defineDocumentWriting(c nodes) {
	c.method("open", 0, func(n *dom.Node, a args) Value {
		if len(a) >= 3 { // an old name for window.open
			if r.page.FrameOf(n.Doc) == nil {
				r.throw("InvalidAccessError", "the document has no window")
			}
			return r.engine.realmFor(n.Doc).open(a)
		}
		if l := r.writableLoader(n.Doc); l != nil {
			l.open()
		} else {
			n.ReplaceAll(nil)
		}
		return r.node(n)
	})
	for name, ending := range map[string]string{"write": "", "writeln": "\n"} {
		c.action(name, 0, func(n *dom.Node, a args) {
			text := strings.Join(sequence(r, r.array(a...), toString), "") + ending
			if l := r.writableLoader(n.Doc); l != nil {
				l.write(text)
				return
			}
			n.ReplaceAll(nil)
			htmlparse.ParseInert(n.Doc, text, false)
		})
	}
	c.action("close", 0, func(n *dom.Node, _ args) {
		if l := r.writableLoader(n.Doc); l != nil && l.madeByOpen {
			l.parser.Close()
			l.madeByOpen = false
			l.advance()
		}
	})
}
