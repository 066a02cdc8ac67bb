package pageverb

import (
	"maps"
	"strings"

	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

func (t *Turn) takeSnapshot(allText bool) ([]present.Node, error) {
	wanted := &wire.Snapshot{Selector: t.Args.Text(verb.ArgSelector), Boxes: t.Args.On(verb.ArgBoxes), AllText: allText}
	reply, err := t.Page.Ask(&wire.Call{Snapshot: wanted})
	if err != nil {
		return nil, err
	}
	return t.cleanNodes(reply.Nodes), nil
}

func snapshot(t *Turn) error {
	nodes, err := t.takeSnapshot(false)
	if err != nil {
		return err
	}
	before := t.remember(nodes)
	comparable := before != nil
	if t.Args.On(verb.ArgInteractive) {
		before, nodes = present.Interactive(before), present.Interactive(nodes)
	}
	switch {
	case !t.Args.On(verb.ArgDelta):
	case !comparable:
		t.Answer.Note("there is no earlier snapshot of this page to compare with, so this is all of it")
	default:
		if nodes = present.Delta(before, nodes); len(nodes) == 0 {
			t.Answer.Say("Nothing has changed since the last snapshot.")
		} else {
			t.Answer.Say("Since the last snapshot: + added, ~ changed, - removed.")
		}
	}
	return t.Answer.ShowNodes(nodes, t.origin())
}

func find(t *Turn) error {
	sought := t.Args.Text(verb.ArgSought)
	if strings.TrimSpace(sought) == "" {
		return t.Verb.Usage("find needs some text to look for")
	}
	// A phrase as a snapshot shows it may have aria-hidden text in its middle.
	for _, allText := range []bool{true, false} {
		nodes, err := t.takeSnapshot(allText)
		if err != nil {
			return err
		}
		if nodes = present.Find(nodes, sought); len(nodes) > 0 {
			return t.Answer.ShowNodes(nodes, t.origin())
		}
	}
	return verb.Hint(verb.Errorf(verb.NoMatch, "the page does not show that text"), "See what it shows", t.Plan.Command("snapshot"))
}

// snapshots holds what --delta compares with.
type snapshots map[snapshotKey]baseline

type snapshotKey struct {
	tab      *tab.Tab
	document uint64
	selector string
}

// baseline keeps the earlier snapshot too, so that a delta that was cut can be continued.
type baseline struct{ earlier, latest []present.Node }

// maxBaselines bounds the parts of pages whose last snapshot is kept.
const maxBaselines = 8

// remember keeps a snapshot, and returns the one before it of the same part of
// the same document, or nil.
func (t *Turn) remember(nodes []present.Node) []present.Node {
	m, current := t.Memory, t.Page.Tab()
	maps.DeleteFunc(m.snapshots, func(key snapshotKey, _ baseline) bool { return key.tab.Document() != key.document })
	key := snapshotKey{current, current.Document(), t.Args.Text(verb.ArgSelector)}
	kept, known := m.snapshots[key]
	if m.snapshots == nil || !known && len(m.snapshots) >= maxBaselines {
		m.snapshots = snapshots{}
	}
	if t.Args.Count(verb.ArgOffset) == 0 {
		kept = baseline{kept.latest, nodes}
		m.snapshots[key] = kept
	}
	return kept.earlier
}

// cleanNodes also masks a secret that markup has spread over several nodes.
func (t *Turn) cleanNodes(sent []wire.Node) []present.Node {
	vault := t.Clean.Vault
	nodes := present.Nodes(sent, vault.Scrub)
	if !vault.HasMasks() {
		return nodes
	}
	names := make([]string, len(nodes))
	for i := range nodes {
		names[i] = nodes[i].Name
	}
	for i, name := range vault.ScrubRow(names) {
		nodes[i].Name = name
	}
	return nodes
}
