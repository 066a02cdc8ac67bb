package session

import "h5i.dev/h5i/receipt"

// gesture is a run of a person's inputs that has one record. So the receipt cannot count the keys of a password.
type gesture struct {
	receipt.Input
	seq uint64 // 0 for none
}

// gestureOf names the gesture of an input, and reports whether the input may go on with one that has begun.
func gestureOf(input string) (kind string, goesOn bool) {
	switch input {
	case "down", "click", "pick":
		return "click", false
	case "up":
		return "click", true
	case "key", "paste":
		return "keys", true
	case "wheel":
		return "scroll", true
	case "accept", "dismiss", "attach", "drop", "back", "forward", "reload", "resize", "tab", "close-tab":
		return input, false
	}
	return "move", true
}

// recordInput returns the seq of the gesture that an input is part of. The caller has the desk.
func (s *Session) recordInput(view uint64, input string) (seq uint64, err error) {
	kind, goesOn := gestureOf(input)
	last := &s.desk.gesture
	isDrag := kind == "move" && s.desk.pressed
	s.desk.pressed = input == "down" || s.desk.pressed && input != "up"
	if last.seq != 0 && last.View == view && (isDrag || goesOn && last.Kind == kind) {
		return last.seq, nil
	}
	last.Input = receipt.Input{View: view, Kind: kind}
	last.seq, err = s.Record(last.Input)
	return last.seq, err
}
