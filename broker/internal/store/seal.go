package store

import (
	"crypto/ed25519"
	"sync"

	"h5i.dev/h5i/receipt"
)

// Signer gives the user's key.
type Signer func() (ed25519.PrivateKey, error)

// Signer returns one that loads the key when it is first called, and makes it on first use.
func (h Home) Signer() Signer { return sync.OnceValues(h.Key) }

// Seal ends a receipt. Without a key the seal says so, and a check against any key then fails.
func (sign Signer) Seal(log *receipt.Log, ending receipt.Ending, reason string) (finalHash string, err error) {
	key, err := sign()
	if err != nil {
		reason += "; it is unsigned, because " + err.Error()
	}
	log.SignWith(key)
	return log.Seal(ending, reason)
}
