package files

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest returns the SHA-256 of some content, in hex.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
