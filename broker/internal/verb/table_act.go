package verb

// The arguments of actions.
var (
	ArgTyped = Arg{Name: "text", Kind: Text, Placeholder: "TEXT", Positional: true, Required: true, mayBeEmpty: true, Private: true,
		Help: "what to type; '$H5I_SECRET_NAME', in single quotes, stands for a granted secret, and '$H5I_TOTP_NAME' for its one-time code"}
	ArgInsert  = Arg{Name: "insert", Kind: Switch, Help: "add the text at the caret, or at the end if the target has no focus"}
	ArgByKeys  = Arg{Name: "keys", Kind: Switch, Help: "press a key for every character, Enter for a line break and Tab for a tab"}
	ArgByPaste = Arg{Name: "paste", Kind: Switch, Help: "enter the text as one paste, which leaves the clipboard as it is"}
	ArgKey     = Arg{Name: "key", Kind: Text, Placeholder: "KEY", Positional: true, Required: true,
		Help: "such as Enter, Escape, ArrowDown, Shift+Tab or Control+a"}
	ArgKeyTarget = Arg{Name: "target", Kind: Text, Placeholder: "TARGET", Help: "focus this element first"}
	ArgOptions   = Arg{Name: "option", Kind: Text, Placeholder: "OPTION",
		Positional: true, Required: true, Repeated: true, mayBeEmpty: true,
		Help: "an option's label or value"}
	ArgFiles = Arg{Name: "file", Kind: Path, Placeholder: "FILE", Positional: true, Required: true, Repeated: true,
		Help: "a file under the directory in which the session was opened"}
	ArgWhere = Arg{Name: "where", Kind: Text, Placeholder: "WHERE", Positional: true, Default: "down",
		Help: "down (the default), up, left, right, top or bottom; or a TARGET to bring into view"}
	ArgPixels = Arg{Name: "pixels", Kind: Count, Placeholder: "PIXELS", Positional: true,
		Help: "how far, if not most of a screen"}
	ArgScroller = Arg{Name: "target", Kind: Text, Placeholder: "TARGET", Help: "scroll inside this element, and not the page"}
)

// The arguments of the pointer's actions.
var (
	ArgPointed = Arg{Name: ArgTarget.Name, Kind: Text, Placeholder: "TARGET", Positional: true,
		Help: ArgTarget.Help + "; or leave it out, and give a point"}
	ArgAt = Arg{Name: "at", Kind: Text, Placeholder: "X,Y",
		Help: "a point, in CSS pixels from the corner of the viewport, or of TARGET"}
	ArgDouble = Arg{Name: "double", Kind: Switch, Help: "click twice"}
	ArgButton = Arg{Name: "button", Kind: Text, Placeholder: "BUTTON", Choices: []string{"left", "right", "middle"},
		Help: "the mouse's button"}
	ArgModifiers = Arg{Name: "modifiers", Kind: Text, Placeholder: "KEYS", Repeated: true, commas: true,
		Help: "keys to hold, of Shift, Control, Alt and Meta"}
	ArgOnto = Arg{Name: "onto", Kind: Text, Placeholder: "TARGET2", Positional: true, Help: "the target to release it on"}
	ArgFrom = Arg{Name: "from", Kind: Text, Placeholder: "X,Y", Help: "start at this point of the viewport, or of TARGET"}
	ArgTo   = Arg{Name: "to", Kind: Text, Placeholder: "X,Y", Help: "end at this point of the viewport, or of TARGET2"}
	ArgBy   = Arg{Name: "by", Kind: Text, Placeholder: "DX,DY", Help: "end so many pixels to the right and down; negative is left and up"}
	ArgSize = Arg{Name: "size", Kind: Text, Placeholder: "WxH", Positional: true, Required: true,
		Help: "the window's width and height in CSS pixels, such as 375x667"}
)

