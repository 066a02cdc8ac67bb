package script

import (
	"slices"

	"github.com/dop251/goja"
)

// setLike gives an interface the members of a set of strings.
func setLike[T any](c class[T], get func(T) []string, set func(T, []string)) {
	c.integer("size", func(self T) int { return len(get(self)) }, nil)
	c.method("has", 1, func(self T, a args) Value { return boolean(slices.Contains(get(self), a.str(0))) })
	c.action("clear", 0, func(self T, _ args) { set(self, nil) })
	c.put("add", c.r.function("add", 1, func(this Value, a args) Value {
		if self, item := c.self(this), a.str(0); !slices.Contains(get(self), item) {
			set(self, append(slices.Clone(get(self)), item))
		}
		return this
	}))
	c.method("delete", 1, func(self T, a args) Value {
		i := slices.Index(get(self), a.str(0))
		if i >= 0 {
			set(self, slices.Delete(slices.Clone(get(self)), i, i+1))
		}
		return boolean(i >= 0)
	})
	pairLike(c, func(self T, i int) (name, value Value) {
		if items := get(self); i < len(items) {
			return str(items[i]), str(items[i])
		}
		return nil, nil
	})
	ignore(c.home.SetSymbol(goja.SymIterator, c.home.Get("values")))
}
