package script

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/script/lower"
)

// link gives each import the getter of the export that it names.
func (m *module) link() {
	for _, passedOn := range m.Reexports {
		m.requiredGetter(passedOn)
	}
	for i, wanted := range m.Imports {
		getter := m.requiredGetter(wanted)
		put(m.importGetters, strconv.Itoa(i), getter)
		ignore(m.imports.DefineAccessorProperty(wanted.Name, getter, nil, goja.FLAG_TRUE, goja.FLAG_TRUE))
	}
}

func (m *module) requiredGetter(wanted lower.Binding) Value {
	search := exportSearch{asked: map[askedExport]bool{}}
	getter := search.follow(m, wanted)
	if getter == nil {
		problem := either(search.isAmbiguous, "has conflicting star exports for", "does not provide an export named")
		message := fmt.Sprintf("The requested module '%s' %s '%s'", wanted.From, problem, wanted.Source)
		panic(m.r.construct("SyntaxError", str(message)))
	}
	return getter
}

func (m *module) dependency(specifier string) *module {
	if m.dependencies[specifier] == nil {
		m.r.throwType("the import of '%s' in %s was not loaded", specifier, m.url)
	}
	return m.dependencies[specifier]
}

// exportSearch is https://tc39.es/ecma262/#sec-resolveexport. Its methods return a getter, or nil if there is not just one.
type exportSearch struct {
	asked       map[askedExport]bool
	isAmbiguous bool
}

type askedExport struct {
	of   *module
	name string
}

func (s *exportSearch) follow(m *module, b lower.Binding) Value {
	from := m.dependency(b.From)
	if !b.IsNamespace {
		return s.find(from, b.Source)
	}
	if from.namespaceGetter == nil {
		from.namespaceGetter = m.r.function("", 0, func(Value, args) Value { return from.namespaceObject() })
	}
	return from.namespaceGetter
}

func (s *exportSearch) find(m *module, name string) (found Value) {
	if own := m.exports[name]; own != nil {
		return own
	}
	if s.asked[askedExport{m, name}] {
		return nil
	}
	s.asked[askedExport{m, name}] = true
	for _, passedOn := range m.Reexports {
		if passedOn.Name == name {
			return s.follow(m, passedOn)
		}
	}
	if name == "default" {
		return nil
	}
	for _, specifier := range m.Stars {
		getter := s.find(m.dependency(specifier), name)
		if s.isAmbiguous || getter != nil && found != nil && getter != found {
			s.isAmbiguous = true
			return nil
		}
		if getter != nil {
			found = getter
		}
	}
	return found
}

func (m *module) addExportedNames(names map[string]bool, seen map[*module]bool) {
	if seen[m] {
		return
	}
	seen[m] = true
	for _, export := range slices.Concat(m.Exports, m.Reexports) {
		names[export.Name] = true
	}
	for _, specifier := range m.Stars {
		m.dependency(specifier).addExportedNames(names, seen)
	}
}

func (m *module) namespaceObject() *goja.Object {
	if m.namespace != nil {
		return m.namespace
	}
	m.namespace = m.r.vm.CreateObject(nil)
	names := map[string]bool{}
	m.addExportedNames(names, map[*module]bool{})
	for _, name := range slices.Sorted(maps.Keys(names)) {
		search := exportSearch{asked: map[askedExport]bool{}}
		if getter := search.find(m, name); getter != nil {
			ignore(m.namespace.DefineAccessorProperty(name, getter, nil, goja.FLAG_FALSE, goja.FLAG_TRUE))
		}
	}
	ignore(m.namespace.DefineDataPropertySymbol(goja.SymToStringTag, str("Module"), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	m.r.helper("freeze", m.namespace)
	return m.namespace
}
