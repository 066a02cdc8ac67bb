package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const doneItem, openItem = "Waterplants", "Feedcat"

// builtPage returns the folder in which an example keeps the page that runs.
func builtPage(checkout, example string) string {
	for _, folder := range []string{"dist/browser", "todomvc/dist", "dist", "www", "web"} {
		folder = path.Join("examples", example, folder)
		if _, err := os.Stat(filepath.Join(checkout, folder, "index.html")); err == nil {
			return folder
		}
	}
	return path.Join("examples", example)
}

// search returns the node that a step needs, and whether the page has it.
type search func([]node) (node, bool)

func first(matches func(node) bool) search {
	return func(nodes []node) (node, bool) {
		if i := slices.IndexFunc(nodes, matches); i >= 0 {
			return nodes[i], true
		}
		return node{}, false
	}
}

func naming(text string) func(node) bool {
	return func(n node) bool { return n.Role != "textbox" && strings.Contains(n.Name, text) }
}

// checkboxOf finds the checkbox that is named for an item, or is the last before it.
func checkboxOf(item string) search {
	return func(nodes []node) (node, bool) {
		upToItem := slices.Clone(nodes[:slices.IndexFunc(nodes, naming(item))+1])
		slices.Reverse(upToItem)
		return first(func(n node) bool { return n.Role == "checkbox" })(upToItem)
	}
}

// await gives a page a few seconds to show something.
func await(b browser, what string, find search) (node, error) {
	for range 6 {
		nodes, err := b.nodes()
		if err != nil {
			return node{}, err
		}
		if found, ok := find(nodes); ok {
			return found, nil
		}
		time.Sleep(rest)
	}
	return node{}, errors.New("it does not show " + what)
}

func clickOn(b browser, what string, find search) error {
	target, err := await(b, what, find)
	if err != nil {
		return err
	}
	return b.click(target)
}

// tryTodos adds two items, completes one, and expects each filter to leave the right one.
func tryTodos(b browser, url string) error {
	if err := b.open(url, true); err != nil {
		return err
	}
	for _, item := range []string{doneItem, openItem} {
		field, err := await(b, "a text field", first(func(n node) bool { return n.Role == "textbox" }))
		if err == nil {
			err = b.enter(field, item)
		}
		if err != nil {
			return err
		}
	}
	if err := clickOn(b, "the item's checkbox", checkboxOf(doneItem)); err != nil {
		return err
	}
	if err := tryFilter(b, "Active", openItem, doneItem); err != nil {
		return err
	}
	return tryFilter(b, "Completed", doneItem, openItem)
}

func tryFilter(b browser, filter, kept, hidden string) error {
	isFilter := func(n node) bool { return strings.EqualFold(strings.TrimSpace(n.Name), filter) && n.Ref != "" }
	if err := clickOn(b, "the filter "+filter, first(isFilter)); err != nil {
		return err
	}
	_, err := await(b, kept+" alone under "+filter, func(nodes []node) (node, bool) {
		return node{}, slices.ContainsFunc(nodes, naming(kept)) && !slices.ContainsFunc(nodes, naming(hidden))
	})
	return err
}

// tryExample tries an example in h5i, and if that fails in Chromium, since some do not run as they are checked out.
func tryExample(ours, theirs browser, checkout, example string) (ourErr, theirErr error) {
	// A server of its own gives it an origin, and so a storage, of its own.
	site := httptest.NewServer(http.FileServer(http.Dir(checkout)))
	defer site.Close()
	url := site.URL + "/" + builtPage(checkout, example) + "/"
	if ourErr = tryTodos(ours, url); ourErr == nil {
		return nil, nil
	}
	return ourErr, tryTodos(theirs, url)
}

func measureTodoMVC(out io.Writer, ours, theirs browser, checkout string) error {
	examples, err := os.ReadDir(filepath.Join(checkout, "examples"))
	if err != nil {
		return err
	}
	examples = slices.DeleteFunc(examples, func(entry os.DirEntry) bool { return !entry.IsDir() })
	working, onlyInChromium := 0, 0
	for _, example := range examples {
		switch ourErr, theirErr := tryExample(ours, theirs, checkout, example.Name()); {
		case ourErr == nil:
			working++
		case theirErr == nil:
			onlyInChromium++
			_, _ = fmt.Fprintf(out, "%s: %q; it works in Chromium\n", example.Name(), ourErr)
		default:
			_, _ = fmt.Fprintf(out, "%s: %q; in Chromium, %q\n", example.Name(), ourErr, theirErr)
		}
	}
	_, err = fmt.Fprintf(out, "%d of %d examples work, and %d more in Chromium\n", working, len(examples), onlyInChromium)
	return err
}
