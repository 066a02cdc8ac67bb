package boxed

import (
	"context"
	"net"
	"net/netip"
	"os"
	"strings"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
)

// Through gives a client the box's network in place of the host's.
func Through(box Box, session string, config fetch.Config) fetch.Config {
	if box.Dial == nil {
		return config
	}
	explain := func(err error) error {
		failure := verb.AsError(err, verb.Network)
		switch {
		case failure == nil:
			return nil
		case failure.Code == verb.Refused:
			return &fetch.Error{Kind: fetch.Refused, Message: failure.Message, Refusal: policy.Refusef("%s", failure.Message)}
		case failure.Code == verb.ReceiptUnwritable:
			return &fetch.Error{Kind: fetch.ReceiptUnwritable, Message: failure.Message}
		}
		return &fetch.Error{Kind: fetch.Network, Message: failure.Message}
	}
	config.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
		addresses, err := box.Resolve(ctx, host, session)
		return addresses, explain(err)
	}
	config.Dial = func(ctx context.Context, address string) (net.Conn, error) {
		to, err := netip.ParseAddrPort(address)
		if err != nil {
			return nil, err
		}
		// By name, so that the boundary's account has it. It gave out the name's addresses, and keeps to them.
		host := to.Addr().String()
		if name := fetch.NameBeingDialled(ctx); name != "" {
			host = name
		}
		conn, err := box.Dial(ctx, host, to.Port(), session)
		return conn, explain(err)
	}
	config.Getenv = func(name string) string { // the host's proxy is not on the box's network
		if strings.HasSuffix(strings.ToUpper(name), "_PROXY") {
			return ""
		}
		return os.Getenv(name)
	}
	return config
}
