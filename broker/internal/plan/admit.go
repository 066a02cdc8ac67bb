package plan

import (
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/verb"
)

// Admits refuses the flags of an open that would make a live session another.
func (p *Plan) Admits(args verb.Values) error {
	var changed []verb.Arg
	for _, arg := range openFlags() {
		// In a live session, --timeout is this one verb's.
		if arg.Name != verb.ArgTimeout.Name && !p.agrees(arg, args) {
			changed = append(changed, arg)
		}
	}
	given, err := credentialsIn(args)
	if err != nil {
		return verb.AsError(err, verb.Usage)
	}
	news := given.Without(p.Credentials).Words()
	for _, arg := range verb.CredentialFlags() {
		if slices.Contains(news, arg.Label()) {
			changed = append(changed, arg)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return p.Hints().Changed(args, changed)
}

// credentialsIn returns those that the arguments of open name.
func credentialsIn(args verb.Values) (credential.List, error) {
	opened, err := policy.ParseInput(args.Text(verb.ArgURL))
	if err != nil {
		return credential.List{}, err
	}
	return credential.Parse(args, []*policy.URL{opened})
}

// IsFlagOfOpen reports whether an argument of open or read shapes the session, and not the one verb.
func IsFlagOfOpen(arg verb.Arg) bool {
	isIt := func(flag verb.Arg) bool { return flag.Name == arg.Name }
	return arg.Name != verb.ArgTimeout.Name && slices.ContainsFunc(slices.Concat(openFlags(), verb.CredentialFlags()), isIt)
}

func openFlags() []verb.Arg {
	return slices.Concat(verb.NetworkFlags(), []verb.Arg{verb.ArgSecret, verb.ArgRestore, verb.ArgIdentity, verb.ArgReplay},
		verb.PageFlags(), verb.SessionFlags())
}

// agrees reports whether an argument asks for nothing but what the session has.
func (p *Plan) agrees(arg verb.Arg, args verb.Values) bool {
	switch {
	case !args.Has(arg):
		return true
	case arg.Name == verb.ArgRestore.Name:
		return slices.Contains([]string{p.Restore.ID(), p.Given.Text(arg)}, args.Text(arg))
	case arg.Name == verb.ArgReplay.Name:
		return p.Given.Text(arg) == args.Text(arg)
	case arg.Name == verb.ArgIdentity.Name:
		return args.Text(arg) == p.Identity
	case arg.Name == verb.ArgSecret.Name:
		opened, err := policy.ParseInput(args.Text(verb.ArgURL))
		return err == nil && !slices.ContainsFunc(args.List(arg), func(flag string) bool {
			grant, err := secret.ParseGrant(flag, opened)
			return err != nil || !slices.Contains(p.Grants, grant)
		})
	case arg.Repeated:
		return !slices.ContainsFunc(args.List(arg), func(host string) bool {
			return !slices.ContainsFunc(p.Args.List(arg), func(had string) bool { return strings.EqualFold(had, host) })
		})
	case arg.Kind == verb.Switch:
		return args.On(arg) == p.Args.On(arg)
	case arg.Kind == verb.Size:
		return args.Size(arg) == p.Args.Size(arg)
	case arg.Kind == verb.Duration:
		return args.Duration(arg) == p.Args.Duration(arg)
	default:
		return args.Text(arg) == p.Args.Text(arg)
	}
}
