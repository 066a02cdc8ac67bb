package script

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/wasm"
	"h5i.dev/h5i/engine/internal/webcrypto"
)

// clone is https://html.spec.whatwg.org/#structuredserializeinternal: values
// that belong to no realm. The first is the root, and Items index the others.
type clone struct {
	Values []clonedValue
	ports  []*messagePort // transferred
}

type clonedValue struct {
	Kind  string
	Text  string         `json:",omitempty"`
	Units []uint16       `json:",omitempty"` // of a string that UTF-8 may not hold
	Data  []byte         `json:",omitempty"`
	File  *dom.File      `json:",omitempty"`
	Key   *webcrypto.Key `json:",omitempty"`
	Keys  []string       `json:",omitempty"`
	Items []int          `json:",omitempty"`
}

// encode is for history state and databases, which outlive the renderer.
func (c *clone) encode() []byte { return must(json.Marshal(c)) }

func decodeClone(encoded []byte) *clone {
	c := new(clone)
	if json.Unmarshal(encoded, c) != nil || len(c.Values) == 0 {
		c.Values = []clonedValue{{Kind: "Null"}}
	}
	return c
}

type capturer struct {
	*clone
	r    *realm
	seen map[*goja.Object]int
}

func (r *realm) capture(value, transfer Value) *clone {
	c := capturer{new(clone), r, map[*goja.Object]int{}}
	var buffers []goja.ArrayBuffer
	if !isNullish(transfer) {
		for _, item := range sequence(r, transfer, r.expectObject) {
			if port, ok := unwrap[*messagePort](item); ok {
				c.ports = append(c.ports, port)
			} else if item.ExportType() == arrayBufferType {
				buffer, _ := item.Export().(goja.ArrayBuffer)
				buffers = append(buffers, buffer)
			} else {
				r.throw("DataCloneError", "only ports and buffers can be transferred")
			}
		}
	}
	c.add(value, 0)
	for _, buffer := range buffers {
		buffer.Detach()
	}
	return c.clone
}

func (c capturer) add(value Value, depth int) int {
	const deepest = 5000
	r, at := c.r, len(c.Values)
	object, isObject := value.(*goja.Object)
	if known, found := c.seen[object]; found {
		return known
	}
	captured := clonedValue{Kind: r.helper("kindOf", value).String()}
	c.Values = append(c.Values, captured)
	addAll := func(values ...Value) {
		for _, inner := range values {
			captured.Items = append(captured.Items, c.add(orUndefined(inner), depth+1))
		}
	}
	switch {
	case captured.Kind == "Symbol" || depth > deepest:
		r.throw("DataCloneError", "a symbol, or a value this deep, cannot be cloned")
	case !isObject:
		captured.Text = either(value.SameAs(number(math.Copysign(0, -1))), "-0", value.String())
		if text, isString := value.(goja.String); isString && strings.ContainsRune(captured.Text, utf8.RuneError) {
			for i := range text.Length() {
				captured.Units = append(captured.Units, text.CharAt(i))
			}
		}
	default:
		c.seen[object] = at
		c.describe(object, &captured, addAll)
	}
	c.Values[at] = captured
	return at
}

func (c capturer) describe(object *goja.Object, captured *clonedValue, add func(...Value)) {
	r := c.r
	if b, ok := unwrap[*blob](object); ok {
		captured.File = b.File
		return
	}
	if module, ok := unwrap[*wasm.Module](object); ok {
		captured.Kind, captured.Data = "WebAssembly.Module", module.Source
		return
	}
	if key, ok := unwrap[*cryptoKey](object); ok {
		captured.Key = key.Key
		return
	}
	if h := handleOf(object); h != nil && infra.HasToken(geometryNames, h.definition.name) {
		captured.Kind = h.definition.name
		add(sequence(r, arrayOf(r, geometryNumbers(h.self), number), itself)...)
		return
	}
	switch port, _ := unwrap[*messagePort](object); {
	case slices.Contains(c.ports, port):
		captured.Items = []int{slices.Index(c.ports, port)}
	case captured.Kind == "ArrayBuffer":
		captured.Data = slices.Clone(r.expectBytes(object))
	case captured.Kind == "Array" || captured.Kind == "Object" && handleOf(object) == nil:
		if captured.Keys = object.Keys(); captured.Kind == "Array" {
			captured.Text = object.Get("length").String()
		}
		for _, key := range captured.Keys {
			add(object.Get(key))
		}
	default:
		parts := r.helper("partsOf", object, str(captured.Kind))
		if parts == undefined {
			r.throw("DataCloneError", "a %s cannot be cloned", captured.Kind)
		}
		add(sequence(r, parts, itself)...)
	}
}

// revive is https://html.spec.whatwg.org/#structureddeserialize.
func (r *realm) revive(c *clone) Value {
	made := make([]Value, len(c.Values))
	var build func(at int) Value
	build = func(at int) Value {
		if made[at] != nil {
			return made[at]
		}
		v := c.Values[at]
		items := func() Value { return arrayOf(r, v.Items, build) }
		switch {
		case v.File != nil:
			made[at] = r.wrap(v.Kind, &blob{new(*v.File), v.Kind == "File"})
		case v.Key != nil:
			made[at] = r.cryptoKey(v.Key)
		case v.Kind == "WebAssembly.Module":
			made[at] = r.wrap(v.Kind, r.compileNow(v.Data))
		case v.Kind == "MessagePort":
			made[at] = c.ports[v.Items[0]].movedTo(r)
		case infra.HasToken(geometryNames, v.Kind):
			made[at] = r.geometryOfNumbers(v.Kind, sequence(r, items(), Value.ToFloat))
		case v.Kind == "ArrayBuffer":
			made[at] = r.arrayBuffer(v.Data)
		case v.Kind == "Array" || v.Kind == "Object":
			made[at] = r.helper("emptyOf", str(v.Kind), str(v.Text))
			for i, key := range v.Keys {
				put(made[at].ToObject(r.vm), key, build(v.Items[i]))
			}
		case v.Kind == "Map" || v.Kind == "Set":
			made[at] = r.construct(v.Kind)
			r.helper("fill", made[at], items())
		case v.Units != nil:
			made[at] = goja.StringFromUTF16(v.Units)
		case v.Kind == "String" && v.Items == nil:
			made[at] = str(v.Text)
		case v.Items == nil:
			made[at] = r.helper("emptyOf", str(v.Kind), str(v.Text))
		default:
			made[at] = r.helper("fromParts", str(v.Kind), items())
		}
		return made[at]
	}
	return build(0)
}
