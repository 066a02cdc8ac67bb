package recording

import (
	"math"
	"slices"
	"sync"
	"time"
)

// Player answers requests from a recording. It is safe for concurrent use.
type Player struct {
	*Recording
	// IsLive is true if anyone may give verbs, and not only the recording.
	IsLive bool
	// Unmask puts a stand-in for each secret where one was scrubbed.
	Unmask func(string) string

	all   []*Played // in the receipt's order
	byURL map[string][]*Played

	mu      sync.Mutex
	turn    Turn
	cause   uint64        // the seq that the present verb has in the recording
	changed chan struct{} // closed at each change of the turn, or of an exchange's state
	lacked  []string
}

// Played is a recorded exchange.
type Played struct {
	Exchange
	Seq uint64

	player *Player
	state  state
	newSeq uint64

	isOverdue bool // it was waited for in vain
}

type state int

const (
	unasked state = iota
	asked
	decided
	ended
)

// NewPlayer reads a recording's exchanges, but not yet their bodies.
func NewPlayer(r *Recording, isLive bool, unmask func(string) string) (*Player, error) {
	p := &Player{Recording: r, IsLive: isLive, Unmask: unmask, byURL: map[string][]*Played{}, changed: make(chan struct{})}
	if isLive {
		p.turn, p.cause = math.MaxInt64, math.MaxUint64
	}
	for _, event := range r.Events {
		if event.Request == nil {
			continue
		}
		exchange, err := Decode[Exchange](r, event.Seq, ExchangePart)
		if err != nil {
			return nil, err
		}
		if exchange != nil {
			played := &Played{Exchange: *exchange, Seq: event.Seq, player: p}
			p.all = append(p.all, played)
			p.byURL[played.URL] = append(p.byURL[played.URL], played)
		}
	}
	return p, nil
}

// Journal returns one that plays the calls of a run, which began at some time.
func (p *Player) Journal(run Run, began time.Time) *Journal {
	return &Journal{playing: true, rewrite: p.Unmask, began: began, calls: run.Calls}
}

// Claim returns the exchange that answers a request, or nil. Like requests get their answers in the recorded order.
func (p *Player) Claim(request Request) *Played {
	p.mu.Lock()
	defer p.mu.Unlock()
	var best *Played
	bestRank := 0
	for _, played := range p.byURL[request.URL] {
		// Once a live session has had them all, the last one stands.
		if rank := p.rank(played, request); rank > bestRank || rank == bestRank && rank == askedBefore {
			best, bestRank = played, rank
		}
	}
	if best == nil {
		p.noteLack(request.Method + " " + request.URL)
		return nil
	}
	best.state = asked
	return best
}

const askedBefore = 1

// rank says how well an exchange fits a request. It is 0 if not at all.
func (p *Player) rank(played *Played, request Request) int {
	isSame, isNew := played.SentKey == request.SentKey || played.SentWithheld, played.state == unasked
	switch {
	case played.Method != request.Method:
		return 0
	case p.IsLive && (!isSame || played.Retried || played.HeldBack): // the answer to another body would be untrue
		return 0
	case p.IsLive && played.Failure != nil && played.Failure.Abandoned && played.Head == nil:
		return 0
	case p.IsLive && !isNew:
		return askedBefore
	case !isNew || played.Cause > p.cause:
		return 0
	}
	// A replayed body can still differ, by a stand-in or a key that the page made.
	rank := askedBefore + 1
	if played.ID == request.ID && !p.IsLive {
		rank += 4
	}
	if isSame {
		rank += 2
	}
	if played.Cause == p.cause {
		rank++
	}
	return rank
}

func (p *Player) noteLack(request string) {
	const most = 100
	if len(p.lacked) < most && !slices.Contains(p.lacked, request) {
		p.lacked = append(p.lacked, request)
	}
}

// Lacked returns the first requests that the recording had no answer to.
func (p *Player) Lacked() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.lacked)
}

// IsPreflighted reports whether the next request for a URL had a preflight. That went by the age of the last one.
func (p *Player) IsPreflighted(method, url string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, played := range p.byURL[url] {
		if played.state == unasked && (played.Method == method || played.Method == "OPTIONS") {
			return played.Method == "OPTIONS"
		}
	}
	return false
}

// SeqOf returns the seq that a request of the recording has now, or 0.
func (p *Player) SeqOf(recorded uint64) uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.all, func(played *Played) bool { return played.Seq == recorded }); i >= 0 {
		return p.all[i].newSeq
	}
	return 0
}
