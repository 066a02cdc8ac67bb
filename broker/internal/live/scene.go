package live

import (
	"time"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/receipt"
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

	Tabs     []tab.Summary        `json:"tabs"`
	Choices  []string             `json:"choices"`          // of the drop-down list that has the focus
	Dialog   *SceneDialog         `json:"dialog,omitempty"` // only for the watcher that has control
	Notes    []string             `json:"notes"`
	Requests []SceneRequest       `json:"requests"` // the latest, oldest first
	Held     []answer.HeldRequest `json:"held"`
	Outcomes []answer.Outcome     `json:"outcomes"`
	Refused  int                  `json:"refused"` // requests, in the whole session

	// PNG is the viewport, if it differs from the last that this watcher was given.
	PNG   []byte `json:"png,omitempty"`
	Frame uint64 `json:"frame"` // numbers the picture
}

// SceneDialog is a dialog or a file chooser that waits for a person.
type SceneDialog struct {
	ID      int    `json:"id"`
	Kind    string `json:"kind"`    // alert, confirm, prompt, file or files
	Message string `json:"message"` // for files, the types that are wanted
	Value   string `json:"value"`   // that a prompt offers
}

// AttachedFile is a file that a person gives to the page.
type AttachedFile struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Modified int64  `json:"modified"` // Unix milliseconds
	Data     []byte `json:"data"`
}

// SceneRequest is a request that was made or refused.
type SceneRequest struct {
	Seq     uint64 `json:"seq"`
	Method  string `json:"method"`
	URL     string `json:"url"`
	Refused bool   `json:"refused"`
	Status  int    `json:"status"`
	Reason  string `json:"reason"` // for its refusal or failure

	Time    time.Time     `json:"time"`
	Actor   receipt.Actor `json:"actor"`
	Secrets receipt.Names `json:"secrets,omitempty"` // that it carried
}

// Input is one thing that a person does.
type Input struct {
	// Kind is take, login or release, for control; approve or deny;
	// back, forward, reload or resize; tab or close-tab; accept, dismiss
	// or attach, for a dialog; or else move, down, up, click, wheel, drop, key, paste or pick.
	Kind   string  `json:"kind"`
	X      float64 `json:"x"` // in the viewport
	Y      float64 `json:"y"`
	DeltaX float64 `json:"dx"`
	DeltaY float64 `json:"dy"`
	Count  int     `json:"count"` // of clicks, an index in Scene.Choices, or the ID of a held request or a dialog
	Text   string  `json:"text"`  // a key as the press verb names it, what is pasted, a prompt's answer, a tab, or WxH

	Button    string `json:"button"`    // left, which is the default, middle or right
	Modifiers string `json:"modifiers"` // the keys that are held with the mouse, such as "Control+Shift"

	Files *[]AttachedFile `json:"files,omitempty"` // for attach and drop
}
