package pageverb

import (
	"maps"
	"strings"

	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

func snapshot(t *Turn) error {
	isDelta, isNew := t.Args.On(verb.ArgDelta), t.Args.Count(verb.ArgOffset) == 0
	if kept := t.baseline(); isDelta && !isNew && kept.isInRenderer && kept.earlier != nil {
		return t.showDelta(kept.earlier, kept.latest)
	}
	// A secret may lie across the edge of a change. Each line that it is spread over has some of its reach.
	const linesOfContext, reachPerLine = 8, 256
	margin := linesOfContext + t.Clean.Vault.Reach()/reachPerLine
	outline, err := t.askForOutline(wire.Snapshot{Keep: isNew, Compare: isDelta && t.baseline().isInRenderer, Margin: margin})
	if err != nil {
		return err
	}
	kept := t.baseline() // of the document that the answer is of
	switch reply := outline.reply; {
	case reply.IsComparison:
		kept = baseline{t.cleanNodes(reply.Before), t.cleanNodes(reply.Nodes), true}
		t.remember(kept)
		return t.showDelta(kept.earlier, kept.latest)
	case outline.isInParts():
		if isNew {
			t.remember(baseline{isInRenderer: true})
		}
		t.noteNoDelta(kept.isInRenderer || kept.latest != nil)
		return t.showInParts(outline)
	}
	nodes, _, err := outline.next()
	if err != nil {
		return err
	}
	wasTooLong := kept.isInRenderer
	if wasTooLong {
		kept = baseline{}
	}
	if isNew {
		kept = baseline{earlier: kept.latest, latest: nodes}
		t.remember(kept)
	}
	if isDelta && kept.earlier != nil {
		return t.showDelta(kept.earlier, nodes)
	}
	if t.noteNoDelta(wasTooLong); t.Args.On(verb.ArgInteractive) {
		nodes = present.Interactive(nodes)
	}
	return t.Answer.ShowNodes(nodes, t.origin())
}

func (t *Turn) noteNoDelta(hasEarlier bool) {
	switch {
	case !t.Args.On(verb.ArgDelta):
	case hasEarlier:
		t.Answer.Note("the page is too long, and too unlike its last snapshot, to be compared with it, so this is all of it")
	default:
		t.Answer.Note("there is no earlier snapshot of this page to compare with, so this is all of it")
	}
}

func (t *Turn) showDelta(before, after []present.Node) error {
	if t.Args.On(verb.ArgInteractive) {
		before, after = present.Interactive(before), present.Interactive(after)
	}
	nodes := present.Delta(before, after)
	if len(nodes) == 0 {
		t.Answer.Say("Nothing has changed since the last snapshot.")
	} else {
		t.Answer.Say("Since the last snapshot: + added, ~ changed, - removed.")
	}
	return t.Answer.ShowNodes(nodes, t.origin())
}

// showInParts reads a snapshot only as far as the answer goes, and keeps only what is in that.
func (t *Turn) showInParts(outline *outlineReader) error {
	writer := t.Answer.OutlineWriter(t.origin())
	var interactive present.Depths
	for {
		nodes, isLast, err := outline.next()
		if err != nil {
			return err
		}
		share := float64(outline.wanted.From-len(outline.held)) / float64(outline.lines)
		if t.Args.On(verb.ArgInteractive) {
			nodes = interactive.Interactive(nodes)
		}
		if !writer.Add(nodes, isLast) {
			return verb.Errorf(verb.Limit, "the snapshot is too long for one answer; read it in parts with --max-bytes, or narrow it with --selector")
		}
		if isLast || writer.IsFull() {
			return t.Answer.ShowOutline(writer.Outline(share))
		}
	}
}

func find(t *Turn) error {
	sought := t.Args.Text(verb.ArgSought)
	if strings.TrimSpace(sought) == "" {
		return t.Verb.Usage("find needs some text to look for")
	}
	// A phrase as a snapshot shows it may have aria-hidden text in its middle.
	for _, allText := range []bool{true, false} {
		nodes, err := t.search(sought, allText)
		if err != nil {
			return err
		}
		if len(nodes) > 0 {
			return t.Answer.ShowNodes(nodes, t.origin())
		}
	}
	return verb.Hint(verb.Errorf(verb.NoMatch, "the page does not show that text"), "See what it shows", t.Plan.Command("snapshot"))
}

func (t *Turn) search(sought string, allText bool) ([]present.Node, error) {
	outline, err := t.askForOutline(wire.Snapshot{AllText: allText})
	if err != nil {
		return nil, err
	}
	finder := present.NewFinder(sought)
	for {
		nodes, isLast, err := outline.next()
		if err != nil {
			return nil, err
		}
		if finder.Add(nodes, isLast); isLast {
			return finder.Found(), nil
		}
		if finder.Size() > mostLines {
			t.Answer.Note("the text is in so many places that the rest of the page was not searched; look for more of it, or give --selector")
			return finder.Found(), nil
		}
	}
}

// snapshots holds what --delta compares with.
type snapshots map[snapshotKey]baseline

type snapshotKey struct {
	tab      *tab.Tab
	document uint64
	selector string
}

// baseline keeps the earlier snapshot too, so that a delta that was cut can be continued.
type baseline struct {
	earlier, latest []present.Node
	// isInRenderer is for one that is too long to hold. The nodes are then those around the last differences, if any.
	isInRenderer bool
}

// maxBaselines bounds the parts of pages whose last snapshot is kept.
const maxBaselines = 8

func (t *Turn) snapshotKey() snapshotKey {
	current := t.Page.Tab()
	return snapshotKey{current, current.Document(), t.Args.Text(verb.ArgSelector)}
}

// baseline returns what is kept of the same part of the same document.
func (t *Turn) baseline() baseline { return t.Memory.snapshots[t.snapshotKey()] }

func (t *Turn) remember(kept baseline) {
	m, key := t.Memory, t.snapshotKey()
	maps.DeleteFunc(m.snapshots, func(key snapshotKey, _ baseline) bool { return key.tab.Document() != key.document })
	if _, known := m.snapshots[key]; m.snapshots == nil || !known && len(m.snapshots) >= maxBaselines {
		m.snapshots = snapshots{}
	}
	m.snapshots[key] = kept
}
