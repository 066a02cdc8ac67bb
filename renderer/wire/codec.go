package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"reflect"
)

// The encoding is a message's fields in order, with no names: numbers as
// varints, strings and slices behind their length, pointers behind a presence
// byte. It carries bodies as they are, which JSON cannot, and needs none of
// the start-up work that gob does in each new process.

// header returns the number that a value's encoding starts with.
func header(v reflect.Value) uint64 {
	switch v.Kind() {
	case reflect.Bool:
		return bit(v.Bool())
	case reflect.Pointer:
		return bit(!v.IsNil())
	case reflect.Int, reflect.Int64:
		return uint64(v.Int()<<1) ^ uint64(v.Int()>>63)
	case reflect.Uint8, reflect.Uint64:
		return v.Uint()
	case reflect.Float64:
		// Round numbers end in zero bytes, which reversing makes cheap.
		return bits.ReverseBytes64(math.Float64bits(v.Float()))
	case reflect.String, reflect.Slice:
		return uint64(v.Len())
	default:
		panic("wire: a message has a field of type " + v.Type().String())
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func isBytes(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
}

// parts returns how to walk a struct or an array, which have no header, and nil for anything else.
func parts(v reflect.Value) (count int, part func(reflect.Value, int) reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		return v.NumField(), reflect.Value.Field
	case reflect.Array:
		return v.Len(), reflect.Value.Index
	}
	return 0, nil
}

func encodedSize(v reflect.Value) (size int) {
	if count, part := parts(v); part != nil {
		for i := range count {
			size += encodedSize(part(v, i))
		}
		return size
	}
	size = (bits.Len64(header(v)|1) + 6) / 7
	switch {
	case v.Kind() == reflect.String || isBytes(v):
		size += v.Len()
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			size += encodedSize(v.Index(i))
		}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		size += encodedSize(v.Elem())
	}
	return size
}

func encode(out []byte, v reflect.Value) []byte {
	if count, part := parts(v); part != nil {
		for i := range count {
			out = encode(out, part(v, i))
		}
		return out
	}
	out = binary.AppendUvarint(out, header(v))
	switch {
	case v.Kind() == reflect.String:
		out = append(out, v.String()...)
	case isBytes(v):
		out = append(out, v.Bytes()...)
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			out = encode(out, v.Index(i))
		}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		out = encode(out, v.Elem())
	}
	return out
}

// decodeFrame fills a zero message. Its byte slices point into frame.
func decodeFrame(frame []byte, message reflect.Value) error {
	d := decoder{rest: frame, allowance: MaxMessage}
	if !d.decode(message) || len(d.rest) > 0 {
		return fmt.Errorf("%w at byte %d of %d", ErrMalformed, len(frame)-len(d.rest), len(frame))
	}
	return nil
}

type decoder struct {
	rest []byte
	// allowance bounds the memory of decoded slices, whose elements are
	// larger than their encodings.
	allowance uint64
}

func (d *decoder) decode(v reflect.Value) bool {
	if count, part := parts(v); part != nil {
		for i := range count {
			if !d.decode(part(v, i)) {
				return false
			}
		}
		return true
	}
	number, width := binary.Uvarint(d.rest)
	if width <= 0 {
		return false
	}
	d.rest = d.rest[width:]
	if number == 0 {
		return true
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
		return number == 1
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return number == 1 && d.decode(v.Elem())
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(number>>1) ^ -int64(number&1))
		return true
	case reflect.Uint8, reflect.Uint64:
		v.SetUint(number)
		return !v.OverflowUint(number)
	case reflect.Float64:
		v.SetFloat(math.Float64frombits(bits.ReverseBytes64(number)))
		return !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	default:
		return number <= uint64(len(d.rest)) && d.decodeSequence(v, int(number))
	}
}

func (d *decoder) decodeSequence(v reflect.Value, length int) bool {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(string(d.rest[:length]))
	case isBytes(v):
		v.SetBytes(d.rest[:length:length])
	default:
		memory := uint64(length) * uint64(v.Type().Elem().Size())
		if memory > d.allowance {
			return false
		}
		d.allowance -= memory
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			if !d.decode(v.Index(i)) {
				return false
			}
		}
		return true
	}
	d.rest = d.rest[length:]
	return true
}
