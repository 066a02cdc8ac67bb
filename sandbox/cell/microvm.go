package cell

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// CheckMicroVM says why this host cannot run a microVM, if it cannot.
func CheckMicroVM() error {
	kvm, err := os.OpenFile("/dev/kvm", os.O_RDWR, 0)
	if err != nil {
		return fmt.Errorf("there is no KVM for this user (%w); turn on virtualisation and join the group kvm, or else use --isolation container", err)
	}
	_ = kvm.Close()
	if _, err := exec.LookPath("msb"); err != nil {
		return errors.New("msb is not installed; install microsandbox 0.7.2 or later")
	}
	return nil
}

// LoadMicroVMImage copies one of Podman's images to msb, and returns its name there.
func LoadMicroVMImage(id string) (string, error) {
	name := "localhost/h5i:" + id
	scratch, err := os.MkdirTemp("", "h5i-image-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	archive := filepath.Join(scratch, "image.tar")
	if _, err = output("podman", "save", "--quiet", "--output", archive, "--", id); err == nil {
		_, err = output("msb", "load", "--quiet", "--input", archive, "--tag", name)
	}
	return name, err
}

// MicroVMCreate returns the arguments with which msb boots a cell.
func MicroVMCreate(spec Spec) []string {
	args := []string{
		"create", spec.Image, "--name", spec.Name, "--replace", "--quiet", "--pull", "never", "--hostname", Hostname,
		"--memory", fmt.Sprintf("%dM", spec.Limits.Memory>>20), "--workdir", spec.Dir, "--net-default", "deny",
	}
	if len(spec.NetRules) > 0 {
		args = append(args, "--net-rule", strings.Join(spec.NetRules, ","))
	}
	for _, mount := range spec.Mounts {
		args = append(args, "--volume", volume(mount))
	}
	return args
}

// MicroVMExec returns the arguments with which msb runs a command in a cell.
func MicroVMExec(spec Spec, command Command) []string {
	args := []string{
		"exec", spec.Name, "--quiet", "--workdir", spec.Dir, "--rlimit", fmt.Sprintf("nproc=%d", spec.Limits.Processes),
		"--timeout", fmt.Sprintf("%.0fs", max(spec.Limits.Time.Seconds(), 1)),
	}
	if command.Terminal != nil {
		args = append(args, "--tty")
	} else {
		args = append(args, "--stream")
	}
	for _, entry := range command.Env {
		args = append(args, "--env", entry)
	}
	return append(append(args, "--"), command.Args...)
}

func createMicroVM(spec Spec) error {
	if err := CheckMicroVM(); err != nil {
		return err
	}
	_, err := output("msb", MicroVMCreate(spec)...)
	return err
}

func removeMicroVM(spec Spec) { _, _ = output("msb", "remove", "--force", "--quiet", spec.Name) }
