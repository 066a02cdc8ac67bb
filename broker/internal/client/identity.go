package client

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"h5i.dev/h5i/broker/internal/identity"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/disk"
	"h5i.dev/h5i/sandbox/host/input"
)

const maxImport = 128 << 20

func identityCommand(c *Call) error {
	action := c.Args.Text(verb.ArgIdentityAction)
	form := map[string]string{"list": "list", "rm": "rm NAME", "import": "import NAME FILE", "export": "export NAME FILE"}[action]
	for _, arg := range []verb.Arg{verb.ArgIdentityName, verb.ArgIdentityFile} {
		if c.Args.Has(arg) != strings.Contains(form, arg.Placeholder) {
			return c.Row.Usage("that is written: identity %s", form)
		}
	}
	if action == "list" {
		return c.listIdentities()
	}
	named, err := c.named(c.Args.Text(verb.ArgIdentityName))
	if err != nil {
		return err
	}
	if _, err := os.Stat(named.Path()); action != "import" && errors.Is(err, os.ErrNotExist) {
		return verb.Hint(verb.Errorf(verb.NoMatch, "there is no identity %s", named.Name), "See which there are", "h5i browser identity list")
	}
	switch action {
	case "import":
		err = c.importIdentity(named)
	case "export":
		err = c.exportIdentity(named)
	default:
		err = c.removeIdentity(named)
	}
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	return nil
}

func (c *Call) named(name string) (identity.Named, error) {
	if !store.ValidName(name) {
		return identity.Named{}, c.Row.Usage("%.80q cannot name an identity: %s", name, nameRule)
	}
	return identity.Named{Home: c.Home, Name: name}, nil
}

func (c *Call) importIdentity(named identity.Named) error {
	path := c.Args.Text(verb.ArgIdentityFile)
	text, err := input.File(path, maxImport+1)
	switch {
	case err != nil:
		return verb.Errorf(verb.Usage, "nothing was imported: %v", err)
	case len(text) > maxImport:
		return verb.Errorf(verb.Limit, "%s is over %d MB", path, maxImport>>20)
	}
	moved, err := named.Import(text)
	if _, inFile := errors.AsType[identity.ParseError](err); inFile {
		return verb.Errorf(verb.Usage, "nothing was imported from %s: %v", path, err)
	}
	if err != nil {
		return err
	}
	sentence := fmt.Sprintf("Imported %s. To use them: h5i browser open URL --identity %s", count(moved), named.Name)
	return c.answerMoved(named, moved, sentence)
}

func (c *Call) exportIdentity(named identity.Named) error {
	state, _, err := named.Load()
	if err != nil {
		return err
	}
	content, moved, err := identity.Export(state)
	if err != nil {
		return err
	}
	path := c.Args.Text(verb.ArgIdentityFile)
	if info, missing := os.Lstat(path); missing == nil && !info.Mode().IsRegular() { // such as a pipe, which must stay one
		err = os.WriteFile(path, content, 0o600)
	} else {
		err = disk.Replace(path, content)
	}
	if err != nil {
		return verb.Errorf(verb.Usage, "%s cannot be written: %v", path, cmp.Or(errors.Unwrap(err), err))
	}
	if state.Lock != (ledger.Lock{}) {
		moved.Notes = append(moved.Notes, fmt.Sprintf("the identity is locked to %s, and the file is not", state.Lock))
	}
	return c.answerMoved(named, moved, fmt.Sprintf("Wrote %s to %s. Whoever has that file is logged in.", count(moved), path))
}

func count(moved identity.Moved) string {
	return phrase.Counted(moved.Cookies, "cookie", "cookies") + " and " + phrase.Counted(moved.Items, "item", "items") + " of local storage"
}

func (c *Call) answerMoved(named identity.Named, moved identity.Moved, sentence string) error {
	moved.Notes = append([]string{}, moved.Notes...)
	return c.Answer(struct {
		verb.Success
		Identity string `json:"identity"`
		identity.Moved
	}{verb.Success{OK: true}, named.Name, moved}, sentence+"\n"+phrase.Notes(moved.Notes))
}

func (c *Call) removeIdentity(named identity.Named) error {
	if err := named.Remove(); err != nil {
		return err
	}
	return c.Answer(struct {
		verb.Success
		Removed string `json:"removed"`
	}{verb.Success{OK: true}, named.Name}, "Deleted identity "+named.Name+". Ended sessions keep their own cookies until h5i browser gc.\n")
}

// identitySummary is an identity as list shows it, with none of its values.
type identitySummary struct {
	Name     string      `json:"name"`
	Updated  time.Time   `json:"updated,omitzero"`
	Cookies  int         `json:"cookies"`
	Items    int         `json:"items"`
	Sites    []string    `json:"sites"`
	Lock     ledger.Lock `json:"lock,omitzero"`
	Sessions []string    `json:"sessions"` // that are live, and have it
	Problem  string      `json:"problem,omitempty"`
}

func summarise(named identity.Named, live []store.Record) identitySummary {
	state, _, err := named.Load()
	summary := identitySummary{
		Name: named.Name, Updated: state.Updated, Cookies: len(state.Cookies), Items: len(state.Items), Lock: state.Lock,
		Sites: []string{}, Sessions: []string{},
	}
	if err != nil { // one damaged identity must not hide the rest
		summary.Problem = verb.Brief(err)
	}
	for _, cookie := range state.Cookies {
		summary.Sites = append(summary.Sites, policy.RegistrableDomain(cookie.Domain))
	}
	for _, origin := range state.Origins() {
		if u, err := policy.Parse(origin); err == nil {
			summary.Sites = append(summary.Sites, policy.RegistrableDomain(u.Host()))
		}
	}
	slices.Sort(summary.Sites)
	summary.Sites = slices.Compact(summary.Sites)
	for _, record := range live {
		if record.Identity == named.Name {
			summary.Sessions = append(summary.Sessions, record.Session)
		}
	}
	return summary
}

func (s identitySummary) remarks() string {
	const mostSites = 5
	remarks := []string{strings.Join(s.Sites[:min(len(s.Sites), mostSites)], " ")}
	if more := len(s.Sites) - mostSites; more > 0 {
		remarks[0] += fmt.Sprintf(" and %d more", more)
	}
	if s.Lock != (ledger.Lock{}) {
		remarks = append(remarks, "locked to "+s.Lock.String())
	}
	if len(s.Sessions) > 0 {
		remarks = append(remarks, "in use by "+strings.Join(s.Sessions, " "))
	}
	return cmp.Or(s.Problem, strings.Join(remarks, "; "))
}

func (c *Call) listIdentities() error {
	all, err := identity.All(c.Home)
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	summaries, live := []identitySummary{}, liveRecords(c.Home)
	var plain strings.Builder
	columns := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	for i, named := range all {
		if i == 0 {
			_, _ = fmt.Fprintln(columns, "NAME\tUPDATED\tCOOKIES\tITEMS\tSITES")
		}
		s := summarise(named, live)
		summaries = append(summaries, s)
		updated := s.Updated.Local().Format("2006-01-02 15:04")
		_, _ = fmt.Fprintf(columns, "%s\t%s\t%d\t%d\t%s\n", s.Name, updated, s.Cookies, s.Items, s.remarks())
	}
	_ = columns.Flush()
	return c.Answer(struct {
		verb.Success
		Identities []identitySummary `json:"identities"`
	}{verb.Success{OK: true, Untrusted: true}, summaries},
		cmp.Or(plain.String(), "No identities. Start one: h5i browser open URL --identity NAME\n"))
}
