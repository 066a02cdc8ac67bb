package cdp

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

type contextName struct{ BrowserContextID string }

// admitJar takes the command through the gate, and returns the context's cookies.
func (c *command) admitJar(name contextName, effect verb.Effect) (*jar.Jar, error) {
	x, err := c.contextByID(name.BrowserContextID)
	if err != nil {
		return nil, err
	}
	x.Wake() // so that a change is saved
	return x.session.Jar(), c.admit(x, session.Act{Verb: "cookies", Effect: effect})
}

func describeCookie(f jar.Foreign) fields {
	described := fields{
		"name": f.Name, "value": f.Value, "domain": f.Domain, "path": f.Path, "expires": -1, "session": f.Expires.IsZero(),
		"size": len(f.Name) + len(f.Value), "httpOnly": f.HTTPOnly, "secure": f.Secure,
		"priority": "Medium", "sourceScheme": "Unset", "sourcePort": -1,
	}
	if !f.HostOnly {
		described["domain"] = "." + f.Domain
	}
	if !f.Expires.IsZero() {
		described["expires"] = float64(f.Expires.UnixMicro()) / 1e6
	}
	if f.SameSite != "" {
		described["sameSite"] = strings.ToUpper(f.SameSite[:1]) + f.SameSite[1:]
	}
	if f.Partition != "" {
		described["partitionKey"] = fields{"topLevelSite": f.Partition, "hasCrossSiteAncestor": false}
	}
	return described
}

func (c *command) listCookies(name contextName, isWanted func(jar.Foreign) bool) (fields, error) {
	cookies, err := c.admitJar(name, verb.Reads)
	if err != nil {
		return nil, err
	}
	listed := []fields{}
	for _, saved := range cookies.All(func(string) bool { return false }) {
		if isWanted(saved.Foreign()) {
			listed = append(listed, describeCookie(saved.Foreign()))
		}
	}
	return fields{"cookies": listed}, nil
}

func (c *command) allCookies(name contextName) (fields, error) {
	return c.listCookies(name, func(jar.Foreign) bool { return true })
}

func (c *command) pageCookies(params struct{ URLs []string }) (fields, error) {
	if params.URLs == nil {
		params.URLs = []string{c.target.URL}
	}
	return c.listCookies(contextName{}, func(f jar.Foreign) bool {
		return slices.ContainsFunc(params.URLs, func(address string) bool {
			url, err := policy.Parse(address)
			return err == nil && f.Covers(url) && (!f.Secure || url.Trustworthy())
		})
	})
}

// cookieParams is the protocol's Network.CookieParam.
type cookieParams struct {
	Name, Value, URL, Domain, Path, SameSite string
	Secure, HTTPOnly                         bool
	Expires                                  *float64
	PartitionKey                             struct{ TopLevelSite string }
}

func (p cookieParams) foreign() (jar.Foreign, error) {
	const farFuture = 1 << 40 // seconds
	f := jar.Foreign{
		Name: p.Name, Value: p.Value, Domain: p.Domain, Path: p.Path, HostOnly: !strings.HasPrefix(p.Domain, "."),
		Secure: p.Secure, HTTPOnly: p.HTTPOnly, SameSite: p.SameSite, Partition: p.PartitionKey.TopLevelSite,
	}
	if p.Expires != nil && *p.Expires >= 0 {
		f.Expires = time.UnixMicro(int64(min(*p.Expires, farFuture) * 1e6))
	}
	if p.URL == "" && p.Domain == "" {
		return f, errors.New("it has neither url nor domain")
	}
	if p.URL != "" {
		url, err := policy.Parse(p.URL)
		if err != nil || !url.HTTP() {
			return f, errors.New("its url is not http or https")
		}
		f.Domain, f.Secure = cmp.Or(f.Domain, url.Host()), f.Secure || url.TLS()
		f.Path = cmp.Or(f.Path, url.Path()[:strings.LastIndexByte(url.Path(), '/')])
	}
	f.Domain, f.Path = strings.ToLower(strings.TrimPrefix(f.Domain, ".")), cmp.Or(f.Path, "/")
	return f, nil
}

type cookieList struct {
	contextName
	Cookies []cookieParams
}

// setCookies sets all of them or none.
func (c *command) setCookies(params cookieList) (fields, error) {
	cookies, err := c.admitJar(params.contextName, verb.Acts)
	if err != nil {
		return nil, err
	}
	var given []jar.Foreign
	for _, p := range params.Cookies {
		f, err := p.foreign()
		if err == nil {
			err = new(jar.Jar).Adopt(f)
		}
		if err != nil && !errors.Is(err, jar.ErrExpired) {
			return nil, invalid("Invalid cookie fields: %.100q: %v", p.Name, err)
		}
		given = append(given, f)
	}
	for _, f := range given {
		if errors.Is(cookies.Adopt(f), jar.ErrExpired) {
			cookies.Remove(func(old jar.Foreign) bool { return old.Name == f.Name && old.Domain == f.Domain && old.Path == f.Path })
		}
	}
	return nil, nil
}

func (c *command) setCookie(cookie cookieParams) (fields, error) {
	_, err := c.setCookies(cookieList{Cookies: []cookieParams{cookie}})
	return fields{"success": true}, err
}

func (c *command) deleteCookies(p cookieParams) (fields, error) {
	url, err := policy.Parse(p.URL)
	if err != nil && (p.URL != "" || p.Domain == "") {
		return nil, invalid("At least one of the url and domain needs to be specified")
	}
	cookies, err := c.admitJar(contextName{}, verb.Acts)
	if err != nil {
		return nil, err
	}
	cookies.Remove(func(f jar.Foreign) bool {
		isThere := p.Domain == "" && f.Covers(url) || strings.EqualFold(strings.TrimPrefix(p.Domain, "."), f.Domain)
		return f.Name == p.Name && isThere && cmp.Or(p.Path, f.Path) == f.Path && f.Partition == p.PartitionKey.TopLevelSite
	})
	return nil, nil
}

func (c *command) clearCookies(name contextName) (fields, error) {
	cookies, err := c.admitJar(name, verb.Acts)
	if err == nil {
		cookies.Remove(func(jar.Foreign) bool { return true })
	}
	return nil, err
}

// clearOrigin leaves what an open page has read of its storage to that page, until it is loaded again.
func (c *command) clearOrigin(params struct{ Origin, StorageTypes string }) (fields, error) {
	url, err := policy.Parse(params.Origin)
	if err != nil || !url.HTTP() {
		return nil, invalid("Invalid origin")
	}
	cookies, err := c.admitJar(contextName{}, verb.Acts)
	if err != nil {
		return nil, err
	}
	kinds := strings.Split(strings.ReplaceAll(params.StorageTypes, " ", ""), ",")
	includes := func(kind string) bool { return slices.Contains(kinds, kind) || slices.Contains(kinds, "all") }
	if includes("cookies") {
		cookies.Remove(func(f jar.Foreign) bool {
			f.Path = "/"
			return f.Covers(url)
		})
	}
	for kind, isIndexed := range map[string]bool{"local_storage": false, "indexeddb": true} {
		if includes(kind) {
			c.gate.session.Storage().Apply(wire.Store{Area: wire.StorageArea{Origin: url.Origin(), Indexed: isIndexed}, Clear: true})
		}
	}
	return nil, nil
}
