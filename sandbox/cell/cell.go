package cell

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"h5i.dev/h5i/sandbox/link"
)

// Cell is a running cell. It ends with the process that started it.
type Cell struct {
	spec    Spec
	control *link.Conn
	process *os.Process
	ended   chan struct{}
}

// errEnded is the error of a cell whose agent has gone.
var errEnded = errors.New("the box has stopped")

// Start makes a cell. refused hears of each socket that the gate turns down.
func Start(spec Spec, refused func(socket string)) (*Cell, error) {
	command, err := launcher(spec)
	if err != nil {
		return nil, err
	}
	control, theirs, err := link.Pair()
	if err != nil {
		return nil, err
	}
	complaint := new(lastBytes)
	command.ExtraFiles, command.Stderr, command.WaitDelay = []*os.File{theirs}, complaint, time.Second
	err = command.Start()
	link.Close(theirs)
	if err != nil {
		_ = control.Close()
		return nil, explainLaunch(spec, err)
	}
	c := &Cell{spec: spec, control: control, process: command.Process, ended: make(chan struct{})}
	go func() {
		_ = command.Wait()
		_ = control.Close()
		close(c.ended)
	}()
	if err := c.greet(refused); err != nil {
		c.Stop()
		return nil, explainLaunch(spec, errors.New(cmp.Or(strings.TrimSpace(string(*complaint)), err.Error())))
	}
	return c, nil
}

func launcher(spec Spec) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	switch spec.Kind {
	case Namespaces:
		return namespaceCommand(spec)
	case Podman:
		return exec.Command("podman", podmanArguments(spec)...), nil
	case MicroVM:
		if err := createMicroVM(spec); err != nil {
			return nil, err
		}
	}
	// A microVM's agent stays outside, and runs msb for each command.
	command := exec.Command(self, agentArgument)
	command.Env = []string{}
	if spec.Kind == MicroVM {
		command.Env = os.Environ()
	}
	return command, nil
}

func explainLaunch(spec Spec, err error) error {
	switch {
	case spec.Kind == Namespaces && (errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EACCES) ||
		strings.Contains(err.Error(), "private: ")):
		return fmt.Errorf("user namespaces are not open to this user (%w); raise the sysctl user.max_user_namespaces, "+
			"and on Ubuntu give h5i an AppArmor profile with userns, or else use --isolation container", err)
	case spec.Kind == Podman && !isStatic():
		return fmt.Errorf("%w; this h5i needs the host's C library, which the image may lack, so build it with CGO_ENABLED=0", err)
	}
	return err
}

func (c *Cell) greet(refused func(string)) error {
	_ = c.control.SetDeadline(time.Now().Add(2 * time.Minute))
	defer c.control.SetDeadline(time.Time{}) //nolint:errcheck // the next use reports a closed link
	err := c.control.Send(c.spec)
	if err == nil && c.spec.Kind == Namespaces {
		// The set-up becomes the agent, and so says when it has read its copy.
		var confined reply
		var files []*os.File
		if files, err = c.control.Receive(&confined); err == nil {
			if confined.Gate && len(files) == 1 {
				go serveGate(files[0], refused)
			}
			err = c.control.Send(c.spec)
		}
	}
	if err == nil {
		_, err = c.control.Receive(new(reply))
	}
	return err
}

// Ended is closed once the cell has gone.
func (c *Cell) Ended() <-chan struct{} { return c.ended }

// Stop ends every process inside, and returns once they have gone.
func (c *Cell) Stop() {
	_ = c.control.Close() // at which the agent leaves
	select {
	case <-c.ended:
	case <-time.After(10 * time.Second):
		if c.spec.Kind == Podman {
			_ = exec.Command("podman", "rm", "--force", "--time=0", c.spec.Name).Run()
		}
		_ = c.process.Kill()
		<-c.ended
	}
	if c.spec.Kind == MicroVM {
		removeMicroVM(c.spec)
	}
}

// ask sends a request, and returns its first reply and the link for any more.
func (c *Cell) ask(question request, files ...*os.File) (*link.Conn, reply, []*os.File, error) {
	var answer reply
	ours, theirs, err := link.Pair()
	if err != nil {
		return nil, answer, nil, err
	}
	err = c.control.Send(question, append([]*os.File{theirs}, files...)...)
	link.Close(theirs)
	if err == nil {
		files, err = ours.Receive(&answer)
	}
	if err != nil {
		err = errEnded
	} else if answer.Error != "" {
		err = errors.New(answer.Error)
	}
	if err != nil {
		_ = ours.Close()
		return nil, answer, nil, err
	}
	return ours, answer, files, nil
}

// Processes counts what is running inside, apart from the agent.
func (c *Cell) Processes() (int, error) {
	conn, answer, _, err := c.ask(request{Op: opCount})
	if err == nil {
		_ = conn.Close()
	}
	return answer.Count, err
}

// Members lists what is running inside, apart from the agent.
func (c *Cell) Members() ([]Member, error) {
	conn, answer, _, err := c.ask(request{Op: opList})
	if err == nil {
		_ = conn.Close()
	}
	return answer.Members, err
}

// SignalAll signals every process that one command started.
func (c *Cell) SignalAll(number uint64, signal syscall.Signal) error {
	conn, _, _, err := c.ask(request{Op: opSignal, Number: number, Signal: signal})
	if err == nil {
		_ = conn.Close()
	}
	return err
}

// Process is a command that was started inside.
type Process struct {
	Number   uint64   // counted from 1 in each cell
	Terminal *os.File // the master side, if it asked for one and started
	conn     *link.Conn
	exit     *Exit
}

// Run starts a command with these standard files, or with none if it has a terminal.
func (c *Cell) Run(command Command, stdio []*os.File) (*Process, error) {
	if c.spec.Kind == MicroVM {
		command = Command{Args: append([]string{"msb"}, MicroVMExec(c.spec, command)...), Terminal: command.Terminal}
	}
	conn, answer, files, err := c.ask(request{Op: opRun, Command: command}, stdio...)
	if err != nil {
		return nil, err
	}
	p := &Process{Number: answer.Number, conn: conn, exit: answer.Exit}
	if len(files) > 0 {
		p.Terminal = files[0]
	}
	return p, nil
}

// Failure says why the command never started, or is nil.
func (p *Process) Failure() *Exit { return p.exit }

// Signal signals the command's process group.
func (p *Process) Signal(signal syscall.Signal) { _ = p.conn.Send(signal) }

// Wait returns once the command has ended. What it left in the background goes on.
func (p *Process) Wait() Exit {
	defer p.conn.Close()
	answer := reply{Exit: p.exit}
	if answer.Exit == nil {
		_, _ = p.conn.Receive(&answer)
	}
	if answer.Exit == nil {
		return Exit{Status: 128 + int(syscall.SIGKILL), Reason: errEnded.Error()}
	}
	return *answer.Exit
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(data []byte) (int, error) {
	*b = append(*b, data...)
	*b = (*b)[max(0, len(*b)-2048):]
	return len(data), nil
}
