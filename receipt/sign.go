package receipt

import (
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"strings"
)

// KeyPrefix starts a public key in text. Its 32 bytes follow in hex.
const KeyPrefix = "ed25519:"

// KeyText returns a public key as a seal holds it.
func KeyText(key ed25519.PublicKey) string { return KeyPrefix + hex.EncodeToString(key) }

// ParseKey reads what KeyText wrote.
func ParseKey(text string) (ed25519.PublicKey, error) {
	digits, found := strings.CutPrefix(text, KeyPrefix)
	key, err := hex.DecodeString(digits)
	if !found || err != nil || len(key) != ed25519.PublicKeySize {
		return nil, errors.New("a public key is " + KeyPrefix + " and 64 hex digits")
	}
	return key, nil
}

// SignWith has the seal signed with key, unless that is nil.
func (l *Log) SignWith(key ed25519.PrivateKey) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.key = key
}

// signedPart is a fixed line, and then the seal's own without its signature. Through prev, that covers the whole chain.
func signedPart(r Record) ([]byte, error) {
	unsigned := *r.Seal
	unsigned.Signature, r.Seal = "", &unsigned
	line, err := encode(&r)
	return append([]byte("h5i receipt seal\n"), line...), err
}

func (r *Record) sign(key ed25519.PrivateKey) error {
	r.Seal.Key = KeyText(key.Public().(ed25519.PublicKey))
	message, err := signedPart(*r)
	r.Seal.Signature = hex.EncodeToString(ed25519.Sign(key, message))
	return err
}

// signatureHolds is true of a seal that claims no key, too.
func (r *Record) signatureHolds() bool {
	if r.Seal.Key == "" && r.Seal.Signature == "" {
		return true
	}
	key, badKey := ParseKey(r.Seal.Key)
	signature, _ := hex.DecodeString(r.Seal.Signature)
	message, err := signedPart(*r)
	oneSpelling := KeyText(key) == r.Seal.Key && hex.EncodeToString(signature) == r.Seal.Signature
	return badKey == nil && err == nil && oneSpelling && ed25519.Verify(key, message, signature)
}
