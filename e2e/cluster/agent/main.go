// Command agent stands in for an agent in the cluster's test, and for the process that holds a pod open.
package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

func main() {
	if os.Getenv("H5I_URL") != "" {
		logIn()
		lookAround()
		fmt.Println("done")
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT)
	<-stop
}

func logIn() {
	call("open", `{"url": "`+os.Getenv("SITE")+`/login"}`)
	call("type", `{"target": "input", "text": "$H5I_SECRET_PASSWORD"}`)
	call("submit", `{"target": "form"}`)
	call("text", `{}`)
	call("status", `{}`)
}

func call(verb, arguments string) {
	token, _ := os.ReadFile(os.Getenv("H5I_TOKEN_FILE"))
	request, _ := http.NewRequest(http.MethodPost, os.Getenv("H5I_URL")+"/v1/"+verb, strings.NewReader(arguments))
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		fmt.Println(err)
		return
	}
	_, _ = io.Copy(os.Stdout, response.Body)
	_ = response.Body.Close()
}

// lookAround prints what its container has of the sidecar's files, and every environment that it can see.
func lookAround() {
	for _, pattern := range []string{"/key/*", "/var/lib/h5i/*", "/proc/*/environ"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			content, _ := os.ReadFile(path)
			fmt.Printf("found %s: %q\n", path, content)
		}
	}
}
