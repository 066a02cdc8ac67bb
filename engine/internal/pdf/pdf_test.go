package pdf_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/markdown"
	"h5i.dev/h5i/engine/internal/pdf"
	"h5i.dev/h5i/engine/internal/pdf/object"
	"h5i.dev/h5i/engine/internal/visible"
)

// sample is a file of one page. Its objects are numbered from 5, and the page is 3.
type sample struct {
	content, font, page, resources, catalog string
	objects                                 []string
}

func stream(entries, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func (s sample) bytes() []byte {
	fonts := "/F<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>/B<</BaseFont/Helvetica-Bold>>/C<</BaseFont/Courier>>"
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R" + s.catalog + ">>", "<</Type/Pages/Count 1/Kids[3 0 R]/MediaBox[0 0 612 792]>>",
		"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<<" + fonts + "/X<<" + s.font + ">>>>" + s.resources + ">>" + s.page + ">>",
		stream("", s.content),
	}, s.objects...)
	file, table := "%PDF-1.7\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, body := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, body)
	}
	return fmt.Appendf(nil, "%s%strailer\n<</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, table, len(file))
}

// at draws text in a font such as "F 10".
func at(x, y int, font, text string) string {
	return fmt.Sprintf("BT /%s Tf %d %d Td (%s) Tj ET\n", font, x, y, text)
}

func never() bool { return false }

func read(t *testing.T, file []byte) (*pdf.Document, string) {
	t.Helper()
	doc, err := pdf.Read(file, 0, 0, never)
	if err != nil {
		t.Fatal(err)
	}
	text := markdown.Render(visible.Part{Root: enginetest.Parse(doc.HTML).Node})
	return doc, strings.TrimSpace(strings.TrimPrefix(text, "[Page 1 of 1]"))
}

func columns(rowByRow bool) string {
	var left, right, rows string
	for i, word := range []string{"one", "two", "six"} {
		a, b := at(72, 700-12*i, "F 10", "the left column has line "+word), at(320, 700-12*i, "F 10", "the right column has line "+word)
		left, right, rows = left+a, right+b, rows+a+b
	}
	if !rowByRow {
		rows = left + right
	}
	return at(150, 740, "F 20", "Across both columns") + rows
}

const twoColumns = "# Across both columns\n\nthe left column has line one the left column has line two the left column has line six\n\n" +
	"the right column has line one the right column has line two the right column has line six"

const cidFont = "/Subtype/Type0/DescendantFonts[<</CIDSystemInfo<</Ordering(Japan1)>>>>]"

