package store

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"h5i.dev/h5i/receipt"
)

const keyFile = "signing.key"

// keyVariable names a key's file that somebody else provides, such as a mounted secret.
const keyVariable = "H5I_SIGNING_KEY_FILE"

func (h Home) keyPath() string { return cmp.Or(os.Getenv(keyVariable), h.path(keyFile)) }

// CheckGivenKey fails if the environment names a key that cannot be used, so that this is known before a seal goes unsigned.
func (h Home) CheckGivenKey() error {
	path := os.Getenv(keyVariable)
	if path == "" {
		return nil
	}
	if !filepath.IsAbs(path) {
		return fmt.Errorf("%s must be an absolute path", keyVariable)
	}
	_, err := h.Key()
	return err
}

// Key returns the user's key for seals, and makes it if there is none. The file is PKCS #8 in PEM.
func (h Home) Key() (ed25519.PrivateKey, error) {
	path, isGiven := h.keyPath(), os.Getenv(keyVariable) != ""
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !isGiven {
		if err = h.makeKey(path); err == nil || errors.Is(err, fs.ErrExist) {
			content, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the signing key cannot be had: %w", err)
	}
	if block, _ := pem.Decode(bytes.TrimPrefix(content, []byte("\ufeff"))); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(ed25519.PrivateKey); ok {
			return key, nil
		}
	}
	if isGiven {
		return nil, fmt.Errorf("%s, which %s names, is not an Ed25519 key in PEM; openssl genpkey -algorithm ed25519 makes one", path, keyVariable)
	}
	return nil, fmt.Errorf("%s is not an Ed25519 key in PEM; restore it, or delete it to have a new one made", path)
}

// makeKey links a whole, durable file into place, so that commands that race end up with one key.
func (h Home) makeKey(path string) error {
	_, key, _ := ed25519.GenerateKey(nil)      // the system's randomness does not fail
	der, _ := x509.MarshalPKCS8PrivateKey(key) // nor this, for such a key
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(string(h), ".new *")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if err := errors.Join(pem.Encode(temporary, &pem.Block{Type: "PRIVATE KEY", Bytes: der}), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Link(temporary.Name(), path)
}

// HasKey reports whether a public key is the user's. It makes none.
func (h Home) HasKey(public string) bool {
	if _, err := os.Stat(h.keyPath()); err != nil {
		return false
	}
	key, err := h.Key()
	return err == nil && receipt.KeyText(key.Public().(ed25519.PublicKey)) == public
}
