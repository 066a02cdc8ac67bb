package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/box/forum"
	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// forumSide is the forum as the host has it, or as a box does.
type forumSide interface {
	Threads() ([]forum.Thread, error)
	Patch(forum.Post) ([]byte, error)
	Post(forum.Draft) (forum.Post, error)
}

func openForum() (forumSide, error) {
	if seat := forum.Inside(); seat != nil {
		return seat, nil
	}
	return hostForum()
}

func onForum(command *cobra.Command, run func(*cobra.Command, forumSide, []forum.Thread, []string) error) *cobra.Command {
	command.RunE = func(command *cobra.Command, words []string) error {
		side, err := openForum()
		if err != nil {
			return err
		}
		threads, err := side.Threads()
		if err != nil {
			return err
		}
		return run(command, side, threads, words)
	}
	return command
}

type threadList struct {
	Threads   []forum.Thread `json:"threads"`
	Untrusted bool           `json:"untrusted"`
}

func listOf(threads []forum.Thread) threadList {
	threads = slices.Clone(threads)
	for i := range threads {
		threads[i].Posts = nil
	}
	return threadList{threads, true}
}

func threadLines(threads []forum.Thread) string {
	if len(threads) == 0 {
		return "No threads. Open one: h5i forum create TITLE --ceiling PROFILE\n"
	}
	var lines strings.Builder
	for _, t := range threads {
		state := "open"
		if t.Closed {
			state = "closed"
		} else if t.ClaimedBy != nil {
			if state = "claimed by " + t.ClaimedBy.Sender; t.ClaimRemote {
				state += ", says machine " + t.ClaimedBy.Machine
			}
		}
		if t.Remote {
			state += ", from another machine"
		}
		fmt.Fprintf(&lines, "%s  %s, posts: %d, ceiling %s  %s\n", t.ID, state, len(t.Posts), t.Ceiling, t.Title)
	}
	return safetext.Fence("forum", lines.String())
}

// postLines sets the host's stamp on a line of its own, above the sender's words.
func postLines(post forum.Post) string {
	s, voucher := post.Stamp, "stamped by this host"
	if post.Remote {
		voucher = "UNVERIFIED, the claim of machine " + s.Machine
	}
	text := fmt.Sprintf("%s %s %s: %s (%s", post.ID, s.Time.Local().Format(time.DateTime), post.Kind, s.Sender, s.Role)
	if s.BoxID != "" {
		text += fmt.Sprintf(", box %s %s, policy %.19s", s.Box, s.BoxID, s.PolicyDigest)
	}
	text += ") [" + voucher + "]\n"
	if post.Text != "" {
		text += safetext.Fence("forum:"+s.Sender, post.Text)
	}
	if post.Patch != "" {
		text += "patch: h5i forum patch " + post.ID + " --out FILE\n"
	}
	return text + scrubNote(post)
}

func scrubNote(post forum.Post) string {
	if post.Scrubbed == 0 {
		return ""
	}
	return fmt.Sprintf("note: credentials scrubbed: %d\n", post.Scrubbed)
}

func answerPosts(command *cobra.Command, side forumSide, posts []forum.Post, header string) error {
	var plain strings.Builder
	for _, post := range posts {
		plain.WriteString(postLines(post))
	}
	err := answerObject(command, struct {
		Posts     []forum.Post `json:"posts"`
		Untrusted bool         `json:"untrusted"`
	}{posts, true}, header+plain.String())
	if seat, inBox := side.(*forum.Seat); inBox && err == nil {
		return seat.MarkSeen(posts)
	}
	return err
}

func forumListCommand() *cobra.Command {
	return onForum(&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the threads", Args: cobra.NoArgs, Example: "  h5i forum list"},
		func(command *cobra.Command, _ forumSide, threads []forum.Thread, _ []string) error {
			return answerObject(command, listOf(threads), threadLines(threads))
		})
}

func forumReadCommand() *cobra.Command {
	var last uint
	command := onForum(&cobra.Command{
		Use: "read [THREAD]", Short: "Print a thread's posts", Args: cobra.MaximumNArgs(1), SuggestFor: []string{"show"},
		Long: "Each post is the host's stamp, and then the sender's words, fenced as untrusted.", Example: "  h5i forum read --last 5",
	}, func(command *cobra.Command, side forumSide, threads []forum.Thread, words []string) error {
		t, err := forum.Find(threads, firstWord(words))
		if err != nil {
			return err
		}
		header := ""
		if last > 0 && uint(len(t.Posts)) > last {
			skipped := len(t.Posts) - int(last)
			header, t.Posts = fmt.Sprintf("note: earlier posts left out: %d\n", skipped), t.Posts[skipped:]
		}
		return answerPosts(command, side, t.Posts, header)
	})
	command.Flags().UintVar(&last, "last", 0, "only the last `N` posts")
	return command
}

