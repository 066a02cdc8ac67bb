// Package intl is ECMA-402, on Unicode's locale data.
//
// The scripts in js are its classes, each compiled when a page first uses it. They have time zones, collation and
// likely subtags from Go, and all else from package cldr.
package intl

import (
	"embed"
	"time"
	_ "time/tzdata" // the renderer can open no file

	"github.com/dop251/goja"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"h5i.dev/h5i/engine/internal/script/intl/cldr"
)

//go:embed js
var sources embed.FS

// New returns an object with Intl, and the functions behind toLocaleString and localeCompare.
func New(vm *goja.Runtime, acceptLanguage, timeZone string) (*goja.Object, error) {
	locale := language.AmericanEnglish
	if tags, _, err := language.ParseAcceptLanguage(acceptLanguage); err == nil && len(tags) > 0 {
		locale = tags[0]
	}
	native := &Native{Locale: locale.String(), TimeZone: timeZone, vm: vm}
	factory, err := native.Load("intl")
	if err != nil {
		return nil, err
	}
	return vm.New(factory, vm.ToValue(native))
}

// Native is what the scripts of this package get from Go.
type Native struct {
	Locale, TimeZone string
	vm               *goja.Runtime
}

// Load runs one of the scripts, in strict mode.
func (n *Native) Load(name string) (goja.Value, error) {
	source, err := sources.ReadFile("js/" + name + ".js")
	if err != nil {
		return nil, err
	}
	program, err := goja.Compile("h5i:intl/"+name, string(source), true)
	if err != nil {
		return nil, err
	}
	return n.vm.RunProgram(program)
}

// Section returns a section of the locale data as JSON, or "".
func (*Native) Section(name string) (string, error) { return cldr.Section(name) }

// Likely returns a tag's likely language, script and region.
func (*Native) Likely(tag string) []string {
	parsed := language.Make(tag)
	base, _ := parsed.Base()
	script, _ := parsed.Script()
	region, _ := parsed.Region()
	return []string{base.String(), script.String(), region.String()}
}

// ChangeCase puts text in upper or lower case, by the rules of a language.
func (*Native) ChangeCase(text, tag string, upper bool) string {
	if upper {
		return cases.Upper(language.Make(tag)).String(text)
	}
	return cases.Lower(language.Make(tag)).String(text)
}

// Zone is a time zone.
type Zone struct{ location *time.Location }

// Zone returns the zone with an IANA name or an offset such as +05:30, or nil.
func (*Native) Zone(name string) *Zone {
	if at, err := time.Parse("-07:00", name); err == nil {
		_, offset := at.Zone()
		return &Zone{time.FixedZone(name, offset)}
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" || name == "" {
		return nil
	}
	return &Zone{location}
}

// Offset returns the seconds east of UTC at a time.
func (z *Zone) Offset(milliseconds int64) int {
	_, offset := time.UnixMilli(milliseconds).In(z.location).Zone()
	return offset
}

// IsSummer reports whether the clocks are forward at a time.
func (z *Zone) IsSummer(milliseconds int64) bool {
	return time.UnixMilli(milliseconds).In(z.location).IsDST()
}
