package viewer

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"h5i.dev/h5i/broker"
)

const (
	escape               = '\x1b'
	quitKey              = "\x03"
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	wheelStep            = 60
)

// readSequences cuts a terminal's input into characters, escape sequences and pastes.
func readSequences(from io.Reader) <-chan string {
	sequences, reader := make(chan string), bufio.NewReader(from)
	go func() {
		defer close(sequences)
		var sequence strings.Builder
		for {
			char, _, err := reader.ReadRune()
			if err != nil {
				return
			}
			// The Escape key is an escape that comes alone.
			if sequence.WriteRune(char); isComplete(sequence.String()) || sequence.Len() == 1 && reader.Buffered() == 0 {
				sequences <- sequence.String()
				sequence.Reset()
			}
		}
	}()
	return sequences
}

func isComplete(sequence string) bool {
	switch last := sequence[len(sequence)-1]; {
	case sequence[0] != escape:
		return true
	case strings.HasPrefix(sequence, pasteStart):
		return strings.HasSuffix(sequence, pasteEnd)
	case strings.HasPrefix(sequence, "\x1b_"):
		return strings.HasSuffix(sequence, "\x1b\\")
	case strings.HasPrefix(sequence, "\x1b["), strings.HasPrefix(sequence, "\x1bO"):
		return len(sequence) > 2 && last >= '@'
	}
	return len(sequence) > 1
}

// inputFor returns an input with no kind for what means nothing.
func (s *screen) inputFor(sequence string) broker.Input {
	if kind := map[string]string{"\x14": "take", "\x0c": "login", "\x02": "release"}[sequence]; kind != "" {
		return broker.Input{Kind: kind}
	}
	if answer, isAnswer := s.answerFor(sequence); isAnswer {
		return answer
	}
	if text, isPaste := strings.CutPrefix(sequence, pasteStart); isPaste {
		return broker.Input{Kind: "paste", Text: strings.TrimSuffix(text, pasteEnd)}
	}
	var button, column, row int
	var final rune
	if _, err := fmt.Sscanf(sequence, "\x1b[<%d;%d;%d%c", &button, &column, &row, &final); err == nil {
		return s.mouseInput(button, column, row-headerRows, final == 'm')
	}
	if key := map[string]string{
		"\r": "Enter", "\t": "Tab", "\x7f": "Backspace", "\b": "Backspace", "\x1b": "Escape", "\x01": "Control+a", "\x1b[Z": "Shift+Tab",
		"\x1b[A": "ArrowUp", "\x1b[B": "ArrowDown", "\x1b[C": "ArrowRight", "\x1b[D": "ArrowLeft", "\x1b[H": "Home", "\x1b[F": "End",
		"\x1b[3~": "Delete", "\x1b[5~": "PageUp", "\x1b[6~": "PageDown", "\x18": "Control+x", "\x16": "Control+v", "\x1a": "Control+z",
	}[strings.Replace(sequence, "\x1bO", "\x1b[", 1)]; key != "" {
		return broker.Input{Kind: "key", Text: key}
	}
	if sequence[0] >= ' ' {
		return broker.Input{Kind: "key", Text: sequence}
	}
	return broker.Input{}
}

// press is where and when a button last went down. A terminal does not count clicks.
type press struct {
	report [3]int // the button, the column and the row
	at     time.Time
	count  int
}

// mouseInput aims at the middle of a cell of the picture. code is the first number of xterm's report.
func (s *screen) mouseInput(code, column, row int, isRelease bool) (input broker.Input) {
	const moves, wheels, doubleClickTime = 32, 64, 500 * time.Millisecond
	s.mu.Lock()
	defer s.mu.Unlock()
	isOutside := column < 1 || column > s.columns || row < 1 || row > s.rows
	if s.columns == 0 || isOutside && !isRelease && code&moves == 0 { // a drag may leave the picture
		return input
	}
	input.X = (float64(column) - 0.5) * float64(s.scene.Width) / float64(s.columns)
	input.Y = (float64(row) - 0.5) * float64(s.scene.Height) / float64(s.rows)
	var held []string
	for i, name := range [...]string{"Shift", "Alt", "Control"} {
		if code&(4<<i) != 0 {
			held = append(held, name)
		}
	}
	input.Modifiers = strings.Join(held, "+")
	switch button := code & 3; {
	case code >= 2*wheels: // the buttons past the wheel's
	case code&wheels != 0:
		input.Kind = "wheel"
		input.DeltaY, input.DeltaX = [...]float64{-wheelStep, wheelStep, 0, 0}[button], [...]float64{0, 0, -wheelStep, wheelStep}[button]
	case code&moves != 0:
		input.Kind = "move"
	case isRelease:
		input.Kind, input.Button, input.Count = "up", buttonName(button), s.lastPress.count
	default:
		now := press{[3]int{button, column, row}, time.Now(), 1}
		if now.report == s.lastPress.report && now.at.Sub(s.lastPress.at) < doubleClickTime {
			now.count += s.lastPress.count
		}
		s.lastPress = now
		input.Kind, input.Button, input.Count = "down", buttonName(button), now.count
	}
	return input
}

func buttonName(button int) string { return [...]string{"left", "middle", "right", ""}[button] }
