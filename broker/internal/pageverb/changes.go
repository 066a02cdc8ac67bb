package pageverb

import (
	"strconv"
	"strings"

	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

var (
	plainChanges = present.Extent{Changes: 8, Removals: 3, Text: 160, Bytes: 2000}
	jsonChanges  = present.Extent{Changes: 40, Removals: 10, Text: 300, Bytes: 6000, Ancestors: true}
)

// tellChanges adds to the answer what an action did to the page that it stayed on.
// The action is done by now, so a lack of time or room for this is only a note.
func (t *Turn) tellChanges() error {
	if !t.Plan.Lasts() { // verify, whose report has no place for them
		return nil
	}
	err := t.showChanges()
	if failure := verb.AsError(err, verb.Internal); failure != nil && (failure.Code == verb.Timeout || failure.Code == verb.Limit) {
		t.Answer.Note("what the action changed could not be listed; take a snapshot to see the page")
		return nil
	}
	return err
}

func (t *Turn) showChanges() error {
	document := t.Page.Tab().Document()
	reply, err := t.Page.Ask(&wire.Call{Changes: &wire.Changes{Most: mostLines}})
	if err != nil || t.Page.Tab().Document() != document {
		return err
	}
	before, after := t.cleanNodes(reply.Before), t.cleanNodes(reply.Nodes)
	extent := jsonChanges
	if !t.Answer.IsJSON() {
		extent = plainChanges
		before = present.WithoutTheObvious(before, after, t.Answer.TargetRef())
	}
	changes, omitted := present.Digest(present.Delta(before, after), extent)
	if err := t.giveRefs(changes, reply.NextRef); err != nil {
		return err
	}
	t.Answer.ShowChanges(changes, omitted, t.origin())
	return nil
}

// giveRefs replaces the provisional refs of nodes. So only what is shown uses up a number.
func (t *Turn) giveRefs(nodes []present.Node, firstProvisional int) error {
	var unnamed []*present.Node
	var provisional []int
	for i, node := range nodes {
		number, _ := strconv.Atoi(strings.TrimPrefix(node.Ref, "e"))
		if node.Ref == "" || number < firstProvisional {
			continue
		}
		nodes[i].Ref = ""
		if node.Change != present.Removed {
			unnamed, provisional = append(unnamed, &nodes[i]), append(provisional, number)
		}
	}
	if len(unnamed) == 0 {
		return nil
	}
	reply, err := t.Page.Ask(&wire.Call{Changes: &wire.Changes{GiveRefs: provisional}})
	if err != nil {
		return err
	}
	for i, ref := range reply.Refs[:min(len(reply.Refs), len(unnamed))] {
		if ref > 0 {
			unnamed[i].Ref = "e" + strconv.Itoa(ref)
		}
	}
	return nil
}
