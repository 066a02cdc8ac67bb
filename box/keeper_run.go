package box

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"h5i.dev/h5i/box/internal/scrub"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/link"
)

// run serves one command. Without a terminal, files are its three standard
// ones and then the ends from which its output is read.
func (k *keeper) run(client *link.Conn, question request, files []*os.File) {
	stdio, outputs := files[:min(3, len(files))], files[min(3, len(files)):]
	env, credentials, err := k.holdCredentials(question)
	refuse := func(err *Error) {
		credentials.release()
		link.Close(files...)
		_ = client.Send(reply{Error: err})
	}
	if err != nil {
		refuse(coded(err, Config))
		return
	}
	question.Command.Env = append(question.Command.Env, env...)
	for i, arg := range question.Shown { // here and not in each command, so that the patterns are compiled once
		question.Shown[i], _ = scrub.Text(arg, nil)
	}
	seq, err := k.log.Append(verb(cmp.Or(question.Purpose, "run"), question.Shown...))
	if err != nil {
		refuse(unwritable(err))
		return
	}
	j := &job{args: question.Shown, started: time.Now(), detached: question.Detach, ended: make(chan struct{})}
	if j.process, err = k.cell.Run(question.Command, stdio); err != nil {
		refuse(coded(err, Unavailable))
		return
	}
	link.Close(stdio...)
	k.addJob(j)
	if terminal := j.process.Terminal; terminal != nil {
		outputs = append(outputs, terminal)
		_ = client.Send(reply{Job: j.process.Number}, terminal)
	} else {
		_ = client.Send(reply{Job: j.process.Number, Exit: j.process.Failure()})
	}
	clientGone := make(chan struct{})
	j.draining.Go(func() {
		j.passSignals(client)
		close(clientGone)
		k.drain(j, outputs)
	})
	j.exit = j.process.Wait()
	_, _ = k.log.Append(receipt.Result{Verb: seq, OK: j.exit.Status == 0, Code: fmt.Sprint("exit ", j.exit.Status), Error: j.exit.Reason})
	k.releaseAfter(j, credentials)
	close(j.ended)
	_ = client.Send(reply{Exit: &j.exit, Refused: k.jobs.refusedSince(j.started)})
	select { // the client reads the last of the output first
	case <-clientGone:
	case <-k.cell.Ended():
	}
}

// passSignals returns once the client has gone, and takes the command with it unless that is detached.
func (j *job) passSignals(client *link.Conn) {
	for {
		var received syscall.Signal
		if _, err := client.Receive(&received); err != nil {
			break
		}
		j.process.Signal(received)
	}
	if !j.detached {
		j.process.Signal(syscall.SIGKILL) // which does nothing once it has ended
	}
}

// drain keeps what is left running from blocking on a full pipe, or dying of a closed one.
func (k *keeper) drain(j *job, outputs []*os.File) {
	for _, output := range outputs {
		j.draining.Go(func() {
			var to io.Writer = &k.output
			if j.detached {
				to = io.MultiWriter(to, &j.screen)
			}
			_, _ = io.Copy(to, output)
			link.Close(output)
		})
	}
}

// releaseAfter gives up an ended command's credentials once all that it started has ended too.
func (k *keeper) releaseAfter(j *job, credentials held) {
	if len(credentials) == 0 || !k.hasProcesses(j.process.Number) {
		credentials.release()
		return
	}
	go func() {
		for k.hasProcesses(j.process.Number) {
			time.Sleep(time.Second)
		}
		credentials.release()
	}()
}