func forumPatchCommand() *cobra.Command {
	var out string
	command := onForum(&cobra.Command{
		Use: "patch POST", Short: "Print or save the patch of a post", Args: cobra.ExactArgs(1),
		Long: "A patch is never applied for you.", Example: "  h5i forum patch 3fa9c2d1 --out /tmp/fix.patch",
	}, func(command *cobra.Command, side forumSide, threads []forum.Thread, words []string) error {
		var found []forum.Post
		for _, t := range threads {
			found = append(found, slices.DeleteFunc(t.Posts, func(p forum.Post) bool { return !strings.HasPrefix(p.ID, strings.ToLower(words[0])) })...)
		}
		if len(found) != 1 {
			return broker.Errorf(broker.Usage, "%d posts have an id that starts with %.40q; take one from: h5i forum read", len(found), words[0])
		}
		patch, err := side.Patch(found[0])
		if err != nil {
			return err
		} else if out == "" {
			return answerObject(command, struct {
				Patch     string `json:"patch"`
				Untrusted bool   `json:"untrusted"`
				Altered   bool   `json:"altered,omitempty"`
			}{string(patch), true, forum.Altered(patch)}, safetext.Fence("forum:"+found[0].Stamp.Sender, string(patch)))
		} else if err := os.WriteFile(out, patch, 0o644); err != nil {
			return err
		}
		advice := "It is untrusted: read it before you apply it."
		if forum.Altered(patch) {
			advice = "Scrubbing altered it, so it will not apply; its first lines say what to do."
		}
		return answerObject(command, struct {
			Path    string `json:"path"`
			Altered bool   `json:"altered,omitempty"`
		}{out, forum.Altered(patch)}, "Saved "+out+". "+advice+"\n")
	})
	command.Flags().StringVar(&out, "out", "", "write it to `FILE`, byte for byte")
	return command
}

func forumWaitCommand() *cobra.Command {
	var timeout time.Duration
	command := onForum(&cobra.Command{
		Use: "wait [THREAD]", Short: "Wait for a new post, and print it", Args: cobra.MaximumNArgs(1),
		Long: `In a box, a post is new until read or wait has shown it, so none is missed between
calls. On the host, it is new if it came after the command began.`,
		Example: "  h5i forum wait --timeout 10m",
	}, func(command *cobra.Command, side forumSide, threads []forum.Thread, words []string) (err error) {
		var only forum.Thread
		if len(words) > 0 || len(threads) == 0 {
			if only, err = forum.Find(threads, firstWord(words)); err != nil {
				return err
			}
		}
		seen, self := alreadySeen(side, threads)
		for began := time.Now(); ; {
			threads = slices.DeleteFunc(threads, func(t forum.Thread) bool { return only.ID != "" && t.ID != only.ID })
			if posts := newPosts(threads, seen, self); len(posts) > 0 {
				return answerPosts(command, side, posts, "")
			} else if !slices.ContainsFunc(threads, func(t forum.Thread) bool { return !t.Closed }) {
				return broker.Errorf(broker.Refused, "no post can come, since the thread is closed or this box has left it")
			} else if timeout != 0 && time.Since(began) >= timeout {
				return broker.Errorf(broker.Timeout, "no new post came in %v; wait again, or raise --timeout", timeout)
			}
			time.Sleep(200 * time.Millisecond)
			if threads, err = side.Threads(); err != nil {
				return err
			}
		}
	})
	addDuration(command, &timeout, "timeout", "1m", "give up after this long; 0 never does")
	return command
}

// alreadySeen returns the posts that are not new, and the id of the box that asks.
func alreadySeen(side forumSide, threads []forum.Thread) (seen map[string]bool, self string) {
	if seat, inBox := side.(*forum.Seat); inBox {
		if members, _ := seat.Members(); len(members) > 0 {
			self = members[0].BoxID
		}
		return seat.Seen(), self
	}
	seen = map[string]bool{}
	for _, t := range threads {
		for _, post := range t.Posts {
			seen[post.ID] = true
		}
	}
	return seen, ""
}

func newPosts(threads []forum.Thread, seen map[string]bool, self string) (posts []forum.Post) {
	for _, t := range threads {
		for _, post := range t.Posts {
			isOwn := self != "" && post.Stamp.BoxID == self && !post.Remote
			if !seen[post.ID] && !isOwn && !slices.Contains([]forum.Kind{forum.Opened, forum.Attached, forum.Refusal}, post.Kind) {
				posts = append(posts, post)
			}
		}
	}
	return posts
}
