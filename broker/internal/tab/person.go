package tab

import (
	"h5i.dev/h5i/renderer/wire"
)

// maxTyped fields that a person has filled in are remembered.
const maxTyped = 100

// Input passes on one thing that a person did.
func (d *Driver) Input(input wire.Input) error {
	t := d.Tab()
	reply, err := d.Call(&wire.Call{Input: &input})
	if err == nil {
		// Only the last state of a field is kept: a mask for each of its beginnings would spell it out.
		t.typed = reply.Typed[:min(len(reply.Typed), maxTyped)]
	}
	return d.Follow(reply, err)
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
		if field.Masked {
			vault.Conceal(field.Value)
		} else if vault.IsPrivate() {
			vault.KeepOutOfRecords(field.Value)
		}
	}
	t.typed = nil
}
