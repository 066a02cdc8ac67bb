package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/cmd/h5i/internal/operate"
	"h5i.dev/h5i/cmd/h5i/internal/server"
)

func cdpCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "cdp", Short: "Offer the browser to Playwright and Puppeteer, over the Chrome DevTools Protocol", Args: cobra.NoArgs,
		Long: `Offer the browser to Playwright and Puppeteer, over the Chrome DevTools Protocol.

It prints the address to connect to, which holds a token. The flags are a ceiling that no
client can widen. Each browser context is a session, whose receipt is sealed when it is
closed or its client goes. A client can run script and read cookies, so there is no --secret.`,
		Example: `  h5i cdp --allow example.com
  h5i cdp --allow localhost:3000 --uploads fixtures --downloads /tmp --record`,
	}
	own := command.Flags()
	address := own.String("listen", "127.0.0.1:0", "a numeric loopback `ADDRESS` with its port, where 0 is any that is free")
	tokenFile := own.String("token-file", "", "a private `FILE` with the token, of at least 32 bytes, in place of a new one")
	uploads := own.StringArray("uploads", nil, "a `FOLDER` whose files a client may give to pages; repeatable")
	downloads := own.StringArray("downloads", nil, "a `FOLDER` in which, or below which, a client may have downloads put; repeatable")
	operation, flags := operate.AddFlags(own), broker.Args{}
	for _, arg := range broker.DevToolsFlags() {
		addFlag(command, arg, flags)
	}
	own.SortFlags = false
	command.RunE = func(command *cobra.Command, _ []string) error {
		if strings.HasPrefix(*address, "unix:") {
			return broker.Errorf(broker.Usage, "--listen takes a loopback address here, such as 127.0.0.1:9222, since clients connect to ws://")
		}
		front, err := server.NewDevTools(*tokenFile)
		if err != nil {
			return err
		}
		listener, _, err := server.Listen(*address)
		if err != nil {
			return err
		}
		defer listener.Close()
		return inOperation(command, flags, operation, func(ctx context.Context, gateway *broker.Gateway) error {
			protocol, err := gateway.DevTools(*uploads, *downloads)
			if err != nil {
				return err
			}
			url := front.Address(listener.Addr().String())
			if err := answer(command, "url", url, url+"\n"); err != nil {
				return err
			}
			return front.Serve(ctx, listener, protocol)
		})
	}
	return command
}
