package verb

import (
	"errors"
	"strconv"
	"strings"
)

// The arguments of reading a file.
var (
	ArgDownload     = Arg{Name: "download", Kind: Switch, Help: "read the latest download, or the one named, and not the page"}
	ArgDownloadName = Arg{Name: "name", Kind: Text, Placeholder: "NAME", Positional: true, Help: "with --download, the file's name or path"}
	ArgPages        = Arg{Name: "pages", Kind: Text, Placeholder: "N-M", Help: "of a PDF, only these pages, as in 3, 3-7 or 3-"}
)

// Pages returns the range of ArgPages. An end that is open is 0.
func (v Values) Pages() (first, last int, ok bool) {
	from, to, isRange := strings.Cut(v.Text(ArgPages), "-")
	if !isRange {
		to = from
	}
	first, _ = strconv.Atoi(from)
	last, _ = strconv.Atoi(to)
	return first, last, first > 0 && (to == "" || last >= first)
}

func checkPages(v Values) error {
	if _, _, ok := v.Pages(); v.Has(ArgPages) && !ok {
		return errors.New("--pages takes a page or a range, counted from 1, as in 3, 3-7 or 3-")
	}
	return nil
}

func checkDownload(v Values) error {
	switch isFile := v.On(ArgDownload); {
	case !isFile && v.Has(ArgDownloadName):
		return errors.New("a name goes with --download; to read a URL use read, and for a part of the page --selector")
	case !isFile && v.Has(ArgPages):
		return errors.New("--pages goes with --download")
	case isFile && v.Has(ArgSelector):
		return errors.New("--selector does not apply to a download; --pages narrows a PDF")
	}
	return checkPages(v)
}
