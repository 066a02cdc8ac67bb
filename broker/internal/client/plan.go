package client

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"h5i.dev/h5i/broker/internal/boxed"
	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/fetch/proxyenv"
	"h5i.dev/h5i/broker/internal/identity"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// Plan works out a session for the command, which opens those URLs.
func (c *Call) Plan(opened []*policy.URL) (*plan.Plan, error) { return c.sessions.plan(c, opened) }

func (c *Call) planFrom(args verb.Values, opened []*policy.URL) (*plan.Plan, error) {
	p := &plan.Plan{
		Purpose: plan.Purpose(c.Verb), Caller: c.Caller, Given: c.Args, Args: verb.Values{}, Home: c.Home,
		Unsplit: os.Getenv("H5I_BROWSER_NO_SPLIT") == "1",
	}
	for _, arg := range slices.Concat(verb.NetworkFlags(), verb.PageFlags(), verb.SessionFlags()) {
		if args.Has(arg) {
			p.Args.Set(arg, args.List(arg)...)
		}
	}
	if p.Args.On(verb.ArgEval) {
		p.Args.Set(verb.ArgScript, "true")
	}
	p.WorkDir, _ = os.Getwd() // without one, uploads are refused
	if err := c.Home.CheckGivenKey(); err != nil {
		return nil, verb.AsError(err, verb.Config)
	}
	if err := p.CheckPageFlags(); err != nil {
		return nil, c.Row.Usage("%v", err)
	}
	if _, err := proxyenv.Read(os.Getenv); err != nil && !p.Args.Has(verb.ArgIn) { // a box's network has none of the host's proxies
		return nil, verb.AsError(err, verb.Config)
	}
	for _, flag := range args.List(verb.ArgSecret) {
		grant, err := secret.ParseGrant(flag, cmp.Or(opened...))
		if err != nil {
			return nil, c.Row.Usage("%v", err)
		}
		p.Grants = append(p.Grants, grant)
	}
	var err error
	if p.Credentials, err = c.credentials(args, opened); err != nil {
		return nil, err
	}
	if err := c.planPolicy(p, opened); err != nil {
		return nil, err
	}
	if err := c.planIdentity(p, args); err != nil {
		return nil, err
	}
	if err := takeSecrets(p); err != nil || !args.Has(verb.ArgRestore) {
		return p, err
	}
	p.Restore, err = c.restorable(args.Text(verb.ArgRestore))
	return p, err
}

// credentials reads and checks those that the flags name.
func (c *Call) credentials(args verb.Values, opened []*policy.URL) (credential.List, error) {
	if c.Caller.Role != verb.Operator {
		opened = nil // the operator's credentials must not follow a caller's choice of URL
	}
	list, err := credential.Parse(args, opened)
	if err != nil {
		return list, c.Row.Usage("%v", err)
	}
	if err := list.Load(os.Getenv); err != nil {
		return list, verb.AsError(err, verb.Config)
	}
	return list, nil
}

// planIdentity checks the one that the flags name, if any.
func (c *Call) planIdentity(p *plan.Plan, args verb.Values) error {
	if !args.Has(verb.ArgIdentity) {
		return nil
	}
	if args.Has(verb.ArgRestore) {
		return c.Row.Usage("--identity and --restore do not go together, since each says which cookies to start from")
	}
	named, err := c.named(args.Text(verb.ArgIdentity))
	if err == nil {
		p.Identity = named.Name
		_, _, err = named.Load()
	}
	return err
}

// planPolicy turns the flags into rules, under any box or profile.
func (c *Call) planPolicy(p *plan.Plan, opened []*policy.URL) (err error) {
	options := policy.Options{
		Opened: opened, Allow: p.Args.List(verb.ArgAllow), AllowAssets: p.Args.List(verb.ArgAllowAssets),
		ReadOnly: p.Args.On(verb.ArgReadOnly), Ask: p.Args.On(verb.ArgAsk),
	}
	if p.Args.Has(verb.ArgIn) {
		err = c.applyBox(p, &options)
	} else if p.Args.Has(verb.ArgProfile) {
		options.Profile, err = c.applyProfile(p)
	}
	if err != nil {
		return err
	}
	if c.Caller.Role != verb.Operator {
		// Opening a host admits it only where the operator named none, and then never a private one.
		options.PublicOnly = len(options.Allow) == 0
		if !options.PublicOnly {
			options.Opened = nil
		}
		if p.Args.Has(verb.ArgAllow) {
			options.AskWithin = &policy.Bound{Name: "the --allow of the server"}
		}
	}
	if p.Policy, err = policy.New(options); err == nil {
		return nil
	}
	if _, refused := errors.AsType[*policy.Refusal](err); refused {
		return verb.AsError(err, verb.Refused)
	}
	if _, inProfile := errors.AsType[policy.ProfileError](err); inProfile {
		return verb.AsError(err, verb.Config)
	}
	return c.Row.Usage("%v", err)
}

// takeSecrets reads the value of each grant from the environment, and checks it.
func takeSecrets(p *plan.Plan) error {
	p.Secrets = map[string][]byte{}
	_, err := secret.NewVault(p.Grants, func(variable string) string {
		p.Secrets[variable] = []byte(os.Getenv(variable))
		return os.Getenv(variable)
	})
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	return nil
}

// applyProfile holds a plan under its profile, and returns the part for package policy.
func (c *Call) applyProfile(p *plan.Plan) (*policy.Profile, error) {
	name := p.Args.Text(verb.ArgProfile)
	if c.Program.LoadProfile == nil {
		return nil, verb.Errorf(verb.Unavailable, "this build of h5i cannot load profiles, so nothing was opened")
	}
	profile, err := c.Program.LoadProfile(p.WorkDir, name)
	switch {
	case err != nil:
		return nil, verb.AsError(err, verb.Config)
	case profile.Tier != "":
		return nil, verb.Errorf(verb.Unavailable, "profile %s asks for the %s tier, which only a box gives; "+
			"make one with h5i box create NAME --profile %[1]s, and use --in NAME", name, profile.Tier)
	}
	return &policy.Profile{Name: name, Deny: profile.DenyNetwork, Egress: profile.Egress}, p.HoldUnder(profile)
}

// applyBox holds a plan under its box's secrets and limits.
func (c *Call) applyBox(p *plan.Plan, options *policy.Options) error {
	box, err := boxed.Find(c.Program.Boxes, p.Args.Text(verb.ArgIn))
	switch {
	case err != nil:
		return verb.AsError(err, verb.Config)
	case p.Args.Has(verb.ArgProfile):
		return c.Row.Usage("--in and --profile do not go together, since a box has its profile from h5i box create")
	}
	p.BoxID = box.ID
	if box.Dial != nil || len(box.Profile.Egress) > 0 {
		options.AskWithin = &policy.Bound{Name: "the egress of box " + box.Name, Hosts: box.Profile.Egress, Loopback: box.Dial != nil}
	}
	if len(options.Allow) == 0 {
		options.Allow = box.Profile.Egress
	}
	return p.HoldUnder(box.Profile)
}

func (c *Call) restorable(nameOrID string) (store.Dir, error) {
	dir, err := c.find(nameOrID)
	if err != nil {
		return "", err
	}
	record, err := dir.Load()
	if err != nil {
		return "", verb.AsError(err, verb.Config)
	}
	if record.Ephemeral {
		return "", verb.Errorf(verb.Usage,
			"session %s kept no cookies or storage, since it was --ephemeral or a read; leave out --restore", dir.ID())
	}
	if err := new(identity.Identity).Restore(dir); err != nil {
		return "", err
	}
	return dir, nil
}
