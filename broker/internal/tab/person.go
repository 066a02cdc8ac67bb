package tab

import (
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/renderer/wire"
)

// maxTyped fields that a person has filled in are remembered.
const maxTyped = 100

// Input passes on one thing that a person did.
func (d *Driver) Input(input wire.Input) error {
	t := d.Tab()
	// A page may take what is pasted and empty the field before that is read.
	if vault := d.set.Clean.Vault; input.Kind == "paste" && vault.IsPrivate() {
		vault.Withhold(input.Text)
	}
	reply, err := d.Call(&wire.Call{Input: &input})
	if err == nil {
		// Only the last state of a field is kept: a mask for each of its beginnings would spell it out.
		typed := reply.Typed[:min(len(reply.Typed), maxTyped)]
		t.withholdReplaced(typed)
		t.typed = typed
	}
	return d.Follow(reply, err)
}

// withholdReplaced keeps hold of an entry whose field has been emptied and filled again, as for a second try.
func (t *Tab) withholdReplaced(now []wire.Typed) {
	vault := t.set.Clean.Vault
	for i, was := range t.typed[:min(len(t.typed), len(now))] {
		growth := utf8.RuneCountInString(now[i].Value) - utf8.RuneCountInString(was.Value)
		isEdit := growth == 1 || growth == -1 || strings.HasPrefix(now[i].Value, was.Value)
		if !isEdit && vault.IsPrivate() {
			vault.Withhold(was.Value)
		}
	}
}

// ConcealTyped is for a session that ends while a person has it. No verb may be running.
func (s *Set) ConcealTyped() {
	for _, t := range s.all() {
		t.concealTyped()
	}
}

// HandBack ends a person's turn, after which every ref is stale.
func (d *Driver) HandBack(private bool) error {
	d.clearLost()
	for _, t := range d.set.all() {
		if err := d.in(t, func() error { return d.handBack(private) }); err != nil {
			return err
		}
	}
	return d.doChores()
}

func (d *Driver) handBack(private bool) error {
	d.Tab().concealTyped()
	if d.Tab().Location() == nil {
		return nil
	}
	return d.followNavigations(d.Call(&wire.Call{HandBack: &wire.HandBack{Private: private}}))
}

// concealTyped keeps what a person has typed from later output. It is called when the page is left or handed back.
func (t *Tab) concealTyped() {
	vault := t.set.Clean.Vault
	for _, field := range t.typed {
		if vault.IsPrivate() {
			vault.Withhold(field.Value)
		}
		if field.Masked {
			vault.Conceal(field.Value)
		} else if vault.IsPrivate() {
			vault.KeepOutOfRecords(field.Value)
		}
	}
	t.typed = nil
}
