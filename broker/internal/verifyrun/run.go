// Package verifyrun runs a verify spec: its commands, and a pass at each viewport.
// It is a client of its sessions, which it drives through the gate and hears on the feed.
package verifyrun

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/files"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/broker/internal/verify"
	"h5i.dev/h5i/sandbox/host/input"
)

// verification is one run of a spec. The command is the broker of its sessions, so none can outlive it.
type verification struct {
	*client.Call
	spec   *verify.Spec
	dir    string         // that the spec's paths are relative to
	name   string         // the spec's
	port   string         // for verify.Port
	url    *policy.URL    // with that port
	steps  []verb.Command // for each of the spec's; empty for an expectation
	plans  []*plan.Plan   // for each viewport
	folder *verify.Folder // nil for a caller that may not write on the host
	report verify.Report
	code   verb.Code // of a failure that is not the page's doing
}

// Command carries out verify.
func Command(c *client.Call) error {
	v := &verification{Call: c, report: verify.Report{
		Version: verify.Version, H5I: c.Program.Version, Started: time.Now().UTC().Truncate(time.Millisecond),
		Failures: []verify.Failure{}, Notes: []string{}, Viewports: []verify.Viewport{},
	}}
	if err := v.readSpec(); err != nil {
		return err
	}
	if err := v.prepare(); err != nil {
		return err
	}
	done, err := c.Reserve()
	if err != nil {
		return err
	}
	defer done()
	sources := verify.Sources{Dir: v.dir, Patterns: v.spec.Sources, Skip: c.Home.Parts()}
	if c.Caller.Role == verb.Operator {
		dir := cmp.Or(c.Args.Text(verb.ArgFolder), filepath.Join(v.dir, ".h5i", "verify", v.name))
		if v.folder, err = verify.Claim(dir); errors.Is(err, verify.ErrBusy) {
			return verb.Errorf(verb.Conflict, "%s cannot be used: %v; wait for it, or give another --out", dir, err)
		} else if err != nil {
			return verb.Errorf(verb.Usage, "%s cannot be used: %v; give another --out", dir, err)
		}
		defer v.folder.Release()
		v.report.Path, sources.Skip = v.folder.Report(), append(sources.Skip, dir)
	}
	before, unmatched, err := sources.Hash()
	if err != nil {
		return v.invalid(err)
	} else if len(unmatched) > 0 {
		return verb.Errorf(verb.Usage, "nothing was run: no file fits the source %q, under %s and outside the report's folder",
			unmatched[0], v.dir)
	}
	v.report.Sources = before
	if err := v.run(); err != nil {
		return err
	}
	if after, _, err := sources.Hash(); err != nil {
		v.report.Fail(verify.Failure{Kind: verify.InSources, Message: err.Error()})
	} else {
		for _, change := range after.Changes(before) {
			v.report.Fail(verify.Failure{Kind: verify.InSources, Message: change + " during the run"})
		}
	}
	return v.conclude()
}

func (v *verification) invalid(err error) *verb.Error {
	if errors.Is(err, verify.ErrHost) {
		return verb.Errorf(verb.Refused, "nothing was run: %v", err)
	}
	failure := verb.Errorf(verb.Usage, "nothing was run, because of the spec: %v", err)
	if v.Caller.Role != verb.Operator {
		return failure
	}
	return verb.Hint(failure, "See", "h5i verify --help")
}

func (v *verification) readSpec() (err error) {
	text, file := v.Args.Text(verb.ArgSpec), v.Args.Text(verb.ArgSpecFile)
	v.dir, _ = os.Getwd() // without one, its paths are not found
	v.name = "inline"
	switch {
	case v.Args.Has(verb.ArgSpec) == v.Args.Has(verb.ArgSpecFile):
		return verb.Hint(verb.Errorf(verb.Usage, "verify takes one spec"), "See", "h5i verify --help")
	case file == verb.StandardInput && v.Stdin != nil:
		text, err = input.Text(v.Stdin, verify.MaxSpec+1)
	case file != "":
		text, err = input.File(file, verify.MaxSpec+1)
		if path, _ := filepath.Abs(file); !strings.HasPrefix(path, "/dev/") { // as with <(…)
			v.dir, v.name = filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		}
	}
	if err == nil {
		v.spec, err = verify.Parse(text, v.Caller.Role == verb.Operator)
	}
	if err != nil {
		return v.invalid(err)
	}
	v.report.SpecSHA256 = files.Digest([]byte(text))
	return nil
}

