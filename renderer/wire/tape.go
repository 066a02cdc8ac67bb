package wire

import "time"

// Tape is all that one Call took from chance and from time. With it, the same responses lead to the same Reply.
type Tape struct {
	Budget time.Duration
	Seed   []byte // of its random numbers
	Began  int64  // in microseconds since 1970

	// Each is a list of pairs: microseconds since the value before, and how many times the new value was read.
	Clock, PageClock []int64

	// Arrivals has four numbers for each thing that the page was handed: how many times it had found
	// nothing since the one before, the request's ID, an ArrivalKind, and the size of a piece.
	Arrivals []int64
}

// The kinds of arrival on a Tape.
const (
	ResponseArrived = iota
	HoldArrived
	PieceArrived
	LastPieceArrived
)
