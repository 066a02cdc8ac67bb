package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

const formNotSent = "a form was not sent"

// SubmitFrom submits the form that target is, or is in, by its default button.
func (p *Page) SubmitFrom(target *dom.Node) error {
	form := target
	if form.Tag() != atom.Form {
		form = forms.Owner(target)
	}
	if form == nil {
		return Fail(NotActionable, "%s is not in a form; click its button, or press Enter in it", describe(target))
	}
	if err := checkReachable(target); err != nil {
		return err
	}
	button := target
	if forms.ButtonType(button) != "submit" {
		button = forms.DefaultButton(form)
	}
	switch {
	case button == nil:
		p.commitEdit()
		p.RequestSubmit(form, nil)
	case forms.Disabled(button):
		return Fail(NotActionable, "the form's %s is disabled", describe(button))
	default:
		p.commitEdit()
		p.SyntheticClick(button, true)
	}
	return nil
}

// submitImplicitly is https://html.spec.whatwg.org/#implicit-submission.
func (p *Page) submitImplicitly(field *dom.Node) {
	form := forms.Owner(field)
	if form == nil {
		return
	}
	if button := forms.DefaultButton(form); button != nil {
		p.SyntheticClick(button, true)
	} else if forms.SubmitsWithoutButton(form) {
		p.RequestSubmit(form, nil)
	}
}

// RequestSubmit validates a form, fires submit, and submits it. submitter may be nil.
func (p *Page) RequestSubmit(form, submitter *dom.Node) {
	f := p.frames[form.Doc]
	if f == nil || !form.IsConnected() || p.input.listing[form] {
		return
	}
	if f.IsSandboxed(sandboxForms) {
		f.failSandboxed(note.Sandboxed, sandboxForms, formNotSent)
		return
	}
	leave, entered := enter(&p.input.submitting, form)
	if !entered {
		return
	}
	_, skipsValidation := formAttribute(form, submitter, "novalidate")
	proceed := (skipsValidation || p.validate(form)) && p.Fire(form, Event{Type: "submit", Related: submitter})
	leave()
	if proceed {
		p.Submit(form, submitter)
	}
}

// validate is https://html.spec.whatwg.org/#interactively-validate-the-constraints.
func (p *Page) validate(form *dom.Node) bool {
	const mostNamed = 8
	invalid := p.FireInvalid(form)
	var problems []string
	for _, control := range invalid[:min(mostNamed, len(invalid))] {
		problems = append(problems, p.candidates([]*dom.Node{control})+": "+forms.ValidationMessage(control))
	}
	if len(invalid) > 0 {
		p.Focus(invalid[0])
		p.failAction(InvalidForm, "the form was not sent; mend these and try again. %s", strings.Join(problems, " "))
	}
	return len(invalid) == 0
}

// FireInvalid fires invalid at each invalid control of a form, and returns them.
func (p *Page) FireInvalid(form *dom.Node) (invalid []*dom.Node) {
	for control := range forms.Controls(form) {
		if forms.WillValidate(control) && forms.Validity(control) != 0 {
			invalid = append(invalid, control)
		}
	}
	for _, control := range invalid {
		p.firePlain(control, "invalid")
	}
	return invalid
}

// FormEntries returns what a form would submit. It is not ok inside that form's formdata event.
func (p *Page) FormEntries(form, submitter *dom.Node, encoding string) (entries []dom.Entry, ok bool) {
	leave, entered := enter(&p.input.listing, form)
	if !entered {
		return nil, false
	}
	defer leave()
	entries = forms.Entries(form, submitter, encoding)
	if p.Script != nil {
		entries = p.Script.AmendEntries(form, entries)
	}
	return entries, true
}

// Submit is https://html.spec.whatwg.org/#concept-form-submit, after the submit event.
func (p *Page) Submit(form, submitter *dom.Node) {
	f, encoding := p.frames[form.Doc], forms.Encoding(form)
	if f == nil || !form.IsConnected() {
		return
	}
	if f.IsSandboxed(sandboxForms) {
		f.NoteSandboxed(sandboxForms, formNotSent)
		return
	}
	entries, ok := p.FormEntries(form, submitter, encoding)
	if !ok || !form.IsConnected() {
		return
	}
	method, _ := formAttribute(form, submitter, "method")
	if infra.EqualFold(method, "dialog") {
		p.submitToDialog(form, submitter)
		return
	}
	action, _ := formAttribute(form, submitter, "action")
	url, ok := form.Doc.URL, true
	if action != "" {
		url, ok = form.Doc.ResolveURL(action)
	}
	switch {
	case !ok:
		p.failAction(NotActionable, "the form's action %q is not a valid URL", bounded(action))
	case schemeOf(url) == "javascript" && !form.Doc.Scripting:
		p.failForScript(form.Doc, "the form only runs script, and this page has script off")
	default:
		own, hasOwn := formAttribute(form, submitter, "target")
		target, forbiddenBy := f.chooseFor(form.Attr("rel"), targetName(form.Doc, own, hasOwn))
		if forbiddenBy != 0 {
			f.failSandboxed(note.Sandboxed, forbiddenBy, formNotSent)
			return
		}
		if target == nil {
			p.failAction(NotActionable, "the form's page may open no more windows")
			return
		}
		enctype, _ := formAttribute(form, submitter, "enctype")
		request := formRequest(url, method, enctype, encoding, entries)
		if infra.HasToken(form.Attr("rel"), "noreferrer") {
			request.ReferrerPolicy = "no-referrer"
		}
		target.Navigate(f, Navigation{Request: request, Replace: !target.IsLoaded, source: cmp.Or(submitter, form), entries: entries})
	}
}

func formRequest(url, method, enctype, encoding string, entries []dom.Entry) resource.Request {
	request := resource.Request{URL: url, Charset: encoding}
	switch {
	case schemeOf(url) == "javascript":
	case infra.EqualFold(method, "post"):
		body, contentType := forms.Encode(entries, enctype, encoding)
		request.Method, request.Body = "POST", body
		request.Headers = resource.Headers{{Name: "content-type", Value: contentType}}
	default:
		query, _ := forms.Encode(entries, forms.URLEncoded, encoding)
		rest := withoutFragment(url)
		path, _, _ := strings.Cut(rest, "?")
		request.URL = path + "?" + string(query) + url[len(rest):]
	}
	return request
}

// formAttribute reads an attribute that a submit button can override.
func formAttribute(form, submitter *dom.Node, name string) (string, bool) {
	if submitter != nil && submitter.HasAttr("form"+name) {
		return submitter.LookupAttr("form" + name)
	}
	return form.LookupAttr(name)
}

func (p *Page) submitToDialog(form, submitter *dom.Node) {
	dialog := form.Ancestor(atom.Dialog)
	if dialog == nil {
		return
	}
	if submitter != nil && submitter.HasAttr("value") && dialog.HasAttr("open") {
		dialog.Control().Value = submitter.Attr("value")
	}
	p.CloseDialog(dialog)
}

// ResetForm fires reset and, unless that is cancelled, resets the form.
func (p *Page) ResetForm(form *dom.Node) {
	if p.Fire(form, Event{Type: "reset"}) {
		forms.Reset(form)
		if p.Script != nil {
			p.Script.FormReset(form)
		}
	}
}
