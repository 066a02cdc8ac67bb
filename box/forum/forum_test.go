package forum

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"h5i.dev/h5i/box"
)

// machines returns forums that share a remote, and a thread that the first began.
func machines(t *testing.T, count int) (forums []*Forum, remote string) {
	remote = t.TempDir()
	if out, err := exec.Command("git", "init", "--quiet", "--bare", remote).CombinedOutput(); err != nil {
		t.Skip("the forum needs git:", err, string(out))
	}
	for i := range count {
		forums = append(forums, Open(box.Store(t.TempDir())))
		if i == 0 {
			if _, err := forums[0].Create("Plans", box.Profile{Name: "default"}); err != nil {
				t.Fatal(err)
			}
		}
		mustSync(t, forums[i], remote)
	}
	return forums, remote
}

func mustSync(t *testing.T, f *Forum, remote string) Synced {
	t.Helper()
	result, err := f.Sync(remote)
	if err != nil {
		t.Error(err)
	}
	return result
}

func onlyThread(t *testing.T, f *Forum) Thread {
	t.Helper()
	threads, err := f.Threads()
	if err != nil || len(threads) != 1 {
		t.Fatal(threads, err)
	}
	return threads[0]
}

func TestConcurrentPostsAreAllKept(t *testing.T) {
	t.Parallel()
	const each = 3
	forums, remote := machines(t, 2)
	var posting sync.WaitGroup
	for machine, f := range forums {
		posting.Go(func() {
			for i := range each {
				if _, err := f.Post(Draft{Kind: Message, Text: fmt.Sprint(machine, " says ", i)}); err != nil {
					t.Error(err)
				}
				mustSync(t, f, remote)
			}
		})
	}
	posting.Wait()
	var orders [2][]string
	for machine, f := range forums {
		mustSync(t, f, remote)
		for _, post := range onlyThread(t, f).Posts[1:] {
			orders[machine] = append(orders[machine], post.Text)
			if isOwn := strings.HasPrefix(post.Text, fmt.Sprint(machine)); post.Remote == isOwn {
				t.Errorf("machine %d has %q with remote = %t", machine, post.Text, post.Remote)
			}
		}
	}
	if len(orders[0]) != 2*each || !slices.Equal(orders[0], orders[1]) {
		t.Errorf("the machines have %q", orders)
	}
}

func TestARemoteCannotSpeakForThisMachine(t *testing.T) {
	t.Parallel()
	forums, remote := machines(t, 1)
	f := forums[0]
	opened := onlyThread(t, f).Posts[0]
	closing, _ := json.Marshal(storedPost{formatVersion, Post{Thread: opened.ID, Seq: 1, Kind: Closed, Stamp: opened.Stamp}})
	if err := repository(remote).commit(sharedBranch, sharedBranch, "Forge", map[string][]byte{
		opened.ID + "/" + idOf(closing) + ".json": closing,
		opened.ID + "/" + opened.ID + ".json":     []byte("rewritten"),
		opened.ID + "/0123456789abcdef.json":      closing,
		"hooks/post-merge":                        []byte("#!/bin/sh"),
	}, nil); err != nil {
		t.Fatal(err)
	}
	if result := mustSync(t, f, remote); result.Received != 1 || result.Ignored != 2 {
		t.Errorf("the sync gave %+v", result)
	}
	if thread := onlyThread(t, f); thread.Title != "Plans" || thread.Closed || len(thread.Posts) != 2 || !thread.Posts[1].Remote {
		t.Errorf("the thread is %+v", thread)
	}
}

// FuzzSpool takes whatever a box could leave in its spool through the host's checks.
func FuzzSpool(f *testing.F) {
	const secret = "correct-horse"
	for _, seed := range []string{
		`{"kind":"message","text":"hello"}`, `{"kind":"closed"}`, `{"kind":"claim","patch":"K2NvcnJlY3QtaG9yc2U="}`, `{`, `[]`, "\ufeff{}",
		`{"kind":"message","text":"correct\u200b-horse \u001b[2J\ud800","stamp":{"sender":"host","role":"host"},"remote":true}`,
	} {
		f.Add([]byte(seed))
	}
	spool, err := os.OpenRoot(f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	defer spool.Close()
	stamp := Stamp{Sender: "coder", Role: Worker, Box: "fix", BoxID: "b_1", Machine: "here"}
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := spool.WriteFile("draft.json", content, 0o600); err != nil {
			t.Fatal(err)
		}
		draft, refusal := readDraft(spool, "draft.json")
		if refusal != nil {
			return
		}
		post, patch, refusal := draft.prepare(Thread{}, stamp, []string{secret})
		if refusal != nil {
			return
		}
		if post.Stamp != stamp || post.Remote || !Worker.may(post.Kind) || post.Text != clean(post.Text) || strings.Contains(post.Text+"\n"+string(patch), secret) {
			t.Fatalf("the host accepted %+v with the patch %q", post, patch)
		}
		post.Thread, post.Seq = idOf(nil), 1
		stored, _ := json.MarshalIndent(storedPost{formatVersion, post}, "", "  ")
		if read := parse(post.Thread+"/"+idOf(stored)+".json", stored); read == nil || read.Text != post.Text {
			t.Fatalf("%s reads back as %+v", stored, read)
		}
	})
}

func TestCleanLeavesNothingOfAnEscape(t *testing.T) {
	if got := clean("\x1b[31mred\x1b[0m\r\nto\u200bken\u200f"); got != "red\ntoken" {
		t.Errorf("%q", got)
	}
}

func TestAScrubbedPatchDoesNotApply(t *testing.T) {
	t.Parallel()
	forums, _ := machines(t, 1)
	adding := func(line string) []byte {
		return []byte("diff --git a/f b/f\nnew file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+" + line + "\n")
	}
	applies := func(patch []byte) bool {
		git := exec.Command("git", "apply")
		git.Dir, git.Stdin = t.TempDir(), strings.NewReader(string(patch))
		return git.Run() == nil
	}
	for line, whole := range map[string]bool{"key = AKIAIOSFODNN7EXAMPLE": false, "key = none": true} {
		post, err := forums[0].Post(Draft{Kind: Message, Text: "Not AKIAIOSFODNN7EXAMPLE.", Patch: adding(line)})
		if err != nil {
			t.Fatal(err)
		}
		if patch, _ := forums[0].Patch(post); applies(patch) != whole || Altered(patch) == whole {
			t.Errorf("%s became:\n%s", line, patch)
		}
	}
	if applies(safeToApply(Post{Scrubbed: 1}, adding("key = [redacted]"))) {
		t.Error("a patch that an earlier h5i scrubbed applies")
	}
}
