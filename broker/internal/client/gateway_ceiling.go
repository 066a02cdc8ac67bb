package client

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
)

// longestVerb bounds the time that a caller may ask for, if the operator has not.
const longestVerb = 5 * time.Minute

// takeFlags plans a session, so that a mistake stops the server at its start.
func (g *Gateway) takeFlags(home store.Home, flags verb.Args) (err error) {
	row := verb.Beside(g.name, verb.GatewayFlags())
	if g.flags, err = row.Check(flags); err != nil {
		return err
	}
	if g.flags.Count(verb.ArgMaxSessions) == 0 {
		return row.Usage("--max-sessions takes a number from 1")
	}
	for _, grant := range g.flags.List(verb.ArgSecret) {
		if !strings.Contains(grant, "@") {
			return row.Usage("--secret %s needs its @HOST here, since whoever opens a session chooses the URL", grant)
		}
	}
	p, err := (&Call{Args: g.flags, Program: g.program, Row: row, Home: home, sessions: g}).planFrom(g.flags, nil)
	if err == nil && p.Args.On(verb.ArgRequireSandbox) {
		err = tab.CheckSandbox(p)
	}
	if err == nil {
		g.restore = p.Restore
		delete(g.flags, verb.ArgRestore.Name)
	}
	return err
}

// Has reports whether the operator gave the switch of that name, such as "eval".
func (g *Gateway) Has(flag string) bool {
	return g.flags.On(verb.Arg{Name: flag}) || flag == verb.ArgScript.Name && g.flags.On(verb.ArgEval)
}

// Verbs returns those that a role can use here, each with only the arguments that it can give.
func (g *Gateway) Verbs(role verb.Role) []verb.Verb {
	var offered []verb.Verb
	for _, v := range verb.Table() {
		row := &v
		lacksFlag := slices.ContainsFunc(row.Needs, func(flag verb.Arg) bool { return !g.Has(flag.Name) })
		if lacksFlag || role.Permit(row, nil) != nil {
			continue
		}
		v.Args = slices.DeleteFunc(slices.Clone(v.Args), func(arg verb.Arg) bool {
			return !role.MayGive(arg) || arg.Kind == verb.Switch && arg.Name == verb.ArgScript.Name && !g.Has(arg.Name)
		})
		offered = append(offered, v)
	}
	return offered
}

func (g *Gateway) ceiling() (verb.Values, bool) { return g.flags, true }

func (g *Gateway) longestVerb() time.Duration {
	return cmp.Or(g.flags.Duration(verb.ArgTimeout), longestVerb)
}

// under returns the operator's flags as a caller's arguments narrow them.
func (g *Gateway) under(given verb.Values) (verb.Values, error) {
	for _, widens := range []struct {
		arg  verb.Arg
		does bool
	}{
		{verb.ArgScript, given.On(verb.ArgScript) && !g.Has(verb.ArgScript.Name)},
		{verb.ArgReadOnly, !given.On(verb.ArgReadOnly) && g.flags.On(verb.ArgReadOnly)},
		{verb.ArgEphemeral, !given.On(verb.ArgEphemeral) && g.flags.On(verb.ArgEphemeral)},
		{verb.ArgEphemeral, given.On(verb.ArgEphemeral) && g.flags.On(verb.ArgRecord) && !g.flags.On(verb.ArgEphemeral)},
		{verb.ArgViewport, g.flags.Has(verb.ArgViewport) && given.Text(verb.ArgViewport) != g.flags.Text(verb.ArgViewport)},
		{verb.ArgVerbTimeout, given.Duration(verb.ArgVerbTimeout) > g.longestVerb()},
	} {
		if given.Has(widens.arg) && widens.does {
			return nil, verb.Errorf(verb.Refused, "%s=%s goes beyond the flags that the operator started this server with",
				widens.arg.Name, given.Text(widens.arg))
		}
	}
	merged := maps.Clone(g.flags)
	maps.Copy(merged, given)
	if given.Has(verb.ArgScript) && !given.On(verb.ArgScript) {
		delete(merged, verb.ArgEval.Name)
	}
	return merged, nil
}

func (g *Gateway) plan(c *Call, opened []*policy.URL) (*plan.Plan, error) {
	args, err := g.under(c.Args)
	if err != nil {
		return nil, err
	}
	if c.Verb != "open" && args.On(verb.ArgConfirm) { // it is over before anyone could answer
		args[verb.ArgReadOnly.Name] = []string{"true"}
		delete(args, verb.ArgConfirm.Name)
	}
	if c.Verb != "open" {
		delete(args, verb.ArgAsk.Name)
	}
	p, err := c.planFrom(args, opened)
	if err != nil {
		return nil, err
	}
	p.Server, p.Restore, p.MaxTimeout = g.dir, cmp.Or(p.Restore, g.restore), cmp.Or(p.MaxTimeout, g.longestVerb())
	p.FixedViewport = g.flags.Has(verb.ArgViewport)
	return p, nil
}

// Secrets returns what a caller may type in place of each secret that the operator granted, with where it may go.
func (g *Gateway) Secrets() (placeholders []string) {
	for _, grant := range g.flags.List(verb.ArgSecret) {
		name, host, _ := strings.Cut(grant, "@")
		placeholders = append(placeholders, "$"+secret.EnvPrefix+strings.TrimPrefix(name, secret.EnvPrefix)+" (on "+host+")")
	}
	return placeholders
}
