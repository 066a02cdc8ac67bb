package live

import (
	"h5i.dev/h5i/broker/internal/answer"
)

// Scene is a session as a person sees it. All but Origin, Control and Holder may come from the page.
type Scene struct {
	Session string `json:"session"`
	Origin  string `json:"origin"` // as the broker committed it
	URL     string `json:"url"`
	Title   string `json:"title"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Control string `json:"control"` // agent or human
	Private bool   `json:"private"` // the agent's reads are refused too
	Holder  bool   `json:"holder"`  // this watcher's input is taken

	Choices  []string             `json:"choices"` // of the drop-down list that has the focus
	Notes    []string             `json:"notes"`
	Requests []SceneRequest       `json:"requests"` // the latest, oldest first
	Held     []answer.HeldRequest `json:"held"`

	// PNG is the viewport, if it differs from the last that this watcher was given.
	PNG   []byte `json:"png,omitempty"`
	Frame uint64 `json:"frame"` // numbers the picture
}

// SceneRequest is a request that was made or refused.
type SceneRequest struct {
	Seq     uint64 `json:"seq"`
	Method  string `json:"method"`
	URL     string `json:"url"`
	Refused bool   `json:"refused"`
	Status  int    `json:"status"`
	Reason  string `json:"reason"` // for its refusal or failure
}

// Input is one thing that a person does.
type Input struct {
	// Kind is take, login or release, for control; approve or deny;
	// back, forward or reload; or else move, down, up, click, wheel, key, paste or pick.
	Kind   string  `json:"kind"`
	X      float64 `json:"x"` // in the viewport
	Y      float64 `json:"y"`
	DeltaX float64 `json:"dx"`
	DeltaY float64 `json:"dy"`
	Count  int     `json:"count"` // of clicks, an index in Scene.Choices, or the ID of a held request
	Text   string  `json:"text"`  // a key as the press verb names it, or what is pasted

	Button    string `json:"button"`    // left, which is the default, middle or right
	Modifiers string `json:"modifiers"` // the keys that are held with the mouse, such as "Control+Shift"
}
