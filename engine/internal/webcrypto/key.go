// Package webcrypto is the operations of https://w3c.github.io/webcrypto, on Go's own cryptography. It knows no script.
package webcrypto

import (
	"cmp"
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	_ "crypto/sha1" //nolint:gosec // pages ask for it by name
	_ "crypto/sha256"
	_ "crypto/sha512"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// Algorithm is any of the standard's dictionaries of parameters. A number that was left out is Absent.
type Algorithm struct {
	Name, Curve                                    string
	Hash                                           crypto.Hash
	Length, ModulusLength, Exponent                int
	TagLength, SaltLength, Iterations              int
	IV, Counter, AdditionalData, Salt, Info, Label []byte
	Public                                         *Key
}

// Absent is a number that the page left out.
const Absent = -1

// Key is a CryptoKey. It is plain data, so that it can be cloned.
type Key struct {
	Algorithm
	Type        string // secret, private or public
	Extractable bool
	Usages      []string
	Material    []byte // raw, PKCS #8 or SPKI, by Type
}

type family struct {
	name            string
	private, public string // the usages of each half; a secret key's are in private
	isPair, hashed  bool
}

const (
	decrypting, encrypting = "decrypt unwrapKey", "encrypt wrapKey"
	ciphering, deriving    = decrypting + " " + encrypting, "deriveKey deriveBits"
)

var families = [...]family{
	{name: "AES-GCM", private: ciphering}, {name: "AES-CBC", private: ciphering}, {name: "AES-CTR", private: ciphering},
	{name: "HMAC", private: "sign verify", hashed: true},
	{name: "PBKDF2", private: deriving}, {name: "HKDF", private: deriving},
	{"ECDSA", "sign", "verify", true, false}, {"Ed25519", "sign", "verify", true, false},
	{"ECDH", deriving, "", true, false}, {"X25519", deriving, "", true, false},
	{"RSASSA-PKCS1-v1_5", "sign", "verify", true, true}, {"RSA-PSS", "sign", "verify", true, true},
	{"RSA-OAEP", decrypting, encrypting, true, true},
}

func familyOf(name string) family {
	for _, f := range families {
		if infra.Lower(f.name) == infra.Lower(name) {
			return f
		}
	}
	return family{}
}

// Normalize returns an algorithm's name as the standard writes it.
func Normalize(name string) (string, error) {
	if f := familyOf(name); f.name != "" {
		return f.name, nil
	}
	return "", failure("NotSupportedError", "the algorithm '%s' is not supported", name)
}

// HashNamed returns 0 for a name that it does not know.
func HashNamed(name string) crypto.Hash {
	return map[string]crypto.Hash{"SHA-1": crypto.SHA1, "SHA-256": crypto.SHA256, "SHA-384": crypto.SHA384, "SHA-512": crypto.SHA512}[infra.Upper(name)]
}

// Digest hashes data.
func Digest(algorithm crypto.Hash, data []byte) []byte {
	hash := algorithm.New()
	hash.Write(data)
	return hash.Sum(nil)
}

func failure(name, format string, arguments ...any) error {
	return &dom.Exception{Name: name, Message: fmt.Sprintf(format, arguments...)}
}

// as gives one of Go's errors the name that the standard has for it.
func as(name string, err error) error {
	if err == nil {
		return nil
	}
	return failure(name, "%v", err)
}

func curveNamed(name string) elliptic.Curve {
	return map[string]elliptic.Curve{"P-256": elliptic.P256(), "P-384": elliptic.P384(), "P-521": elliptic.P521()}[name]
}

func (a Algorithm) is(prefix string) bool { return strings.HasPrefix(a.Name, prefix) }

// check tests what a key's algorithm must have, and that it allows the usages.
func (a Algorithm) check(usages []string, allowed string) error {
	switch {
	case familyOf(a.Name).hashed && a.Hash == 0:
		return failure("TypeError", "%s needs a hash", a.Name)
	case a.is("EC") && curveNamed(a.Curve) == nil:
		return failure("NotSupportedError", "the curve is not one of P-256, P-384 and P-521")
	case slices.ContainsFunc(usages, func(usage string) bool { return !infra.HasToken(allowed, usage) }):
		return failure("SyntaxError", "such a key can be used only for: %s", cmp.Or(allowed, "nothing"))
	}
	return nil
}

func usagesOf(name, kind string) string {
	if kind == "public" {
		return familyOf(name).public
	}
	return familyOf(name).private
}

func newKey(a Algorithm, kind string, material []byte, extractable bool, usages []string) (*Key, error) {
	key := &Key{Algorithm{Name: a.Name, Curve: a.Curve, Hash: a.Hash, Length: a.Length, ModulusLength: a.ModulusLength, Exponent: a.Exponent},
		kind, extractable, nil, slices.Clone(material)}
	for usage := range strings.FieldsSeq("encrypt decrypt sign verify deriveKey deriveBits wrapKey unwrapKey") {
		if slices.Contains(usages, usage) && infra.HasToken(usagesOf(a.Name, kind), usage) {
			key.Usages = append(key.Usages, usage)
		}
	}
	if key.Usages == nil && kind != "public" {
		return nil, failure("SyntaxError", "the key has no usages")
	}
	return key, nil
}

// KeyBits returns the length of a secret key that is generated or derived, or Absent.
func (a Algorithm) KeyBits() (int, error) {
	switch {
	case a.is("AES") && a.Length != 128 && a.Length != 192 && a.Length != 256:
		return 0, failure("OperationError", "an AES key has 128, 192 or 256 bits")
	case a.is("HMAC") && a.Length == Absent && a.Hash != 0:
		return a.Hash.New().BlockSize() * 8, nil
	case a.Length == 0 || a.Length > mostBits:
		return 0, failure("OperationError", "a key has from 1 to %d bits", mostBits)
	}
	return a.Length, nil
}

// Generate returns a secret key, or a private key and its public one.
// Only a secret key comes from random: Go makes a pair from the kernel's source, whatever it is given.
func Generate(a Algorithm, extractable bool, usages []string, random func([]byte)) (key, public *Key, err error) {
	f := familyOf(a.Name)
	if f.private == deriving && !f.isPair {
		return nil, nil, failure("NotSupportedError", "a %s key can only be imported", a.Name)
	}
	if err := a.check(usages, f.private+" "+f.public); err != nil {
		return nil, nil, err
	}
	if !f.isPair {
		if a.Length, err = a.KeyBits(); err != nil {
			return nil, nil, err
		}
		material := make([]byte, (a.Length+7)/8)
		random(material)
		key, err = newKey(a, "secret", material, extractable, usages)
		return key, nil, err
	}
	private, err := generatePair(a)
	if err != nil {
		return nil, nil, as("OperationError", err)
	}
	if key, err = fromPrivate(a, private, extractable, usages); err == nil {
		public, err = fromPublic(a, private.Public(), true, usages)
	}
	return key, public, err
}

type privateKey interface{ Public() crypto.PublicKey }

func generatePair(a Algorithm) (privateKey, error) {
	const exponent, longestModulus = 65537, 4096
	switch {
	case a.is("EC"):
		return ecdsa.GenerateKey(curveNamed(a.Curve), rand.Reader)
	case a.is("X25519"):
		return ecdh.X25519().GenerateKey(rand.Reader)
	case a.is("Ed25519"):
		_, private, err := ed25519.GenerateKey(rand.Reader)
		return private, err
	case a.Exponent != exponent || a.ModulusLength > longestModulus:
		return nil, fmt.Errorf("an RSA key is generated with the exponent %d and at most %d bits", exponent, longestModulus)
	}
	return rsa.GenerateKey(rand.Reader, a.ModulusLength)
}

// fitting returns the algorithm with what it takes from a key, if that is of its kind.
func (a Algorithm) fitting(public crypto.PublicKey) (Algorithm, error) {
	fits := false
	switch public := public.(type) {
	case *rsa.PublicKey:
		fits, a.ModulusLength, a.Exponent = a.is("RSA"), public.N.BitLen(), public.E
	case *ecdsa.PublicKey:
		fits = a.is("EC") && public.Curve == curveNamed(a.Curve)
	case *ecdh.PublicKey:
		fits = a.is("X25519")
	case ed25519.PublicKey:
		fits = a.is("Ed25519") && len(public) == ed25519.PublicKeySize
	}
	if !fits {
		return a, failure("DataError", "the key is not one for %s %s", a.Name, a.Curve)
	}
	return a, nil
}

func fromPrivate(a Algorithm, private privateKey, extractable bool, usages []string) (*Key, error) {
	a, err := a.fitting(private.Public())
	if err != nil {
		return nil, err
	}
	material, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return nil, as("DataError", err)
	}
	return newKey(a, "private", material, extractable, usages)
}

func fromPublic(a Algorithm, public crypto.PublicKey, extractable bool, usages []string) (*Key, error) {
	a, err := a.fitting(public)
	if err != nil {
		return nil, err
	}
	material, err := x509.MarshalPKIXPublicKey(public)
	if err != nil {
		return nil, as("DataError", err)
	}
	return newKey(a, "public", material, extractable, usages)
}

// halves returns an asymmetric key in Go's types. A public key has no private half.
func (k *Key) halves() (private privateKey, public crypto.PublicKey) {
	if k.Type == "public" {
		public, _ = x509.ParsePKIXPublicKey(k.Material)
	} else if parsed, err := x509.ParsePKCS8PrivateKey(k.Material); err == nil {
		private, _ = parsed.(privateKey)
		public = private.Public()
	}
	return private, public
}

// Permit tests that a key may be used with an algorithm, for a usage.
func (k *Key) Permit(a Algorithm, usage string) error {
	if k.Name != a.Name || !slices.Contains(k.Usages, usage) {
		return failure("InvalidAccessError", "the key is not for %s with %s", usage, a.Name)
	}
	return nil
}
