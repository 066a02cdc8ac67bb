// Command figures measures a built h5i for docs/conformance.md. It lists each case that falls short, and then prints the figure.
//
//	go run ./e2e/figures -h5i ./h5i layout
//	go run ./e2e/figures -h5i ./h5i snapshot FOLDER...
//	go run ./e2e/figures -h5i ./h5i articles path/to/article-extraction-benchmark
//	go run ./e2e/figures -h5i ./h5i pdf FOLDER
//	go run ./e2e/figures -h5i ./h5i todomvc path/to/todomvc
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

const usage = "usage: figures [-h5i BINARY] [-chromium BINARY] layout | snapshot FOLDER... | articles CHECKOUT | pdf FOLDER | todomvc CHECKOUT"

func main() {
	binary := flag.String("h5i", "h5i", "the binary to measure")
	reference := flag.String("chromium", "chromium", "the browser to compare it with")
	trees := flag.Int("trees", 200, "how many random trees layout compares")
	flag.Parse()
	if err := run(os.Stdout, *binary, *reference, *trees, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "figures:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, binary, reference string, trees int, arguments []string) error {
	if len(arguments) == 0 {
		return errors.New(usage)
	}
	name, paths := arguments[0], arguments[1:]
	ours, err := newH5i(binary)
	if err != nil {
		return err
	}
	defer ours.close()
	var compare func(theirs browser) error
	switch {
	case name == "articles" && len(paths) == 1:
		return measureArticles(out, ours, paths[0])
	case name == "pdf" && len(paths) == 1:
		return measurePDFs(out, ours, paths[0])
	case name == "layout" && len(paths) == 0:
		compare = func(theirs browser) error { return measureLayout(out, ours, theirs, trees) }
	case name == "snapshot" && len(paths) > 0:
		compare = func(theirs browser) error { return measureSnapshot(out, ours, theirs, paths) }
	case name == "todomvc" && len(paths) == 1:
		compare = func(theirs browser) error { return measureTodoMVC(out, ours, theirs, paths[0]) }
	default:
		return errors.New(usage)
	}
	theirs, err := startChromium(out, reference)
	if err != nil {
		return err
	}
	defer theirs.tab.Close()
	return compare(theirs)
}
