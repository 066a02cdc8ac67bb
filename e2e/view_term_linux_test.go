package e2e

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"h5i.dev/h5i/e2e/testenv"
)

// terminal plays a terminal of 128 by 42 cells, so that the picture takes 128 by 36.
type terminal struct {
	*os.File
	t       *testing.T
	output  *bufio.Reader
	command *exec.Cmd
}

func viewInTerminal(w *watched) *terminal {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		testenv.Missing(w.t, "there are no pseudo-terminals:", err)
	}
	_, _ = unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0), unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 42, Col: 128})
	number, _ := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	inside, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		w.t.Fatal(err)
	}
	defer inside.Close()
	outside, command := os.NewFile(uintptr(fd), "terminal"), w.command("view", "--term")
	command.Stdin, command.Stdout, command.Stderr = inside, inside, inside
	if err := command.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _, _ = command.Process.Kill(), outside.Close() })
	_ = outside.SetDeadline(time.Now().Add(2 * time.Minute))
	return &terminal{outside, w.t, bufio.NewReader(outside), command}
}

// after reads up to a text, types an answer, and returns what it read.
func (t *terminal) after(text, answer string) string {
	t.t.Helper()
	var read []byte
	for !bytes.HasSuffix(read, []byte(text)) {
		next, err := t.output.ReadByte()
		if err != nil {
			t.t.Fatalf("%q never came: %v, after %.500q", text, err, read)
		}
		read = append(read, next)
	}
	_, _ = t.WriteString(answer)
	return string(read)
}

func TestViewInATerminal(t *testing.T) {
	t.Parallel()
	w := openLoginSite(t)
	w.expect("needs a terminal", "view", "--term")
	plain := viewInTerminal(w)
	plain.after("\x1b[c", "\x1b[?62;22c")
	plain.after("does not speak the kitty graphics protocol", "")

	kitty := viewInTerminal(w)
	kitty.after("\x1b[c", "\x1b_Gi=31;OK\x1b\\\x1b[?62;22c")
	kitty.after(w.site+"  The agent has control", "")
	var encoded string
	for _, chunk := range regexp.MustCompile("\x1b_G[^;]*;([^\x1b]*)").FindAllStringSubmatch(kitty.after("m=0;", "")+kitty.after("\x1b\\", "\x14"), -1) {
		encoded += chunk[1]
	}
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil || fmt.Sprint(picture.At(900, 600)) != "{0 0 255 255}" {
		t.Fatalf("the picture is not the page: %v", err)
	}
	kitty.after("You have control", "\x1b[<0;20;9M\x1b[<0;20;9mab\x1b[Dé\x1b[200~c d\x1b[201~\x02")
	kitty.after("The agent has control", "\x03")
	kitty.after("\x1b[?1049l", "")
	if err := kitty.command.Wait(); err != nil {
		t.Error(err)
	}
	w.expect(": aéc db\n", "snapshot")
}

func TestAHostIsAdmittedInATerminal(t *testing.T) {
	t.Parallel()
	w := openLoginSite(t)
	w.expect("Opened", "open", w.site, "--new", "--ask")
	other := strings.Replace(w.site, "127.0.0.1", "localhost", 1)
	w.expect("A person can admit it", "navigate", other)

	kitty := viewInTerminal(w)
	kitty.after("\x1b[c", "\x1b_Gi=31;OK\x1b\\\x1b[?62;22c")
	kitty.after("Ctrl-O admit, Ctrl-G deny: "+strings.TrimPrefix(other, "http://"), "")
	time.Sleep(1100 * time.Millisecond) // before which the key does nothing
	_, _ = kitty.WriteString("\x0f\x03")
	kitty.after("\x1b[?1049l", "")
	w.expect("Loaded a page", "navigate", other)
}

func TestDialogsAndDragsInATerminal(t *testing.T) {
	t.Parallel()
	w := openDesk(t)
	kitty := viewInTerminal(w)
	kitty.after("\x1b[c", "\x1b_Gi=31;OK\x1b\\\x1b[?62;22c")
	kitty.after("The agent has control", "\x14")
	kitty.after("You have control", "\x1b[<0;10;3M\x1b[<0;10;3m")
	kitty.after("The page says: Delete it?", "\r")
	kitty.after("Why? > old", "\x7f\x7fff\r\x1b[<0;10;7M\x1b[<0;10;7m")
	kitty.after("File to attach: ", "/missing\r")
	kitty.after("no such file", strings.Repeat("\x7f", 8)+writeNote(t)+"\r\x1b[<0;2;10M\x1b[<32;70;10M\x1b[<0;70;10m\x02")
	kitty.after("The agent has control", "\x03")
	kitty.after("\x1b[?1049l", "")
	w.expect("#slid-100", "status")
	w.expect("#note.txt-Hello", "back")
	w.expect("#off", "back")
}
