package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// files are contents by their paths. One that ends in a slash is a directory.
type files map[string][]byte

// baseLayer has all but the program. It comes from modules that go.sum pins, and nothing from the host.
func baseLayer(license string) (v1.Layer, error) {
	ours, err := os.ReadFile(license) //nolint:gosec // a flag names it
	if err != nil {
		return nil, err
	}
	fonts, err := fontLicense()
	if err != nil {
		return nil, err
	}
	return layerOf(files{
		"etc/passwd":                          fmt.Appendf(nil, "h5i:x:%d:%[1]d:h5i:%s:/nonexistent\n", user, stateDir),
		"etc/group":                           fmt.Appendf(nil, "h5i:x:%d:\n", user),
		"etc/ssl/certs/ca-certificates.crt":   certificates(),
		"usr/share/fonts/DejaVuSans.ttf":      dejavusans.TTF,
		"usr/share/fonts/DejaVuSans-Bold.ttf": dejavusansbold.TTF,
		"usr/share/fonts/DejaVuSansMono.ttf":  dejavusansmono.TTF,
		"usr/share/doc/h5i/LICENSE":           ours,
		"usr/share/doc/dejavu/LICENSE":        fonts,
		stateDir[1:] + "/":                    nil,
	})
}

// fontLicense reads that from the fonts' own module.
func fontLicense() ([]byte, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "codeberg.org/go-fonts/dejavu").Output()
	if err != nil {
		return nil, fmt.Errorf("the fonts' module cannot be found; run this in h5i's checkout: %w", err)
	}
	return os.ReadFile(path.Join(strings.TrimSpace(string(dir)), "LICENSE-DejaVu"))
}

// certificates are Mozilla's roots, but for those with a condition that PEM cannot state.
func certificates() (all []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			all = append(all, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return all
}

func programLayer(binary string) (v1.Layer, error) {
	program, err := os.ReadFile(binary) //nolint:gosec // an argument names it
	if err != nil {
		return nil, err
	}
	return layerOf(files{"usr/local/bin/h5i": program})
}

func layerOf(content files) (v1.Layer, error) {
	packed := pack(content)
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}

// pack makes a tar file, with the directories that the files are in.
func pack(content files) []byte {
	all := maps.Clone(content)
	for name := range content {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			all[dir+"/"] = nil
		}
	}
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		header := &tar.Header{Name: name, Mode: 0o644, Size: int64(len(all[name])), ModTime: epoch}
		switch {
		case "/"+name == stateDir+"/":
			header.Mode, header.Uid, header.Gid = 0o700, user, user
		case strings.HasSuffix(name, "/"), strings.HasPrefix(name, "usr/local/bin/"):
			header.Mode = 0o755
		}
		_ = archive.WriteHeader(header) // a buffer takes all
		_, _ = archive.Write(all[name])
	}
	_ = archive.Close()
	return packed.Bytes()
}

func filesUnder(dir string) (files, error) {
	found, tree := files{}, os.DirFS(dir)
	return found, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name], err = fs.ReadFile(tree, name)
		}
		return err
	})
}
