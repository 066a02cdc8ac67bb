package present

import (
	"strings"
	"unicode/utf8"
)

// Window is the part of a text that one answer shows, in bytes.
type Window struct{ Start, End int }

// Cut returns the window of at most limit bytes from offset; 0 is no limit. It
// ends with a line, or if not even one fits, with a word or a character. It is
// empty only at the end of the text, so a reader who follows End always gets there.
func Cut(text string, offset, limit int) Window {
	start := runeStart(text, min(offset, len(text)))
	if limit == 0 || len(text)-start <= limit {
		return Window{start, len(text)}
	}
	if at := strings.LastIndexByte(text[start:start+limit], '\n'); at >= 0 {
		return Window{start, start + at + 1}
	}
	if at := strings.LastIndexByte(text[start:start+limit], ' '); at > limit/2 {
		return Window{start, start + at + 1}
	}
	_, first := utf8.DecodeRuneInString(text[start:])
	return Window{start, max(runeStart(text, start+limit), start+first)}
}

func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// Fit is Cut for a window whose whole answer must also fit in some room; 0 is no bound.
// size makes the answer for a window and returns its size. Its last call is for the window that is chosen.
func Fit(text string, offset, limit, room int, size func(Window) int) {
	const least = 200
	if room > 0 && (limit == 0 || limit > room) {
		limit = room
	}
	for {
		window := Cut(text, offset, limit)
		shown, total := window.End-window.Start, size(window)
		if room == 0 || total <= room || min(limit, shown) <= least {
			return
		}
		limit = max(least, shown*room/total-shown/100-1)
	}
}
