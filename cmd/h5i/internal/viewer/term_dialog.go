package viewer

import (
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// shownDialog is the page's dialog that the terminal shows, with the line that is being typed in answer. The screen's lock guards it.
type shownDialog struct {
	broker.SceneDialog // its ID is 0 for none
	line               []rune
	problem            string
}

func (d *shownDialog) show(dialog *broker.SceneDialog) {
	switch {
	case dialog == nil:
		*d = shownDialog{}
	case *dialog != d.SceneDialog:
		*d = shownDialog{SceneDialog: *dialog, line: []rune(dialog.Value)}
	}
}

func (d *shownDialog) wantsFile() bool { return strings.HasPrefix(d.Kind, "file") }

// text puts h5i's own words first, where the page's cannot push them out of sight.
func (d *shownDialog) text() string {
	const keys = "Enter accepts, Escape cancels. "
	typed, message := safetext.Line(string(d.line)), safetext.Line(d.Message)
	switch {
	case d.wantsFile():
		return keys + d.problem + "File to attach: " + typed
	case d.Kind == "prompt":
		return keys + "The page asks: " + safetext.Clip(message, 60) + " > " + typed
	}
	return keys + "The page says: " + message
}

// take edits the line, or returns the answer that a key gives.
func (d *shownDialog) take(input broker.Input) broker.Input {
	switch {
	case input.Kind == "paste" || len([]rune(input.Text)) == 1:
		d.line = append(d.line, []rune(input.Text)...)
	case input.Text == "Backspace":
		d.line = d.line[:max(0, len(d.line)-1)]
	case input.Text == "Escape":
		return broker.Input{Kind: "dismiss", Count: d.ID}
	case input.Text == "Enter" && !d.wantsFile():
		return broker.Input{Kind: "accept", Count: d.ID, Text: string(d.line)}
	case input.Text == "Enter":
		file, err := readAttached(strings.TrimSpace(string(d.line)))
		if err == nil {
			return broker.Input{Kind: "attach", Files: &[]broker.AttachedFile{file}}
		}
		d.problem = safetext.Line(err.Error()) + ". "
	}
	return broker.Input{}
}

func readAttached(path string) (broker.AttachedFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return broker.AttachedFile{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxAttached {
		return broker.AttachedFile{}, fmt.Errorf("that is not a file of at most %d MB", maxAttached>>20)
	}
	data, err := os.ReadFile(path)
	kind := mime.TypeByExtension(filepath.Ext(path))
	return broker.AttachedFile{Name: info.Name(), Type: kind, Modified: info.ModTime().UnixMilli(), Data: data}, err
}

// throughDialog gives a key to the dialog, if one is open, and returns what is then to be sent.
func (s *screen) throughDialog(input broker.Input) broker.Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dialog.ID == 0 || input.Kind != "key" && input.Kind != "paste" {
		return input
	}
	defer s.drawDialog(s.file)
	return s.dialog.take(input)
}

// drawDialog takes the line of the notes.
func (s *screen) drawDialog(out io.Writer) {
	if s.dialog.ID != 0 {
		writeLine(out, headerRows+s.rows+1, "1;7", s.dialog.text())
	}
}
