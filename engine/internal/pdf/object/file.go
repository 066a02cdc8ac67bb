package object

import (
	"bytes"
	"errors"
	"slices"
)

// The reasons for which a file cannot be opened.
var (
	ErrDamaged  = errors.New("the PDF is damaged: its pages cannot be found")
	ErrPassword = errors.New("the PDF is encrypted, and needs a password or a certificate to open")
)

// File is a PDF file, whose objects are parsed when they are first asked for.
type File struct {
	Trailer Value
	// Lossy is set once a stream could not be decoded whole.
	Lossy bool

	data      []byte
	places    map[int]place
	objects   map[int]Value
	packed    map[int]map[int]Value // the objects of each object stream that has been read
	crypt     *crypt
	loading   int // how deep the loading of objects is nested
	allowance int // bytes that may still be decoded
	recovered bool
}

// place is where an object is: at an offset, or else in an object stream. The zero place is free.
type place struct{ offset, container int }

// headerRoom is how far into a file its header may be.
const headerRoom = 1024

// IsPDF reports whether data starts as a PDF does.
func IsPDF(data []byte) bool { return headerAt(data) >= 0 }

func headerAt(data []byte) int {
	return bytes.Index(data[:min(len(data), headerRoom)], []byte("%PDF-"))
}

// Open reads a file's cross-references, or rebuilds them if they are wrong.
func Open(data []byte) (*File, error) {
	f := &File{data: data[max(headerAt(data), 0):], places: map[int]place{}, allowance: minAllowance + maxRatio*len(data)}
	f.forget()
	f.readCrossReferences()
	err := f.unlock()
	if err == nil && f.Catalog().Get("Pages").Kind == Dictionary {
		return f, nil
	}
	if err = f.recover(); err == nil && f.Catalog().Get("Pages").Kind != Dictionary {
		err = ErrDamaged
	}
	return f, err
}

// Catalog returns the root of the document.
func (f *File) Catalog() Value { return f.Trailer.Get("Root") }

func (f *File) forget() { f.objects, f.packed = map[int]Value{}, map[int]map[int]Value{} }

func (f *File) scanAt(offset int) *Scanner {
	return &Scanner{data: f.data, at: min(max(offset, 0), len(f.data)), file: f}
}

// readCrossReferences reads the sections from the newest to the oldest, so the first place of an object holds.
func (f *File) readCrossReferences() {
	s := f.scanAt(bytes.LastIndex(f.data, []byte("startxref")))
	if !s.Next().Is("startxref") {
		return
	}
	seen := map[int]bool{}
	for todo := []int{s.Next().Int()}; len(todo) > 0; todo = todo[1:] {
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		trailer := f.readSection(todo[0])
		if f.Trailer.Kind == Null {
			f.Trailer = trailer
		}
		for _, key := range [...]string{"XRefStm", "Prev"} {
			if next := trailer.Get(key); next.Kind == Number {
				todo = append(todo, next.Int())
			}
		}
	}
	f.forget()
}

func (f *File) readSection(offset int) (trailer Value) {
	s := f.scanAt(offset)
	if !s.Next().Is("xref") {
		_, trailer = f.parseAt(offset)
		f.readStreamSection(trailer)
		return trailer
	}
	var free []int
	for first := s.Next(); first.Kind == Number; first = s.Next() {
		for i := range s.Next().Int() {
			at, _, state := s.Next(), s.Next(), s.Next()
			if state.Is("n") {
				f.note(first.Int()+i, place{offset: at.Int()})
			} else if free = append(free, first.Int()+i); !state.Is("f") {
				return Value{}
			}
		}
	}
	// A hybrid file hides from old readers, as free, the objects that its stream lists.
	if trailer = s.Next(); trailer.Get("XRefStm").Kind == Null {
		for _, number := range free {
			f.note(number, place{})
		}
	}
	return trailer
}

func (f *File) readStreamSection(section Value) {
	var widths [3]int
	for i := range widths {
		widths[i] = min(max(section.Get("W").At(i).Int(), 0), 7)
	}
	length := widths[0] + widths[1] + widths[2]
	if length == 0 {
		return
	}
	data, index := section.Data(), section.Get("Index")
	for run := 0; run == 0 || run < index.Len(); run += 2 {
		first, count := index.At(run).Int(), index.At(run+1).Int()
		if index.Kind != Array {
			count = section.Get("Size").Int()
		}
		for i := 0; i < count && len(data) >= length && len(f.places) < len(f.data); i, data = i+1, data[length:] {
			kind, where := BigEndian(data[:widths[0]]), BigEndian(data[widths[0]:widths[0]+widths[1]])
			switch {
			case kind == 1 || widths[0] == 0:
				f.note(first+i, place{offset: where})
			case kind == 2:
				f.note(first+i, place{container: where})
			default:
				f.note(first+i, place{})
			}
		}
	}
}

// BigEndian reads a whole number of a few bytes.
func BigEndian[T string | []byte](data T) (value int) {
	for i := range min(len(data), 7) {
		value = value<<8 | int(data[i])
	}
	return value
}

func (f *File) note(number int, at place) {
	if _, known := f.places[number]; !known {
		f.places[number] = at
	}
}

