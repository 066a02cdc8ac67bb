package cssvalue

import (
	"strings"
	"sync"
)

// unmodelledInitials are the initial values of properties that change nothing here, and that scripts compare with.
const unmodelledInitials = `
none: perspective resize scroll-snap-type scroll-snap-align border-image-source counter-increment counter-reset counter-set
none: offset-path shape-outside view-transition-name anchor-name contain-intrinsic-width contain-intrinsic-height vector-effect
none: marker-start marker-mid marker-end text-combine-upright text-emphasis-style column-rule-style scroll-timeline-name
auto: user-select -webkit-user-select scroll-behavior overscroll-behavior-x overscroll-behavior-y overflow-anchor
auto: scrollbar-width scrollbar-gutter scrollbar-color break-before break-after text-rendering shape-rendering quotes
auto: font-kerning font-optical-sizing text-size-adjust text-underline-position text-decoration-skip-ink
normal: color-scheme font-feature-settings font-variation-settings font-variant-caps font-variant-ligatures font-variant-numeric
normal: background-blend-mode paint-order scroll-snap-stop
visible: content-visibility
1: zoom flood-opacity border-image-width
2: orphans widows`

// UnmodelledInitial returns the initial value of a property that Style has no value for, or "".
func UnmodelledInitial(name string) string { return unmodelled()[name] }

var unmodelled = sync.OnceValue(func() map[string]string {
	initials := map[string]string{}
	for line := range strings.Lines(unmodelledInitials) {
		value, names, _ := strings.Cut(line, ":")
		for name := range strings.FieldsSeq(names) {
			initials[name] = value
		}
	}
	return initials
})
