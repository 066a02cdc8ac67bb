package review

import (
	"crypto/ed25519"
	"errors"
	"io/fs"
	"strings"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/input"
)

func keyCommand(c *client.Call) error {
	key, err := c.Home.Key()
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	public := receipt.KeyText(key.Public().(ed25519.PublicKey))
	return c.Answer(struct {
		verb.Success
		Key string `json:"key"`
	}{verb.Success{OK: true}, public}, public+"\n")
}

// wantedKey returns the key that --key gives or names, or "".
func wantedKey(c *client.Call) (string, error) {
	text := c.Args.Text(verb.ArgPublicKey)
	if text == "" {
		return "", nil
	}
	if !strings.HasPrefix(text, receipt.KeyPrefix) {
		content, err := input.File(text, 4096)
		if errors.Is(err, fs.ErrNotExist) {
			return "", c.Row.Usage("--key takes a public key as h5i browser key prints it, or a file that holds one")
		} else if err != nil {
			return "", verb.AsError(err, verb.Usage)
		}
		text = strings.TrimSpace(content)
	}
	key, err := receipt.ParseKey(text)
	if err != nil {
		return "", c.Row.Usage("--key: %v", err)
	}
	return receipt.KeyText(key), nil
}
