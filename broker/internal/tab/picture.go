package tab

import (
	"bytes"

	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// Draw has a page drawn again until no text in the picture shows a secret.
// The reply has no Picture if the renderer drew none.
func (d *Driver) Draw(call func(hide []string) *wire.Call) (*wire.Reply, error) {
	const tries, signature = 3, "\x89PNG\r\n\x1a\n"
	var hide []string
	for range tries {
		reply, err := d.Ask(call(hide))
		if err != nil {
			return nil, err
		}
		if reply.Picture == nil {
			return reply, nil
		}
		if !bytes.HasPrefix(reply.Picture.PNG, []byte(signature)) {
			return nil, d.Distrust("a picture that is not a PNG")
		}
		telling := d.set.Clean.Vault.Telling(reply.Picture.Texts)
		if len(telling) == 0 {
			return reply, nil
		}
		hide = append(hide, telling...)
		d.set.note("text that shows a secret is blacked out")
	}
	return nil, verb.Errorf(verb.Refused, "the page keeps showing a secret in new places, so no picture was made")
}
