package script

import (
	"crypto"
	"math"
	"math/big"
	"slices"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/webcrypto"
)

type cryptoKey struct {
	*webcrypto.Key
	algorithm, usages *goja.Object
}

func (r *realm) cryptoKey(key *webcrypto.Key) Value {
	algorithm := r.record(field{"name", str(key.Name)})
	if key.Hash != 0 {
		put(algorithm, "hash", r.record(field{"name", str(key.Hash.String())}))
	}
	switch {
	case key.Curve != "":
		put(algorithm, "namedCurve", str(key.Curve))
	case key.ModulusLength > 0:
		put(algorithm, "modulusLength", integer(key.ModulusLength))
		put(algorithm, "publicExponent", r.byteArray(big.NewInt(int64(key.Exponent)).Bytes()))
	case key.Length > 0:
		put(algorithm, "length", integer(key.Length))
	}
	return r.wrap("CryptoKey", &cryptoKey{key, algorithm, arrayOf(r, key.Usages, str)})
}

func (r *realm) defineCryptoKey(c class[*cryptoKey]) {
	c.text("type", func(k *cryptoKey) string { return k.Type }, nil)
	c.flag("extractable", func(k *cryptoKey) bool { return k.Extractable }, nil)
	c.attribute("algorithm", func(k *cryptoKey) Value { return k.algorithm }, nil)
	c.attribute("usages", func(k *cryptoKey) Value { return k.usages }, nil)
}

func (r *realm) algorithmName(value Value) string {
	if !isObject(value) {
		return toString(value)
	}
	if !optionsOf(value).has("name") {
		r.throwType("the algorithm has no name")
	}
	return optionsOf(value).strOr("name", "")
}

func (r *realm) toHash(value Value) crypto.Hash {
	hash := webcrypto.HashNamed(r.algorithmName(value))
	if hash == 0 {
		r.throw("NotSupportedError", "the hash is not one of SHA-1, SHA-256, SHA-384 and SHA-512")
	}
	return hash
}

// toAlgorithm is https://w3c.github.io/webcrypto/#algorithm-normalization-normalize-an-algorithm.
func (r *realm) toAlgorithm(value Value) webcrypto.Algorithm {
	name, err := webcrypto.Normalize(r.algorithmName(value))
	r.check(err)
	given := optionsOf(value)
	whole := func(member string) int {
		if !given.has(member) {
			return webcrypto.Absent
		}
		return int(r.enforceRange(given.get(member), 0, math.MaxUint32)) //nolint:gosec // it is in that range
	}
	bytes := func(member string) []byte {
		if !given.has(member) {
			return nil
		}
		return append([]byte{}, r.expectBytes(given.get(member))...)
	}
	a := webcrypto.Algorithm{Name: name, Curve: given.strOr("namedCurve", ""), Length: whole("length"), ModulusLength: whole("modulusLength"),
		TagLength: whole("tagLength"), SaltLength: whole("saltLength"), Iterations: whole("iterations"),
		IV: bytes("iv"), Counter: bytes("counter"), AdditionalData: bytes("additionalData"), Salt: bytes("salt"), Info: bytes("info"), Label: bytes("label"),
		Exponent: int(new(big.Int).SetBytes(bytes("publicExponent")).Int64())}
	if given.has("hash") {
		a.Hash = r.toHash(given.get("hash"))
	}
	if given.has("public") {
		a.Public = r.expectCryptoKey(given.get("public"))
	}
	return a
}

func (r *realm) expectCryptoKey(v Value) *webcrypto.Key {
	return expect[*cryptoKey](r, v, "CryptoKey").Key
}

// usable reads the algorithm and the key that most operations start with.
func (r *realm) usable(algorithm, key Value, usage string) (webcrypto.Algorithm, *webcrypto.Key) {
	k := r.expectCryptoKey(key)
	a := r.toAlgorithm(algorithm)
	r.check(k.Permit(a, usage))
	return a, k
}

func (r *realm) checked(data []byte, err error) []byte {
	r.check(err)
	return data
}