// prepare settles all that can be wrong with a spec or the flags, before anything runs.
func (v *verification) prepare() (err error) {
	spec := v.spec
	ceiling, bounded := v.Ceiling()
	if v.Args.Has(verb.ArgSpecURL) {
		spec.URL, spec.Server = v.Args.Text(verb.ArgSpecURL), nil
	}
	viewports, script := []string{"375x667", verb.ArgViewport.Default}, !bounded || ceiling.On(verb.ArgScript) || ceiling.On(verb.ArgEval)
	if ceiling.Has(verb.ArgViewport) {
		viewports = ceiling.List(verb.ArgViewport)
	}
	if spec.Script != nil {
		script = *spec.Script
	} else if !script {
		v.report.Note("the page's script did not run, since the operator has not allowed script")
	}
	if err := spec.Settle(viewports); err != nil {
		return v.invalid(err)
	}
	if spec.Server != nil {
		if v.Args.Has(verb.ArgIn) {
			return verb.Errorf(verb.Usage, "a spec's server would run on the host, and --in looks inside the box; "+
				"start it there with h5i box run, and pass --url")
		}
		if v.port, err = freePort(); err != nil {
			return verb.Errorf(verb.Unavailable, "there is no free port for the server: %v", err)
		}
	}
	if v.url, err = policy.ParseInput(v.expand(spec.URL)); err != nil {
		return v.invalid(err)
	}
	v.report.URL = v.url.Public() + v.url.Fragment()
	if err := v.prepareSteps(); err != nil {
		return err
	}
	if err := v.checkCommands(); err != nil {
		return v.invalid(err)
	}
	for _, viewport := range spec.Viewports {
		p, err := v.planFor(v.url, viewport, script)
		if err != nil {
			return err
		}
		v.plans = append(v.plans, p)
	}
	return nil
}

func (v *verification) run() error {
	if v.spec.Preflight != nil && !v.preflight() {
		return nil
	}
	if v.spec.Server != nil {
		stop, err := v.startServer()
		if stop == nil {
			return err
		}
		defer stop()
	}
	for _, p := range v.plans {
		if v.Ctx.Err() != nil {
			break
		}
		if err := v.checkAt(p); err != nil {
			return err
		}
	}
	return nil
}

// conclude writes the report and the answer, and returns the verdict.
func (v *verification) conclude() error {
	r := &v.report
	if v.Ctx.Err() != nil {
		r.Fail(verify.Failure{Kind: verify.InRun, Message: "it was interrupted"})
	}
	r.Millis = time.Since(r.Started).Milliseconds()
	var failure *verb.Error
	if len(r.Failures) > 0 {
		failure = &verb.Error{Code: cmp.Or(v.code, verb.CheckFailed), Message: r.Verdict(), Reported: true}
	}
	answer := struct {
		verb.Success
		Error *verb.Error `json:"error,omitempty"`
		*verify.Report
	}{verb.Success{OK: failure == nil, Untrusted: true}, failure, r}
	if v.folder != nil {
		var indented bytes.Buffer
		_ = json.Indent(&indented, phrase.JSON(answer), "", "  ") // it is valid
		if err := v.folder.Save(indented.Bytes()); err != nil {
			return verb.Errorf(verb.Usage, "%s, but the report could not be written: %v; give another --out", r.Verdict(), err)
		}
	}
	for _, viewport := range r.Viewports {
		for _, picture := range viewport.Screenshots {
			if v.Picture != nil && !v.JSON && picture.PNG != nil {
				v.Picture(picture.PNG)
			}
		}
	}
	verdict := "PASS: " + r.Verdict() + ".\n"
	if failure != nil {
		verdict = failure.Plain()
	}
	if err := v.Answer(answer, r.Text(policy.OriginOf(r.URL), v.Room)+verdict); err != nil || failure == nil {
		return err
	}
	return failure
}
