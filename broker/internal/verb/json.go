package verb

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/sandbox/host/input"
)

// ParseCommand makes a command of a JSON object of arguments, named as in the
// verb table. If verb is empty, the object names it under "verb".
func ParseCommand(verb string, object []byte) (Command, error) {
	var members map[string]json.RawMessage
	object = bytes.TrimPrefix(object, []byte("\ufeff")) // as in a file that curl sends
	if !utf8.Valid(object) {
		return Command{}, Errorf(Usage, "the JSON %v", input.ErrNotUTF8)
	}
	if len(bytes.TrimSpace(object)) > 0 && json.Unmarshal(object, &members) != nil {
		return Command{}, Errorf(Usage, `the arguments must be one JSON object, such as {"target": "@e1"}`)
	}
	if verb == "" {
		if json.Unmarshal(members["verb"], &verb) != nil {
			return Command{}, Errorf(Usage, `"verb" must name a verb, as in {"verb": "click", "target": "@e1"}`)
		}
		delete(members, "verb")
	}
	v, err := Find(verb)
	if err != nil {
		return Command{}, err
	}
	args := Args{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		arg, known := v.Arg(name)
		if !known {
			return Command{}, Errorf(Usage, "%s has no argument %.80q; it takes: %s", verb, name, strings.Join(v.offeredNames(), ", "))
		}
		values := []json.RawMessage{members[name]}
		if arg.Repeated && values[0][0] == '[' {
			_ = json.Unmarshal(members[name], &values) // it is part of valid JSON
		}
		for _, value := range values {
			if string(value) == "null" {
				continue
			}
			word, ok := arg.word(value)
			if !ok {
				return Command{}, Errorf(Usage, "%q of %s has the wrong type: %s", name, verb, arg.Help)
			}
			args[name] = append(args[name], word)
		}
	}
	checked, err := v.Check(args)
	if err != nil {
		return Command{}, err
	}
	return Command{Verb: verb, Args: Args(checked)}, nil
}

// word returns a JSON value as it would be typed.
func (a Arg) word(value json.RawMessage) (word string, ok bool) {
	switch value[0] {
	case '"':
		return word, json.Unmarshal(value, &word) == nil
	case '{', '[':
		if a.TakesTarget() {
			return spellTarget(value)
		}
		return string(value), a.Kind == JSON
	case 't', 'f':
		return string(value), a.Kind == Switch
	}
	return string(value), a.Kind != Switch
}

func (v *Verb) offeredNames() (names []string) {
	for _, arg := range v.Args {
		if arg.Offered() {
			names = append(names, arg.Name)
		}
	}
	return names
}
