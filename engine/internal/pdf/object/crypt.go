package object

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5" //nolint:gosec // the format's choice
	"crypto/rc4" //nolint:gosec // likewise
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"slices"
)

// crypt decrypts a file whose user password is empty. Many are encrypted only to
// carry permissions, and every viewer opens them without asking.
type crypt struct {
	key                    []byte
	forStrings, forStreams string // V2, AESV2, AESV3, or else none
}

// padding completes a password, and so is all of an empty one.
const padding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

func (f *File) unlock() error {
	if f.Trailer.inside == nil || f.Trailer.inside.entries["Encrypt"].Kind == Null {
		return nil
	}
	settings := f.Trailer.Get("Encrypt")
	c := &crypt{forStrings: "V2", forStreams: "V2"}
	if settings.Get("V").Int() >= 4 {
		c.forStrings = settings.Get("CF").Get(settings.Get("StrF").Raw()).Get("CFM").Raw()
		c.forStreams = settings.Get("CF").Get(settings.Get("StmF").Raw()).Get("CFM").Raw()
	}
	switch {
	case !settings.Get("Filter").Is("Standard"):
	case settings.Get("R").Int() >= 5:
		c.key = modernKey(settings)
	default:
		c.key = legacyKey(settings, f.Trailer.Get("ID").At(0).Raw())
	}
	if c.key == nil {
		return ErrPassword
	}
	f.crypt = c
	f.forget()
	return nil
}

func sumMD5(parts ...[]byte) []byte {
	sum := md5.Sum(slices.Concat(parts...)) //nolint:gosec // the format's choice
	return sum[:]
}

func applyRC4(key, data []byte) []byte {
	out := make([]byte, len(data))
	if stream, err := rc4.NewCipher(key); err == nil { //nolint:gosec // the format's choice
		stream.XORKeyStream(out, data)
	}
	return out
}

// legacyKey is algorithms 2 and 4 to 6. It returns nil if the empty password is wrong.
func legacyKey(settings Value, fileID string) []byte {
	revision, length := settings.Get("R").Int(), min(max(settings.Get("Length").Int()/8, 5), 16)
	if version := settings.Get("V").Int(); version >= 4 {
		length = 16
	} else if version < 2 {
		length = 5
	}
	owner := settings.Get("O").Raw()
	permissions := binary.LittleEndian.AppendUint32(nil, uint32(settings.Get("P").Int())) //nolint:gosec // its bits are wanted
	var plainMetadata []byte
	if revision >= 4 && settings.Get("EncryptMetadata").Is("false") {
		plainMetadata = []byte("\xff\xff\xff\xff")
	}
	key := sumMD5([]byte(padding), []byte(owner[:min(len(owner), 32)]), permissions, []byte(fileID), plainMetadata)[:length]
	proof := applyRC4(key, []byte(padding))
	if revision >= 3 {
		for range 50 {
			key = sumMD5(key)[:length]
		}
		proof = sumMD5([]byte(padding), []byte(fileID))
		for round := range byte(20) {
			varied := slices.Clone(key)
			for i := range varied {
				varied[i] ^= round
			}
			proof = applyRC4(varied, proof)
		}
	}
	if !bytes.HasPrefix([]byte(settings.Get("U").Raw()), proof) {
		return nil
	}
	return key
}

// modernKey is algorithm 2.A. It returns nil if the empty password is wrong.
func modernKey(settings Value) []byte {
	user, wrapped, revision := []byte(settings.Get("U").Raw()), []byte(settings.Get("UE").Raw()), settings.Get("R").Int()
	if len(user) < 48 || len(wrapped) < 32 || !bytes.Equal(hashOfEmpty(user[32:40], revision), user[:32]) {
		return nil
	}
	return decryptCBC(hashOfEmpty(user[40:48], revision), make([]byte, aes.BlockSize), wrapped[:32])
}

// hashOfEmpty is algorithm 2.B for the empty password.
func hashOfEmpty(salt []byte, revision int) []byte {
	first := sha256.Sum256(salt)
	key := first[:]
	for round, last := 0, 0; revision >= 6 && (round < 64 || last > round-32); round++ {
		block, _ := aes.NewCipher(key[:16]) // of a valid length
		mixed := bytes.Repeat(key, 64)
		cipher.NewCBCEncrypter(block, key[16:32]).CryptBlocks(mixed, mixed)
		choice := 0
		for _, c := range mixed[:16] {
			choice += int(c)
		}
		hash := sha256.New()
		switch choice % 3 {
		case 1:
			hash = sha512.New384()
		case 2:
			hash = sha512.New()
		}
		hash.Write(mixed)
		key, last = hash.Sum(nil), int(mixed[len(mixed)-1])
	}
	return key[:32]
}

func decryptCBC(key, vector, data []byte) []byte {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil
	}
	out := make([]byte, len(data)/aes.BlockSize*aes.BlockSize)
	cipher.NewCBCDecrypter(block, vector).CryptBlocks(out, data[:len(out)])
	return out
}

func (c *crypt) decrypt(method string, owner id, data []byte) []byte {
	key := c.key
	if method != "AESV3" {
		numbers := binary.LittleEndian.AppendUint32(nil, uint32(owner.number))[:3]    //nolint:gosec // its low bytes are wanted
		numbers = binary.LittleEndian.AppendUint16(numbers, uint16(owner.generation)) //nolint:gosec // likewise
		if method == "AESV2" {
			numbers = append(numbers, "sAlT"...)
		}
		key = sumMD5(key, numbers)[:min(len(key)+5, 16)]
	}
	switch {
	case method == "V2":
		return applyRC4(key, data)
	case method != "AESV2" && method != "AESV3":
		return data
	case len(data) < 2*aes.BlockSize:
		return nil
	}
	out := decryptCBC(key, data[:aes.BlockSize], data[aes.BlockSize:])
	if len(out) > 0 && out[len(out)-1] <= aes.BlockSize {
		out = out[:len(out)-int(out[len(out)-1])]
	}
	return out
}