var samples = map[string]struct {
	sample
	want string
}{
	"columns":            {sample{content: columns(false)}, twoColumns},
	"columns row by row": {sample{content: columns(true)}, twoColumns},
	"drawn from the bottom up": {
		sample{content: at(72, 600, "F 10", "last") + at(120, 700, "F 10", "second") + at(72, 700, "F 10", "first")}, "first second\n\nlast"},
	"a table drawn by columns": {
		sample{content: at(72, 700, "B 10", "Item") + at(72, 686, "F 10", "Tea") + at(72, 672, "F 10", "Jam") + at(72, 658, "F 10", "Oil") +
			at(72, 644, "F 10", "Sum") + at(200, 700, "B 10", "Price") + at(200, 686, "F 10", "3") + at(200, 672, "F 10", "4") +
			at(200, 658, "F 10", "5") + at(200, 644, "F 10", "12")},
		"| Item | Price |\n| --- | --- |\n| Tea | 3 |\n| Jam | 4 |\n| Oil | 5 |\n| Sum | 12 |"},
	"a cell that wraps": {
		sample{content: at(72, 700, "F 10", "Green") + at(72, 688, "F 10", "tea") + at(200, 700, "F 10", "from") + at(200, 688, "F 10", "Uji") +
			at(72, 670, "F 10", "Jam") + at(200, 670, "F 10", "plum")},
		"|  |  |\n| --- | --- |\n| Green tea | from Uji |\n| Jam | plum |"},
	"spaces and kerning": {sample{content: `BT /F 10 Tf 72 700 Td [(W)80(ide)-300(g\141p \(\200\))] TJ 3 Tc ( TITLE) Tj ET`}, "Wide gap (€) TITLE"},
	"an exponent":        {sample{content: "BT /F 10 Tf 72 700 Td (10) Tj /F 7 Tf 4 Ts (2) Tj ET"}, "10<sup>2</sup>"},
	"a broken word": {
		sample{content: at(72, 700, "F 10", "a well-known line ends in a hyphen-") + at(72, 688, "F 10", "ation, and the next in that well-") +
			at(72, 676, "F 10", "known word")}, "a well-known line ends in a hyphenation, and the next in that well-known word"},
	"code and a list": {
		sample{content: at(72, 700, "C 10", "if a:") + at(84, 688, "C 10", "b") + at(72, 660, "F 10", `\225 one`) + at(72, 648, "F 10", `\225 two`)},
		"```\nif a:\n  b\n```\n\n- one\n- two"},
	"faked bold":      {sample{content: at(72, 700, "F 10", "100") + "1 0 0 1 .3 0 cm " + at(72, 700, "F 10", "100")}, "100"},
	"markup is text":  {sample{content: at(72, 700, "F 10", "<b>[a](b)")}, `\<b>[a]\(b)`},
	"a turned page":   {sample{content: "0 1 -1 0 600 0 cm " + at(72, 500, "F 10", "up") + at(72, 400, "F 10", "down"), page: "/Rotate 90"}, "up\n\ndown"},
	"an inline image": {sample{content: "BI /W 1 ID (\x00EI\xff EI\n" + at(72, 700, "F 10", "after")}, "after"},
	"actual text":     {sample{content: "/Span<</ActualText(real)>>BDC " + at(72, 700, "F 10", "drawn") + "EMC"}, "real"},
	"what is not shown": {
		sample{content: at(72, 900, "F 10", "outside") + "/OC/L BDC " + at(72, 700, "F 10", "off") + "EMC " + at(72, 600, "F 10", "on"),
			resources: "/Properties<</L 5 0 R>>", catalog: "/OCProperties<</D<</OFF[5 0 R]>>>>", objects: []string{"<</Type/OCG>>"}}, "on"},
	"a form that draws itself": {
		sample{content: "/A Do", resources: "/XObject<</A 5 0 R>>", objects: []string{stream("/Subtype/Form", at(72, 700, "F 10", "once")+"/A Do")}}, "once"},
	"links and fields": {
		sample{content: at(72, 700, "F 10", "see") + at(92, 700, "F 10", "here") + at(72, 600, "F 10", "Name:"),
			page: "/Annots[<</Subtype/Link/Rect[91 695 120 710]/A<</URI(https://a.test/)>>>><</Subtype/Link/Rect[70 595 120 610]/A<</URI(javascript:x)>>>>" +
				"<</Subtype/Widget/FT/Tx/V(Ann)/Rect[110 596 200 610]>><</Subtype/Widget/FT/Btn/AS/Yes/Rect[210 596 220 610]>>]"},
		"see [here](https://a.test/)\n\nName: Ann [x]"},
	"a bookmarked heading": {
		sample{content: at(72, 700, "B 10", "2.1 Aims") + at(72, 680, "F 10", "Aims"),
			catalog: "/Outlines<</First<</Title(A)/First<</Title(Aims)>>>>>>"}, "## 2.1 Aims\n\nAims"},
	"a tagged heading": {
		sample{content: "/P<</MCID 0>>BDC " + at(72, 700, "F 10", "Aims") + "EMC " + at(72, 688, "F 10", "body"),
			catalog: "/StructTreeRoot<</K<</S/H3/Pg 3 0 R/K[0]>>>>"}, "### Aims\n\nbody"},
	"names of glyphs": {
		sample{content: at(72, 700, "X 10", `\1\2\3\256`), font: "/BaseFont/Times-Roman/Encoding<</Differences[1/eacute/f_f/uni0416]>>"}, "éffЖfi"},
	"a font's own encoding": {
		sample{content: at(72, 700, "X 10", "A"), font: "/FontDescriptor<</FontFile 5 0 R>>",
			objects: []string{stream("", "/Encoding 256 array dup 65 /alpha put readonly def eexec")}}, "α"},
	"an accent over its letter": {sample{content: `BT /B 10 Tf 72 700 Td [(\302)440(e)] TJ ET`}, "**é**"},
	"a map to Unicode": {
		sample{content: "BT /X 10 Tf 72 700 Td <000100020003> Tj ET", font: cidFont + "/ToUnicode 5 0 R",
			objects: []string{stream("", "1 beginbfrange <0001> <0002> <4E00> endbfrange 1 beginbfchar <0003> <D840DC0B> endbfchar")}}, "一丁𠀋"},
	"a collection's numbers": {sample{content: "BT /X 10 Tf 72 700 Td <034B0465> Tj ET", font: cidFont + "/Encoding/Identity-H"}, "あ亜"},
	"Shift JIS, downwards": {
		sample{content: "BT /X 10 Tf 72 700 Td <82A2> Tj 30 0 Td <93FA967B> Tj ET", font: cidFont + "/Encoding/90ms-RKSJ-V"}, "日本\n\nい"},
	"Hebrew": {
		sample{content: "BT /X 10 Tf 72 700 Td <00310032002005D105D0> Tj ET", font: cidFont + "/Encoding/UniJIS-UCS2-H"}, "אב 12"},
}

