//go:build linux

package main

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

// application is an editor in one of e2e/applications.
type application struct {
	setUp          []post // made before anything is measured
	editor, usable string // a path, and a selector that matches once a person could start
}

type post struct{ path, form string }

var applications = map[string]application{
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

func (b *bench) applications(installed string, names []string) error {
	installed, err := filepath.Abs(installed)
	if err != nil {
		return err
	}
	known := slices.Sorted(maps.Keys(applications))
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s is none of %s", name, strings.Join(known, ", "))
		}
		if err := b.application(installed, name); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) application(installed, name string) error {
	server, err := appserver.Start(filepath.Join("e2e", "applications", name), installed)
	if err != nil {
		return err
	}
	defer server.Close()
	b.serverPID = server.PID
	app := applications[name]
	editor := server.Site + app.editor
	cookies, err := app.signIn(server.Site)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	// Cookies belong to a host, whatever its port. So a redirect from here brings a new browser to the editor, signed in.
	door := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, cookie := range cookies {
			w.Header().Add("Set-Cookie", cookie.Name+"="+cookie.Value+"; Path=/")
		}
		http.Redirect(w, r, editor, http.StatusFound)
	}))
	defer door.Close()
	_, _, err = b.fromCold(name, heavyPage{door.URL, server.Site, app.usable})
	return err
}

// signIn returns the cookies that the editor needs.
func (app application) signIn(site string) ([]*http.Cookie, error) {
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
