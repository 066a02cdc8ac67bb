package glyphs

import "testing"

func TestTables(t *testing.T) {
	for collection, number := range map[string]int{"Japan1": 1200, "GB1": 4162, "CNS1": 595, "Korea1": 6460} {
		if got := characterIn(collection, number); got != '一' {
			t.Errorf("%s has %q at %d", collection, got, number)
		}
	}
	standard, symbol := standardEncoding(), new(encoding).fill(33, symbolFrom33).fill(160, symbolFrom160)
	dingbats := new(encoding).fill(33, dingbatsFrom33).fill(161, dingbatsFrom161)
	got := standard[0o320] + standard[0o341] + standard[0o350] + standard[0o365] + standard[0o373] + symbol['~'] + symbol[0o345] + symbol[0o376] +
		dingbats['4'] + dingbats['n'] + dingbats[0o325] + standardStrings()[149] + standardStrings()[228]
	if want := "—ÆŁıß∼∑⎭✔■→ßž"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACompactFontsOwnEncoding(t *testing.T) {
	// Code 66 draws the one glyph, whose name is number 34, which is A.
	const program = "\x01\x00\x04\x01\x00\x00\x00\x01\x01\x01\x07\x9e\x0f\xa1\x10\xa4\x11\x00\x00\x00\x00\x22\x00\x01\x42\x00\x02"
	if e := compactEncoding([]byte(program)); e == nil || e[66] != "A" {
		t.Errorf("got %q", e)
	}
}