func actionVerbs() []Verb {
	onTarget := func(name, summary, example string) Verb {
		return Verb{
			Name: name, Effect: Acts, Summary: summary, Args: []Arg{ArgTarget},
			Examples: []string{"h5i browser " + name + " " + example},
		}
	}
	return inGroup("Act on the page", []Arg{ArgSession, ArgTimeout},
		Verb{
			Name: "click", Effect: Acts, Summary: "Click an element, or a point", rule: needsPlace("click", ArgAt),
			Help:       "It fails if no pointer could get there. A middle click on a link, or one with Control, opens a new tab.",
			Examples:   []string{"h5i browser click @e1", "h5i browser click h1 --double", "h5i browser click --at 120,70 --button right"},
			SuggestFor: []string{"dblclick", "tap"}, Args: []Arg{ArgPointed, ArgDouble, ArgButton, ArgModifiers, ArgAt},
		},
		Verb{
			Name: "type", Effect: Acts, Summary: "Replace the text of a field or an editor, or add to it",
			Help: "What is typed is never written to the receipt. Put -- before text that starts with a dash.",
			Examples: []string{"h5i browser type @e2 'serde json'", "h5i browser type @e2 ' derive' --insert",
				"h5i browser type '#password' '$H5I_SECRET_PASS'"},
			SuggestFor: []string{"fill", "input"}, Args: []Arg{ArgTarget, ArgTyped, ArgInsert, ArgByKeys, ArgByPaste},
		},
		Verb{
			Name: "press", Effect: Acts, Summary: "Press a key in the focused element",
			Examples: []string{"h5i browser press Enter"}, SuggestFor: []string{"key"}, Args: []Arg{ArgKey, ArgKeyTarget},
		},
		Verb{
			Name: "select", Effect: Acts, Summary: "Choose options in a list",
			Examples: []string{"h5i browser select @e4 Green"}, Args: []Arg{ArgTarget, ArgOptions},
		},
		onTarget("check", "Tick a checkbox or choose a radio button", "@e5"),
		onTarget("uncheck", "Clear a checkbox", "@e5"),
		onTarget("submit", "Submit a form, or the form of a field", "form"),
		Verb{
			Name: "hover", Effect: Acts, Summary: "Move the pointer over an element, or to a point", rule: needsPlace("hover", ArgAt),
			Examples: []string{"h5i browser hover @e1"}, Args: []Arg{ArgPointed, ArgAt},
		},
		Verb{
			Name: "drag", Effect: Acts, Summary: "Drag an element onto another, by a distance, or between two points", rule: checkDrag,
			Help:       "The pointer moves in steps, and the page runs between them. It moves cards and sliders, draws, and selects text.",
			Examples:   []string{"h5i browser drag h1 form", "h5i browser drag h1 --by 40,0", "h5i browser drag --from 10,20 --to 200,20"},
			SuggestFor: []string{"drop", "move"}, Args: []Arg{ArgPointed, ArgOnto, ArgFrom, ArgTo, ArgBy, ArgButton, ArgModifiers},
		},
		Verb{
			Name: "scroll", Effect: Acts, Summary: "Scroll the page, or bring an element into view", rule: checkScroll,
			Help:     "A snapshot always holds the whole page. Scroll to make a page's script load more.",
			Examples: []string{"h5i browser scroll bottom", "h5i browser scroll down 300", "h5i browser scroll @e1"},
			Args:     []Arg{ArgWhere, ArgPixels, ArgScroller, ArgAt},
		},
		Verb{
			Name: "resize", Effect: Acts, Summary: "Change the size of the window, for this page and later ones", rule: checkResize,
			Examples: []string{"h5i browser resize 375x667"}, SuggestFor: []string{"viewport"}, Args: []Arg{ArgSize},
		},
		Verb{
			Name: "upload", Effect: Acts, Summary: "Attach files to a file field, or drop them on another element",
			Help:     "No file is taken from h5i's state, from a dot-directory or dot-file, or through a link that leads out.",
			Examples: []string{"h5i browser upload @e6 report.pdf"}, Args: []Arg{ArgTarget, ArgFiles},
		},
	)
}
