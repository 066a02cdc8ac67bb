package script

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/loop"
)

// useSources gives the runtime its page's clock and random numbers.
func (r *realm) useSources() {
	sources := r.page.Loop.Sources
	r.vm.SetTimeSource(r.page.Loop.Now)
	if _, isSystem := sources.(loop.System); isSystem {
		return // goja's own Math.random is quicker
	}
	var bits [8]byte
	r.vm.SetRandSource(func() float64 {
		sources.Random(bits[:])
		return float64(binary.LittleEndian.Uint64(bits[:])>>11) / (1 << 53)
	})
}

func (r *realm) randomUUID() string {
	var id [16]byte
	r.page.Loop.Random(id[:])
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// holdsIntegers tells the typed arrays of integers from the other buffers and views.
func holdsIntegers(buffer Value) bool {
	object, _ := buffer.(*goja.Object)
	tag := object.GetSymbol(goja.SymToStringTag)
	return tag != nil && strings.Contains(strings.ToLower(tag.String()), "int")
}

func (r *realm) defineCrypto(c services) {
	const mostRandomBytes = 65536
	c.method("randomUUID", 0, func(*eventTarget, args) Value { return str(r.randomUUID()) })
	c.attribute("subtle", func(*eventTarget) Value { return r.service("SubtleCrypto") }, nil)
	c.method("getRandomValues", 1, func(_ *eventTarget, a args) Value {
		data := r.expectBytes(a.at(0))
		if !holdsIntegers(a.at(0)) {
			r.throw("TypeMismatchError", "only an array of integers can be filled with random values")
		}
		if len(data) > mostRandomBytes {
			r.throw("QuotaExceededError", "at most %d random bytes can be had at once", mostRandomBytes)
		}
		r.page.Loop.Random(data)
		return a.at(0)
	})
}
