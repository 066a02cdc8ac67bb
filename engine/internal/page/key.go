package page

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Key is a key of a US keyboard, with the modifiers held.
type Key struct {
	Name                   string // as in KeyboardEvent.key
	Code                   string
	KeyCode                int
	Ctrl, Shift, Alt, Meta bool
	Location               int
	Repeat                 bool
}

// leftKey is the Location of the left one of a pair of keys.
const leftKey = 1

// Text returns what the key types, if anything.
func (k Key) Text() string {
	if utf8.RuneCountInString(k.Name) != 1 || k.Ctrl || k.Meta || k.Alt {
		return ""
	}
	return k.Name
}

// hasKeypress reports whether a keypress event follows the key's keydown.
func (k Key) hasKeypress() bool { return k.Text() != "" || k.Name == "Enter" && !k.Ctrl && !k.Meta }

// during returns the key as an event tells of it: a modifier that is pressed alone holds itself until it is released.
func (k Key) during(kind string) Key {
	if held := map[string]*bool{"Control": &k.Ctrl, "Shift": &k.Shift, "Alt": &k.Alt, "Meta": &k.Meta}[k.Name]; held != nil {
		k.Code, k.Location, *held = k.Name+"Left", leftKey, kind == "keydown"
	}
	return k
}

var namedKeys = [...]struct {
	name, alias string
	keyCode     int
}{
	{"Enter", "Return", 13}, {"Tab", "", 9}, {"Escape", "Esc", 27}, {"Backspace", "", 8}, {"Delete", "Del", 46},
	{"ArrowLeft", "Left", 37}, {"ArrowUp", "Up", 38}, {"ArrowRight", "Right", 39}, {"ArrowDown", "Down", 40},
	{"Home", "", 36}, {"End", "", 35}, {"PageUp", "", 33}, {"PageDown", "", 34}, {"Insert", "", 45},
	{"Shift", "", 16}, {"Control", "Ctrl", 17}, {"Alt", "Option", 18}, {"Meta", "Cmd", 91},
}

// ParseKey reads a key as a person names it: "Enter", "a", "Shift+Tab".
func ParseKey(text string) (Key, error) {
	var held Key
	name := text
	for {
		modifier, rest, found := strings.Cut(name, "+")
		if !found || modifier == "" {
			break
		}
		switch key, _ := keyNamed(modifier); key.Name {
		case "Control":
			held.Ctrl = true
		case "Shift":
			held.Shift = true
		case "Alt":
			held.Alt = true
		case "Meta":
			held.Meta = true
		default:
			return Key{}, Fail(Usage, "%q is not a modifier; use Control, Shift, Alt or Meta", modifier)
		}
		name = rest
	}
	if held.Shift && utf8.RuneCountInString(name) == 1 {
		name = strings.ToUpper(name)
	}
	key, known := keyNamed(name)
	if !known {
		return Key{}, Fail(Usage, "%q is not a key; give one character or a name such as Enter, Tab, Escape or ArrowDown, and use `type` for text", text)
	}
	key.Ctrl, key.Alt, key.Meta, key.Shift = held.Ctrl, held.Alt, held.Meta, held.Shift || key.Shift && !held.Ctrl && !held.Meta
	return key, nil
}

func keyNamed(name string) (key Key, known bool) {
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return keyFor(r), true
	}
	if strings.EqualFold(name, "Space") {
		return keyFor(' '), true
	}
	for _, k := range namedKeys {
		if strings.EqualFold(name, k.name) || name != "" && strings.EqualFold(name, k.alias) {
			return Key{Name: k.name, Code: k.name, KeyCode: k.keyCode}, true
		}
	}
	for number := 1; number <= 12; number++ {
		if function := "F" + strconv.Itoa(number); strings.EqualFold(name, function) {
			return Key{Name: function, Code: function, KeyCode: 111 + number}, true
		}
	}
	return Key{}, false
}

var punctuationKeys = [...]struct {
	plain, shifted rune
	code           string
	keyCode        int
}{
	{' ', ' ', "Space", 32}, {';', ':', "Semicolon", 186}, {'=', '+', "Equal", 187}, {',', '<', "Comma", 188},
	{'-', '_', "Minus", 189}, {'.', '>', "Period", 190}, {'/', '?', "Slash", 191}, {'`', '~', "Backquote", 192},
	{'[', '{', "BracketLeft", 219}, {'\\', '|', "Backslash", 220}, {']', '}', "BracketRight", 221}, {'\'', '"', "Quote", 222},
}

// keyFor returns the key that types a character.
func keyFor(r rune) Key {
	key := Key{Name: string(r)}
	switch digit := strings.IndexRune("0123456789)!@#$%^&*(", r); {
	case r == '\n':
		return Key{Name: "Enter", Code: "Enter", KeyCode: 13}
	case r == '\t':
		return Key{Name: "Tab", Code: "Tab", KeyCode: 9}
	case digit >= 0:
		key.Code, key.KeyCode, key.Shift = "Digit"+strconv.Itoa(digit%10), '0'+digit%10, digit >= 10
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		upper := unicode.ToUpper(r)
		key.Code, key.KeyCode, key.Shift = "Key"+string(upper), int(upper), r == upper
	}
	for _, k := range punctuationKeys {
		if r == k.plain || r == k.shifted {
			key.Code, key.KeyCode, key.Shift = k.code, k.keyCode, r != k.plain
		}
	}
	return key
}
