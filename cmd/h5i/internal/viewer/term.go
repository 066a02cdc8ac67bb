package viewer

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"h5i.dev/h5i/broker"
)

// The sequences are those of https://sw.kovidgoyal.net/kitty/graphics-protocol/ and of xterm.
const (
	// A terminal with graphics answers the query before it gives its attributes, which all do.
	queryGraphics = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[c"
	// The alternate screen, no cursor or wrapping, reports of clicks and drags, and bracketed paste.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h\x1b[?2004h"
	leaveScreen = "\x1b_Ga=d,d=A,q=2\x1b\\\x1b[?2004l\x1b[?1006l\x1b[?1002l\x1b[?7h\x1b[?25h\x1b[?1049l"
	chunkSize   = 4096

	headerRows, footerRows = 2, 4
	queryPatience          = 2 * time.Second
)

// screen is a terminal that shows a session.
type screen struct {
	file *os.File

	mu            sync.Mutex
	scene         broker.Scene
	columns, rows int // that the picture takes
	question      shownQuestion
	dialog        shownDialog
	lastPress     press
}

func inTerminal(ctx context.Context, session broker.Watchable, out io.Writer) error {
	const instead = "; run it without --term, and open the address in a browser"
	file, isFile := out.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || !term.IsTerminal(int(os.Stdin.Fd())) {
		return broker.Errorf(broker.Unavailable, "--term needs a terminal for its input and output"+instead)
	}
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return broker.Errorf(broker.Unavailable, "the terminal cannot be set up: %v"+instead, err)
	}
	defer func() { _ = term.Restore(int(os.Stdin.Fd()), before) }()
	sequences := readSequences(os.Stdin)
	if _, _ = file.WriteString(queryGraphics); !hasGraphics(sequences) {
		return broker.Errorf(broker.Unavailable, "this terminal does not speak the kitty graphics protocol"+instead)
	}
	_, _ = file.WriteString(enterScreen)
	defer func() { _, _ = file.WriteString(leaveScreen) }()

	s, inputs := &screen{file: file}, make(chan broker.Input, maxQueued)
	go func() {
		defer close(inputs)
		for sequence := range sequences {
			if sequence == quitKey {
				return
			}
			if input := s.throughDialog(s.inputFor(sequence)); input.Kind != "" {
				inputs <- input
			}
		}
	}()
	if err := follow(ctx, session, inputs, s.show); ctx.Err() == nil && !session.Ended() {
		return err
	}
	return nil
}

func hasGraphics(sequences <-chan string) (has bool) {
	for patience := time.After(queryPatience); ; {
		select {
		case answer, open := <-sequences:
			if !open || strings.HasPrefix(answer, "\x1b[?") {
				return has
			}
			has = has || strings.HasPrefix(answer, "\x1b_Gi=31;OK")
		case <-patience:
			return has
		}
	}
}

// show draws a scene. The broker has stripped its text of control characters.
func (s *screen) show(scene broker.Scene) error {
	size, err := unix.IoctlGetWinsize(int(s.file.Fd()), unix.TIOCGWINSZ)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	columns, rows := fit(size, scene)
	if scene.PNG == nil {
		scene.PNG = s.scene.PNG
	}
	out := bufio.NewWriter(s.file)
	if columns != s.columns || rows != s.rows {
		_, _ = out.WriteString("\x1b[2J")
		s.scene.Frame = 0
	}
	line := func(row int, style, text string) { writeLine(out, row, style, text) }
	line(1, "1;7", " "+scene.Origin+"  "+controlText(scene)+" ")
	line(2, "2", "Ctrl-T take control  Ctrl-L log in privately  Ctrl-B hand back  Ctrl-C quit")
	if scene.Frame != s.scene.Frame {
		_, _ = fmt.Fprintf(out, "\x1b[%d;1H", headerRows+1)
		writePicture(out, scene.PNG, columns, rows)
	}
	if len(scene.Held) > 0 {
		scene.Notes = []string{waitingText(scene)}
	}
	if scene.Problem != "" {
		scene.Notes = []string{scene.Problem}
	}
	s.question.show(scene.Held)
	line(headerRows+rows+1, "33", strings.Join(scene.Notes, "; "))
	for i, request := range scene.Requests[max(0, len(scene.Requests)-footerRows+1):] {
		if row := headerRows + rows + 2 + i; request.Refused {
			line(row, "31", "refused "+request.Method+" "+request.URL+": "+request.Reason)
		} else {
			line(row, "0", fmt.Sprintf("%7d %s %s (%s)", request.Status, request.Method, request.URL, request.Actor))
		}
	}
	s.scene, s.columns, s.rows = scene, columns, rows
	s.dialog.show(scene.Dialog)
	s.drawDialog(out)
	return out.Flush()
}

func writeLine(out io.Writer, row int, style, text string) {
	_, _ = fmt.Fprintf(out, "\x1b[%d;1H\x1b[2K\x1b[%sm%s\x1b[m", row, style, text)
}

func controlText(scene broker.Scene) string {
	switch {
	case scene.Holder && scene.Private:
		return "You have control, and the agent cannot see the page"
	case scene.Holder:
		return "You have control; the agent can read the page"
	case scene.Control == "human":
		return "Another view has control"
	}
	return "The agent has control"
}

// fit returns how many cells the picture takes, at its own proportions.
func fit(size *unix.Winsize, scene broker.Scene) (columns, rows int) {
	across, down, cellRatio := float64(cmp.Or(size.Col, 80)), float64(cmp.Or(size.Row, 24)), 0.5
	if size.Xpixel > 0 && size.Ypixel > 0 {
		cellRatio = float64(size.Xpixel) / across / (float64(size.Ypixel) / down)
	}
	rowsPerColumn := cellRatio * float64(scene.Height) / float64(scene.Width)
	across = min(across, (down-headerRows-footerRows)/rowsPerColumn)
	return max(1, int(across)), max(1, int(across*rowsPerColumn))
}

// writePicture replaces the one image and its one placement.
func writePicture(out io.Writer, png []byte, columns, rows int) {
	keys := fmt.Sprintf("a=T,f=100,i=1,p=1,C=1,c=%d,r=%d,", columns, rows)
	chunks := slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, png), chunkSize))
	for i, chunk := range chunks {
		_, _ = fmt.Fprintf(out, "\x1b_G%sq=2,m=%d;%s\x1b\\", keys, min(1, len(chunks)-1-i), chunk)
		keys = ""
	}
}
