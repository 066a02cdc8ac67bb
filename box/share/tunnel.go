package share

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/share/wire"
)

const (
	tokenParameter = "h5i_token"
	// The prefix keeps a browser from taking this cookie from another host, or over plain http.
	tokenCookie = "__Host-h5i_share"
)

// leash runs a program until standard input ends, so that cloudflared cannot
// outlive a share that was killed, and lead to whatever takes the gate's port next.
const leash = `exec 3<&0; "$@" 2>&1 & child=$!; (read -r _ <&3; kill -KILL $child) >/dev/null 2>&1 & wait $child`

func (h *host) carryByTunnel(o order) error {
	gate, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	// Ingress rules in the user's own configuration would take the place of --url.
	if err := os.WriteFile("cloudflared.yml", []byte("no-autoupdate: true\n"), 0o600); err != nil {
		return err
	}
	output, err := h.startCarrier("/bin/sh", "-c", leash, "sh", o.Carrier, "tunnel", "--config", "cloudflared.yml", "--url", "http://"+gate.Addr().String())
	if err != nil {
		return err
	}
	if h.share.URL, err = tunnelURL(output); err != nil {
		return err
	}
	_ = output.SetReadDeadline(time.Time{})
	go io.Copy(io.Discard, output) //nolint:errcheck // so that its log never blocks it
	server := &http.Server{Handler: h.tunnelGate(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { h.end(server.Serve(gate)) }()
	return nil
}

// tunnelURL finds the address in cloudflared's banner, where it stands alone between bars. Its errors name other URLs.
func tunnelURL(output io.Reader) (string, error) {
	last := "nothing"
	for lines := bufio.NewScanner(output); lines.Scan(); last = lines.Text() {
		if cells := strings.Split(lines.Text(), "|"); len(cells) == 3 {
			if u, err := url.Parse(strings.TrimSpace(cells[1])); err == nil && u.Scheme == "https" && strings.HasSuffix(u.Host, ".trycloudflare.com") {
				return "https://" + u.Host, nil
			}
		}
	}
	return "", box.Errorf(box.Network, "cloudflared gave no address; the last that it said was: %s", wire.Printable(last))
}

// tunnelGate admits requests that hold a token, and passes them on without it.
func (h *host) tunnelGate() http.Handler {
	proxy := h.appProxy()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		what := fmt.Sprintf("%.10s %.200q", r.Method, r.URL.Path)
		if visitor := net.ParseIP(r.Header.Get("Cf-Connecting-Ip")); visitor != nil {
			what += " from " + visitor.String() + " by Cloudflare's word"
		}
		deny := func(reason error) {
			w.Header().Set("Cache-Control", "no-store")
			http.Error(w, "h5i: "+reason.Error()+". Ask for a new link.", http.StatusForbidden)
		}
		if err := h.checkRequest(r); err != nil {
			h.refuse(what, err)
			deny(err)
			return
		}
		token := r.URL.Query().Get(tokenParameter)
		inLink := r.URL.Query().Has(tokenParameter)
		if cookie, err := r.Cookie(tokenCookie); err == nil && !inLink {
			token = cookie.Value
		}
		g, err := h.admit(token, what)
		if err != nil {
			deny(err)
			return
		}
		defer h.leave(g)
		if inLink {
			http.SetCookie(w, &http.Cookie{Name: tokenCookie, Value: token, Path: "/", Expires: g.Expires, Secure: true, HttpOnly: true, SameSite: http.SameSiteLaxMode})
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("Referrer-Policy", "no-referrer")
			query := r.URL.Query()
			query.Del(tokenParameter)
			http.Redirect(w, r, strings.TrimSuffix(h.share.URL+r.URL.EscapedPath()+"?"+query.Encode(), "?"), http.StatusSeeOther)
			return
		}
		ctx, cancel := context.WithCancel(r.Context()) // which also closes an upgraded connection
		defer cancel()
		defer context.AfterFunc(g.life, cancel)()
		proxy.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (h *host) checkRequest(r *http.Request) error {
	origin := r.Header.Get("Origin")
	// Under Referrer-Policy: no-referrer, a page's own form has this origin. No page can set Sec-Fetch-Site.
	ownForm := origin == "null" && r.Header.Get("Sec-Fetch-Site") == "same-origin"
	if origin != "" && origin != h.share.URL && !ownForm {
		return errors.New("the request comes from another site")
	} else if r.Header.Get("Service-Worker") != "" {
		return errors.New("a service worker would see the token in the next link")
	}
	return nil
}

// appProxy makes the app see a visitor on localhost, since dev servers refuse other names.
func (h *host) appProxy() *httputil.ReverseProxy {
	local := &url.URL{Scheme: "http", Host: fmt.Sprint("localhost:", h.share.Port)}
	isToken := func(cookie string) bool { return strings.HasPrefix(strings.TrimLeft(cookie, " \t="), tokenCookie) }
	return &httputil.ReverseProxy{
		FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Transport: &http.Transport{
			DisableCompression: true, IdleConnTimeout: 2 * time.Second, MaxIdleConnsPerHost: 8,
			DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return h.dial(ctx) },
		},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(local)
			header := r.Out.Header
			cookies := slices.DeleteFunc(strings.Split(strings.Join(header["Cookie"], "; "), ";"), isToken)
			if header.Del("Cookie"); strings.TrimSpace(strings.Join(cookies, "")) != "" {
				header.Set("Cookie", strings.TrimSpace(strings.Join(cookies, ";")))
			}
			if header.Get("Origin") != "" {
				header.Set("Origin", local.String())
			}
			if strings.Contains(header.Get("Referer"), tokenParameter) {
				header.Del("Referer")
			}
		},
		ModifyResponse: func(response *http.Response) error {
			header := response.Header
			header["Set-Cookie"] = slices.DeleteFunc(header["Set-Cookie"], isToken)
			// Cloudflare's cache would answer without asking for a token.
			header.Add("Cache-Control", "private")
			header.Del("Cdn-Cache-Control")
			header.Set("Cloudflare-Cdn-Cache-Control", "no-store")
			if rest, found := strings.CutPrefix(header.Get("Location"), local.String()+"/"); found {
				header.Set("Location", h.share.URL+"/"+rest)
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			http.Error(w, "h5i: the shared app does not answer.", http.StatusBadGateway)
		},
	}
}
