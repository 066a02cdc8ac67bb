package box

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/box/internal/snapshot"
	"h5i.dev/h5i/sandbox/cell"
)

// Options say what box to create.
type Options struct {
	Name            string
	Dir             string // where to look for the repository and its profiles
	Profile         string // by default, defaultProfile
	Isolation       Tier   // by default, the profile's
	Image           string
	AllowUnconfined bool // without it, the workspace tier is refused
	NoRepository    bool // start empty, even in a repository
}

// Contents say what a new box takes from the repository beyond its last commit.
type Contents struct {
	Uncommitted bool      // the user's changes, with the untracked files that are not ignored
	Include     []string  // untracked files and directories, from Options.Dir, which stay out of the work
	SetupOutput io.Writer // takes what the profile's setup prints
}

// Create makes a box and starts it, which proves that this host can enforce its policy.
func (s Store) Create(options Options) (*Box, error) { return s.CreateWith(options, Contents{}) }

// CreateWith is Create for a box with more in it than the last commit.
func (s Store) CreateWith(options Options, contents Contents) (*Box, error) {
	b, err := s.plan(options, contents)
	if err != nil {
		return nil, err
	}
	turn, err := b.takeTurn()
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	if _, err := os.Stat(b.path(recordFile)); err == nil {
		return nil, Errorf(Usage, "there is already a box named %s; choose another name, or remove it: h5i box rm %[1]s", b.Name)
	}
	notes := slices.Clone(b.Notes)
	if err = b.build(); err != nil && strings.Contains(err.Error(), cell.NoLayer) {
		b.Policy.withoutOverlays()
		b.Notes = append(notes, "this host cannot mount an overlay, so the box has only the caches that its profile lists, as copies")
		err = b.build()
	}
	if err != nil {
		return nil, err
	}
	if err := b.runSetup(contents.SetupOutput); err != nil {
		return nil, errors.Join(err, b.destroy())
	}
	return b, nil
}

// plan resolves a new box's policy and origin.
func (s Store) plan(options Options, contents Contents) (*Box, error) {
	if err := checkName(options.Name); err != nil {
		return nil, err
	}
	profile, err := LoadProfile(options.Dir, cmp.Or(options.Profile, defaultProfile))
	if err != nil {
		return nil, coded(err, Config)
	}
	b := &Box{Name: options.Name, ID: "b_" + strings.ToLower(rand.Text()[:12]), Created: time.Now().UTC().Truncate(time.Millisecond), store: s}
	protected := protectedPaths{state: string(s)}
	origin, err := snapshot.Find(options.Dir)
	if origin != nil {
		protected.repository = []string{origin.Repository, origin.GitDir}
	}
	if !options.NoRepository {
		if b.Origin = origin; errors.Is(err, snapshot.ErrNoGit) || errors.Is(err, snapshot.ErrOldGit) {
			return nil, coded(err, Unavailable)
		} else if err != nil {
			return nil, err
		}
	}
	if b.Policy, err = resolve(profile, options, protected); err != nil {
		return nil, err
	}
	var tracked []string
	if b.Origin != nil {
		if tracked, err = b.Origin.Tracked(); err != nil {
			return nil, err
		}
		if err := b.planContents(profile, options.Dir, contents, tracked); err != nil {
			return nil, err
		}
	} else if contents.Uncommitted || len(contents.Include) > 0 {
		return nil, Errorf(Usage, "--uncommitted and --include take from a repository, and this box has none; h5i box cp copies files into it")
	}
	b.Notes = append(b.Notes, b.Policy.resolveTools(profile, tracked, protected)...)
	return b, nil
}

func (b *Box) planContents(profile Profile, dir string, contents Contents, tracked []string) error {
	if err := b.resolveIncluded(profile, dir, contents.Include, tracked); err != nil {
		return err
	}
	if !contents.Uncommitted {
		if b.Origin.DirtyExcept(b.Policy.Include) {
			b.Notes = append(b.Notes, "the box starts from the last commit, without the repository's uncommitted changes; create --uncommitted brings them")
		}
		return nil
	}
	err := b.Origin.Carry("Add the uncommitted changes that box "+b.Name+" began with\n", b.Policy.Include)
	if b.Origin.Carried != "" {
		b.Notes = append(b.Notes, fmt.Sprintf("your uncommitted changes are the box's commit %.12s, which apply adds to your branch before the box's work",
			b.Origin.Carried))
	}
	return err
}

// build makes the box's files and starts it, or else leaves nothing.
func (b *Box) build() (err error) {
	defer func() {
		if err != nil {
			_ = errors.Join(b.destroy(), os.RemoveAll(b.Receipts()))
		}
	}()
	b.Digest = b.Policy.Digest()
	if err := errors.Join(removeAll(b.path()), b.furnish()); err != nil { // a creation that was cut short may have left files
		return err
	}
	if err := b.save(); err != nil {
		return err
	}
	if err := b.recordOnce("create"); err != nil {
		return err
	}
	keeper, err := b.connect()
	if err != nil {
		return err
	}
	return keeper.Close()
}

func (b *Box) runSetup(output io.Writer) error {
	if b.Policy.Setup == "" {
		return nil
	}
	var refused []string
	exit, err := b.Run(Command{
		Args: []string{"sh", "-ec", b.Policy.Setup}, Stdout: output, Stderr: output, purpose: "setup",
		Refused: func(hosts []string) { refused = hosts },
	})
	if err != nil || exit.Status == 0 {
		return err
	}
	why := strings.TrimSuffix(fmt.Sprintf("ended with status %d: %s", exit.Status, exit.Reason), ": ")
	if len(refused) > 0 {
		why += fmt.Sprintf(", and was refused %s, which net.egress can list", strings.Join(refused, ", "))
	}
	return Errorf(Config, "the setup of profile %s %s; the box was not kept, and its receipts are in %s", b.Policy.Profile, why, b.Receipts())
}
