package script

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
)

// Description is what a debugger shows of a value, in the terms of the DevTools protocol.
type Description struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype,omitempty"`
	ClassName string `json:"className,omitempty"`
	Text      string `json:"description,omitempty"`
	// Literal is the source of a primitive that JSON cannot hold.
	Literal string `json:"unserializableValue,omitempty"`
}

// Describe throws nothing.
func (w World) Describe(value Value) Description {
	object, ok := value.(*goja.Object)
	if !ok {
		return describePrimitive(value)
	}
	d := Description{Type: either(isFunction(object), "function", "object"), ClassName: "Object"}
	if object.ExportType() == proxyType && handleOf(object) == nil && w.r.frameBehind(object) == nil {
		d.Subtype, d.Text = "proxy", "Proxy(Object)"
		return d
	}
	_ = w.r.vm.Try(func() { w.describeObject(object, &d) })
	d.Text = cmp.Or(d.Text, d.ClassName)
	return d
}

func describePrimitive(value Value) Description {
	switch symbol, isSymbol := value.(*goja.Symbol); {
	case isSymbol:
		return Description{Type: "symbol", Text: "Symbol(" + symbol.String() + ")"}
	case goja.IsUndefined(value):
		return Description{Type: "undefined"}
	case goja.IsNull(value):
		return Description{Type: "object", Subtype: "null"}
	case goja.IsString(value):
		return Description{Type: "string"}
	case goja.IsBigInt(value):
		return Description{Type: "bigint", Text: value.String() + "n", Literal: value.String() + "n"}
	case !goja.IsNumber(value):
		return Description{Type: "boolean"}
	}
	switch number := value.ToFloat(); {
	case number == 0 && math.Signbit(number):
		return Description{Type: "number", Text: "-0", Literal: "-0"}
	case math.IsNaN(number) || math.IsInf(number, 0):
		return Description{Type: "number", Text: value.String(), Literal: value.String()}
	}
	return Description{Type: "number", Text: value.String()}
}

func (w World) describeObject(object *goja.Object, d *Description) {
	members := dictionary{object}
	if h := handleOf(object); h != nil {
		d.ClassName = h.definition.name
	} else if w.r.frameBehind(object) != nil {
		d.ClassName = "Window"
	} else {
		d.ClassName = cmp.Or(optionsOf(members.get("constructor")).strOr("name", ""), "Object")
	}
	counted := func(subtype, property string) {
		d.Subtype, d.Text = subtype, fmt.Sprintf("%s(%s)", d.ClassName, members.strOr(property, "0"))
	}
	_, isList := unwrap[indexed](object)
	switch n, class := NodeOf(object), object.ClassName(); {
	case n != nil:
		d.Subtype, d.Text = "node", describeNode(n)
	case d.Type == "function":
		d.Text = object.String()
	case class == "Error" || d.ClassName == "DOMException":
		d.Subtype, d.Text = "error", describeError(members)
	case class == "Array" || isList:
		counted("array", "length")
	case class == "Date" || class == "RegExp":
		d.Subtype, d.Text = strings.ToLower(class), object.String()
	case object.ExportType() == reflect.TypeFor[*goja.Promise]():
		d.Subtype = "promise"
	case object.ExportType() == arrayBufferType:
		counted("arraybuffer", "byteLength")
	case w.r.helper("isView", object).ToBoolean() && d.ClassName != "DataView":
		counted("typedarray", "length")
	case d.ClassName == "Map" || d.ClassName == "Set":
		counted(strings.ToLower(d.ClassName), "size")
	case d.ClassName == "WeakMap" || d.ClassName == "WeakSet" || d.ClassName == "DataView":
		d.Subtype = strings.ToLower(d.ClassName)
	}
}

func describeNode(n *dom.Node) string {
	if !n.IsElement() {
		return nodeName(n)
	}
	text := n.LocalName()
	if id := n.Attr("id"); id != "" {
		text += "#" + id
	}
	return strings.Join(append([]string{text}, strings.Fields(n.Attr("class"))...), ".")
}

