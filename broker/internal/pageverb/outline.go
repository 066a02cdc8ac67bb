package pageverb

import (
	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// mostLines is the longest snapshot that the broker holds. A longer one stays in the renderer, and is read in parts.
const mostLines = 50_000

// outlineReader takes a snapshot from the renderer, as far as it is needed, and cleans it.
type outlineReader struct {
	turn   *Turn
	wanted wire.Snapshot
	reply  *wire.Reply // the latest, until it has been read
	lines  int         // in the whole snapshot

	depths  present.Depths
	secrets *secret.Stream // nil if there are none
	held    []present.Node // that a secret may run on from
}

// askForOutline has the renderer take a snapshot of what the verb's --selector names.
func (t *Turn) askForOutline(wanted wire.Snapshot) (*outlineReader, error) {
	wanted.Selector, wanted.Boxes, wanted.Most = t.Args.Text(verb.ArgSelector), t.Args.On(verb.ArgBoxes), mostLines
	reply, err := t.Page.Ask(&wire.Call{Snapshot: &wanted})
	if err != nil {
		return nil, err
	}
	r := &outlineReader{turn: t, wanted: wanted, reply: reply, lines: max(reply.Whole, len(reply.Nodes))}
	if t.Clean.Vault.HasMasks() {
		r.secrets = t.Clean.Vault.Stream()
	}
	return r, nil
}

// isInParts reports, before anything has been read, whether the first reply lacks some of the snapshot.
func (r *outlineReader) isInParts() bool { return len(r.reply.Nodes) < r.lines }

// next returns the next nodes, which may be none, and whether they are the last.
func (r *outlineReader) next() (nodes []present.Node, isLast bool, err error) {
	if r.reply == nil {
		if r.reply, err = r.turn.Page.Ask(&wire.Call{Snapshot: &r.wanted}); err != nil {
			return nil, false, err
		}
	}
	sent := r.reply.Nodes
	r.reply = nil
	r.wanted.From += len(sent)
	isLast = r.wanted.From >= r.lines || len(sent) == 0
	nodes = r.depths.Nodes(sent, r.turn.Clean.Vault.Scrub)
	if r.secrets == nil {
		return nodes, isLast, nil
	}
	scrubbed := r.secrets.Add(namesOf(nodes), isLast)
	r.held = append(r.held, nodes...)
	nodes, r.held = r.held[:len(scrubbed):len(scrubbed)], r.held[len(scrubbed):]
	for i, name := range scrubbed {
		nodes[i].Name = name
	}
	return nodes, isLast, nil
}

func namesOf(nodes []present.Node) []string {
	names := make([]string, len(nodes))
	for i := range nodes {
		names[i] = nodes[i].Name
	}
	return names
}

// cleanNodes also masks a secret that markup has spread over several nodes.
func (t *Turn) cleanNodes(sent []wire.Node) []present.Node {
	vault := t.Clean.Vault
	nodes := present.Nodes(sent, vault.Scrub)
	if vault.HasMasks() {
		for i, name := range vault.ScrubRow(namesOf(nodes)) {
			nodes[i].Name = name
		}
	}
	return nodes
}
