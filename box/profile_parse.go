package box

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/BurntSushi/toml"

	"h5i.dev/h5i/sandbox/host/input"
)

// table maps each key that a table may have to a setter, or to another table.
// Decoding into a struct would match keys in any letter case, so that one could
// override another, and could not say on which line an unknown key is.
type table map[string]decoder

type decoder interface {
	decode(file *toml.MetaData, value toml.Primitive) error
}

func schema(p *Profile) table {
	// In the usual layout the key follows the resources heading, and so falls under it.
	secrets := list(&p.Secrets, checkSecretName)
	return table{
		"extends":   word(new(string)), // which profileSet has followed
		"env":       variables{&p.Env},
		"setup":     word(&p.Setup),
		"cache":     list(&p.Cache, checkCachePath),
		"tools":     list(&p.Tools, checkTool),
		"services":  services{&p.Services},
		"isolation": oneOf(&p.Isolation, tiers()...),
		"secrets":   secrets,
		"agent":     oneOf(&p.Agent, Claude, Codex, AnyAgent),
		"image":     word(&p.Image),
		"net":       table{"mode": oneOf(&p.Net.Mode, NetHost, NetDeny), "egress": list(&p.Net.Egress, checkEgress)},
		"fs": table{
			"read": list(&p.FS.Read, checkGrant), "write": list(&p.FS.Write, checkGrant),
			"home": list(&p.FS.Home, checkHomePath), "include": list(&p.FS.Include, checkIncluded),
		},
		"resources": table{"mem": size(&p.Resources.Memory), "procs": count(&p.Resources.Processes), "time": duration(&p.Resources.Time), "secrets": secrets},
		"browser": table{
			"max-response": size(&p.Browser.MaxResponse), "max-redirects": count(&p.Browser.MaxRedirects),
			"timeout": duration(&p.Browser.Timeout), "script-timeout": duration(&p.Browser.ScriptTimeout),
			"idle-timeout": duration(&p.Browser.IdleTimeout), "lifetime": duration(&p.Browser.Lifetime),
			"budget-requests": count(&p.Browser.BudgetRequests), "budget-bytes": size(&p.Browser.BudgetBytes),
			"budget-verbs": count(&p.Browser.BudgetVerbs), "budget-screenshots": count(&p.Browser.BudgetScreenshots),
		},
	}
}

// parseProfiles returns a file's profiles. Its error starts with a line number.
func parseProfiles(content string) (map[string]Profile, error) {
	var top map[string]toml.Primitive
	profiles := profileSet{}
	file, err := toml.Decode(content, &top)
	if err == nil {
		err = table{"profile": profiles}.decodeEntries(&file, top)
	}
	if mistake, ok := errors.AsType[toml.ParseError](err); ok {
		// A table that only its subtables imply has no line of its own.
		place := strings.TrimPrefix(fmt.Sprintf("%d: %s", mistake.Position.Line, mistake.LastKey), "0:")
		return nil, fmt.Errorf("%s: %s", strings.TrimSuffix(place, ": "), mistake.Message)
	}
	return profiles, err
}

type profileSet map[string]Profile

func (set profileSet) decode(file *toml.MetaData, value toml.Primitive) error {
	named, err := entries(file, value)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		p, err := decodeProfile(file, named, []string{name})
		if err != nil {
			return err
		}
		if p.Net.Mode == "" { // a profile grants no network that it does not mention
			if p.Net.Mode = NetDeny; len(p.Net.Egress) > 0 || p.Isolation == Workspace {
				p.Net.Mode = NetHost
			}
		}
		set[name] = p
	}
	return nil
}

const maxExtends = 8

