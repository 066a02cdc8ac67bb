package client

import (
	"fmt"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/verb"
)

const (
	// closingRoom is kept for a batch's first failure and its last lines.
	closingRoom = 3000
	// briefRoom is what a step takes whose answer is left out.
	briefRoom = 36
	// actionRoom is what most answers take that have no text to cut.
	actionRoom = 600
	// leastRoom is the least in which a step is asked to answer.
	leastRoom = 1500
)

// batchRoom shares a batch's room among its steps. Every step runs, whether or not its answer fits.
type batchRoom struct {
	bounded         bool
	left            int
	readers, others int // the steps that are yet to run: those with a text to cut, and the rest
	omitted         int
}

func newBatchRoom(room int, steps []verb.Command) *batchRoom {
	r := &batchRoom{bounded: room > 0, left: room - min(closingRoom, room/4)}
	for _, step := range steps {
		r.count(step, 1)
	}
	return r
}

func (r *batchRoom) count(step verb.Command, by int) {
	if isReader(step) {
		r.readers += by
	} else {
		r.others += by
	}
}

func isReader(step verb.Command) bool {
	row, _ := verb.Find(step.Verb) // it has been parsed
	_, cuts := row.Arg(verb.ArgMaxBytes.Name)
	return cuts
}

// spare is what may be spent now, if each later step is to have a brief line.
func (r *batchRoom) spare() int { return r.left - briefRoom*(r.readers+r.others) }

// share returns the room of the next step, or 0 for no bound.
func (r *batchRoom) share(step verb.Command) int {
	r.count(step, -1)
	switch {
	case !r.bounded || verb.Values(step.Args).Has(verb.ArgMaxBytes):
		return 0
	case isReader(step):
		forReaders := r.spare() - min(actionRoom*r.others, r.spare()/2)
		return max(forReaders/(r.readers+1), leastRoom)
	}
	return max(r.spare()/(2*r.readers+r.others+1), leastRoom)
}

// admits takes room for a step's answer, or reports that it must be left out.
func (r *batchRoom) admits(step verb.Command, size int, isFirstFailure bool) bool {
	if step.Room == 0 {
		return true
	}
	spare := r.spare()
	if !isReader(step) && r.readers > 0 { // a batch is mostly run for what it reads
		spare -= 2 * leastRoom
	}
	if size > spare && !isFirstFailure {
		r.left -= briefRoom
		r.omitted++
		return false
	}
	r.left -= size
	return true
}

// brief stands for an answer that is left out.
func brief(failure *verb.Error, asJSON bool) []byte {
	switch {
	case asJSON:
		return fmt.Appendf(nil, `{"ok":%t,"truncated":true}`, failure == nil)
	case failure != nil:
		return []byte(failure.Code + "\n")
	}
	return []byte("ok\n")
}

func (r *batchRoom) notes() []string {
	if r.omitted == 0 {
		return nil
	}
	return []string{"there was no room for the answers of " + phrase.Counted(r.omitted, "step", "steps") + ", which did run. " +
		"Do not run the batch again: read the page and its requests now, and next time use fewer steps or --max-bytes 0"}
}
