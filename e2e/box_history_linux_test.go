package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"h5i.dev/h5i/e2e/testenv"
)

// boxMoves are what can be done in a box's repository. "keep" commits a new file that is named $N, and
// adds it to a ledger. None gives a commit up on purpose, as reset --hard or branch -D does.
var boxMoves = []string{
	"keep", "keep", "git checkout -qb b$N && keep", "git checkout -q box/a", "git checkout -q -", "git checkout -q --detach && keep",
	"git checkout -q HEAD~1", "keep && git tag t$N", "git tag -am note t$N", "git merge -q --no-edit @{-1}", "git rebase -q box/a || git rebase --abort",
	"echo $N >loose$N", "echo $N >loose$N && git stash -qu", "git stash pop -q", "keep && git commit -q --amend -m amended",
	"keep && git reset -q --soft HEAD~1", "keep && rm $N", "mkdir -p ignored && N=ignored/$N && keep", "git gc -q --prune=now",
	"git init -q nested$N && cd nested$N && keep", "git worktree add -q ../tmp/$N && cd ../tmp/$N && keep",
	"git checkout -q --orphan o$N && keep", "echo box $N >shared && git add shared && keep", "git checkout -q --ours shared && git add shared",
}

// hostMoves are what the user does meanwhile.
var hostMoves = []string{
	"h5i box propose a", "h5i box propose a --keep-commits", "h5i box apply a", "h5i box propose a && h5i box apply a",
	"keep && h5i box update a", "keep", "echo host $N >shared && git add shared && keep && h5i box update a",
}

const keepFunction = `keep() { echo "content of $N" >$N && git add -f $N && git commit -qm $N && echo "content of $N" >>$LEDGER; }` + "\n"

// TestNothingCommittedIsLost makes random moves, and then proposes, applies and removes the box. Each file that was
// committed, on either side, must then be on the user's branch, or else rm must have refused, and the box must still have it.
func TestNothingCommittedIsLost(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	if err := build(); err != nil {
		t.Fatal(err)
	}
	seeds := uint64(3)
	if *stress {
		seeds = 60
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkNothingIsLost(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func checkNothingIsLost(t *testing.T, random *rand.Rand) {
	dir := t.TempDir()
	shell := func(script string, env ...string) (string, bool) {
		command := exec.Command("sh", "-c", keepFunction+script)
		command.Dir, command.Env = dir, append(env, "PATH="+binDir+":"+os.Getenv("PATH"), "HOME="+dir, "H5I_HOME="+dir+"/state",
			"LEDGER="+dir+"/ledger", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
			"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
		out, err := command.CombinedOutput()
		return string(out), err == nil
	}
	step := func(script string, env ...string) (string, bool) {
		out, ok := shell("cd repo && "+script, env...)
		t.Logf("%s %s\n%s", env, strings.TrimPrefix(script, `h5i box run a -- sh -c "$KEEP$MOVE"`), out)
		return out, ok
	}
	// The tier plays no part in this, and this one runs anywhere.
	if out, ok := shell("git init -q -b main repo && cd repo && echo ignored >.gitignore && echo base >shared && git add . && N=first keep && " +
		"h5i box create a --isolation workspace --allow-unconfined"); !ok {
		t.Fatal(out)
	}
	defer shell("h5i box rm --force a")
	for i := range 2 + random.IntN(7) {
		name := fmt.Sprint("N=n", i)
		if random.IntN(3) == 0 {
			step(hostMoves[random.IntN(len(hostMoves))], name)
		} else {
			step(`h5i box run a -- sh -c "$KEEP$MOVE"`, name, "MOVE="+boxMoves[random.IntN(len(boxMoves))], "KEEP="+keepFunction)
		}
	}
	step("h5i box propose a " + []string{"", "--keep-commits"}[random.IntN(2)] + "; h5i box apply a")
	refusal, removed := step("h5i box rm a")
	if !removed && !strings.Contains(refusal, "rm --force a") {
		t.Fatal("rm failed, and not as a refusal")
	}
	// Files count wherever the branch's history has them, and in the box wherever git can still find them.
	kept, _ := shell("git -C repo log -p -m --format= main")
	if !removed {
		inBox, _ := shell(`for r in $(find state/boxes/a/inside -name .git -type d); do git --git-dir=$r log -p -m --format= --all --reflog; done`)
		kept += inBox
	}
	ledger, _ := os.ReadFile(filepath.Join(dir, "ledger"))
	files, _ := shell("git -C repo grep -h ^content main")
	for line := range strings.Lines(string(ledger)) {
		if !strings.Contains(kept, "+"+line) || removed && !strings.Contains(files, line) {
			t.Errorf("lost: %s", line)
		}
	}
}
