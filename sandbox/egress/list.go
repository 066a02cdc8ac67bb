// Package egress is a box's boundary: it runs outside the box, and decides,
// records and makes each connection that leaves. It serves package box, and is
// no part of h5i's API.
package egress

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Rule is one entry of an egress list.
type Rule struct {
	Host     string // a name or an address
	Wildcard bool   // it stands for the names under Host, or with no Host for all
	Port     uint16 // 0 for 80 and 443
}

// List is all that may be reached. An empty one admits nothing.
type List []Rule

// parseRule reads example.com, *.example.com, host:8080, an address, or *.
func parseRule(text string) (rule Rule, err error) {
	bad := func(why string) (Rule, error) {
		return Rule{}, fmt.Errorf("%.100q is not a host pattern: %s", text, why)
	}
	host := strings.ToLower(strings.TrimSpace(text))
	for _, scheme := range []string{"http://", "https://", "ws://", "wss://"} { // people paste origins
		host = strings.TrimPrefix(host, scheme)
	}
	if host = strings.TrimSuffix(host, "/"); strings.ContainsAny(host, `/\?#@%`) {
		return bad("it takes a host and port only, with no path, user or address range")
	}
	if name, port, err := net.SplitHostPort(host); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return bad("a port is a number from 1 to 65535")
		}
		host, rule.Port = name, uint16(number)
	}
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		rule.Host = address.Unmap().String()
		return rule, nil
	}
	if rule.Wildcard = host == "*"; rule.Wildcard {
		return rule, nil
	}
	host, rule.Wildcard = strings.CutPrefix(host, "*.")
	if rule.Host, err = idna.New(idna.MapForLookup(), idna.StrictDomainName(false)).ToASCII(strings.TrimSuffix(host, ".")); err != nil || !isName(rule.Host) {
		return bad("it takes a name such as example.com or *.example.com, or an address, and perhaps a port")
	}
	return rule, nil
}

func isName(host string) bool {
	return len(host) < 254 && !slices.Contains(strings.Split(host, "."), "") && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

// Parse reads a whole list.
func Parse(entries []string) (list List, err error) {
	for _, entry := range entries {
		for text := range strings.SplitSeq(entry, ",") {
			rule, err := parseRule(text)
			if err != nil {
				return nil, err
			}
			list = append(list, rule)
		}
	}
	return list, nil
}

func (r Rule) String() string {
	host := r.Host
	if r.Wildcard {
		host = strings.TrimSuffix("*."+host, ".")
	}
	if r.Port == 0 {
		return host
	}
	return net.JoinHostPort(host, strconv.Itoa(int(r.Port)))
}

// Ports returns those that the rule admits.
func (r Rule) Ports() []uint16 {
	if r.Port == 0 {
		return []uint16{80, 443}
	}
	return []uint16{r.Port}
}

// Loopback returns the address that a rule or host stands for, if it is a loopback one.
func Loopback(host string) (netip.Addr, bool) {
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), true
	}
	address, err := netip.ParseAddr(host)
	return address, err == nil && address.IsLoopback()
}

func (r Rule) matches(host string) bool {
	if r.Wildcard {
		return r.Host == "" || strings.HasSuffix(host, "."+r.Host)
	}
	return host == r.Host
}

// Covers reports whether the list admits all that a rule does.
func (list List) Covers(other Rule) bool {
	address, err := netip.ParseAddr(other.Host)
	_, loopback := Loopback(other.Host)
	private := loopback || err == nil && !isPublic(address) // which no wildcard reaches
	for _, port := range other.Ports() {
		if !slices.ContainsFunc(list, func(r Rule) bool {
			same := r.Host == other.Host && r.Wildcard == other.Wildcard
			return (same || r.Wildcard && !private && r.matches(other.Host)) && slices.Contains(r.Ports(), port)
		}) {
			return false
		}
	}
	return true
}

// isPublic is false for whatever could be this host or its neighbours.
func isPublic(address netip.Addr) bool {
	if b := address.As16(); address.Is6() && (b[0]&0xe0 != 0x20 || b[0] == 0x20 && b[1] == 0x02) { // outside 2000::/3, or 6to4
		return false
	}
	for _, prefix := range []string{"0.0.0.0/8", "100.64.0.0/10", "168.63.129.16/32", "192.0.0.0/24", "192.0.2.0/24", "198.18.0.0/15", "240.0.0.0/4"} {
		if netip.MustParsePrefix(prefix).Contains(address) {
			return false
		}
	}
	return address.IsGlobalUnicast() && !address.IsPrivate()
}
