package script

import (
	"iter"
	"slices"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

func childrenWithTag(parent *dom.Node, tags ...atom.Atom) []*dom.Node {
	return slices.DeleteFunc(elementChildren(parent), func(n *dom.Node) bool { return !slices.Contains(tags, n.Tag()) })
}

// parts yields the rows of a table or a section, or the cells of a row, from the first or from the last.
// Pages mostly insert and delete at an end, which so costs the same however many there are.
type parts func(owner *dom.Node, backward bool) iter.Seq[*dom.Node]

func (each parts) list(owner *dom.Node) []*dom.Node { return slices.Collect(each(owner, false)) }

// at returns the part at an index, which is the last for -1, or else nil and how many there are.
func (each parts) at(owner *dom.Node, index int) (found *dom.Node, count int) {
	for part := range each(owner, index == -1) {
		if count == index || index == -1 {
			return part, count
		}
		count++
	}
	return nil, count
}

func eachChild(parent *dom.Node, backward bool, tags ...atom.Atom) iter.Seq[*dom.Node] {
	return func(yield func(*dom.Node) bool) {
		for n := either(backward, parent.LastChild, parent.FirstChild); n != nil; n = either(backward, n.PrevSibling, n.NextSibling) {
			if slices.Contains(tags, n.Tag()) && !yield(n) {
				return
			}
		}
	}
}

func sectionRows(section *dom.Node, backward bool) iter.Seq[*dom.Node] {
	return eachChild(section, backward, atom.Tr)
}

func rowCells(row *dom.Node, backward bool) iter.Seq[*dom.Node] {
	return eachChild(row, backward, atom.Td, atom.Th)
}

func tableRows(table *dom.Node, backward bool) iter.Seq[*dom.Node] {
	groups := [...][]atom.Atom{{atom.Thead}, {atom.Tbody, atom.Tr}, {atom.Tfoot}}
	if backward {
		slices.Reverse(groups[:])
	}
	return func(yield func(*dom.Node) bool) {
		for _, tags := range groups {
			for n := range eachChild(table, backward, tags...) {
				rows := sectionRows(n, backward)
				if n.Tag() == atom.Tr {
					rows = slices.Values([]*dom.Node{n})
				}
				for row := range rows {
					if !yield(row) {
						return
					}
				}
			}
		}
	}
}

func (r *realm) defineListOf(c nodes, name string, list func(*dom.Node) []*dom.Node) {
	c.attribute(name, r.part(name, func(n *dom.Node) *goja.Object {
		return r.wrap("HTMLCollection", r.collection(func() []*dom.Node { return list(n) }))
	}), nil)
}

// defineParts defines a list such as rows, with its insertRow and deleteRow. end is where a new last one goes.
func (r *realm) defineParts(c nodes, plural, singular, tag string, each parts, end func(*dom.Node) *dom.Node) {
	r.defineListOf(c, plural, each.list)
	c.method("insert"+singular, 0, func(n *dom.Node, a args) Value {
		made := n.Doc.NewElement(dom.HTML, tag)
		if index := a.int(0); a.has(0) && index != -1 {
			next, count := each.at(n, index)
			if next != nil {
				return r.insert(next.Parent, made, next)
			} else if index != count {
				r.throw("IndexSizeError", "%d is out of range", index)
			}
		}
		return r.insert(end(n), made, nil)
	})
	c.action("delete"+singular, 1, func(n *dom.Node, a args) {
		index := a.int(0)
		if part, _ := each.at(n, index); part != nil {
			part.Remove()
		} else if index != -1 {
			r.throw("IndexSizeError", "%d is out of range", index)
		}
	})
}

func sameNode(n *dom.Node) *dom.Node { return n }

func (r *realm) defineTable(c nodes) {
	bodies := func(table *dom.Node) []*dom.Node { return childrenWithTag(table, atom.Tbody) }
	createBody := func(table *dom.Node) *dom.Node {
		var before *dom.Node
		if existing := bodies(table); len(existing) > 0 {
			before = existing[len(existing)-1].NextSibling
		}
		body := table.Doc.NewElement(dom.HTML, "tbody")
		table.InsertBefore(body, before)
		return body
	}
	r.defineListOf(c, "tBodies", bodies)
	c.method("createTBody", 0, func(table *dom.Node, _ args) Value { return r.node(createBody(table)) })
	r.defineParts(c, "rows", "Row", "tr", tableRows, func(table *dom.Node) *dom.Node {
		if last, _ := parts(tableRows).at(table, -1); last != nil {
			return last.Parent
		}
		if existing := bodies(table); len(existing) > 0 {
			return existing[len(existing)-1]
		}
		return createBody(table)
	})
	r.defineTablePart(c, "caption", "Caption", atom.Caption, func(table *dom.Node) *dom.Node { return table.FirstChild })
	r.defineTablePart(c, "tFoot", "TFoot", atom.Tfoot, func(*dom.Node) *dom.Node { return nil })
	r.defineTablePart(c, "tHead", "THead", atom.Thead, func(table *dom.Node) *dom.Node {
		n := table.FirstElementChild()
		for n.Tag() == atom.Caption || n.Tag() == atom.Colgroup {
			n = n.NextElementSibling()
		}
		return n
	})
}

func (r *realm) defineTablePart(c nodes, name, inMethods string, tag atom.Atom, before func(*dom.Node) *dom.Node) {
	remove := func(table *dom.Node, _ args) {
		if old := table.FirstChildWithTag(tag); old != nil {
			old.Remove()
		}
	}
	c.action("delete"+inMethods, 0, remove)
	c.method("create"+inMethods, 0, func(table *dom.Node, _ args) Value {
		if old := table.FirstChildWithTag(tag); old != nil {
			return r.node(old)
		}
		return r.insert(table, table.Doc.NewElement(dom.HTML, tag.String()), before(table))
	})
	c.attribute(name, func(table *dom.Node) Value { return r.node(table.FirstChildWithTag(tag)) }, func(table *dom.Node, value Value) {
		part := r.nodeOrNil(value)
		if part != nil && part.Tag() != tag {
			r.throw("HierarchyRequestError", "the element is not a %s", tag)
		}
		if remove(table, nil); part != nil {
			r.insert(table, part, before(table))
		}
	})
}

func (r *realm) defineTableSection(c nodes) {
	r.defineParts(c, "rows", "Row", "tr", sectionRows, sameNode)
}

// indexIn returns n's place in a list of its owner's, which may be nil, or -1.
func indexIn(owner *dom.Node, list func(*dom.Node) []*dom.Node, n *dom.Node) int {
	if owner == nil {
		return -1
	}
	return slices.Index(list(owner), n)
}

func (r *realm) defineTableRow(c nodes) {
	r.defineParts(c, "cells", "Cell", "td", rowCells, sameNode)
	c.integer("rowIndex", func(row *dom.Node) int { return indexIn(row.Ancestor(atom.Table), parts(tableRows).list, row) }, nil)
	c.integer("sectionRowIndex", func(row *dom.Node) int { return indexIn(row.Parent, parts(sectionRows).list, row) }, nil)
}

func (r *realm) defineTableCell(c nodes) {
	c.integer("cellIndex", func(cell *dom.Node) int { return indexIn(cell.Ancestor(atom.Tr), parts(rowCells).list, cell) }, nil)
}
