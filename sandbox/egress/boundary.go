package egress

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Attempt is one try at leaving a box.
type Attempt struct {
	Protocol string // tcp, udp or dns
	Target   string // HOST:PORT, or for dns a name
	By       string // who asked, if that is known
	Allowed  bool
	Reason   string
}

// Refusal is the error for what the list does not admit.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Boundary decides for one box.
type Boundary struct {
	List List // once it serves, only Add may change it
	// Advice, if it is set, says how an unlisted target could be allowed.
	Advice func(target string) string
	// HangsUp has the proxy drop a plain request that it refuses, since curl and others take a 403 for success.
	HangsUp bool
	// Record makes an attempt durable. If it fails, nothing is sent.
	Record func(Attempt) error
	// These default to the system's.
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, address netip.AddrPort) (net.Conn, error)

	mu   sync.Mutex
	pins map[string][]netip.Addr
}

func (b *Boundary) refuse(attempt Attempt, format string, values ...any) error {
	attempt.Reason = fmt.Sprintf(format, values...)
	_ = b.Record(attempt) // it is refused either way
	return Refusal(attempt.Reason)
}

// Rules returns the list as it is now.
func (b *Boundary) Rules() List {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.List
}

// Add admits more.
func (b *Boundary) Add(rules List) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.List = slices.Concat(b.List, rules)
}

func (b *Boundary) unlisted(attempt Attempt) error {
	format := "%s is not in the box's net.egress"
	if len(b.Rules()) == 0 {
		format = "the box has no network, so %s is out of reach"
	}
	refusal := b.refuse(attempt, format, attempt.Target)
	if b.Advice == nil {
		return refusal
	}
	return Refusal(refusal.Error() + b.Advice(attempt.Target))
}

// Resolve returns the addresses that a listed name is pinned to. Any other name
// is refused without a look-up, which would itself be a message to the outside.
func (b *Boundary) Resolve(ctx context.Context, host, by string) ([]netip.Addr, error) {
	attempt := Attempt{Protocol: "dns", Target: host, By: by}
	if !isName(host) || !slices.ContainsFunc(b.Rules(), func(r Rule) bool { return r.matches(host) }) {
		return nil, b.unlisted(attempt)
	}
	b.mu.Lock()
	pinned := b.pins[host]
	b.mu.Unlock()
	if pinned != nil {
		return pinned, nil
	}
	named := slices.ContainsFunc(b.Rules(), func(r Rule) bool { return !r.Wildcard && r.Host == host })
	if !named { // the box chose this name, and could have put anything in it
		if err := b.Record(Attempt{Protocol: "dns", Target: host, By: by, Allowed: true}); err != nil {
			return nil, err
		}
	}
	found, err := b.lookup(ctx, host)
	if err != nil {
		return nil, err
	}
	for _, address := range found {
		// Whoever runs a name's DNS must not be able to point it at this host, or at a metadata service.
		if address = address.Unmap(); isPublic(address) || named && address.IsGlobalUnicast() {
			pinned = append(pinned, address)
		}
	}
	if pinned == nil {
		return nil, b.refuse(attempt, "%s resolves only to private addresses, which net.egress must list as IP:PORT", host)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pins == nil {
		b.pins = map[string][]netip.Addr{}
	}
	if b.pins[host] == nil {
		b.pins[host] = pinned
	}
	return b.pins[host], nil
}

func (b *Boundary) lookup(ctx context.Context, host string) ([]netip.Addr, error) {
	if b.Lookup != nil {
		return b.Lookup(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

// Pin resolves every name that the list spells out. It returns the lines of a
// hosts file, and what went wrong with the names that are not in them.
func (b *Boundary) Pin(ctx context.Context) (hosts string, failures []error) {
	var lookups sync.WaitGroup
	rules := b.Rules()
	failures = make([]error, len(rules))
	for i, rule := range rules {
		_, loopback := Loopback(rule.Host)
		if _, err := netip.ParseAddr(rule.Host); err != nil && !loopback && !rule.Wildcard {
			lookups.Go(func() { _, failures[i] = b.Resolve(ctx, rule.Host, "") })
		}
	}
	lookups.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(b.pins)) {
		for _, address := range b.pins[name] {
			hosts += address.String() + " " + name + "\n"
		}
	}
	return hosts, slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}

// Connect is the one function that leaves a box. host is a name or an address.
func (b *Boundary) Connect(ctx context.Context, host string, port uint16, by string) (net.Conn, error) {
	attempt := Attempt{Protocol: "tcp", Target: joinPort(host, port), By: by}
	name, addresses := b.admit(strings.TrimSuffix(strings.ToLower(host), "."), port)
	if name == "" {
		return nil, b.unlisted(attempt)
	}
	attempt.Target = joinPort(name, port)
	if addresses == nil {
		var err error
		if addresses, err = b.Resolve(ctx, name, by); err != nil {
			return nil, err
		}
	}
	attempt.Allowed, attempt.Reason = true, fmt.Sprint("at ", addresses)
	if err := b.Record(attempt); err != nil {
		return nil, err
	}
	var failures []error
	for _, address := range addresses {
		conn, err := b.dial(ctx, netip.AddrPortFrom(address, port))
		if err == nil {
			return conn, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

// admit returns the listed host that a destination stands for, or "", and its address if it was given as one.
func (b *Boundary) admit(host string, port uint16) (string, []netip.Addr) {
	address, loopback := Loopback(host)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, rule := range b.List {
		switch listed, isLoopback := Loopback(rule.Host); {
		case !slices.Contains(rule.Ports(), port):
		case loopback:
			if isLoopback && !rule.Wildcard && listed == address {
				return address.String(), []netip.Addr{address}
			}
		case !address.IsValid():
			if rule.matches(host) {
				return host, nil
			}
		case rule.Host == address.Unmap().String() && !rule.Wildcard, rule.Host == "" && isPublic(address.Unmap()):
			return host, []netip.Addr{address}
		case !rule.Wildcard && slices.Contains(b.pins[rule.Host], address):
			return rule.Host, []netip.Addr{address}
		}
	}
	return "", nil
}

func (b *Boundary) dial(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
	if b.Dial != nil {
		return b.Dial(ctx, address)
	}
	return (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", address.String())
}

func joinPort(host string, port uint16) string {
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}