// describeError writes the stack as V8 does, since clients take that apart.
func describeError(members dictionary) string {
	lines := []string{strings.TrimSuffix(members.strOr("name", "Error")+": "+members.strOr("message", ""), ": ")}
	for line := range strings.Lines(members.strOr("stack", "")) {
		frame, isFrame := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "\tat ")
		if !isFrame || strings.Contains(frame, "h5i:") || strings.HasSuffix(frame, "(native)") || frame == "native" {
			continue
		}
		// goja ends a position with its program counter, in brackets.
		if counter := strings.LastIndexByte(frame, '('); counter > 0 {
			frame = frame[:counter] + either(strings.HasSuffix(frame, "))"), ")", "")
		}
		lines = append(lines, "    at "+frame)
	}
	return strings.Join(lines, "\n")
}

// The failures of JSON, in the words that clients look for.
var (
	errNotByValue = errors.New("Object couldn't be returned by value") //nolint:staticcheck // the protocol's own words
	errTooDeep    = errors.New("Object reference chain is too long")   //nolint:staticcheck // likewise
)

// JSON returns a value's own data. Unlike JSON.stringify, it calls no toJSON, and nothing that a page can replace.
func (w World) JSON(value Value) (text []byte, err error) {
	if thrown := w.r.vm.Try(func() { text, err = w.appendJSON(nil, value, map[*goja.Object]bool{}) }); thrown != nil {
		return nil, errNotByValue
	}
	return text, err
}

func (w World) appendJSON(out []byte, value Value, within map[*goja.Object]bool) (_ []byte, err error) {
	const deepest, largest = 1000, 256 << 20
	object, ok := value.(*goja.Object)
	switch {
	case !ok:
		return w.appendPrimitive(out, value)
	case within[object] || len(within) > deepest || len(out) > largest:
		return nil, errTooDeep
	}
	within[object] = true
	defer delete(within, object)
	members := dictionary{object}
	if object.ClassName() == "Array" {
		out = append(out, '[')
		for i := int64(0); i < members.get("length").ToInteger() && err == nil; i++ {
			if len(out) > largest {
				return nil, errTooDeep
			}
			out, err = w.appendJSON(separate(out), members.get(strconv.FormatInt(i, 10)), within)
		}
		return append(out, ']'), err
	}
	out = append(out, '{')
	for _, key := range object.Keys() {
		if member := members.get(key); !goja.IsUndefined(member) && err == nil {
			out, _ = w.appendPrimitive(separate(out), str(key))
			out, err = w.appendJSON(append(out, ':'), member, within)
		}
	}
	return append(out, '}'), err
}

func separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

func (w World) appendPrimitive(out []byte, value Value) ([]byte, error) {
	switch d := describePrimitive(value); {
	case d.Type == "symbol" || d.Type == "bigint":
		return nil, errNotByValue
	case d.Literal == "-0":
		return append(out, '0'), nil
	case d.Literal != "" || isNullish(value):
		return append(out, "null"...), nil
	case d.Type != "string":
		return append(out, value.String()...), nil
	case strings.ContainsRune(value.String(), '\uFFFD'): // which may stand for half of a surrogate pair
		return append(out, w.r.helper("stringify", value).String()...), nil
	}
	quoted, err := json.Marshal(value.String())
	return append(out, quoted...), err
}

// Property is one of an object's.
type Property struct {
	Name  string
	IsOwn bool
	goja.PropertyDescriptor
}

// Properties returns those of an object that have names, with those that it inherits unless ownOnly.
func (w World) Properties(value Value, ownOnly bool) (all []Property) {
	const longestChain = 50
	seen := map[string]bool{}
	object, _ := value.(*goja.Object)
	for depth := 0; object != nil && depth < either(ownOnly, 1, longestChain); depth++ {
		for _, name := range object.GetOwnPropertyNames() {
			if !seen[name] {
				seen[name], all = true, append(all, Property{name, depth == 0, w.r.ownDescriptor(object, name)})
			}
		}
		object = object.Prototype()
	}
	return all
}

// Text returns a string as a value.
func Text(text string) Value { return str(text) }
