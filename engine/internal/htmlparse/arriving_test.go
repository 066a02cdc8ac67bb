package htmlparse

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/serialize"
)

func TestASourceThatArrivesInPiecesGivesTheSameTree(t *testing.T) {
	const markup = "<p class='a &amp; b' id=c>x &lt; y\r\n<b><i>z</b></i><!-- c --><svg><![CDATA[<p>]]></svg>" +
		"<textarea>\n<p></textarea><table>t<tr><td>é</table><script>'</p>'</script>"
	long := strings.Repeat("long ", 40_000)
	source := "<!doctype html>" + strings.Repeat(markup, 600) + "<p title='" + long + "'>" + long + "<a href=cut"
	whole := dom.NewWorld().NewDocument("about:blank")
	ParseDocument(whole, source)
	for name, pieces := range map[string]func(io.Reader) io.Reader{
		"bytes": iotest.OneByteReader, "halves": iotest.HalfReader, "early end": iotest.DataErrReader,
	} {
		doc := dom.NewWorld().NewDocument("about:blank")
		ParseArriving(doc, pieces(strings.NewReader(source)))
		if serialize.Outer(doc.Root()) != serialize.Outer(whole.Root()) {
			t.Errorf("in %s, the tree differs", name)
		}
	}
}