func (f *File) resolve(v Value) Value {
	if v.Kind != reference {
		return v
	}
	if f == nil || f.loading > maxNesting {
		return Value{}
	}
	number := v.Int()
	loaded, known := f.objects[number]
	if !known {
		f.objects[number] = Value{} // for a cycle
		f.loading++
		loaded = f.resolve(f.load(number))
		f.loading--
		f.objects[number] = loaded
	}
	return loaded
}

func (f *File) load(number int) Value {
	at := f.places[number]
	if at.container != 0 {
		return f.unpack(at.container)[number]
	}
	if at.offset == 0 {
		return Value{}
	}
	found, value := f.parseAt(at.offset)
	if found == number {
		return value
	}
	if f.recovered || f.recover() != nil {
		return Value{}
	}
	return f.load(number)
}

// parseAt reads an indirect object. Its number is -1 if there is none.
func (f *File) parseAt(offset int) (number int, value Value) {
	s := f.scanAt(offset)
	first, second := s.Next(), s.Next()
	if s.Done() || first.Kind != Number || !bytes.HasPrefix(s.data[s.at:], []byte("obj")) {
		return -1, Value{}
	}
	s.at += len("obj")
	s.owner = id{first.Int(), second.Int()}
	if c := f.crypt; c != nil {
		s.decrypt = func(text string) string { return string(c.decrypt(c.forStrings, s.owner, []byte(text))) }
	}
	value = s.Next()
	switch after := s.Next(); {
	case value.Kind == Dictionary && after.Is("stream"):
		s.take('\r')
		s.take('\n')
		value.Kind, value.inside.raw = Stream, f.streamAt(s.at, value.Get("Length").Int())
	case value.Kind == Number && after.Kind == Number && s.Next().Is("R"):
		value.Kind = reference
	}
	return first.Int(), value
}

// streamAt trusts a length only if the stream ends there.
func (f *File) streamAt(start, length int) []byte {
	rest := f.data[start:]
	if length > 0 && length <= len(rest) && bytes.Contains(rest[length:min(length+16, len(rest))], []byte("endstream")) {
		return rest[:length]
	}
	raw, _, _ := bytes.Cut(rest, []byte("endstream"))
	return bytes.TrimSuffix(bytes.TrimSuffix(raw, []byte("\n")), []byte("\r"))
}

func (f *File) unpack(container int) map[int]Value {
	if objects, known := f.packed[container]; known {
		return objects
	}
	objects := map[int]Value{}
	f.packed[container] = objects
	stream := f.resolve(Value{Kind: reference, number: float64(container)})
	data, first := stream.Data(), stream.Get("First").Int()
	index, body := Scan(data), &Scanner{data: data, file: f}
	for i := 0; i < stream.Get("N").Int() && !index.Done(); i++ {
		number, offset := index.Next().Int(), first+index.Next().Int()
		if offset >= body.at && offset < len(data) { // in order, so that nothing is parsed twice
			body.at = offset
			objects[number] = body.Next()
		}
	}
	return objects
}

// recover finds the objects by searching the whole file. Of two with one number, the later holds.
func (f *File) recover() error {
	f.recovered, f.crypt, f.places = true, nil, map[int]place{}
	f.forget()
	trailer := Value{Kind: Dictionary, inside: &compound{file: f, entries: map[string]Value{}}}
	adopt := func(section Value) {
		for _, key := range [...]string{"Root", "Info", "Encrypt", "ID"} {
			if section.inside != nil && section.inside.entries[key].Kind != Null {
				trailer.inside.entries[key] = section.inside.entries[key]
			}
		}
	}
	var numbers []int
	for s, before := f.scanAt(0), [2]int{}; !s.Done(); {
		start, c := s.at, s.data[s.at]
		word := s.regular()
		switch {
		case !isRegular(c):
			s.at++
		case bytes.HasPrefix(word, []byte("obj")) && isDigit(f.data[before[0]]) && isDigit(f.data[before[1]]):
			numbers = append(numbers, f.scanAt(before[0]).Next().Int())
			f.places[numbers[len(numbers)-1]] = place{offset: before[0]}
		case string(word) == "stream":
			s.at += len(f.streamAt(s.at, 0))
		case string(word) == "trailer":
			adopt(s.Next())
		}
		before = [2]int{before[1], start}
	}
	var containers []int
	for _, number := range numbers {
		switch object := f.resolve(Value{Kind: reference, number: float64(number)}); object.Get("Type").Raw() {
		case "XRef":
			adopt(object)
		case "ObjStm":
			containers = append(containers, number)
		}
	}
	f.Trailer = trailer
	if err := f.unlock(); err != nil {
		return err
	}
	for _, container := range containers {
		for number := range f.unpack(container) {
			if f.places[number].offset < f.places[container].offset {
				f.places[number], numbers = place{container: container}, append(numbers, number)
			}
		}
	}
	clear(f.objects)
	f.findCatalog(numbers)
	return nil
}

// findCatalog is for a file that was cut off before its trailer.
func (f *File) findCatalog(numbers []int) {
	slices.Sort(numbers)
	for i := 0; i < len(numbers) && f.Catalog().Get("Pages").Kind != Dictionary; i++ {
		if candidate := (Value{Kind: reference, number: float64(numbers[i])}); f.resolve(candidate).Get("Type").Is("Catalog") {
			f.Trailer.inside.entries["Root"] = candidate
		}
	}
}
