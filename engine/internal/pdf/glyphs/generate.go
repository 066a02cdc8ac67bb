//go:build ignore

// This program packs the tables in data, from Debian's packages aglfn and poppler-data.
package main

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"log"
	"os"
	"strconv"
	"strings"
	"unicode/utf16"
)

func main() {
	var names []byte
	for _, line := range lines("/usr/share/aglfn/glyphlist.txt") {
		if name, codes, found := strings.Cut(line, ";"); found && line[0] != '#' {
			names = append(names, name+";"+strings.ReplaceAll(string(characters(codes)), "\n", "")+"\n"...)
		}
	}
	write("names", names)
	for _, collection := range []string{"Adobe-CNS1", "Adobe-GB1", "Adobe-Japan1", "Adobe-Korea1"} {
		var steps []byte
		var last rune
		for _, r := range readCMap("/usr/share/poppler/cMap/" + collection + "/" + collection + "-UCS2") {
			steps, last = binary.AppendVarint(steps, int64(r-last)), r
		}
		write(collection, steps)
	}
}

// readCMap returns the first character of each CID.
func readCMap(path string) (table []rune) {
	inMappings := false
	for _, line := range lines(path) {
		if !strings.HasPrefix(line, "<") {
			inMappings = strings.Contains(line, "beginbf")
			continue
		}
		fields := strings.Fields(strings.NewReplacer("<", " ", ">", " ").Replace(line))
		if !inMappings {
			continue
		}
		target := fields[len(fields)-1]
		r := characters(target[:4])[0]
		if utf16.IsSurrogate(r) {
			r = utf16.DecodeRune(r, characters(target[4:8])[0])
		}
		first, last := characters(fields[0])[0], characters(fields[len(fields)-2])[0]
		table = append(table, make([]rune, max(int(last)+1-len(table), 0))...)
		for number := first; number <= last; number++ {
			table[number] = r + number - first
		}
	}
	return table
}

func lines(path string) []string {
	content, err := os.ReadFile(path)
	check(err)
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

func characters(codes string) (found []rune) {
	for code := range strings.FieldsSeq(codes) {
		value, err := strconv.ParseInt(code, 16, 32)
		check(err)
		found = append(found, rune(value))
	}
	return found
}

func write(name string, content []byte) {
	var packed bytes.Buffer
	writer, err := flate.NewWriter(&packed, flate.BestCompression)
	check(err)
	_, err = writer.Write(content)
	check(err)
	check(writer.Close())
	check(os.WriteFile("data/"+name+".deflate", packed.Bytes(), 0o600))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
