package glyphs

//go:generate go run generate.go

import (
	"bytes"
	"compress/flate"
	"embed"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// tableFiles are Adobe's lists of what glyphs mean. data/README.md has their source and licence.
//
//go:embed data/*.deflate
var tableFiles embed.FS

func readTable(name string) []byte {
	packed, _ := tableFiles.ReadFile("data/" + name + ".deflate")
	table, _ := io.ReadAll(flate.NewReader(bytes.NewReader(packed))) // the tests read each
	return table
}

// texNames are those of TeX's mathematical fonts that Adobe's list lacks.
const texNames = `angbracketleft ⟨ angbracketright ⟩ bardbl ‖ ceilingleft ⌈ ceilingright ⌉ floorleft ⌊ floorright ⌋ prime ′
epsilon1 ε lscript ℓ dotlessj ȷ circlecopyrt ○ circledot ⊙ circleminus ⊖ diamondmath ⋄ negationslash ̸ mapsto ↦ owner ∋
lessmuch ≪ greatermuch ≫ similarequal ≃ precedesequal ⪯ followsequal ⪰ follows ≻ turnstileleft ⊢ turnstileright ⊣ star ⋆
triangle △ triangleleft ◁ triangleright ▷ unionsq ⊔ intersectionsq ⊓ subsetsqequal ⊑ supersetsqequal ⊒ coproduct ∐ rho1 ϱ pi1 ϖ
contintegral ∮ vector ⃗ visiblespace ␣ square □ squaresolid ■ check ✓ lessorequalslant ⩽ greaterorequalslant ⩾ Omega Ω Delta Δ mu μ
arrownortheast ↗ arrowsoutheast ↘ arrownorthwest ↖ arrowsouthwest ↙ arrowhookleft ↩ arrowhookright ↪ hat ˆ flat ♭ sharp ♯ natural ♮`

var glyphNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(string(readTable("names"))) {
		name, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ";")
		names[name] = text
	}
	for pair := range slices.Chunk(strings.Fields(texNames), 2) {
		names[pair[0]] = pair[1]
	}
	return names
})

// collections holds, once read, the character of each CID of a collection such as Japan1.
var collections sync.Map

func charactersIn(collection string) []rune {
	if stored, isStored := collections.Load(collection); isStored {
		characters, _ := stored.([]rune)
		return characters
	}
	var characters []rune
	var last int64
	for table := readTable("Adobe-" + collection); len(table) > 0; {
		step, size := binary.Varint(table)
		last, table = last+step, table[size:]
		characters = append(characters, rune(last)) //nolint:gosec // the table is ours
	}
	if characters != nil {
		collections.Store(collection, characters)
	}
	return characters
}

// characterIn returns the character of a CID, or 0.
func characterIn(collection string, number int) rune {
	if characters := charactersIn(collection); number >= 0 && number < len(characters) {
		return characters[number]
	}
	return 0
}

// numberIn returns the CID of a character whose width may not be the font's default, or -1. Those all come early in a collection.
func numberIn(collection, text string) int {
	const early = 1000
	r, _ := utf8.DecodeRuneInString(text)
	characters := charactersIn(collection)
	return slices.Index(characters[:min(len(characters), early)], r)
}
