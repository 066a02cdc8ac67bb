package forum

import (
	"bytes"
	"slices"
	"strings"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/box/internal/scrub"
)

// Draft is all that a sender has a say in. It has no place for who that is.
type Draft struct {
	Thread string `json:"thread"`
	Kind   Kind   `json:"kind"`
	Text   string `json:"text"`
	Patch  []byte `json:"patch,omitempty"`
}

func (r Role) may(kind Kind) bool {
	switch r {
	case Worker:
		return slices.Contains([]Kind{Message, Claim, Release}, kind)
	case Reviewer:
		return slices.Contains([]Kind{Message, Approve, Reject}, kind)
	case Host:
		return slices.Contains([]Kind{Message, Approve, Reject, Release, Closed}, kind)
	default:
		return false
	}
}

// prepare checks a draft and scrubs it. A refusal quotes nothing of the draft, since it is kept.
func (d Draft) prepare(t Thread, stamp Stamp, secrets []string) (post Post, patch []byte, refusal *box.Error) {
	refuse := func(format string, values ...any) (Post, []byte, *box.Error) {
		return Post{}, nil, box.Errorf(box.Refused, format, values...)
	}
	text := strings.TrimRight(clean(d.Text), " \t\n")
	switch holder := t.ClaimedBy; {
	case t.Closed:
		return refuse("thread %s is closed", t.ID)
	case stamp.Role == Observer:
		return refuse("an observer only reads")
	case !stamp.Role.may(d.Kind):
		return refuse("a %s cannot do that: workers claim, reviewers approve and reject, and the host does the rest", stamp.Role)
	case len(t.Posts) >= maxPosts && d.Kind != Closed:
		return refuse("a thread holds %d posts; the host can open another", maxPosts)
	case d.Kind == Claim && holder != nil:
		return refuse("%s has already claimed this thread", holder.Sender)
	case d.Kind == Release && (holder == nil || holder.BoxID != stamp.BoxID && stamp.Role != Host):
		return refuse("%s holds no claim on this thread", stamp.Sender)
	case d.Kind == Message && text == "" && len(d.Patch) == 0:
		return refuse("the post is empty")
	case bytes.IndexByte(d.Patch, 0) >= 0 || bytes.Contains(d.Patch, []byte("\nGIT binary patch")):
		return refuse("the patch is binary or UTF-16, which cannot be checked for credentials; attach plain git diff output")
	}
	post, inPatch := Post{Kind: d.Kind, Stamp: stamp}, 0
	diff := string(bytes.TrimPrefix(d.Patch, []byte("\ufeff")))
	if len(text) <= MaxText && len(diff) <= MaxPatch { // masks may lengthen them, so the limits are checked after
		text, post.Scrubbed = scrub.Text(text, secrets)
		diff, inPatch = scrub.Text(diff, secrets)
	}
	if inPatch > 0 {
		diff = disarm(diff)
	}
	if len(text) > MaxText || len(diff) > MaxPatch {
		return refuse("%s", tooLarge)
	}
	post.Text, post.Scrubbed = text, post.Scrubbed+inPatch
	return post, []byte(diff), nil
}

const tooLarge = "a post holds 64 KiB of text and a patch of 1 MiB; split it"
