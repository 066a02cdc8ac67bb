package main

import (
	"errors"
	"fmt"
	"net"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/forum"
	"h5i.dev/h5i/sandbox/host/safetext"
)

func boxAllowCommand() *cobra.Command {
	return onBox(&cobra.Command{
		Use: "allow NAME HOST...", Short: "Let a box reach another host, without stopping it", Args: cobra.MinimumNArgs(2),
		Long: `A host is spelled as in net.egress, and stays allowed until the box is removed.
It is recorded, and refused if it is above the ceiling of a thread that the box is in.`,
		Example: "  h5i box allow fix packages.example.com\n  h5i box allow fix 127.0.0.1:5432",
	}, func(command *cobra.Command, b *box.Box, hosts []string) error {
		store, _ := boxStore() // it held the box
		added, err := forum.Open(store).Allow(b, hosts)
		if err != nil {
			return err
		}
		plain := fmt.Sprintf("Box %s may now reach %s.\n", b.Name, strings.Join(added, ", "))
		if len(added) == 0 {
			plain = fmt.Sprintf("Box %s was already allowed that.\n", b.Name)
		}
		return answerObject(command, struct {
			Added  []string `json:"added"`
			Egress []string `json:"egress"`
		}{added, append([]string{}, b.Effective().Egress...)}, plain)
	})
}

// allowCommands offers a command for each of the first hosts that were refused, and still would be.
func allowCommands(b *box.Box, events []box.Event) (lines string) {
	const most = 20
	var offered []string
	for _, event := range events {
		host := event.HostToAllow()
		if host != "" && len(offered) < most && !slices.Contains(offered, host) && !slices.Contains(b.Effective().Egress, host) {
			offered = append(offered, host)
			lines += "To allow it: h5i box allow " + b.Name + " " + host + "\n"
		}
	}
	return lines
}

func boxForwardCommand() *cobra.Command {
	var local uint16
	command := onBox(&cobra.Command{
		Use: "forward NAME PORT", Short: "Show a box's port in your own browser", Args: cobra.ExactArgs(2), SuggestFor: []string{"port", "publish"},
		Long: `It listens on 127.0.0.1 until it is interrupted, at the same port if that is free.
Any program on this machine can connect meanwhile. To show the port to somebody
else, use h5i box share.`,
		Example: "  h5i box forward fix 5173\n  h5i box forward fix 3000 --local 8080",
	}, func(command *cobra.Command, b *box.Box, words []string) error {
		port, err := strconv.ParseUint(words[0], 10, 16)
		if err != nil || port == 0 {
			return box.Errorf(box.Usage, "a port is a number from 1 to 65535, not %.60q", words[0])
		}
		chosen := command.Flags().Changed("local")
		if !chosen {
			local = uint16(port)
		}
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", local))
		if !chosen && (errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, syscall.EACCES)) {
			listener, err = net.Listen("tcp", "127.0.0.1:0")
		}
		if err != nil {
			return box.Errorf(box.Unavailable, "%v; choose another with --local, or 0 for any", err)
		}
		defer listener.Close()
		ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGINT, syscall.SIGTERM)
		defer stop()
		url := "http://" + listener.Addr().String() + "/"
		ready := func() {
			_ = answer(command, "url", url, fmt.Sprintf("Port %d of box %s is at %s until you press Ctrl-C.\n", port, b.Name, url))
		}
		failed := func(err error) { _, _ = fmt.Fprintln(command.ErrOrStderr(), "h5i:", safetext.Visible(err.Error())) }
		return b.Forward(ctx, listener, uint16(port), ready, failed)
	})
	command.Flags().Uint16Var(&local, "local", 0, "listen at this `PORT`, or with 0 at any")
	return command
}
