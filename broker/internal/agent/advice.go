package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// IsDenial reports whether an error is one that a sandbox gives.
func IsDenial(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// ForSessions says how a user lets sessions work under an agent whose sandbox is on.
func (n Name) ForSessions() string {
	outside := `add "h5i browser *" to sandbox.excludedCommands in ~/.claude/settings.json`
	server := "claude mcp add h5i -- h5i mcp --script"
	if n == Codex {
		outside = `add prefix_rule(pattern = ["h5i", "browser"], decision = "allow") to ~/.codex/rules/default.rules`
		server = `codex mcp add h5i -- h5i mcp --script, with default_tools_approval_mode = "approve" in its table of config.toml`
	}
	return fmt.Sprintf("Only the user can change that. They can run h5i as an MCP server (%s), or let it out of the sandbox: %s. "+
		"That holds only for a command with no pipe, redirection or other program in it.", server, outside)
}

// ForSocket explains a Unix socket that the sandbox has denied.
func (n Name) ForSocket() string {
	return fmt.Sprintf("%s's sandbox denies Unix sockets, which a session needs and read does not. %s", n, n.ForSessions())
}

// ForEndedProcess explains why a session does not outlast its command.
func (n Name) ForEndedProcess() string {
	return fmt.Sprintf("%s's sandbox ends a session with the shell command that opened it, so put open and all that follows "+
		"in one command, joined with && or as a batch. %s", n, n.ForSessions())
}

// ForFolder explains a folder that the sandbox keeps from being written.
func (n Name) ForFolder(path string) string {
	setting := "sandbox.filesystem.allowWrite in ~/.claude/settings.json"
	if n == Codex {
		setting = `writable_roots under [sandbox_workspace_write] in ~/.codex/config.toml, with sandbox_mode = "workspace-write"`
	}
	return fmt.Sprintf("%s's sandbox does not let h5i write to %s; the user can add it to %s.", n, path, setting)
}

// ForNetwork says what the sandbox may have to do with a request that failed, or is empty.
func (n Name) ForNetwork() string {
	switch {
	case n == Codex && codexDeniesNetwork():
		return "Codex's sandbox denies the network. The user can set network_access = true under [sandbox_workspace_write] " +
			`in ~/.codex/config.toml, with sandbox_mode = "workspace-write", or run h5i as an MCP server.`
	case n == ClaudeCode:
		return "Claude Code's sandbox reaches only the hosts in sandbox.network.allowedDomains, and on Linux has a localhost of its own. " +
			n.ForSessions()
	}
	return ""
}
