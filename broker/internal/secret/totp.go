package secret

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // RFC 6238's default, for which its collisions do not matter
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// CodePrefix starts a reference to the one-time code of a secret.
const CodePrefix = "H5I_TOTP_"

// codeKey makes one-time codes, as RFC 6238 describes.
type codeKey struct {
	written        string // the key in base32, without spaces or padding
	key            []byte
	hash           func() hash.Hash
	digits, period int
}

// parseCodeKey reads a key in base32, as sites show it, or the otpauth: URL of their QR code. No error repeats it.
func parseCodeKey(text string) (codeKey, error) {
	settings := url.Values{"secret": {text}}
	if text = strings.TrimSpace(text); strings.HasPrefix(strings.ToLower(text), "otpauth") {
		if !strings.HasPrefix(strings.ToLower(text), "otpauth://totp") {
			return codeKey{}, errors.New("only an otpauth://totp/ URL gives codes from the time")
		}
		// The label is not read, since sites write anything in it. Letter case matters in none of the rest.
		_, query, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "&amp;", "&"), "?")
		settings, _ = url.ParseQuery(query)
	}
	k := codeKey{written: strings.Join(strings.Fields(strings.ToUpper(settings.Get("secret"))), "")}
	k.written = strings.TrimRight(strings.ReplaceAll(k.written, "-", ""), "=")
	algorithm := strings.ReplaceAll(cmp.Or(settings.Get("algorithm"), "sha1"), "-", "")
	k.hash = map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}[algorithm]
	k.digits, _ = strconv.Atoi(cmp.Or(settings.Get("digits"), "6"))
	k.period, _ = strconv.Atoi(cmp.Or(settings.Get("period"), "30"))
	// Some sites make a key of any length, and a last letter that completes no byte means nothing.
	needed := (len(k.written)*5/8*8 + 4) / 5
	var err error
	k.key, err = base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(k.written[:needed])
	switch {
	case err != nil || len(k.key) == 0:
		return k, errors.New("it is neither a key in base32, of the letters A to Z and the digits 2 to 7, nor an otpauth: URL with one")
	case k.hash == nil:
		return k, errors.New("its algorithm is not SHA1, SHA256 or SHA512")
	case k.digits < 6 || k.digits > 10 || k.period < 1:
		return k, errors.New("its digits are not from 6 to 10, or its period is no number of seconds")
	}
	return k, nil
}

// code is the HOTP of RFC 4226, of the number of periods since 1970.
func (k codeKey) code(at time.Time) string {
	mac := hmac.New(k.hash, k.key)
	mac.Write(binary.BigEndian.AppendUint64(nil, uint64(at.Unix()/int64(k.period))))
	sum := mac.Sum(nil)
	offset := sum[len(sum)-1] & 0x0f
	number := fmt.Sprintf("%010d", binary.BigEndian.Uint32(sum[offset:])&0x7fffffff)
	return number[len(number)-k.digits:]
}
