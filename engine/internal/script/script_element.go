package script

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
)

func isScript(n *dom.Node) bool { return n.Tag() == atom.Script || n.IsSVG("script") }

func sourceAttribute(script *dom.Node) string { return either(script.IsHTML(), "src", "href") }

// scriptKind returns classic, module, importmap, or "" for a block of data.
func scriptKind(n *dom.Node) string {
	kind := infra.Lower(infra.Trim(n.Attr("type")))
	if language := n.Attr("language"); !n.HasAttr("type") && language != "" {
		kind = "text/" + infra.Lower(language)
	}
	switch {
	case kind == "" || (mimetype.Type{Essence: kind}).IsJavaScript():
		return either(n.HasAttr("nomodule"), "", "classic")
	case kind == "module" || kind == "importmap":
		return kind
	}
	return ""
}

func (r *realm) isAsync(n *dom.Node) bool {
	return n.HasAttr("async") || !n.Has(dom.ParserInserted) && !r.stateOf(n).notAsync
}

func (r *realm) defineScript(c nodes) {
	c.static("supports", 1, func(a args) Value { return boolean(infra.HasToken("classic module importmap", a.str(0))) })
	c.text("text", (*dom.Node).ChildText, (*dom.Node).SetTextContent)
	c.flag("async", r.isAsync, func(n *dom.Node, on bool) {
		r.stateOf(n).notAsync = true
		n.ToggleAttr("async", on)
	})
}

func (e *Engine) prepareInserted(script *dom.Node) {
	if f := e.group.FrameOf(script.Doc); f != nil && script.IsConnected() {
		if job := e.loaderOf(f).prepare(script); job != nil {
			job.run()
		}
	}
}

// prepare is https://html.spec.whatwg.org/#prepare-the-script-element. It
// returns the script if it must run before anything else happens.
func (l *loader) prepare(n *dom.Node) *scriptJob {
	source, kind, external, byParser := n.ChildText(), scriptKind(n), n.HasAttr(sourceAttribute(n)), n.Has(dom.ParserInserted)
	if n.Has(dom.AlreadyStarted) || kind == "" || !external && source == "" || !n.IsConnected() {
		n.Set(dom.ParserInserted, false)
		return nil
	}
	if n.Set(dom.AlreadyStarted, true); !n.Doc.Scripting {
		return nil
	}
	r := l.engine.realmOf(l.frame)
	url, resolved := n.Doc.ResolveURL(n.Attr(sourceAttribute(n)))
	var job *scriptJob
	switch {
	case external && (!resolved || n.Attr(sourceAttribute(n)) == "" || kind == "importmap"):
		l.frame.Post(func() { r.page.Fire(n, page.Event{Type: "error"}) })
		return nil
	case kind == "importmap":
		r.run(func() { r.modules.addImportMap(r, source) })
		return nil
	case kind == "module":
		job = r.moduleJob(n, either(external, url, ""), source)
	case external:
		job = l.classicJob(n, url)
	default:
		if byParser && l.parser != nil {
			// So that an error has the document's line number, within a bound on what each script costs.
			const mostLines = 10_000
			if before := l.parser.LinesRead() - strings.Count(source, "\n"); before > 0 && before < mostLines {
				source = strings.Repeat("\n", before) + source
			}
		}
		return &scriptJob{isReady: func() bool { return true }, run: func() { l.runClassic(n, compileClassic(n.Doc.URL, source)) }}
	}
	run, release := job.run, l.frame.DelayLoad()
	job.run = func() {
		l.ignoreWrite++
		run()
		l.ignoreWrite--
		release()
	}
	switch {
	case r.isAsync(n):
		l.async = append(l.async, job)
	case !byParser:
		l.inOrder = append(l.inOrder, job)
	case kind == "module" || n.HasAttr("defer"):
		l.deferred = append(l.deferred, job)
	default:
		return job
	}
	return nil
}

// classicScript is a script file, from when it is asked for.
type classicScript struct {
	response *resource.Response
	compiled compiledScript
}

func scriptRequest(n *dom.Node, url string) resource.Request {
	request := resource.Request{URL: url, Destination: resource.ForScript, ReferrerPolicy: n.Attr("referrerpolicy")}
	request.Mode, request.Credentials = resource.CrossOrigin(n)
	return request
}

