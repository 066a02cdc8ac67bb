package verb

import (
	"slices"
)

// Role is what a caller is trusted with.
type Role string

// The roles.
const (
	// Operator is whoever has a shell on the host, and may do all.
	Operator Role = ""
	// Controller may act on pages, but not stand in for a person, name a file of the host or choose a policy.
	Controller Role = "controller"
	// Observer may only read the sessions that there are.
	Observer Role = "observer"
)

// Caller is who gives a command. The receipt names it beside the verb.
type Caller struct {
	Via  string `json:"via,omitempty"` // the front end, if it is not the command line
	Role Role   `json:"role,omitempty"`
}

func (c Caller) String() string {
	if c.Role == Observer {
		return c.Via + " observer"
	}
	return c.Via
}

// Permit refuses what a role does not extend to.
func (r Role) Permit(verb *Verb, args Values) error {
	switch {
	case r == Operator, verb.relays:
		return nil
	case !verb.Offered():
		return Errorf(Refused, "%s is for the operator, who runs it on the host", verb.Name)
	case r != Controller && (verb.Effect != Reads || verb.Fetches):
		return Errorf(Refused, "an observer may only read what a session has, so %s needs the controller's token", verb.Name)
	}
	for _, arg := range verb.Args {
		if args.Has(arg) && !r.MayGive(arg) {
			return Errorf(Refused, "%s of %s is not for this caller: the policy, and files of the host, are the operator's to name",
				arg.Label(), verb.Name)
		}
	}
	return nil
}

// MayGive reports whether a role can give an argument.
func (r Role) MayGive(arg Arg) bool {
	return r == Operator || arg.Offered() && (r == Controller || arg.Name != ArgClear.Name)
}

// Offered reports whether a role other than the operator can use the verb.
func (v *Verb) Offered() bool {
	return !v.operator && !slices.ContainsFunc(v.Args, func(a Arg) bool { return a.Required && !a.Offered() })
}

// Offered reports whether a role other than the operator can give the argument.
func (a Arg) Offered() bool { return a.Kind != Path && !a.operator }

// Observable reports whether an observer can use the verb.
func (v *Verb) Observable() bool { return Observer.Permit(v, nil) == nil }
