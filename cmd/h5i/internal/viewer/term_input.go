package viewer

import (
	"bufio"
	"fmt"
	"io"
	"strings"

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
	if _, err := fmt.Sscanf(sequence, "\x1b[<%d;%d;%dM", &button, &column, &row); err == nil {
		return s.mouseInput(button, column, row-headerRows)
	}
	if key := map[string]string{
		"\r": "Enter", "\t": "Tab", "\x7f": "Backspace", "\b": "Backspace", "\x1b": "Escape", "\x01": "Control+a", "\x1b[Z": "Shift+Tab",
		"\x1b[A": "ArrowUp", "\x1b[B": "ArrowDown", "\x1b[C": "ArrowRight", "\x1b[D": "ArrowLeft", "\x1b[H": "Home", "\x1b[F": "End",
		"\x1b[3~": "Delete", "\x1b[5~": "PageUp", "\x1b[6~": "PageDown",
	}[strings.Replace(sequence, "\x1bO", "\x1b[", 1)]; key != "" {
		return broker.Input{Kind: "key", Text: key}
	}
	if sequence[0] >= ' ' {
		return broker.Input{Kind: "key", Text: sequence}
	}
	return broker.Input{}
}

// mouseInput aims at the middle of a cell of the picture.
func (s *screen) mouseInput(button, column, row int) (input broker.Input) {
	const left, wheelUp, wheelDown = 0, 64, 65
	s.mu.Lock()
	defer s.mu.Unlock()
	if column < 1 || column > s.columns || row < 1 || row > s.rows {
		return input
	}
	input.X = (float64(column) - 0.5) * float64(s.scene.Width) / float64(s.columns)
	input.Y = (float64(row) - 0.5) * float64(s.scene.Height) / float64(s.rows)
	switch button {
	case left:
		input.Kind = "click"
	case wheelUp:
		input.Kind, input.DeltaY = "wheel", -wheelStep
	case wheelDown:
		input.Kind, input.DeltaY = "wheel", wheelStep
	}
	return input
}
