package operate

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker"
)

// buckets are the upper bounds of the histogram of verbs' times.
var buckets = [...]time.Duration{
	10 * time.Millisecond, 30 * time.Millisecond, 100 * time.Millisecond, 300 * time.Millisecond,
	time.Second, 3 * time.Second, 10 * time.Second, 30 * time.Second,
}

// metrics has labels only from the verb table and the error codes, so their number is bounded and they need no escaping.
type metrics struct {
	version string

	mu     sync.Mutex
	verbs  map[string]int64 // by their labels
	within [len(buckets)]int64
	all    int64
	took   time.Duration
}

func outcomeOf(served broker.Served) string { return cmp.Or(served.Code, "ok") }

func (m *metrics) count(served broker.Served) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.verbs == nil {
		m.verbs = map[string]int64{}
	}
	m.verbs[fmt.Sprintf("verb=%q,outcome=%q", cmp.Or(served.Verb, "unknown"), outcomeOf(served))]++
	for i, bound := range buckets {
		if served.Took <= bound {
			m.within[i]++
		}
	}
	m.all++
	m.took += served.Took
}

// text is in Prometheus's text format 0.0.4.
func (m *metrics) text(load broker.Load) (out []byte) {
	describe := func(name, kind, help string) {
		out = fmt.Appendf(out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	}
	single := func(name, kind, help string, value int64) {
		describe(name, kind, help)
		out = fmt.Appendln(out, name, value)
	}
	describe("h5i_build_info", "gauge", "The version that is running.")
	out = fmt.Appendf(out, "h5i_build_info{version=%q} 1\n", m.version)
	single("h5i_sessions", "gauge", "Sessions that are live.", int64(load.Sessions))
	single("h5i_approvals_waiting", "gauge", "Requests and questions that wait for a person.", int64(load.Waiting))
	single("h5i_requests_sent_total", "counter", "Requests that were allowed, and not answered from a cache.", load.Sent)
	single("h5i_requests_refused_total", "counter", "Requests that were refused.", load.Refused)
	if size, isKnown := privateMemory(append(load.Brokers, os.Getpid())); isKnown {
		single("h5i_memory_bytes", "gauge", "Private resident memory of the server, its brokers and their renderers.", size)
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	describe("h5i_verbs_total", "counter", "Verbs, by their outcome: ok or an error code.")
	for _, labels := range slices.Sorted(maps.Keys(m.verbs)) {
		out = fmt.Appendf(out, "h5i_verbs_total{%s} %d\n", labels, m.verbs[labels])
	}
	describe("h5i_verb_duration_seconds", "histogram", "How long verbs took.")
	for i, bound := range buckets {
		out = fmt.Appendf(out, "h5i_verb_duration_seconds_bucket{le=\"%g\"} %d\n", bound.Seconds(), m.within[i])
	}
	out = fmt.Appendf(out, "h5i_verb_duration_seconds_bucket{le=\"+Inf\"} %d\n", m.all)
	return fmt.Appendf(out, "h5i_verb_duration_seconds_sum %g\nh5i_verb_duration_seconds_count %d\n", m.took.Seconds(), m.all)
}