func TestSamples(t *testing.T) {
	for name, c := range samples {
		if _, got := read(t, c.bytes()); got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}

func TestPagesWithoutTrueText(t *testing.T) {
	scan := sample{content: "/I Do ", resources: "/XObject<</I 5 0 R>>", objects: []string{stream("/Subtype/Image", "x")}}
	if doc, _ := read(t, scan.bytes()); doc.HasText || !slices.Equal(doc.Pictures, []int{1}) {
		t.Errorf("a scan: %+v", doc)
	}
	scan.content += "3 Tr " + at(72, 700, "F 10", "recognized")
	if doc, text := read(t, scan.bytes()); text != "recognized" || len(doc.Recognized) != 1 {
		t.Errorf("a scan after OCR: %+v", doc)
	}
	if doc, _ := read(t, sample{content: at(72, 700, "X 10", "abcd"), font: "/Subtype/Type0"}.bytes()); doc.HasText || len(doc.Garbled) != 1 {
		t.Errorf("a font with no characters: %+v", doc)
	}
}

func TestDamagedFiles(t *testing.T) {
	whole := sample{content: at(72, 700, "F 10", "found")}.bytes()
	for name, file := range map[string][]byte{
		"no table":       whole[:bytes.Index(whole, []byte("xref"))],
		"leading bytes":  append([]byte("\xef\xbb\xbf\r\n"), whole...),
		"CRLF":           bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n")),
		"a wrong length": bytes.Replace(whole, []byte("/Length 3"), []byte("/Length 1"), 1),
	} {
		if _, got := read(t, file); got != "found" {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if _, err := pdf.Read([]byte("%PDF-1.4\nnothing"), 0, 0, never); !errors.Is(err, object.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

// The files are made by qpdf, as testdata/README.md says.
func TestEncryptionAndObjectStreams(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.pdf")
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		file, _ := os.ReadFile(path)
		if strings.Contains(path, "password") {
			if _, err := pdf.Read(file, 0, 0, never); !errors.Is(err, object.ErrPassword) {
				t.Errorf("%s: got %v", path, err)
			}
			continue
		}
		for _, variant := range [][]byte{file, bytes.ReplaceAll(file, []byte("startxref"), []byte("lost"))} {
			if doc, got := read(t, variant); got != "Total: 40 €" || doc.Title != "Invoice" {
				t.Errorf("%s: got %q, titled %q", path, got, doc.Title)
			}
		}
	}
}

func TestEndlessWorkIsStopped(t *testing.T) {
	endless := sample{content: "/A5 Do"}
	for i := 5; i < 20; i++ {
		endless.resources += fmt.Sprintf("/A%d %d 0 R", i, i)
		endless.objects = append(endless.objects, stream("", strings.Repeat(fmt.Sprintf("/A%d Do ", i+1), 50)))
	}
	endless.resources = "/XObject<<" + endless.resources + ">>"
	asked := 0
	doc, err := pdf.Read(endless.bytes(), 0, 0, func() bool { asked++; return asked > 10 })
	if err != nil || doc.StoppedAt != 1 {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func TestAStreamThatUnpacksPastTheLimit(t *testing.T) {
	var packed bytes.Buffer
	writer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = writer.Write(append([]byte(at(72, 700, "F 10", "start")), make([]byte, 65<<20)...))
	_ = writer.Close()
	bomb := sample{content: "/A Do", resources: "/XObject<</A 5 0 R>>", objects: []string{stream("/Filter/FlateDecode", packed.String())}}
	if doc, text := read(t, bomb.bytes()); text != "start" || !doc.IsDamaged {
		t.Errorf("got %q, %+v", text, doc)
	}
}

// FuzzRead fails on a panic, and on a page that is neither read nor said to be unread.
func FuzzRead(f *testing.F) {
	for _, c := range samples {
		f.Add(c.bytes())
	}
	paths, _ := filepath.Glob("testdata/*.pdf")
	for _, path := range paths {
		file, _ := os.ReadFile(path)
		f.Add(file)
	}
	compact := "\x01\x00\x04\x01\x00\x00\x00\x01\x01\x01\x07\x9e\x0f\xa1\x10\xa4\x11\x00\x00\x00\x00\x22\x00\x01\x42\x00\x02"
	f.Add(sample{content: at(72, 700, "X 10", "B"), font: "/FontDescriptor<</FontFile3 5 0 R>>", objects: []string{stream("", compact)}}.bytes())
	f.Add(sample{content: "/A Do", resources: "/XObject<</A 5 0 R>>", objects: []string{
		stream("/Filter[/AHx/RL/A85/LZW]/DecodeParms[null null null<</Predictor 12/Columns 2>>]", "044a2e61437480>")}}.bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		asked := 0
		doc, err := pdf.Read(file, 0, 0, func() bool { asked++; return asked > 100 })
		if err == nil && len(doc.Read) < doc.Pages && doc.StoppedAt == 0 {
			t.Errorf("%d of %d pages were read", len(doc.Read), doc.Pages)
		}
	})
}