func (l *loader) fetchClassic(n *dom.Node, url string) *classicScript {
	script := new(classicScript)
	l.frame.Fetch(scriptRequest(n, url), func(response *resource.Response) {
		if script.response = response; response.OK() {
			kind, _ := mimetype.Parse(response.Headers.Get("content-type"))
			source, _ := charset.Decode(response.Body, cmp.Or(kind.Parameter("charset"), n.Attr("charset")), l.frame.Doc.Encoding)
			script.compiled = inBackground(compileClassic(url, source))
		}
	}, nil)
	return script
}

// whyUnusable returns what is wrong with the response for a script, or "".
func whyUnusable(response *resource.Response, integrity string) string {
	kind, _ := mimetype.Parse(response.Headers.Get("content-type"))
	switch {
	case !response.OK():
		return cmp.Or(response.Error, "status "+strconv.Itoa(response.Status))
	case !kind.IsJavaScript() && infra.EqualFold(response.Headers.Get("x-content-type-options"), "nosniff"), strings.HasPrefix(kind.Essence, "image/"):
		return "its type is " + kind.Essence
	}
	return checkIntegrity(integrity, response.Body)
}

func (l *loader) classicJob(n *dom.Node, url string) *scriptJob {
	script := l.preloaded[url]
	if delete(l.preloaded, url); script == nil {
		script = l.fetchClassic(n, url)
	}
	return &scriptJob{isReady: func() bool { return script.response != nil }, run: func() {
		problem := whyUnusable(script.response, n.Attr("integrity"))
		if problem != "" {
			l.engine.realmOf(l.frame).logFailure(url, problem)
		} else {
			l.runClassic(n, script.compiled)
		}
		l.frame.Page.Fire(n, page.Event{Type: either(problem == "", "load", "error")})
	}}
}

func (l *loader) runClassic(n *dom.Node, script compiledScript) {
	outer := l.current
	defer func() { l.current = outer }()
	if l.current = n; n.Root().AsShadowRoot() != nil {
		l.current = nil
	}
	l.engine.realmOf(l.frame).runScript(script)
}

// preload starts to fetch a document's scripts before the parser reaches them.
func (l *loader) preload(source string) {
	base, hasBase := l.frame.Doc.BaseURL(), false
	htmlparse.Preload(l.frame.Doc, source, func(n *dom.Node) {
		if href, ok := weburl.Resolve(base, n.Attr("href"), ""); n.Tag() == atom.Base && n.HasAttr("href") && ok && !hasBase {
			base, hasBase = href, true
		}
		url, ok := weburl.Resolve(base, n.Attr("src"), l.frame.Doc.Encoding)
		if ok && n.Tag() == atom.Script && n.Attr("src") != "" && scriptKind(n) == "classic" && l.preloaded[url] == nil {
			l.preloaded[url] = l.fetchClassic(n, url)
		}
	})
}

// preloadLink answers a link that asks for a resource ahead of its use, since pages wait for its load event.
func (e *Engine) preloadLink(link *dom.Node) {
	f, rel := e.group.FrameOf(link.Doc), link.Attr("rel")
	url, ok := link.Doc.ResolveURL(link.Attr("href"))
	if f == nil || !ok || link.Attr("href") == "" {
		return
	}
	announce := func(ok bool) { e.group.Current.Fire(link, page.Event{Type: either(ok, "load", "error")}) }
	switch as := resource.Destination(infra.Lower(link.Attr("as"))); {
	case infra.HasToken(rel, "modulepreload"):
		r := e.realmOf(f)
		m := r.fetchModule(url, link)
		m.whenFetched(func() { announce(m.problem == "") })
	case !infra.HasToken(rel, "preload") && !infra.HasToken(rel, "prefetch"):
	case as == resource.ForStyle && infra.HasToken(rel, "preload") || awaitsLoad(link):
		if as != resource.ForStyle && as != resource.ForScript && as != resource.ForImage && as != resource.ForFont {
			as = resource.ForData
		}
		request := scriptRequest(link, url)
		request.Destination = as
		f.Fetch(request, func(response *resource.Response) { announce(response.OK()) }, nil)
	}
}

// awaitsLoad reports whether script would hear of a link's loading. A hint is otherwise not worth a request.
func awaitsLoad(link *dom.Node) bool {
	return link.HasAttr("onload") || boundTo(link) != nil && boundTo(link).listensTo("load")
}

func (e *Engine) sheetLoaded(owner *dom.Node, ok bool) {
	if f := e.group.FrameOf(owner.Doc); f != nil {
		f.Post(func() { e.group.Current.Fire(owner, page.Event{Type: either(ok, "load", "error")}) })
	}
}
