// Package editors starts the applications in e2e/applications, and signs in to their editors.
package editors

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"h5i.dev/h5i/e2e/appserver"
)

// recipe is the way to the editor of one of e2e/applications.
type recipe struct {
	setUp          []post // made before anything is measured
	editor, usable string // a path, and a selector that matches once a person could start
}

type post struct{ path, form string }

var recipes = map[string]recipe{
	"wordpress": {
		setUp:  []post{{"/wp-login.php", "log=writer&pwd=" + appserver.Password}},
		editor: "/wp-admin/post-new.php", usable: ".editor-post-title__input",
	},
	"gitea": {
		setUp: []post{
			{"/user/login", "user_name=writer&password=" + appserver.Password},
			{"/api/v1/user/repos", "name=notes&auto_init=true&readme=Default"},
		},
		editor: "/writer/notes/_edit/main/README.md", usable: ".monaco-editor .view-line",
	},
	"node-red": {editor: "/", usable: ".red-ui-palette-node"},
}

// Names lists the applications.
func Names() []string { return slices.Sorted(maps.Keys(recipes)) }

// Editor is an application that is running.
type Editor struct {
	*appserver.Server
	URL    string // brings a new browser to the editor, signed in
	Usable string // a selector that matches once a person could start
	door   *httptest.Server
}

// Start runs an application from the folder that e2e/applications/install filled. The current folder must be the repository.
func Start(name, installed string) (*Editor, error) {
	app, isKnown := recipes[name]
	if !isKnown {
		return nil, fmt.Errorf("%s is none of %s", name, strings.Join(Names(), ", "))
	}
	installed, err := filepath.Abs(installed)
	if err != nil {
		return nil, err
	}
	server, err := appserver.Start(filepath.Join("e2e", "applications", name), installed)
	if err != nil {
		return nil, err
	}
	cookies, err := app.signIn(server.Site)
	if err != nil {
		server.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// Cookies belong to a host, whatever its port, so another server can hand them out.
	door := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, cookie := range cookies {
			w.Header().Add("Set-Cookie", cookie.Name+"="+cookie.Value+"; Path=/")
		}
		http.Redirect(w, r, server.Site+app.editor, http.StatusFound)
	}))
	return &Editor{Server: server, URL: door.URL, Usable: app.usable, door: door}, nil
}

// Close ends the application.
func (e *Editor) Close() {
	e.door.Close()
	e.Server.Close()
}

// signIn returns the cookies that the editor needs.
func (app recipe) signIn(site string) ([]*http.Cookie, error) {
	jar, _ := cookiejar.New(nil) // it fails for no options
	client := http.Client{Jar: jar}
	for _, step := range app.setUp {
		request, err := http.NewRequestWithContext(context.Background(), http.MethodPost, site+step.path, strings.NewReader(step.form))
		if err != nil {
			return nil, err
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if strings.HasPrefix(step.path, "/api/") {
			request.SetBasicAuth("writer", appserver.Password)
		}
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		_ = response.Body.Close()
		if response.StatusCode >= http.StatusBadRequest {
			return nil, fmt.Errorf("%s answered %s", step.path, response.Status)
		}
	}
	editor, err := url.Parse(site + app.editor)
	if err != nil {
		return nil, err
	}
	return jar.Cookies(editor), nil
}