func (r *realm) keyFormat(value Value) string {
	format := toString(value)
	if !infra.HasToken("raw spki pkcs8 jwk", format) {
		r.throwType("'%s' is not a format of keys", format)
	}
	return format
}

// importKey takes the algorithm, whether it is extractable and its usages.
func (r *realm) importKey(format string, data []byte, a args) Value {
	key, err := webcrypto.Import(format, data, r.toAlgorithm(a.at(0)), a.bool(1), sequence(r, a.at(2), toString))
	r.check(err)
	return r.cryptoKey(key)
}

func (r *realm) defineSubtleCrypto(c services) {
	operation := func(name string, required int, body func(args) Value) {
		c.async(name, required, func(_ *eventTarget, a args) Value { return body(a) })
	}
	operation("digest", 2, func(a args) Value { return r.arrayBuffer(webcrypto.Digest(r.toHash(a.at(0)), r.expectBytes(a.at(1)))) })
	for _, usage := range [...]string{"encrypt", "decrypt"} {
		operation(usage, 3, func(a args) Value {
			algorithm, key := r.usable(a.at(0), a.at(1), usage)
			return r.arrayBuffer(r.checked(key.Crypt(algorithm, r.expectBytes(a.at(2)), usage == "encrypt")))
		})
	}
	operation("sign", 3, func(a args) Value {
		algorithm, key := r.usable(a.at(0), a.at(1), "sign")
		return r.arrayBuffer(r.checked(key.Sign(algorithm, r.expectBytes(a.at(2)))))
	})
	operation("verify", 4, func(a args) Value {
		algorithm, key := r.usable(a.at(0), a.at(1), "verify")
		valid, err := key.Verify(algorithm, r.expectBytes(a.at(2)), r.expectBytes(a.at(3)))
		r.check(err)
		return boolean(valid)
	})
	operation("generateKey", 3, func(a args) Value {
		key, public, err := webcrypto.Generate(r.toAlgorithm(a.at(0)), a.bool(1), sequence(r, a.at(2), toString), r.page.Loop.Random)
		if r.check(err); public == nil {
			return r.cryptoKey(key)
		}
		return r.record(field{"privateKey", r.cryptoKey(key)}, field{"publicKey", r.cryptoKey(public)})
	})
	operation("deriveBits", 2, func(a args) Value {
		algorithm, key := r.usable(a.at(0), a.at(1), "deriveBits")
		return r.arrayBuffer(r.checked(key.Derive(algorithm, either(isNullish(a.at(2)), webcrypto.Absent, a.uint(2)))))
	})
	operation("deriveKey", 5, func(a args) Value {
		algorithm, key := r.usable(a.at(0), a.at(1), "deriveKey")
		bits, err := r.toAlgorithm(a.at(2)).KeyBits()
		r.check(err)
		return r.importKey("raw", r.checked(key.Derive(algorithm, bits)), a.from(2))
	})
	operation("importKey", 5, func(a args) Value {
		format := r.keyFormat(a.at(0))
		if format == "jwk" {
			return r.importKey(format, []byte(r.helper("stringify", r.expectObject(a.at(1))).String()), a.from(2))
		}
		return r.importKey(format, slices.Clone(r.expectBytes(a.at(1))), a.from(2))
	})
	operation("exportKey", 2, func(a args) Value {
		data := r.checked(r.expectCryptoKey(a.at(1)).Export(r.keyFormat(a.at(0))))
		if a.str(0) == "jwk" {
			return r.parseJSON(string(data))
		}
		return r.arrayBuffer(data)
	})
	operation("wrapKey", 4, func(a args) Value {
		algorithm, wrapper := r.usable(a.at(3), a.at(2), "wrapKey")
		return r.arrayBuffer(r.checked(wrapper.Crypt(algorithm, r.checked(r.expectCryptoKey(a.at(1)).Export(r.keyFormat(a.at(0)))), true)))
	})
	operation("unwrapKey", 7, func(a args) Value {
		algorithm, wrapper := r.usable(a.at(3), a.at(2), "unwrapKey")
		return r.importKey(r.keyFormat(a.at(0)), r.checked(wrapper.Crypt(algorithm, r.expectBytes(a.at(1)), false)), a.from(4))
	})
}
