// Package style holds computed values. It imports nothing of the engine, so
// that a DOM node can carry its style.
package style

// Display is the computed display type.
type Display uint8

// The display types.
const (
	Inline Display = iota
	None
	Contents
	Block
	FlowRoot
	InlineBlock
	ListItem
	Flex
	InlineFlex
	Grid
	InlineGrid
	Table
	InlineTable
	TableCaption
	TableRowGroup
	TableHeaderGroup
	TableFooterGroup
	TableRow
	TableCell
	TableColumnGroup
	TableColumn
)

// IsInlineLevel reports whether a box of this type sits in a line of text.
func (d Display) IsInlineLevel() bool {
	return d == Inline || d == InlineBlock || d == InlineFlex || d == InlineGrid || d == InlineTable
}

// Blockified returns the type that a floated, positioned, flex or grid item gets.
func (d Display) Blockified() Display {
	switch d {
	case None, Contents, FlowRoot, ListItem, Flex, Grid, Table:
		return d
	case InlineFlex:
		return Flex
	case InlineGrid:
		return Grid
	case InlineTable:
		return Table
	}
	return Block
}

// String returns the type's keyword.
func (d Display) String() string {
	return [...]string{"inline", "none", "contents", "block", "flow-root", "inline-block", "list-item", "flex",
		"inline-flex", "grid", "inline-grid", "table", "inline-table", "table-caption", "table-row-group",
		"table-header-group", "table-footer-group", "table-row", "table-cell", "table-column-group", "table-column"}[d]
}

// WhiteSpace is the computed white-space-collapse.
type WhiteSpace uint8

// The ways to treat white space.
const (
	Collapse WhiteSpace = iota
	Preserve
	PreserveBreaks
)

// TextTransform is the computed text-transform.
type TextTransform uint8

// The changes of case.
const (
	AsWritten TextTransform = iota
	Uppercase
	Lowercase
	Capitalize
)

// Pseudo names a pseudo-element.
type Pseudo uint8

// The pseudo-elements.
const (
	NoPseudo Pseudo = iota
	Before
	After
	Marker
	Placeholder
	Backdrop
)

// Computed holds the properties that decide what is visible and what text a
// page shows, which is all that a plain read computes.
type Computed struct {
	Display       Display // after blockification
	Invisible     bool    // visibility is hidden or collapse
	SkipsContents bool    // content-visibility is hidden
	WhiteSpace    WhiteSpace
	TextTransform TextTransform

	// For a pseudo-element, the text of its content property, with attr(),
	// counters and quotes resolved, and the alternative text after a slash.
	Content    string
	AltText    string
	HasAltText bool
}

// Cache is where the cascade and layout keep their results for one node.
type Cache struct {
	Computed *Computed
	Checked  uint32 // the generation of the document's styles in which Computed was last found to hold
	Record   uint32 // the node's place among the records of layout
}

// Marks is what the cascade notes on a node, so that a change outdates no more than it must.
type Marks uint8

// The marks. Those about counting are on the parent of the siblings that a selector has looked along.
const (
	Outdated        Marks = 1 << iota // its rules must be matched again
	CountedForward                    // a child's style depends on all the siblings before it
	CountedBackward                   // or on all those after it
	SearchedByType                    // or on the nearest of its own type
	ReadsAttributes                   // its generated content has attr()
	LacksBefore
	LacksAfter
	Numbered // it or something in it has a part in the counters
)

// NameSet is a Bloom filter of the hashes of names, which rules out most
// selectors without a walk up the tree.
type NameSet [4]uint64

// Add adds a hash.
func (s *NameSet) Add(hash uint32) {
	hash ^= hash >> 16
	s[hash>>6&3] |= 1 << (hash & 63)
}

// Covers reports whether s may have all that other has.
func (s *NameSet) Covers(other *NameSet) bool {
	return other[0]&^s[0]|other[1]&^s[1]|other[2]&^s[2]|other[3]&^s[3] == 0
}
