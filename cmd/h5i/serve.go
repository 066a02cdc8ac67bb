package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/cmd/h5i/internal/operate"
	"h5i.dev/h5i/cmd/h5i/internal/server"
)

func mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "mcp", Short: "Offer the browser to an agent over MCP, on standard input and output", Args: cobra.NoArgs,
		Long: `Offer the browser to an agent over MCP, on standard input and output.

The agent's program starts this command. The flags are a ceiling that no tool call can
widen, and the budgets are for all of its sessions together. Sessions end with it.`,
		Example: `  claude mcp add h5i -- h5i mcp
  codex mcp add h5i -- h5i mcp --script --allow localhost:3000`,
	}
	flags := addGatewayFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		return withGateway(command, flags, func(ctx context.Context, gateway *broker.Gateway) error {
			if term.IsTerminal(int(os.Stdin.Fd())) {
				_, _ = fmt.Fprintln(command.ErrOrStderr(), "h5i: waiting for an MCP client on standard input; h5i mcp --help shows how to set one up. Press Ctrl-C to stop.")
			}
			if err := server.Stdio(ctx, gateway, version()); err != nil {
				return broker.Errorf(broker.Usage, "the client does not speak MCP, which is one JSON-RPC message a line: %v", err)
			}
			return nil
		})
	}
	return command
}

func serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "serve", Short: "Offer the browser to programs over HTTP, and MCP's streamable HTTP", Args: cobra.NoArgs,
		Long: `Offer the browser to programs over HTTP, and MCP's streamable HTTP.

Each verb is at POST /v1/VERB, and takes its arguments as a JSON object. MCP is at /mcp.
The flags are a ceiling that no call can widen, and the budgets are for all of the
server's sessions together. Sessions end with the server.`,
		Example: `  (umask 077; openssl rand -hex 32 > token)
  h5i serve --token-file token --allow example.com
  curl -H "Authorization: Bearer $(cat token)" -d '{"url": "example.com"}' 127.0.0.1:7457/v1/read`,
	}
	var access server.Access
	own := command.Flags()
	address := own.String("listen", "127.0.0.1:7457", "a numeric loopback `ADDRESS` with its port, or unix:PATH")
	own.StringVar(&access.TokenFile, "token-file", "", "a private `FILE` with the controller's token, of at least 32 bytes")
	own.StringVar(&access.ObserverTokenFile, "observer-token-file", "", "a private `FILE` with a token that can only read the sessions that there are")
	own.StringVar(&access.ProxyOrigin, "proxy-origin", "", "the https `ORIGIN` of a TLS proxy on this host")
	own.StringVar(&access.ProxyTokenFile, "proxy-token-file", "", "a private `FILE` with the token that the proxy sends in H5i-Proxy-Token")
	describe := own.Bool("openapi", false, "only print the OpenAPI document")
	operation := operate.AddFlags(own)
	flags := addGatewayFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *describe {
			document := string(server.OpenAPI(version()))
			return answer(command, "openapi", document, document)
		}
		guard, err := server.NewGuard(access)
		if err != nil {
			return err
		}
		listener, shown, err := server.Listen(*address)
		if err != nil {
			return err
		}
		defer listener.Close()
		return inOperation(command, flags, operation, func(ctx context.Context, gateway *broker.Gateway) error {
			if err := answer(command, "url", shown, "Listening on "+shown+". Press Ctrl-C to stop.\n"); err != nil {
				return err
			}
			return server.Serve(ctx, listener, guard, gateway, version())
		})
	}
	return command
}

func addGatewayFlags(command *cobra.Command) broker.Args {
	flags := broker.Args{}
	for _, arg := range broker.GatewayFlags() {
		addFlag(command, arg, flags)
	}
	command.Flags().SortFlags = false
	return flags
}

// withGateway runs a front end until it returns or a signal comes, and then ends its sessions.
func withGateway(command *cobra.Command, flags broker.Args, run func(context.Context, *broker.Gateway) error) error {
	gateway, err := browser().Gateway(command.Name(), flags)
	if err != nil {
		return err
	}
	defer gateway.Close()
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return run(ctx, gateway)
}

// inOperation is withGateway for a server that runs unattended.
func inOperation(command *cobra.Command, flags broker.Args, operation *operate.Flags, run func(context.Context, *broker.Gateway) error) error {
	gateway, err := browser().Gateway(command.Name(), flags)
	if err != nil {
		return err
	}
	operated, err := operation.Start(browser(), gateway, command.ErrOrStderr(), version())
	if err != nil {
		gateway.Close()
		return err
	}
	defer operated.Close()
	return operated.Run(command.Context(), func(ctx context.Context) error { return run(ctx, gateway) })
}
