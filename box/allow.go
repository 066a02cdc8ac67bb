package box

import (
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strings"

	"h5i.dev/h5i/sandbox/cell"
	"h5i.dev/h5i/sandbox/egress"
)

// Effective is the box's policy with the hosts that Allow has added.
func (b *Box) Effective() Policy { return b.Policy.reaching(b.Allowed) }

func (p Policy) reaching(hosts []string) Policy {
	if len(hosts) > 0 && p.Lane() == EngineClaimed { // which has no list, and reaches every public address
		p.Egress = append([]string{"*"}, hosts...)
	} else if len(hosts) > 0 {
		p.Egress = slices.Concat(p.Egress, hosts)
	}
	return p
}

// Allow adds hosts, spelled as in net.egress, to those that the box can reach, now and whenever it starts, and returns
// the new ones. admit may refuse the policy that would result; package forum's Allow holds it to the box's ceilings.
func (b *Box) Allow(hosts []string, admit func(Policy) error) (added []string, err error) {
	rules, err := egress.Parse(hosts)
	if err != nil {
		return nil, coded(err, Usage)
	}
	added = []string{}
	err = b.change(func() error {
		for _, rule := range rules {
			if err := b.checkAllowable(rule); err != nil {
				return err
			} else if !b.Effective().reaching(added).rules().Covers(rule) {
				added = append(added, rule.String())
			}
		}
		if len(added) == 0 {
			return nil
		}
		return b.recorded("allow", added, func() error { return b.add(added, admit) })
	})
	return added, err
}

func (b *Box) add(hosts []string, admit func(Policy) error) error {
	if err := admit(b.Effective().reaching(hosts)); err != nil {
		return err
	}
	for _, host := range hosts {
		// Saved first, so that the record never shows less than the box can reach.
		b.Allowed = append(b.Allowed, host)
		if err := b.save(); err != nil {
			return err
		} else if b.Policy.Tier == MicroVM {
			continue
		}
		if _, _, err := b.ask(context.Background(), request{Op: opAllow, Text: host}); err != nil {
			b.Allowed = b.Allowed[:len(b.Allowed)-1]
			return errors.Join(err, b.save())
		}
	}
	return nil
}

func (b *Box) checkAllowable(rule egress.Rule) error {
	_, isLoopback := egress.Loopback(rule.Host)
	switch tier := b.Policy.Tier; {
	case !b.HasOwnNetwork():
		return Errorf(Usage, "box %s shares the host's network, so it has no list to add to", b.Name)
	case rule.Wildcard && tier == Supervised:
		return Errorf(Unavailable, "the supervised tier pins each host to its addresses, so it takes no *; name each host")
	case isLoopback && tier == MicroVM:
		return Errorf(Unavailable, "a microVM has no way to the host's loopback")
	case isLoopback && rule.Port < 1024:
		return Errorf(Usage, "a loopback address needs a port from 1024 up, as in 127.0.0.1:5432")
	case isLoopback && rule.Port >= cell.RedirectPort && rule.Port <= proxyPort:
		return Errorf(Refused, "port %d of a box is h5i's own", rule.Port)
	case tier == MicroVM:
		if running, _ := b.Running(); running {
			return Errorf(Unavailable, "a microVM takes its list as it boots; first run: h5i box stop %s", b.Name)
		}
	}
	return nil
}

// allow opens a running box's boundary to one more host.
func (k *keeper) allow(ctx context.Context, host string) error {
	rules, err := egress.Parse([]string{host})
	if err != nil {
		return err
	}
	k.allowing.Lock()
	defer k.allowing.Unlock()
	if k.box.Policy.Tier == Supervised { // whose commands know only the names that were pinned
		trial := egress.Boundary{List: rules, Record: k.boundary.Record}
		if _, failures := trial.Pin(ctx); len(failures) > 0 {
			return Errorf(Network, "%s was not allowed, since it has no address to pin: %v", host, failures[0])
		}
	}
	for _, address := range hostLoopbacks(rules) {
		if slices.Contains(hostLoopbacks(k.boundary.Rules()), address) {
			continue
		}
		listener, err := k.cell.Listen(address)
		if err != nil {
			return Errorf(Conflict, "%s cannot lead to the host's, since the box is using it: %v", address, err)
		}
		go k.boundary.ServeLoopback(listener)
	}
	k.boundary.Add(rules)
	if k.box.Policy.Tier != Supervised {
		return nil
	}
	// In place, since the box has this very file mounted. It only grows, so it is never cut short.
	file, err := os.OpenFile(k.box.path("hosts"), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(k.box.networkFiles(k.pin(ctx))["hosts"])
	return errors.Join(err, file.Close())
}

// noteRefusal passes over a host that is listed, since allowing it again would not help.
func (k *keeper) noteRefusal(host string) {
	if rules, err := egress.Parse([]string{host}); err == nil && !k.boundary.Rules().Covers(rules[0]) {
		k.jobs.noteRefusal(host)
	}
}

// hostToAllow returns the entry that would admit a refused attempt. A box chooses its
// targets, so it is empty for any that is not plainly one host, and safe in a command.
func hostToAllow(protocol, target string) string {
	if host, port, err := net.SplitHostPort(target); err == nil && (port == "80" || port == "443") {
		target = host
	}
	rules, err := egress.Parse([]string{target})
	if protocol != "tcp" && protocol != "dns" || err != nil || len(rules) != 1 || rules[0].Wildcard {
		return ""
	}
	if host := rules[0].String(); !strings.ContainsAny(host[:1], "-[") {
		return host
	}
	return ""
}

// HostToAllow returns what Allow would need in order to admit a refused connection or look-up, or else "".
func (e Event) HostToAllow() string {
	if e.Decision != "deny" {
		return ""
	}
	return hostToAllow(e.Kind, e.Target)
}

func (b *Box) allowAdvice(target string) string {
	if host := hostToAllow("tcp", target); host != "" {
		return "; the user can allow it, outside the box: h5i box allow " + b.Name + " " + host
	}
	return ""
}
