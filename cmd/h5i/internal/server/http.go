package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"h5i.dev/h5i/broker"
)

const (
	maxBody    = 4 << 20
	verbPrefix = "/v1/"
)

type handler struct {
	guard   *Guard
	gateway *broker.Gateway
	version string
	mcp     map[broker.Role]http.Handler
}

// Serve answers HTTP on a listener from Listen, until ctx ends.
func Serve(ctx context.Context, listener net.Listener, guard *Guard, gateway *broker.Gateway, version string) error {
	h := &handler{guard, gateway, version, map[broker.Role]http.Handler{}}
	for _, role := range []broker.Role{broker.Controller, broker.Observer} {
		tools := newMCP(ctx, gateway, role, version)
		// Being stateless, it keeps nothing for a client that left, and takes each request's role from its own token.
		h.mcp[role] = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBody, PropagateRequestCancellation: true,
			DisableLocalhostProtection: true, // the guard checks Host, and knows of the proxy
		})
	}
	return serveUntilDone(ctx, listener, h)
}

func serveUntilDone(ctx context.Context, listener net.Listener, h http.Handler) error {
	server := &http.Server{
		Handler: h, BaseContext: func(net.Listener) context.Context { return ctx }, DisableGeneralOptionsHandler: true,
		MaxHeaderBytes: 16 << 10, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return broker.Errorf(broker.Unavailable, "the server stopped: %v", err)
	case <-ctx.Done():
	}
	// The verbs in progress were cancelled with ctx, and need only a moment to say so.
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_, _ = server.Shutdown(patience), server.Close()
	return nil
}

func setSafeHeaders(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSafeHeaders(w)
	role, known := h.guard.role(r)
	if !known {
		w.Header().Set("Connection", "close") // so that no stranger keeps one of the connections
	}
	verb, isVerb := strings.CutPrefix(r.URL.Path, verbPrefix)
	switch refusal := h.guard.checkRoute(r); {
	case refusal != nil:
		fail(w, http.StatusForbidden, refusal)
	case r.URL.Path == "/health":
		if allows(w, r, http.MethodGet, http.MethodHead) {
			send(w, http.StatusOK, jsonType, []byte(`{"ok":true}`+"\n"))
		}
	case !known:
		w.Header().Set("WWW-Authenticate", `Bearer realm="h5i"`)
		fail(w, http.StatusUnauthorized, broker.Errorf(broker.Refused, "send the header Authorization: Bearer TOKEN, with the controller's or the observer's token"))
	case r.URL.Path == "/mcp":
		h.mcp[role].ServeHTTP(w, r)
	case r.URL.Path == "/openapi.json":
		if allows(w, r, http.MethodGet, http.MethodHead) {
			send(w, http.StatusOK, jsonType, OpenAPI(h.version))
		}
	case !isVerb || !slices.ContainsFunc(broker.Verbs(), func(v broker.Verb) bool { return v.Name == verb }):
		fail(w, http.StatusNotFound, broker.Errorf(broker.Usage, "there is nothing at %.80q; /openapi.json lists the verbs, each at POST %sVERB", r.URL.Path, verbPrefix))
	case r.URL.RawQuery != "":
		// To ignore it would let ?session=a act on another session.
		fail(w, http.StatusBadRequest, broker.Errorf(broker.Usage, "arguments go in the body, as one JSON object, and not in the query"))
	case allows(w, r, http.MethodPost):
		h.runVerb(w, r, verb, role)
	}
}

func allows(w http.ResponseWriter, r *http.Request, methods ...string) bool {
	if slices.Contains(methods, r.Method) {
		return true
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	fail(w, http.StatusMethodNotAllowed, broker.Errorf(broker.Usage, "%s takes %s", r.URL.Path, methods[0]))
	return false
}

const (
	jsonType  = "application/json"
	linesType = "application/x-ndjson"
	plainType = "text/plain"
	pngType   = "image/png"
)

func (h *handler) runVerb(w http.ResponseWriter, r *http.Request, verb string, role broker.Role) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		fail(w, http.StatusRequestEntityTooLarge, broker.Errorf(broker.Limit, "the body is over %d MB", maxBody>>20))
		return
	} else if err != nil {
		fail(w, http.StatusBadRequest, broker.Errorf(broker.Usage, "the body could not be read: %v", err))
		return
	}
	// Libraries send lists such as "application/json, text/plain, */*", so only a type that stands alone is a wish.
	kind := strings.ToLower(r.Header.Get("Accept"))
	if kind != plainType && (kind != pngType || verb != "screenshot") {
		kind = jsonType
	}
	var answer bytes.Buffer
	var picture []byte
	command, err := broker.ParseCommand(verb, body)
	if err == nil {
		command.JSON, command.Caller = kind == jsonType, broker.Caller{Via: "http", Role: role}
		command.Picture = func(png []byte) { picture = png }
		err = h.gateway.Run(r.Context(), command, &answer)
	}
	switch failure := failureOf(err); {
	case answersInLines(command) && (failure == nil || failure.Reported):
		send(w, http.StatusOK, linesType, answer.Bytes()) // each line has its own outcome
	case failure == nil && kind == pngType:
		send(w, http.StatusOK, kind, picture)
	case failure == nil:
		send(w, http.StatusOK, kind, answer.Bytes())
	case failure.Reported:
		send(w, statusOf(failure), kind, answer.Bytes())
	case kind == plainType:
		send(w, statusOf(failure), kind, fmt.Append(answer.Bytes(), failure.Plain()))
	default:
		fail(w, statusOf(failure), failure)
	}
}

func statusOf(failure *broker.Error) int {
	switch failure.Code {
	case broker.Usage:
		return http.StatusBadRequest
	case broker.Refused:
		return http.StatusForbidden
	case broker.NoSession:
		return http.StatusNotFound
	case broker.Conflict, broker.HumanInControl, broker.AwaitingApproval:
		return http.StatusConflict
	case broker.SessionDied:
		return http.StatusGone
	case broker.Budget:
		return http.StatusTooManyRequests
	case broker.Internal, broker.Config, broker.ReceiptInvalid, broker.ReceiptUnwritable:
		return http.StatusInternalServerError
	case broker.Network:
		return http.StatusBadGateway
	case broker.Unavailable, broker.NoBox:
		return http.StatusServiceUnavailable
	case broker.Timeout:
		return http.StatusGatewayTimeout
	default:
		return http.StatusUnprocessableEntity
	}
}

func fail(w http.ResponseWriter, status int, failure *broker.Error) {
	send(w, status, jsonType, failure.JSON())
}

func send(w http.ResponseWriter, status int, kind string, body []byte) {
	if kind == plainType {
		kind += "; charset=utf-8"
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body)
}