// decodeProfile decodes the last of a chain of profiles, each of which extends the next, over its own parent.
func decodeProfile(file *toml.MetaData, named map[string]toml.Primitive, chain []string) (Profile, error) {
	name := chain[len(chain)-1]
	keys, err := entries(file, named[name])
	if err != nil {
		return Profile{}, err
	}
	p, parent, inFile := Profile{Isolation: Process}, "", false
	if extends, found := keys["extends"]; found {
		err = setter(func(value any) error {
			parent, _ = value.(string)
			_, inFile = named[parent]
			_, isBuiltIn := builtIn()[parent]
			inFile = inFile && (parent != name || !isBuiltIn) // a profile may extend the built-in one that it replaces
			switch {
			case !inFile && !isBuiltIn:
				return fmt.Errorf("must name a profile of this file, or one of %s", names(builtIn()))
			case inFile && slices.Contains(chain, parent):
				return fmt.Errorf("goes in a circle: %s, %s", strings.Join(chain, ", "), parent)
			case len(chain) > maxExtends:
				return fmt.Errorf("makes a chain of more than %d profiles", maxExtends)
			}
			return nil
		}).decode(file, extends)
	}
	if err == nil && inFile {
		p, err = decodeProfile(file, named, append(chain, parent))
	} else if parent != "" {
		p = builtIn()[parent]
		p.Net.Mode, p.builtIn = "", false
	}
	if err != nil {
		return p, err
	}
	p.Name = name
	if file.IsDefined("profile", name, "net", "egress") { // which an inherited deny would silently undo
		p.Net.Mode = ""
	}
	err = schema(&p).decode(file, named[name])
	return p, err
}

func entries(file *toml.MetaData, value toml.Primitive) (found map[string]toml.Primitive, err error) {
	if err := setter(func(value any) error {
		if _, ok := value.(map[string]any); !ok {
			return errors.New("must be a table, as in [profile.NAME.net]")
		}
		return nil
	}).decode(file, value); err != nil {
		return nil, err
	}
	err = file.PrimitiveDecode(value, &found)
	return found, err
}

func (t table) decode(file *toml.MetaData, value toml.Primitive) error {
	found, err := entries(file, value)
	if err != nil {
		return err
	}
	return t.decodeEntries(file, found)
}

func (t table) decodeEntries(file *toml.MetaData, found map[string]toml.Primitive) error {
	for _, key := range slices.Sorted(maps.Keys(found)) {
		field, known := t[key]
		if !known {
			field = setter(func(any) error {
				return fmt.Errorf("unknown key; here there can be %s", strings.Join(slices.Sorted(maps.Keys(t)), ", "))
			})
		}
		if err := field.decode(file, found[key]); err != nil {
			return err
		}
	}
	return nil
}

// setter takes one value. The library adds the line and key to its error.
type setter func(value any) error

func (s setter) UnmarshalTOML(value any) error { return s(value) }

func (s setter) decode(file *toml.MetaData, value toml.Primitive) error {
	return file.PrimitiveDecode(value, &s)
}

func oneOf[T ~string](target *T, choices ...T) setter {
	return func(value any) error {
		text, _ := value.(string)
		if *target = T(strings.ToLower(text)); !slices.Contains(choices, *target) {
			return fmt.Errorf("must be one of %q", choices)
		}
		return nil
	}
}

// list replaces what was inherited.
func list(target *[]string, check func(string) error) setter {
	own := []string{}
	return func(value any) error {
		items, ok := value.([]any)
		if !ok {
			return errors.New(`must be a list, such as ["a", "b"]`)
		}
		for _, item := range items {
			text, _ := item.(string)
			if text = strings.TrimSpace(text); text == "" {
				return errors.New("must hold only strings, and no empty one")
			}
			if check != nil {
				if err := check(text); err != nil {
					return err
				}
			}
			own = append(own, text)
		}
		*target = own
		return nil
	}
}

func word(target *string) setter {
	return func(value any) error {
		if *target, _ = value.(string); strings.TrimSpace(*target) == "" {
			return errors.New("must be a string, and not an empty one")
		}
		return nil
	}
}

func count(target *int64) setter {
	return func(value any) error {
		if *target, _ = value.(int64); *target < 1 || *target > math.MaxInt32 {
			return errors.New("must be a whole number above 0, without quotes")
		}
		return nil
	}
}

// A profile spells out its units, since a bare 512 could be meant as megabytes or minutes.

func size(target *int64) setter {
	return func(value any) error {
		text, _ := value.(string)
		if *target = input.Size(text); *target == 0 || !strings.ContainsAny(text, "KMGkmg") {
			return errors.New(`must be a size with K, M or G, such as "512M"`)
		}
		return nil
	}
}

func duration(target *time.Duration) setter {
	return func(value any) error {
		text, _ := value.(string)
		if *target = input.Duration(text); *target == 0 || !strings.ContainsFunc(text, unicode.IsLetter) {
			return errors.New(`must be a time above 0, such as "30s", "5m" or "12h"`)
		}
		return nil
	}
}
