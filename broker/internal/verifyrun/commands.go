package verifyrun

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/supervise"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/broker/internal/verify"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/daemon"
)

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

func (v *verification) expand(text string) string {
	if v.port == "" {
		return text
	}
	return strings.ReplaceAll(text, verify.Port, v.port)
}

// path resolves one that the spec gives.
func (v *verification) path(written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(v.dir, written)
}

func (v *verification) checkCommands() error {
	for _, command := range []*verify.Command{v.spec.Preflight, v.spec.Server} {
		if command == nil {
			continue
		}
		if info, err := os.Stat(v.path(command.Dir)); err != nil || !info.IsDir() {
			return fmt.Errorf("%s is not a directory", v.path(command.Dir))
		}
		if _, err := v.url.Resolve(v.expand(command.Ready)); err != nil {
			return err
		}
	}
	return nil
}

// start runs one of the spec's commands, with its output in a log. The process is nil if that failed.
func (v *verification) start(kind verify.Kind, command *verify.Command) (*supervise.Process, *verify.Run) {
	run := &verify.Run{Log: v.folder.Path(string(kind) + ".log")}
	for _, word := range command.Command {
		run.Command = append(run.Command, v.expand(word))
	}
	env := secret.ChildEnviron()
	env = append(env, "PWD="+v.path(command.Dir))
	if strings.Contains(v.spec.URL, verify.Port) {
		env = append(env, "PORT="+v.port)
	}
	for name, value := range command.Env {
		env = append(env, name+"="+v.expand(value))
	}
	var process *supervise.Process
	log, err := os.OpenFile(run.Log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err == nil {
		defer log.Close()
		var self string
		if self, err = daemon.Self(); err == nil {
			process, err = supervise.Start(self, run.Command, v.path(command.Dir), env, log)
		}
	}
	if err != nil {
		v.commandFailed(kind, run, "could not be started: %v", err)
	}
	return process, run
}

func (v *verification) commandFailed(kind verify.Kind, run *verify.Run, format string, values ...any) {
	message := phrase.Shell(run.Command...) + " " + fmt.Sprintf(format, values...)
	v.report.Fail(verify.Failure{Kind: kind, Message: message, Output: verify.Tail(run.Log)})
}

func (v *verification) preflight() (passed bool) {
	process, run := v.start(verify.InPreflight, v.spec.Preflight)
	if v.report.Preflight = run; process == nil {
		return false
	}
	defer process.Stop()
	patience := v.spec.Preflight.Timeout.Or(5 * time.Minute)
	select {
	case <-process.Done:
		if passed = process.Status == 0; !passed {
			v.commandFailed(verify.InPreflight, run, "ended with status %d", process.Status)
		}
	case <-time.After(patience):
		v.commandFailed(verify.InPreflight, run, `did not end within its "timeout" of %v`, patience)
	case <-v.Ctx.Done():
	}
	return passed
}

// startServer returns once the server answers. If it never does, stop is nil and the report says why.
func (v *verification) startServer() (stop func(), err error) {
	ready, _ := v.url.Resolve(v.expand(v.spec.Server.Ready)) // checkCommands has seen it
	p, err := v.planFor(ready, verb.ArgViewport.Default, false)
	if err != nil {
		return nil, err
	}
	// Asking whether it is up is a request like any other, and so needs a receipt.
	s, release, err := v.BeginHere(p)
	if err != nil {
		return nil, err
	}
	defer release()
	defer s.End(store.Closed, "the wait for the server was over") //nolint:errcheck // it then reads as having died
	if _, err := s.Record(receipt.Note{Text: "h5i verify asks whether the server that it starts is up"}); err != nil {
		return nil, err
	}
	switch status, failure := s.Probe(v.Ctx, ready); {
	case status != 0 || failure.Kind == fetch.Timeout:
		return nil, verb.Errorf(verb.Conflict, "something already listens at %s, and would be checked in place of the spec's server. "+
			"Stop it, use %s as the port, or pass --url to check it as it is", ready.Origin(), verify.Port)
	case failure.Kind != fetch.Network:
		return nil, verb.Errorf(verb.Code(failure.Kind), "%s", s.Cleaner().Line(failure.Message))
	}
	process, run := v.start(verify.InServer, v.spec.Server)
	if v.report.Server, run.Receipt = run, s.Plan().Dir.Receipt(); process == nil {
		return nil, nil
	}
	if !v.awaitServer(s, ready, process) {
		process.Stop()
		return nil, nil
	}
	return func() {
		if process.Ended() {
			v.commandFailed(verify.InServer, run, "ended during the checks, with status %d", process.Status)
		}
		process.Stop()
	}, nil
}

func (v *verification) awaitServer(s *session.Session, ready *policy.URL, process *supervise.Process) (isUp bool) {
	patience := v.spec.Server.Timeout.Or(time.Minute)
	ctx, cancel := context.WithTimeout(v.Ctx, patience)
	defer cancel()
	var last string
	for pause := 25 * time.Millisecond; ; pause = min(pause*3/2, 500*time.Millisecond) {
		select {
		case <-process.Done:
			v.commandFailed(verify.InServer, v.report.Server,
				"ended with status %d before it answered; a server must stay in the foreground",
				process.Status)
			return false
		case <-ctx.Done():
			if v.Ctx.Err() == nil {
				v.commandFailed(verify.InServer, v.report.Server, `did not answer at %s within its "timeout" of %v: %s`,
					s.Cleaner().URL(ready), patience, cmp.Or(last, "there was no reply"))
			}
			return false
		case <-time.After(pause):
		}
		switch status, failure := s.Probe(ctx, ready); {
		case status >= http.StatusBadGateway: // as a proxy says of what is behind it
			last = phrase.HTTPStatus(status)
		case status != 0:
			return true
		case ctx.Err() == nil:
			last = s.Cleaner().Line(failure.Message)
		}
	}
}
