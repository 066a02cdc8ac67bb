package verb

// The arguments of screenshot.
var (
	ArgSubject = Arg{Name: "target", Kind: Text, Placeholder: "TARGET", Positional: true, Help: "only this element"}
	ArgOut     = Arg{Name: "out", Kind: Path, Placeholder: "FILE", Help: "where to write the PNG, if not in the session's folder"}
	ArgFull    = Arg{Name: "full", Kind: Switch, Help: "the whole page, and not only the viewport"}
	ArgRefs    = Arg{Name: "refs", Kind: Switch, Help: "outline what can be acted on, and label it with its ref"}
)

func pictureVerbs() []Verb {
	return inGroup("Read the page", []Arg{ArgSession, ArgTimeout},
		Verb{
			Name: "screenshot", Effect: Reads, Summary: "Save a picture of the page",
			Help: `It fetches the page's images and fonts, under the session's policy. A field that
was filled from a secret is masked, and other text that shows one is blacked out.`,
			Examples: []string{"h5i browser screenshot --out page.png", "h5i browser screenshot --full --refs --out page.png",
				"h5i browser screenshot h1 --out heading.png"},
			Args: []Arg{ArgSubject, ArgOut, ArgFull, ArgRefs},
		},
	)
}
